package tools

import (
	"context"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/rules"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// everyAnswer returns what each code tool says about app/dock.py and the names in it, in both forms.
func everyAnswer(t *testing.T, reg *Registry, shared bool) string {
	t.Helper()
	ctx := t.Context()
	if shared {
		ctx = WithCaller(ctx, Caller{ID: "ann"})
	}
	var all strings.Builder
	ask := func(name, args string) {
		tool, _ := reg.Lookup(name)
		p, err := reg.Call(ctx, tool, testRevision, []byte("{"+args+"}"))
		must(t, err)
		all.Write(p.JSON)
	}
	ask("code_guidance", `"paths": ["app/dock.py"]`)
	for _, form := range []string{`"detail": false`, `"detail": true`} {
		ask("code_context", form+`, "task": "harbour berth"`)
		ask("code_files_search", form+`, "query": "app"`)
		ask("code_symbols_search", form+`, "query": "berth"`)
		ask("code_symbols_get", form+`, "symbol_id": "berth"`)
		ask("code_relations_search", form+`, "object": "harbour"`)
		ask("code_callgraph_neighborhood", form+`, "node_id": "harbour"`)
		ask("code_tests_for_symbol", form+`, "symbol_id": "harbour"`)
		ask("code_change_impact", form+`, "symbol_id": "harbour"`)
		ask("code_change_impact", form)
	}
	return all.String()
}

const dock = "-- app/dock.py --\ndef harbour():\n    return 'tide'\n"

func TestSharedServerShowsOnlyTrackedFiles(t *testing.T) {
	reg, dir := committed(t, dock+"-- app/old.py --\n")
	fixture.Git(t, dir, "rm -q app/old.py")
	fixture.Write(t, dir, `
-- app/draft.py --
from app.dock import harbour

def berth(ship="draftSignature"):
    """draftDoc."""
    harbour()
    ship.harbour("draftBody")
-- app/test_draft.py --
from app.dock import harbour

def test_draft():
    harbour()
-- app/AGENTS.md --
draftRule: read `+"`app/old.py`"+`.
`)
	drafts := []string{"draftSignature", "draftDoc", "draftBody", "draftRule", "test_draft", "app/AGENTS.md", `"mentions":[{"path":"app/draft.py"`}
	holds(t, []byte(everyAnswer(t, reg, false)), drafts...)
	shared := everyAnswer(t, reg, true)
	holds(t, []byte(shared), "tide")
	if strings.Contains(shared, "draft") || strings.Contains(shared, "AGENTS.md") {
		t.Errorf("an untracked file is shown: %s", shared)
	}
	fixture.Git(t, dir, "add -A")
	holds(t, []byte(everyAnswer(t, reg, true)), drafts...)
}

func TestSharedServerAssessesOnlyTrackedFiles(t *testing.T) {
	reg, dir := committed(t, dock+`
-- .cortexbuild/config.json --
{"format": 1, "hosts": ["codex"]}
-- .cortexbuild/rules/a.md --
Read [the guide](app/tide.md).
-- CLAUDE.md --
@notes.md
`)
	write(t, dir, func(w *artefacts.Writer) error {
		job, err := rules.Render(w.Repo, true)
		must(t, err)
		return job.Apply(w)
	})
	rendered, err := reg.repo.ReadText("AGENTS.md")
	must(t, err)
	fixture.Write(t, dir, "-- AGENTS.md --\n"+rendered+`draftEdit
-- app/AGENTS.md --
See [this](draftLink.md).
-- notes.md --
See [that](draftImport.md).
-- web/.gitignore --
AGENTS.md
-- web/AGENTS.md --
See [mine](draftIgnored.md).
`)
	answers := func(ctx context.Context) (all []byte) {
		for _, tool := range repoTools() {
			args := `{"detail": true, "fresh": true}`
			if tool.Name == "drift" || tool.Name == "eval" {
				args = `{"detail": true}`
			}
			served, _ := reg.Lookup(tool.Name)
			p, err := reg.Call(ctx, served, testRevision, []byte(args))
			must(t, err)
			all = append(all, p.JSON...)
		}
		return all
	}
	holds(t, answers(t.Context()), "draftEdit", "draftLink", "draftImport")
	ann := WithCaller(t.Context(), Caller{ID: "ann"})
	shared := answers(ann)
	holds(t, shared, "app/tide.md", `"state":"edited"`)
	if strings.Contains(string(shared), "draft") {
		t.Errorf("an untracked file is quoted: %s", shared)
	}
	fixture.Git(t, dir, "add -A")
	holds(t, answers(ann), "draftEdit", "draftLink")
}

func TestNoAnswerQuotesAnEnvFile(t *testing.T) {
	reg, _ := committed(t, dock+`
-- app/.env.js --
export function berth(key = "hidden") {}
-- app/.flaskenv --
harbour=hidden
-- app/.env --
harbour=hidden
-- app/CLAUDE.md --
Settings: @.env
`)
	all := everyAnswer(t, reg, false)
	holds(t, []byte(all), "tide", "Settings:")
	if strings.Contains(all, "hidden") {
		t.Errorf("an env file is quoted: %s", all)
	}
}
