package check

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// Each case has what works, or may, and beside it what does not.

func TestCommandsThatWork(t *testing.T) {
	const (
		makefile = "-- Makefile --\nOUT ?= ./out\nENV ?= dev\nbuild test $(OUT)/app deploy-$(ENV): ; @true\n"
		justfile = "-- justfile --\nmod ci\nmod web\n-- ci.just --\nmod web\n-- web/justfile --\ndev:\n"
		scripts  = "-- package.json --\n" + `{"scripts": {"g:lint": "x", "gen": "x"}}` + "\n-- web/package.json --\n{}\n-- src/date-format.test.ts --\n"
	)
	for _, c := range []struct{ files, commands, want string }{
		{makefile, "make test     runs unit tests\nmake test: runs them\nmake build or make dist", "error dist"},
		{makefile, "make build, make test\nmake out/app\nmake out/lib", "error out/lib"},
		{makefile, "make deploy-prod ENV=prod\nmake release-prod", "error release-prod"},
		{makefile, "cmake ..\nmake check", "warning check"},
		{makefile, "make dist\ndocker compose exec app bash\nmake migrate", "error dist"},
		{makefile, "ssh deploy@prod\nmake restart", ""},
		{justfile, "just web dev\njust web/dev\njust api dev", "error api"},
		{scripts, "npx vitest run src/date\nnpx vitest run src/time", "error src/time"},
		{scripts, "bun run gen src/new.ts\nbun src/seed.ts src/rows.ts", "error src/seed.ts"},
		{scripts, "docker run app --config src/app.yml\npnpm run-script gen\nyarn build-storybook", "warning build-storybook"},
		{scripts + "-- .yarnrc.yml --\n", "yarn --cwd web g:lint", ""},
		{scripts, "yarn --cwd web g:lint", "error g:lint"},
		{"-- composer.json --\n" + `{"scripts": {"cs-check": "x"}}` + "\n", "composer cs\ncomposer run cs", "error cs"},
		{"-- Taskfile.yml --\nversion: 3\ntasks: {build: x}\n", "uv run task lint\ntask vet", "error vet"},
	} {
		if got := verdicts(runIn(t, fixture.Dir(t, c.files+"-- AGENTS.md --\n"+shellFence(c.commands)+"\n"), Options{})); got != c.want {
			t.Errorf("%q: got %q, want %q", c.commands, got, c.want)
		}
	}
}

func TestGlobsThatDoTheirWork(t *testing.T) {
	const files = "-- .changeset/config.json --\n-- test/a.py --\n-- db/old/a.sql --\n-- src/internal/a.go --\n"
	for _, c := range []struct{ globs, body, want string }{
		{`"*.sql", "db/**"`, "", ""},
		{`"*.sql", "test/**"`, "", "error *.sql -> **/*.sql"},
		{`"*.sql", "*.ddl"`, "", "error *.sql -> **/*.sql"},
		{`"src/**/*.go", "internal/**"`, "", ""},
		{`"test/**", "tests/**"`, "", ""},
		{`".changeset/*.md"`, "", ""},
		{`"src/**", ".cargo/**", "crates/**"`, "", "warning .cargo/**; error crates/**"},
		{`"**/*_test.py", "**/test_*.py"`, "", "warning **/*_test.py; warning **/test_*.py"},
		{`"src/**", "controllers/**", "src/gone/**"`, strings.Repeat("Keep it small.\n", 110), "warning controllers/**; error src/gone/**"},
	} {
		if got := verdicts(runIn(t, fixture.Dir(t, files+"-- .claude/rules/a.md --\n---\npaths: ["+c.globs+"]\n---\n"+c.body), Options{})); got != c.want {
			t.Errorf("%s: got %q, want %q", c.globs, got, c.want)
		}
	}
}

