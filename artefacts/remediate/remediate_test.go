package remediate

import (
	"encoding/binary"
	"maps"
	"strings"
	"testing"
	"unicode/utf16"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/assess"
	"cortexbuild.local/cortexbuild/artefacts/rules"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

const (
	project = "-- Makefile --\ntest:\n\tpytest\n-- docs/new/alpha.md --\nA.\n-- docs/new/beta.md --\nB.\n"
	stale   = "# Café\n\nRead [a](docs/alpha.md), [b](docs/beta.md) and [a](docs/alpha.md).\n"
	mended  = "# Café\n\nRead [a](docs/new/alpha.md), [b](docs/new/beta.md) and [a](docs/new/alpha.md).\n\n## Commands\n\n- Test: `make test`\n"
	sources = "-- .cortexbuild/config.json --\n{\"format\": 1, \"hosts\": [\"claude\", \"codex\"]}\n-- .cortexbuild/rules/a.md --\n"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func write(t *testing.T, w *artefacts.Writer, changes ...artefacts.Change) {
	t.Helper()
	if err := w.Commit(changes); err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, files string) *artefacts.Writer {
	w := must(artefacts.OpenWriter(fixture.Dir(t, project+files)))
	t.Cleanup(func() { w.Close() })
	return w
}

func planIDs(w *artefacts.Writer) (ids []string) {
	for _, plan := range must(List(w.Repo)) {
		ids = append(ids, plan.ID)
	}
	return ids
}

func wantFiles(t *testing.T, w *artefacts.Writer, want map[string]string) {
	t.Helper()
	if got := fixture.Snapshot(t, w.Dir()); !maps.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestTogetherInEveryEncoding(t *testing.T) {
	for name, encode := range map[string]func(string) string{
		"plain":        func(s string) string { return s },
		"BOM and CRLF": func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") },
		"UTF-16": func(s string) string {
			return string(must(binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+s)))))
		},
	} {
		w := open(t, "")
		write(t, w, artefacts.Change{Path: "AGENTS.md", Data: []byte(encode(stale))})
		before := fixture.Snapshot(t, w.Dir())
		must(Apply(w, planIDs(w)))
		if got := string(must(w.ReadFile("AGENTS.md"))); got != encode(mended) {
			t.Errorf("%s: got %q", name, got)
		}
		must(Undo(w))
		if wantFiles(t, w, before); w.Exists(artefacts.Dir) {
			t.Errorf("%s: %s is left", name, artefacts.Dir)
		}
	}
}

func TestOneAfterAnotherAndBack(t *testing.T) {
	for name, files := range map[string]string{"a source to edit": sources + stale, "a source to create": sources} {
		t.Run(name, func(t *testing.T) {
			w := open(t, files)
			write(t, w, must(rules.Render(w.Repo, false)).Changes()...)
			write(t, w, must(assess.Run(w.Repo)).Changes()...)
			var states []map[string]string
			for _, id := range planIDs(w) {
				states = append(states, fixture.Snapshot(t, w.Dir()))
				must(Apply(w, []string{id}))
				for _, c := range must(assess.Run(w.Repo)).Changes() {
					if got := must(w.ReadText(c.Path)); got != string(c.Data) {
						t.Errorf("after %s, %s is not what assess makes", id, c.Path)
					}
				}
			}
			if left := planIDs(w); len(left) > 0 || !must(rules.Drift(w.Repo)).InSync || !strings.Contains(must(w.ReadText("AGENTS.md")), "make test") {
				t.Errorf("not mended and rendered; plans left: %v", left)
			}
			for i := len(states) - 1; i >= 0; i-- {
				must(Undo(w))
				wantFiles(t, w, states[i])
			}
		})
	}
}

func TestStoredPlansAreNotTrusted(t *testing.T) {
	w := open(t, sources+stale+"-- .mcp.json --\n{}\n")
	write(t, w, must(rules.Render(w.Repo, false)).Changes()...)
	edit := func(name, action string) assess.Edit {
		old, _ := w.ReadText(name)
		return must(assess.NewEdit(name, action, old, []assess.Splice{{Text: "x"}}))
	}
	misleading := edit(".cortexbuild/rules/a.md", assess.Modify)
	misleading.Splices[0].Text = "y"
	for _, c := range []struct {
		edit assess.Edit
		want string
	}{
		{edit("Makefile", assess.Modify), "not an instruction file"},
		{edit(".mcp.json", assess.Modify), "not an instruction file"},
		{edit(artefacts.ConfigPath, assess.Modify), "not an instruction file"},
		{edit("../AGENTS.md", assess.Create), "not an instruction file"},
		{edit("AGENTS.md", assess.Modify), "is rendered"},
		{edit(".cortexbuild/rules/a.md", assess.Create), "has changed"},
		{misleading, "not the one that its diff shows"},
	} {
		report := assess.Remediations{Format: 1, Plans: []assess.Plan{{ID: "p", Files: []assess.Edit{c.edit}}}}
		write(t, w, artefacts.Change{Path: assess.RemediationsPath, Data: artefacts.EncodeJSON(report)})
		before := fixture.Snapshot(t, w.Dir())
		if _, err := Apply(w, []string{"p"}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.edit.Path, err, c.want)
		}
		wantFiles(t, w, before)
	}
}

func TestUndoRefusesABadRecord(t *testing.T) {
	for record, want := range map[string]string{
		`{"format": 2}`: "upgrade",
		`{`:             "not valid JSON",
		`{"format": 1, "files": [{"path": "run.sh", "before": "eA=="}]}`: "not an instruction file",
	} {
		w := open(t, "-- "+recordPath(1)+" --\n"+record+"\n")
		before := fixture.Snapshot(t, w.Dir())
		if _, err := Undo(w); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", record, err, want)
		}
		wantFiles(t, w, before)
	}
}

func TestAPartlyWrittenApplyIsUndone(t *testing.T) {
	w := open(t, "-- AGENTS.md --\n"+stale+"-- CLAUDE.md --\n"+stale)
	before := fixture.Snapshot(t, w.Dir())
	job := must(Prepare(w.Repo, planIDs(w)))
	write(t, w, must(remember(w.Repo, job)), job.changes[0])
	must(Undo(w))
	wantFiles(t, w, before)
}
