package check

import (
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func TestImportedFilesAreChecked(t *testing.T) {
	dir := fixture.Dir(t, `
-- CLAUDE.md --
@AGENTS.md
-- AGENTS.md --
@docs/style.md
-- docs/style.md --
See [the terms](terms.md).

@deep/build.md
-- docs/deep/build.md --
Run `+"`make bundle`"+`.
-- docs/unloaded.md --
See [the terms](terms.md).
-- api/CLAUDE.md --
@../docs/api.md
-- docs/api.md --
Run `+"`make migrate`"+`.
-- api/Makefile --
migrate: ; @true
-- Makefile --
build: ; @true
`)
	wantFindings(t, runIn(t, dir, Options{}), "error command docs/deep/build.md:1 bundle", "error link docs/style.md:1 terms.md")
	wantFindings(t, runIn(t, dir, Options{Paths: []string{"docs/style.md"}}), "error link docs/style.md:1 terms.md")
}

func TestImportsAreFollowedWhereSomeHostFollowsThem(t *testing.T) {
	const rest = " --\n@style.md\n-- style.md --\nSee [the terms](terms.md).\n"
	wantFindings(t, runIn(t, fixture.Dir(t, "-- .cursorrules"+rest), Options{}))
	wantFindings(t, runIn(t, fixture.Dir(t, "-- AGENTS.md"+rest), Options{}), "error link style.md:1 terms.md")
}

func TestAgentsFileOfASkillHasNoCap(t *testing.T) {
	long := "/AGENTS.md --\n" + strings.Repeat("Be brief.\n", 4000)
	wantFindings(t, runIn(t, fixture.Dir(t, "-- .agents/skills/a"+long+"-- api"+long), Options{}), "error size api/AGENTS.md:3277 api/AGENTS.md")
}

func TestSymbolOfAnUnreadLanguage(t *testing.T) {
	const files = "-- AGENTS.md --\nIt sets `CurrentUser.tenant`.\n-- web/current_user.js --\nclass CurrentUser {}\n"
	wantFindings(t, runIn(t, fixture.Dir(t, files), Options{}), "error symbol AGENTS.md:1 CurrentUser.tenant")
	wantFindings(t, runIn(t, fixture.Dir(t, files+"-- app/current_user.ex --\ndefmodule CurrentUser do\nend\n"), Options{}), "warning symbol AGENTS.md:1 CurrentUser.tenant")
}