func TestHooksThatMayWork(t *testing.T) {
	dir := fixture.Dir(t, "-- .gitmodules --\n[submodule \"x\"]\n\tpath = shared\n")
	if err := os.Symlink("shared/scripts", filepath.Join(dir, "gates")); err != nil {
		t.Skip(err)
	}
	for command, want := range map[string]string{
		"./gates/check.sh":           "",
		".venv/bin/ruff":             "",
		"./hooks/check.sh; exit 0":   "warning ./hooks/check.sh",
		"./hooks/check.sh && echo 1": "error ./hooks/check.sh",
	} {
		fixture.Write(t, dir, "-- .claude/settings.json --\n"+`{"hooks": {"Stop": [{"command": "`+command+`"}]}}`)
		if got := verdicts(runIn(t, dir, Options{})); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestFilesThatOnlyLookFaulty(t *testing.T) {
	const google = "AIza" + "SyD4kQ9vN2mT7wB1cF8hJ3lP6rU0xZ5eG-a"
	manual := "AGENTS.md --\n" + strings.Repeat("Keep it small.\n", 2500)
	for files, want := range map[string]string{
		"-- .github/agents/copilot-instructions.md --\nBe brief.\n":                                 "",
		"-- .claude/agents/_shared.md --\nBe brief.\n":                                              "",
		"-- .claude/agents/INDEX.md --\n---\ntitle: All\n---\n":                                     "",
		"-- .claude/agents/shared.md --\nBe brief.\n":                                               Error,
		"-- .agents/skills/maker/assets/SKILL.md --\nFill this in.\n":                               Warning,
		"-- skills/react/SKILL.md --\n-- skills/react/" + manual:                                    "",
		"-- src/a.go --\n-- archive/AGENTS.md --\nRead [this](../src/gone.go).\n":                   Warning,
		"-- reports/jobs/a.md --\n-- AGENTS.md --\nSee `reports/jobs/runs/`.\n":                     Warning,
		"-- .claude/rules/a.md --\n---\napplyTo: \"**/*\"\n---\nBe brief.\n":                        "",
		"-- .claude/rules/a.md --\n---\napplyTo: \"src/**\"\n---\nBe brief.\n":                      Warning,
		"-- a.ts --\n-- AGENTS.md --\n- `date-picker.ts`, in kebab-case\n- `WidgetName.types.ts`\n": "",
		"-- a.ts --\n-- AGENTS.md --\n- `date-picker.ts`, for dates\n":                              Warning,
		"-- a.sql --\n-- AGENTS.md --\n- `Bun.sql` for Postgres\n":                                  "",
		"-- skills/react/" + manual:                                                                 Error,
		"-- AGENTS.md --\nUse glpat-" + "test-token-for-local-development here.":                    "",
		"-- .env --\nVITE_MAPS_KEY=" + google:                                                       Warning,
		"-- .env --\nMAPS_KEY=" + google:                                                            Error,
	} {
		got := verdicts(runIn(t, fixture.Dir(t, files), Options{}))
		if severity, _, _ := strings.Cut(got, " "); severity != want {
			t.Errorf("%.60q: got %q, want %q", files, got, want)
		}
	}
}

func TestLinksThatAreSamples(t *testing.T) {
	wantInFile(t, "docs/AGENTS.md", "-- docs/img/a.png --\n-- site/static/img/logo.png --\n", []textCase{
		{"Write: \"First read\n[the rota](on-call.md).\"", "warning link on-call.md -> ops/on-call.md"},
		{"Say \"hello there\" and read\n[the rota](on-call.md).", "error link on-call.md -> ops/on-call.md"},
		{"Use relative links: [Install](./install.md)", "warning link ./install.md"},
		{"![Alt text](./img/shot.png)", "warning link ./img/shot.png"},
		{"![Logo](/img/logo.png)", ""},
		{"Read [the guide](Guide.html).", "warning link Guide.html -> Guide.md"},
	})
}

func TestMovedFilesShowThatInstructionsAreThisProjects(t *testing.T) {
	files, text := "", ""
	for _, name := range strings.Fields("ash beech birch cedar elm fir larch oak pine yew") {
		files, text = files+"-- notes/"+name+"/Card.md --\n", text+"- ["+name+"]("+name+"/card.md)\n"
	}
	if got := runIn(t, fixture.Dir(t, files+"-- notes/AGENTS.md --\n"+text), Options{}); len(got) != 10 {
		t.Errorf("got %q, want each finding", got)
	}
}

func TestReferencesThatMayBeAnothersOrInvented(t *testing.T) {
	wantInLengthy(t, "AGENTS.md", []textCase{
		{"Tests mirror features (`src/store/query.go`, `src/api/routes.go`, etc.)", "warning path src/store/query.go"},
		{"### Expected files\nQueries are in `src/store/query.go`.", "warning path src/store/query.go"},
		{"Follow acme's `src/store/query.go`.", "warning path src/store/query.go"},
		{"Follow the store's `src/store/query.go`.", "error path src/store/query.go"},
		{"**Handler** (`src/api/login.go`):\n\n```go\nfunc Login() {}\n```", "warning path src/api/login.go"},
		{"**Handler** (`src/api/login.go`):\n\n- Checks the password.", "error path src/api/login.go"},
	})
	const files = "-- go.mod --\nmodule shop\n-- main.go --\npackage main\n-- errors.py --\nclass Late: pass\n" +
		"-- web/db/seed.py --\ndef rows(): pass\n-- jobs/db/seed.py --\nTASKS = []\n"
	for text, want := range map[string]string{
		"Compare with `errors.Is()`.":                        "",
		"As in `web/`, each app has a `db/seed.py::TASKS`.":  "",
		"As in `web/`, each app has a `db/seed.py::TIMERS`.": "error db/seed.py::TIMERS",
	} {
		if got := verdicts(runIn(t, fixture.Dir(t, files+"-- AGENTS.md --\n"+text+"\n"), Options{})); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestWhatIsOnlySuggested(t *testing.T) {
	for text, want := range map[string]string{
		"Run `make gen-docs-api`.": "gen-docs-api-v2",
		"```\nsrc/\n  store/\n    db.go\n    cache.go\n    rate_limit.go\n  api/\n    routes.go\n    grants.go\n```": "src/api/v2/rate_limit.go",
	} {
		repo, tree := walkDir(t, fixture.Dir(t, orchard+"-- Makefile --\ngen-docs-api-v2:\n-- AGENTS.md --\n"+text+"\n"))
		if got := Run(repo, tree, Options{}).Findings; len(got) != 1 || got[0].Suggestion != want || got[0].Replacement != "" {
			t.Errorf("%q: got %+v, want the suggestion %s and no replacement", text, got, want)
		}
	}
}
