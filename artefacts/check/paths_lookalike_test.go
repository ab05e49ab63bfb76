package check

import (
	"testing"
)

func TestLookalikesOfStalePaths(t *testing.T) {
	wantInFile(t, "AGENTS.md", "-- docs/ops/night shift.md --\n-- .changeset/config.json --\n-- shell.py --\n-- lint.ts --\n-- src/store/lid.go --\ntype Lid struct{}\n", []textCase{
		{"Rows pass through `src/store/RowCache`.", ""},
		{"Flags are in `cli/flags.ts`.", ""},
		{"Notes are named like `.changeset/brave-otters.md`, and the last is `.changeset/calm-owls.md`.", ""},
		{"Run `mkdir -p src/store/shards`, and look in `src/store/shards/`.", ""},
		{"The guide is `docs/ops/night shift.md`.", ""},
		{"Settings: `tools/site.toml [server]`.", ""},
		{"It is closed by `src/store/Lid`.", ""},
		{"Import `packages/cli/src/flags.js`.", "warning path packages/cli/src/flags.js -> packages/cli/src/flags.ts"},
		{"The page is `packages/web/src/CartView`.", "error path packages/web/src/CartView"},
		{"Plugins land in the managed `src/plugins/` folder.", ""},
		{"The `acme/tap` repository has `acme/tap/src/pear.go`.", ""},
		{"Each `{user}/notes` folder has a `DIARY.md`.", ""},
		{"The tracer guards this in `tracer.go::once`.", ""},
		{"Files go through `shell.fs`.", ""},
		{"The shims are all deleted, including `src/api/shim.go`.", ""},
		{"Follow `.claude/rules/`.", "warning path .claude/rules/"},
		{"Set up in `lint.mjs`.", "warning path lint.mjs -> lint.ts"},
		{"## Dashboard (`dash/`)", "warning path dash/"},
		{"**Dashboard** (`screens/dash/`): charts", "warning path screens/dash/"},
		{"See `src/api/routes.go` and `src/store/db.go`.\n\nFor example `gofmt -l src/sync/pull.go`.", "warning path src/sync/pull.go"},
	})
	wantInFile(t, ".claude/commands/survey.md", "", []textCase{{"Usual layouts:\n- `src/`\n- `packages/`\n- `cmd/`", ""}})
}

func TestAnInstalledSkillSpeaksOfAnotherProject(t *testing.T) {
	const text = "See `src/store/db.go`, `src/api/routes.go` and `src/api/rate_limit.go`, and [more](more.md)."
	const link, both = "error link more.md", "error path src/api/rate_limit.go -> src/api/v2/rate_limit.go; error link more.md"
	for lock, want := range map[string]string{
		`{"skills": {"pick": {"sourceType": "github"}}}`: link,
		`{"skills": {"pick": {"sourceType": "local"}}}`:  both,
		`{"skills": {"sort": {"sourceType": "github"}}}`: both,
		`{"skills": `: both,
	} {
		wantInFile(t, ".claude/skills/pick/SKILL.md", "-- skills-lock.json --\n"+lock+"\n", []textCase{{text, want}})
	}
}

func TestPathsThatWorkOnOneMachine(t *testing.T) {
	wantInFile(t, "AGENTS.md", "", []textCase{
		{"Read /Users/kim/code/orchard/docs/Guide.md first.", "warning path /Users/kim/code/orchard/docs/Guide.md"},
		{"```sh\ncat /Users/kim/orchard/src/store/db.go\n```", "warning path /Users/kim/orchard/src/store/db.go"},
		{"Read /Users/you/orchard/docs/Guide.md, or /Users/kim/notes/docs.", ""},
		{"```sh\nlint Main.go\n```", "warning path Main.go -> main.go"},
	})
}

func TestAPathMayStartWithTheRepositorysName(t *testing.T) {
	wantInFile(t, "AGENTS.md", "", []textCase{{"See `pear/src/store/db.go` and `acme/pear/src/store/db.go`.", ""}})
}

func TestAnUnrelatedNamesakeIsNotSuggested(t *testing.T) {
	wantInFile(t, "AGENTS.md", "", []textCase{
		{"See `packages/web/src/options/flags.ts`.", "error path packages/web/src/options/flags.ts"},
	})
	if !unrelated(".claude/references", ".claude/skills/pick/references") {
		t.Error("a skill's own folder is taken for the tool's")
	}
}
