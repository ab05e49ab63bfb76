package assess

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/scoring.md")

func TestWeigh(t *testing.T) {
	checks := []Check{{Status: Pass, Weight: 4}, {Status: Fail, Weight: 2}, {Status: NotApplicable, Weight: 4}}
	if score, status := weigh(checks); score != 66 || status != Fail {
		t.Errorf("got %d %s, want 66 fail", score, status)
	}
	if score, status := weigh(checks[2:]); score != 100 || status != NotApplicable {
		t.Errorf("got %d %s, want 100 n/a", score, status)
	}
}

func TestLevelsAreClimbedInOrder(t *testing.T) {
	files := goApp + archive("app_test.go", "package app", "README.md", "Run `go install .`", "LICENSE", advice, ".gitignore", "/app")
	if got := reportsOf(t, fixture.Dir(t, files)).Conformance; got.Level != 1 || strings.Join(got.NextLevel, " ") != "root-instructions commands-named" {
		t.Errorf("without instructions: level %d, before the next %v", got.Level, got.NextLevel)
	}
	files += archive("AGENTS.md", "Run `go build ./...` and `go test ./...`.")
	if got := reportsOf(t, fixture.Dir(t, files)).Conformance; got.Level != 2 || got.LevelName != "Documented" {
		t.Errorf("with instructions: level %d %s", got.Level, got.LevelName)
	}
}

func TestLengthEarnsNothing(t *testing.T) {
	score := func(lines int) int {
		return reportsOf(t, fixture.Dir(t, goApp+archive("AGENTS.md", strings.Repeat(advice+"\n", lines)))).Conformance.Score
	}
	if short, long, over := score(1), score(150), score(300); long != short || over >= short {
		t.Errorf("1, 150 and 300 lines score %d, %d and %d", short, long, over)
	}
}

func TestReportsChangeOnlyWithWhatTheyRead(t *testing.T) {
	base := goApp + archive("app_test.go", "package app", "go.sum", "a", "AGENTS.md", advice)
	encoded := func(files string) []byte { return artefacts.EncodeJSON(reportsOf(t, fixture.Dir(t, files))) }
	want := encoded(base)
	for name, files := range map[string]string{
		"another folder": base,
		"CRLF and a BOM": base + archive("AGENTS.md", "\ufeff"+advice+"\r"),
		"new code":       base + archive("app.go", "package app // edited", "a_test.go", "package app", "go.sum", "b"),
		"our own output": base + archive(ConformancePath, "{", ".cortexbuild/local/note", "x"),
	} {
		if !bytes.Equal(encoded(files), want) {
			t.Errorf("%s changed the reports", name)
		}
	}
	if bytes.Equal(encoded(base+archive("AGENTS.md", "Be brief.")), want) {
		t.Error("an edit to the instructions left the reports as they were")
	}
}

func TestScoringPageIsCurrent(t *testing.T) {
	const page, marker = "../../docs/scoring.md", "<!-- Generated from here on: go test ./artefacts/assess -update -->\n"
	old, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	text, _, _ := strings.Cut(string(old), marker)
	text += marker
	for _, d := range dimensions {
		text += "\n### " + d.id + "\n\n| Check | Level | Weight | Passes when |\n|---|---|---|---|\n"
		for _, c := range d.criteria {
			text += fmt.Sprintf("| `%s` | %d | %d | %s |\n", c.id, c.level, c.weight, c.asks)
		}
	}
	if *update {
		if err := os.WriteFile(page, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if text != string(old) {
		t.Error("docs/scoring.md is out of date; run go test ./artefacts/assess -update")
	}
}
