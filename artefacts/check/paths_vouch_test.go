package check

import (
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// lengthy starts a document that is not brief, and whose paths are found.
var lengthy = "# Orchard\nStart at `src/store/db.go`, `src/store/cache.go`, `src/api/routes.go` and `src/api/grants.go`.\n\n" +
	strings.Repeat("Keep each change small.\n", 70) + "\n## More\n"

func wantInLengthy(t *testing.T, name string, cases []textCase) {
	t.Helper()
	for i := range cases {
		cases[i].text = lengthy + cases[i].text
	}
	wantInFile(t, name, "", cases)
}

func TestALongFileNeedsEvidenceForAnError(t *testing.T) {
	wantInLengthy(t, "AGENTS.md", []textCase{
		{"Queries are in `src/store/query.go`.", "error path src/store/query.go"},
		{"Limits: `src/api/rate_limit.go`.", "error path src/api/rate_limit.go -> src/api/v2/rate_limit.go"},
		{"```sh\ngo test ./src/store/gone\n```", "error path ./src/store/gone"},
		{"Read [this](docs/gone.md).", "error link docs/gone.md"},

		{"Jobs run in `src/jobs/`.", "warning path src/jobs/"},
		{"Limits: `limits/rate_limit.go`.", "warning path limits/rate_limit.go -> src/api/v2/rate_limit.go"},
		{"Release 2 split `src/store/query.go` in three.", "warning path src/store/query.go"},
		{"`src/api/rate_limit.go` → `src/api/v2/rate_limit.go`", "warning path src/api/rate_limit.go -> src/api/v2/rate_limit.go"},
		{"查询在 `src/store/query.go`。", "warning path src/store/query.go"},
		{"### The site, ~/work/site\nQueries are in `src/store/query.go`.", "warning path src/store/query.go"},
		{"The relay is `src/store/relay.go` in Acme.", "warning path src/store/relay.go"},
		{"Read [this](docs/gone.md), if available.", "warning link docs/gone.md"},
		{"```sh\n# Example\ngo test ./src/store/gone\n```", "warning path ./src/store/gone"},
	})
}

func TestAListedFolderMayBeEmpty(t *testing.T) {
	const top = "```\nsrc/\n  store/\n    db.go\n    cache.go\n  api/\n    routes.go\n    grants.go\n"
	wantInLengthy(t, "AGENTS.md", []textCase{
		{top + "  jobs/\n```", "warning path jobs/"},
		{top + "  jobs/\n    queue.go\n```", "error path jobs/"},
		{top + "  jobs/  # empty for now\n```", ""},
		{top + "    rate_limit.go / _limit.go\n```", "error path rate_limit.go -> v2/rate_limit.go"},
		{top + "  a/ twin_set.go, twin_map.go\n```", "warning path twin_map.go"},
	})
}

func TestALongRuleMayWaitForItsKindOfFile(t *testing.T) {
	for glob, want := range map[string]string{"**/*.xml": Warning, "src/xml/**": Error} {
		got := runIn(t, fixture.Dir(t, orchard+"-- .claude/rules/xml.md --\n---\npaths: [\""+glob+"\"]\n---\n"+lengthy), Options{})
		if len(got) != 1 || !strings.HasPrefix(got[0], want) {
			t.Errorf("%s: got %q, want one %s", glob, got, want)
		}
	}
}

func TestACommandOfAnotherCheckoutIsNoError(t *testing.T) {
	wantInSapling(t, []textCase{
		{"The site is in `../site/`; start it with `npm run serve`.", "warning serve"},
		{"Run `npm run serve --prefix src/site`.", "error src/site"},
	})
}

func TestACustomaryTaskInBracketsMayBeAnyProjects(t *testing.T) {
	for text, want := range map[string]string{"It wraps servers (as `npm run dev` does).": "warning dev", "Run `npm run dev`.": "error dev"} {
		dir := fixture.Dir(t, orchard+"-- package.json --\n{\"scripts\": {\"test\": \"x\"}}\n-- AGENTS.md --\n"+lengthy+text+"\n")
		if got := verdicts(runIn(t, dir, Options{})); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAHostFolderDeepInTheTreeMayBeASample(t *testing.T) {
	for home, want := range map[string]string{"services/api": Error, "cases/scan/repos/shop": Warning} {
		got := runIn(t, fixture.Dir(t, "-- "+home+"/.agents/skills/ship/SKILL.md --\nShip it.\n"), Options{})
		if len(got) != 1 || !strings.HasPrefix(got[0], want) {
			t.Errorf("%s: got %q, want one %s", home, got, want)
		}
	}
}

func TestAnIgnoredAlwaysOnFileIsReadOnRequest(t *testing.T) {
	const text = " --\nSee `src/gone.go`.\n"
	dir := fixture.Dir(t, sapling+"-- .gitignore --\nCLAUDE*.md\n-- .cortexbuild/config.json --\n{\"format\": 1, \"ignore\": [\"docs/CLAUDE.md\"]}\n"+
		"-- CLAUDE.md"+text+"-- CLAUDE.local.md"+text+"-- docs/CLAUDE.md"+text)
	for ignored, want := range map[bool]string{false: "", true: "error src/gone.go"} {
		if got := verdicts(runIn(t, dir, Options{Ignored: ignored})); got != want {
			t.Errorf("Ignored %v: got %q, want %q", ignored, got, want)
		}
	}
}

func TestAPlainCursorRuleThatAgentsPointsToIsRead(t *testing.T) {
	for index, want := range map[string]int{"See `.cursor/rules/style.md`.": 0, "Be brief.": 1} {
		got := runIn(t, fixture.Dir(t, "-- .cursor/rules/style.md --\nUse tabs.\n-- AGENTS.md --\n"+index+"\n"), Options{})
		if len(got) != want {
			t.Errorf("%q: got %q, want %d findings", index, got, want)
		}
	}
}

func TestWhatMayBeAnIllustrationIsNoError(t *testing.T) {
	wantInLengthy(t, "AGENTS.md", []textCase{
		{"Queries are in `src/store/query.go`. " + rambling, "warning path src/store/query.go"},
		{"```sh\n# Run a single package\ngo test ./src/store/gone\n```", "warning path ./src/store/gone"},
		{"```sh\n# Run a single package\n\ngo test ./src/store/gone\n```", "error path ./src/store/gone"},
		{"```sh\npnpm tsx tools/seed.ts\n```", "error path tools/seed.ts"},
	})
	wantInLengthy(t, ".claude/commands/ship.md", []textCase{{"Edit `src/web/hooks/`.", "warning path src/web/hooks/ -> packages/web/src/hooks/"}})
	dir := fixture.Dir(t, orchard+"-- package.json --\n{\"scripts\": {\"start\": \"x\"}}\n")
	for text, want := range map[string]string{
		"```sh\n# If available\nnpm run lint\n```":                "",
		"Run `npm run lint`. " + rambling:                         "warning lint",
		"Run `npm run lint`, `npm run build` and `npm run test`.": "warning lint; warning build; warning test",
	} {
		fixture.Write(t, dir, "-- AGENTS.md --\n"+lengthy+text+"\n")
		if got := verdicts(runIn(t, dir, Options{})); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
