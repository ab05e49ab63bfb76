package check

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// felled returns the orchard as a clone whose last commit deleted these files.
func felled(t *testing.T, names ...string) string {
	t.Helper()
	dir := fixture.Dir(t, orchard+"-- "+strings.Join(names, " --\n-- ")+" --\n")
	fixture.Git(t, dir, "init -q")
	fixture.Git(t, dir, "add -f "+strings.Join(names, " "))
	fixture.Git(t, dir, "commit -qm before")
	fixture.Git(t, dir, "rm -q "+strings.Join(names, " "))
	fixture.Git(t, dir, "commit -qm after")
	return dir
}

func TestEarlierCommitsSettleWhatTheTreeCannot(t *testing.T) {
	dir := felled(t, "cellar/press.go", "src/api/seed_sort.go", "src/api/utils.go", "flags.ts", "local/plan.md", "src/store/pool.go", "notes/frost.md", ".claude/skills/prune/SKILL.md")
	for _, c := range []struct{ text, without, with string }{
		{"Juice comes from `cellar/`.", "", "warning cellar/"},
		{"Sorting is in seed_sort.go, mostly.", "", "warning seed_sort.go"},
		{"Flags are in `flags.ts`.", "", ""},
		{"```sh\nmake test FILE=cellar/press.go\n```", "", "warning cellar/press.go"},
		{"```go\n// cellar/press.go\nopen(\"src/store/pool.go\")\n```", "", "warning cellar/press.go"},
		{"Name it well, e.g. `notes/frost.md`.", "", "warning notes/frost.md"},
		{"[Frost](/notes/frost.md)", "", "warning /notes/frost.md"},
		{"```\ncellar/\n  press.go\n```", "", "warning cellar/"},
		{"Run `/prune` in winter, `/pick` in autumn, and open `/cellar`.", "", "warning /prune"},
		{"See `src/store/pool.go`.", "error src/store/pool.go", "error src/store/pool.go"},
		{"Each juice has a `cellar/<name>.go`.", "", "warning cellar/"},
		{"```\nsrc/\n  api/\n    Sorter (seed_sort.go)\n    routes.go\n```", "", "warning seed_sort.go"},
		{"## Planned\nNothing else.\n\n`src/store/pool.go` stays.", "", "warning src/store/pool.go"},
		{"```sh\ncd packages/cli && run flags.ts -c src/flags.ts\n```", "", ""},
		{"`cellar/` was removed.", "", ""},
		{"## Changelog\n### May\nThe press is in `cellar/press.go`.", "", ""},
		{"Helpers are in utils.go.", "", ""},
		{"Keep `local/plan.md` open.", "", ""},
		{"Juice comes from `barrels/`.", "", ""},
	} {
		fixture.Write(t, dir, "-- AGENTS.md --\n# Orchard\n"+c.text+"\n")
		for history, want := range map[bool]string{false: c.without, true: c.with} {
			if got := verdicts(runIn(t, dir, Options{History: history})); got != want {
				t.Errorf("%q, history %v: got %q, want %q", c.text, history, got, want)
			}
		}
	}
}

func TestALongHistoryDropsGuessesButNoError(t *testing.T) {
	var names []string
	for n := range 20 {
		names = append(names, fmt.Sprintf("old/%d.go", n))
	}
	dir := felled(t, names...)
	fixture.Write(t, dir, "-- AGENTS.md --\nRetries are in `backoff.go`, and rows in `src/store/rows.go`.\n")
	if got, want := verdicts(runIn(t, dir, Options{History: true})), "error src/store/rows.go"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if err := os.RemoveAll(filepath.Join(dir, ".git")); err != nil {
		t.Fatal(err)
	}
	if got, want := verdicts(runIn(t, dir, Options{History: true})), "warning backoff.go; error src/store/rows.go"; got != want {
		t.Errorf("without .git: got %q, want %q", got, want)
	}
}

func TestALongHistoryKeepsWhatMayBeASlip(t *testing.T) {
	var names []string
	for n := range 20 {
		names = append(names, fmt.Sprintf("old/%d.go", n))
	}
	dir := felled(t, names...)
	for text, want := range map[string]string{
		"Flags are in `src/flags.ts`.":             "",
		"Import `packages/cli/src/flags.js`.":      "",
		"Jobs are in `worker/queue.go`.":           "warning worker/queue.go",
		"- `backoff.go`: retries":                  "warning backoff.go",
		"Schemas are `src/api/*.proto`.":           "",
		"Add a handler in `src/api/handlers.go`.":  "warning src/api/handlers.go",
		"Add a queue in `src/queues/`.":            "",
		"State is in `src/store/state.json`.":      "warning src/store/state.json",
		"Access: `grants.go` and `revocation.go`.": "warning revocation.go",
	} {
		fixture.Write(t, dir, "-- AGENTS.md --\n"+text+"\n")
		if got := verdicts(runIn(t, dir, Options{History: true})); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestCopiedInstructionsGetOneWarning(t *testing.T) {
	text := ""
	for n := range 10 {
		text += fmt.Sprintf("- [guide](./guide%d.md)\n", n)
	}
	dir := fixture.Dir(t, orchard+"-- runs/first/CLAUDE.md --\n"+text)
	wantFindings(t, runIn(t, dir, Options{}), "warning path runs/first/CLAUDE.md:1 runs/first/")
	if got := runIn(t, dir, Options{Paths: []string{"runs"}}); len(got) != 10 {
		t.Errorf("asked for by name: got %q, want each finding", got)
	}
	fixture.Write(t, dir, "-- runs/first/go.mod --\nmodule first\n")
	if got := runIn(t, dir, Options{}); len(got) != 10 {
		t.Errorf("in a package: got %q, want each finding", got)
	}
}

func TestWhatIsRecountedOrPlacedIsNoError(t *testing.T) {
	wantInSapling(t, []textCase{
		{"Drafts go in `docs/drafts/`.", "warning docs/drafts/"},
		{"We fixed the race in `src/store/pool.go`.", "warning src/store/pool.go"},
		{"Say \"see [the keys](docs/keys.md)\", not \"click here\".", "warning docs/keys.md"},
		{"Read `docs/User Guide.md`.", ""},
		{"Run `make build/lint/vet`, and `pytest src/path_to_test.py`.", ""},
		{"Rows pass " + strings.Repeat("on and ", 12) + "on through `src/store/pool.go`.", "warning src/store/pool.go"},
		{"In the site repo, pages are in `src/pages/`.", "warning src/pages/"},
		{"In this repo, pages are in `src/pages/`.", "error src/pages/"},
		{"```markdown\n# Plan\n```\n- [first](first-step.md)\n```\n```", ""},
		{"```markdown\n# Plan\n```\n\n- [first](first-step.md)", "error first-step.md"},
		{"A `docs/keys.md` page would help.", "warning docs/keys.md"},
		{"Bump `PKG_DIR/package.json`.", ""},
	})
}
