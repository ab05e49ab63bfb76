package check

import (
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// In a small repository a lone reference has no others to vouch for its file.
const sapling = `
-- Makefile --
build:
test\:js: build
%.o: %.c
-- package.json --
{"name": "sapling", "scripts": {"test": "x"}, "exports": {"./kit/testing.js": "./lib/kit.js"}}
-- go.mod --
module sapling
-- src/main.go --
-- src/store/db.go --
-- src/tools/run.go --
-- config/app.yaml --
-- docs/Guide.md --
`

var smallFiles = map[string]string{
	"AGENTS.md":              "",
	"CLAUDE.md":              "",
	".claude/rules/a.md":     "",
	".cursor/rules/a.mdc":    "---\nalwaysApply: true\n---\n",
	".claude/agents/help.md": "---\nname: help\ndescription: Helps.\n---\n",
}

// verdicts shortens findings to "severity subject [-> replacement]".
func verdicts(findings []string) string {
	var short []string
	for _, f := range findings {
		w := strings.Fields(f)
		short = append(short, strings.Join(append(w[:1], w[3:]...), " "))
	}
	return strings.Join(short, "; ")
}

func wantInSapling(t *testing.T, cases []textCase) {
	t.Helper()
	for name, matter := range smallFiles {
		dir := fixture.Dir(t, sapling)
		for _, c := range cases {
			fixture.Write(t, dir, "-- "+name+" --\n"+matter+c.text+"\n")
			if got := verdicts(runIn(t, dir, Options{})); got != c.want {
				t.Errorf("%s: %q: got %q, want %q", name, c.text, got, c.want)
			}
		}
	}
}

func TestALoneStaleReferenceIsAnError(t *testing.T) {
	wantInSapling(t, []textCase{
		{"See `src/gone.go`.", "error src/gone.go"},
		{"Config lives in `config/old.yaml`.", "error config/old.yaml"},
		{"Rows are in `src/db.go`.", "error src/db.go -> src/store/db.go"},
		{"Rows are in `storage/db.go`.", "error storage/db.go -> src/store/db.go"},
		{"Read `docs/guide.md`.", "error docs/guide.md -> docs/Guide.md"},
		{"Owners are in `.github/CODEOWNERS`.", "error .github/CODEOWNERS"},
		{"Run `make gone`.", "error gone"},
		{"Run `npm run gone`.", "error gone"},
		{"```sh\ngo test ./gone/pkg\n```", "error ./gone/pkg"},
		{"Run `./scripts/gone.sh`.", "error ./scripts/gone.sh"},
		{"```sh\n./scripts/gone.sh\n```", "error ./scripts/gone.sh"},
		{"Read [this](docs/gone.md).", "error docs/gone.md"},
		{"@docs/gone.md", "error docs/gone.md"},
		{"```sh\ngit diff origin/main src/store/golden/\n```", "error src/store/golden/"},
		{"See `src/gone.go`. <!-- made by the build, if present -->", "error src/gone.go"},
	})
}

func TestALoneLookalikeIsNoFinding(t *testing.T) {
	var cases []textCase
	for _, text := range []string{
		"```\ngit switch -c topic\nmake changes\ngit commit\n```",
		"`tools/call`, `text/html`, `10.0.0.0/8`, `example.org/a/b`, `@scope/pkg`, `sapling/kit`, `file://`, `.go`, and/or",
		"Tests import `./kit/testing.js`.",
		"`path/to/x.go`, `src/<name>.go`, `src/.../x.py`, `src/{a,b}.go`, `src/store_`",
		"A test of it belongs in `src/store/db_test.go`.",
		"Never commit `config/secret.yaml`. `src/pool.go` was removed. Create `src/queue.go`.",
		"State is kept in `.helper/store/` and `.helper/NOTES.md`.",
		"## `src/store`\nOpen `db.go`, or `store/db.go`.",
		"```sh\nmake build / make test:js\n```",
		"Run `npm install`, then `make main.o` and `make test:js`.",
	} {
		cases = append(cases, textCase{text: text})
	}
	wantInSapling(t, cases)
}

func TestAnExcuseReachesNoFartherThanItsReason(t *testing.T) {
	wantInSapling(t, []textCase{
		{"Read `@docs/gone.md` first.", "error docs/gone.md"},
		{"Rows created by the `src/seed/` job are kept.", "error src/seed/"},
		{"Tests are named so (e.g. `src/pool_test.go`).\n\nRun `src/pool_test.go`.", "error src/pool_test.go"},
		{"Never add a method in `src/gone.go`.\n\nRows are in `src/gone.go`.", "error src/gone.go"},
		{"## Changelog\nSee `docs/changes.md`.", "error docs/changes.md"},
		{"Its stories are in `app.stories.go`.", "warning app.stories.go"},
		{"Pages: docs/Guide.md, FAQ.md", "warning FAQ.md"},
		{"You may keep rows created by the `src/seed/` job.", "warning src/seed/"},
		{"Versions are in `daemon/package.json`.", "warning daemon/package.json"},
		{"- **main.go** starts it\n- **db.go** keeps rows\n- **mailer.go** sends mail", "warning mailer.go"},
	})
}

func TestAnAlwaysOnFileIsTakenAtItsWord(t *testing.T) {
	for text, want := range map[string]string{
		"Working examples:\n- `src/store/cache.go`":     "src/store/cache.go",
		"- `docs/` is the manual\n- `site/` is the web": "site/",
	} {
		got := runIn(t, fixture.Dir(t, sapling+"-- AGENTS.md --\n"+text+"\n"), Options{})
		if len(got) != 1 || !strings.HasPrefix(got[0], "warning") || !strings.Contains(got[0], want) {
			t.Errorf("%q: got %q, want a warning of %s", text, got, want)
		}
	}
}

func TestWhatBelongsElsewhereIsNoWarning(t *testing.T) {
	wantInSapling(t, []textCase{
		{text: "Each job's `.jobs/NNN/` holds `brief.md` and `verdict.md`."},
		{text: "A job's folder is `jobs/<id>/`:\n- `brief.md`\n- `verdict.md`"},
		{text: "The tool reads AGENTS.md, TOOL.md and others."},
		{text: "- run/stop/pause.go control it"},
		{text: `<img src="/src/shots/home.png" alt="Home">`},
		{text: "An example page:\n\n<Step>\nOpen `src/gone.go`.\n</Step>"},
		{"To begin:\n\n<Step>\nOpen `src/gone.go`.\n</Step>", "error src/gone.go"},
		{text: "Import `@docs/kit` or `@acme/kit/notes.md`."},
	})
}
