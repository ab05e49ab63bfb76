package check

import (
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func TestWhatASkillSuppliesOrTestsForIsNoClaim(t *testing.T) {
	const live = "Read `src/store/db.go` and `src/api/routes.go`.\n\n"
	const uses = live + "Read `src/api/fax.go`, or [it](../../../src/api/fax.go).\n\n"
	wantInFile(t, ".claude/skills/pick/SKILL.md", "", []textCase{
		{uses + "`git merge origin/main`", "error path src/api/fax.go; error link ../../../src/api/fax.go"},
		{uses + "```sh\ngit show origin/fax:fax.go > src/api/fax.go\n```", ""},
		{uses + "`cp -f main.go src/api/fax.go`", ""},
		{uses + "`git merge extras/fax`", ""},
		{live + "- `src/api/fax.go` exists", ""},
		{live + "Skip this step when you have:\n- `src/api/fax.go`", ""},
		{live + "Faxes leave through `src/api/fax.go`.", "warning path src/api/fax.go"},
	})
}

func TestWarningsAreFewAndTelling(t *testing.T) {
	wantInFile(t, "AGENTS.md", "-- db/up.sql --\n", []textCase{
		{"Retries are in `backoff.go`.\n\nDelays are in `backoff.go`.", "warning path backoff.go"},
		{"Query through `Bun.sql`.", ""},
		{"- `src/`\n- `docs/`\n- `tools/`\n- `hooks/`\n- `ops/`", "warning path hooks/ -> packages/web/src/hooks/; warning path ops/ -> docs/ops/"},
		{"Ports are in `tools.json`.", ""},
		{"The linter covers `src/**/*.tsx`.", ""},
		{"Build packages/cli, test packages/cli, ship packages/cli.\n\n# Options\nSee `src/flags.ts`.", ""},
		{"- `src/`: code\n- `docs/`: guides\n- `hooks/`: triggers", "warning path hooks/ -> packages/web/src/hooks/"},
	})
}

func TestAGlobThatItsNeighbourCovers(t *testing.T) {
	dir := fixture.Dir(t, "-- a/b_test.go --\n-- .cursor/rules/a.mdc --\n---\nglobs: *_test.go,**/*_test.go\n---\nKeep tests short.\n")
	if got := runIn(t, dir, Options{}); len(got) > 0 {
		t.Errorf("got %q, want no finding", got)
	}
}
