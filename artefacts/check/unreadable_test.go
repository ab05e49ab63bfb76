package check

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func TestReportsNeededFileThatCannotBeRead(t *testing.T) {
	for _, c := range []struct{ text, files, huge, want string }{
		{"Run `npm run lint`.", "-- package.json --\n{\n\"scripts\": {\n", "", "package.json:2"},
		{"Run `pnpm -F web lint`.", "-- package.json --\n{\"workspaces\": [\"web\"]}\n-- web/package.json --\n{{", "", "web/package.json:1"},
		{"Run `task lint`.", "-- Taskfile.yml --\ntasks: [}\n", "", "Taskfile.yml:1"},
		{"Run `make lint`.", "-- Makefile --\n", "Makefile", "Makefile:1"},
		{"Run `make lint`.", "-- Makefile --\ninclude a.mk\n-- a.mk --\n", "a.mk", "a.mk:1"},
		{"Run `just lint`.", "-- justfile --\nimport 'a.just'\n-- a.just --\n", "a.just", "a.just:1"},
		{"Call `Store.open()`.", "-- store.py --\n", "store.py", "store.py:1"},
		{"@more.md", "-- more.md --\n", "more.md", "more.md:1"},
		{"", "-- GEMINI.md --\n", "GEMINI.md", "GEMINI.md:1"},
	} {
		dir := fixture.Dir(t, "-- CLAUDE.md --\n"+c.text+"\n"+c.files)
		if c.huge != "" {
			if err := os.Truncate(filepath.Join(dir, c.huge), artefacts.MaxFileSize+1); err != nil {
				t.Fatal(err)
			}
		}
		name, _, _ := strings.Cut(c.want, ":")
		if got := runIn(t, dir, Options{}); !slices.Contains(got, "error unreadable "+c.want+" "+name) {
			t.Errorf("%s: got %q", c.want, got)
		}
	}
}

func TestBrokenFileThatNoCheckNeedsIsNoFinding(t *testing.T) {
	wantFindings(t, runIn(t, fixture.Dir(t, "-- AGENTS.md --\nRun `make lint`.\n-- Makefile --\nlint:\n-- package.json --\n{{"), Options{}))
}

func TestStrayByteInMakefileChangesNothing(t *testing.T) {
	dir := fixture.Dir(t, "-- AGENTS.md --\nRun `make test` and `make deploy-prod`.\n-- Makefile --\n# caf\xe9\ntest:\n")
	wantFindings(t, runIn(t, dir, Options{}), "error command AGENTS.md:1 deploy-prod")
}
