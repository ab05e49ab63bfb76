package assess

import (
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// madeProject shows a test and a lint command, and no other.
const madeProject = "-- Makefile --\ntest:\n\tpytest\nlint:\n\truff check .\n"

func reportsOf(t testing.TB, dir string) *Reports {
	t.Helper()
	repo, err := artefacts.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	r, err := Run(repo)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func gapIDs(r *Reports, kind string) string {
	var ids []string
	for _, gap := range r.Gaps.Gaps {
		if gap.Kind == kind {
			ids = append(ids, strings.TrimPrefix(gap.ID, kind+":"))
		}
	}
	return strings.Join(ids, " ")
}

func TestCommandGaps(t *testing.T) {
	const agents = "-- AGENTS.md --\n"
	for name, c := range map[string]struct{ files, want string }{
		"no instructions":       {"", "test lint"},
		"code span":             {agents + "Run `make test`.", "lint"},
		"another spelling":      {agents + "Run `uv run pytest -x`.", "lint"},
		"a linter by its label": {agents + "- Lint: `black --check .`", "test"},
		"a formatter":           {agents + "- Lint is strict.\n- Format: `black .`", "test lint"},
		"wrapped span":          {agents + "Run `make\ntest`.", "lint"},
		"fence in a list":       {agents + "1. Check:\n   ```console\n   $ make lint && make test\n   ```", ""},
		"plain words":           {agents + "Always run make test. Then rest.\n- Lint: make lint", ""},
		"only the subject":      {agents + "Write a test for each change, and mind the lint.", "test lint"},
		"a ban":                 {agents + "Never run `pytest` or `ruff check` directly. Do not run make test.", "test lint"},
		"a ban on skipping":     {agents + "Never push without running `make test`.", "lint"},
		"a comment":             {agents + "<!-- `make test` -->\nBe brief.", "test lint"},
		"another language":      {agents + "```python\npytest\n```", "test lint"},
		"imports in a cycle":    {agents + "@docs/a.md\n-- docs/a.md --\n@b.md\n-- docs/b.md --\n@a.md `make test`", "lint"},
		"an import in code":     {agents + "`@a.md`\n-- a.md --\n`make test`", "test lint"},
		"a link":                {agents + "[a](a.md)\n-- a.md --\n`make test`", "test lint"},
		"a personal import":     {agents + "@a.md\n-- a.md --\n`make test`\n-- .gitignore --\na.md", "test lint"},
		"a scoped rule":         {"-- .claude/rules/py.md --\n---\npaths: [\"**/*.py\"]\n---\n`make lint`", "test"},
		"a persona":             {"-- .claude/agents/a.md --\n---\nname: a\ndescription: b\n---\n`make test`", "test lint"},
		"saved on Windows":      {agents + "\uFEFF```sh\r\nmake test\r\n```\r", "lint"},
	} {
		if got := gapIDs(reportsOf(t, fixture.Dir(t, madeProject+c.files+"\n")), commandGap); got != c.want {
			t.Errorf("%s: gaps are %q, want %q", name, got, c.want)
		}
	}
}

func TestGapScoreAndEvidence(t *testing.T) {
	gaps := reportsOf(t, fixture.Dir(t, madeProject+"-- AGENTS.md --\n`make test`\n")).Gaps
	want := []artefacts.Evidence{{Path: "Makefile", Line: 3}}
	if gaps.Score != 67 || len(gaps.Gaps) != 1 || !slices.Equal(gaps.Gaps[0].Evidence, want) {
		t.Errorf("got %+v, want 4 of 6 points and the lint target", gaps)
	}
	if gaps := reportsOf(t, t.TempDir()).Gaps; gaps.Score != 100 || gaps.Gaps == nil {
		t.Errorf("a repository that shows nothing has %+v", gaps)
	}
}

const pnpmWorkspace = `-- package.json --
{"private": true}
-- pnpm-lock.yaml --
lockfileVersion: '9.0'
-- pnpm-workspace.yaml --
packages: ["apps/*"]
-- apps/api/package.json --
{"name": "@shop/server"}
-- apps/web/package.json --
{"name": "web"}
-- apps/api/a.js --
f()
-- apps/web/a.js --
f()
-- AGENTS.md --
`

func TestPackageGaps(t *testing.T) {
	for text, want := range map[string]string{
		"A web shop with an api.":                                                       "apps/api apps/web",
		"Routes are in ./apps/api/src/a.ts.":                                            "apps/web",
		"@shop/server holds the routes.":                                                "apps/web",
		"```\napps/\n├── api/\n└── web/\n```":                                           "",
		"```\napps/\n  api/ ...\n```":                                                   "",
		"Each `ap*` is a service.":                                                      "apps/web",
		"Each folder in `apps/` deploys alone.":                                         "",
		"`apps/api-docs` is gone; see `web`.":                                           "apps/api",
		"\n-- apps/web/AGENTS.md --\nUse hooks.":                                        "apps/api",
		"\n-- apps/web/AGENTS.md --":                                                    "apps/api apps/web",
		"\n-- .cursor/rules/a.mdc --\n---\nglobs: {apps,libs}/*/src/**\n---\nBe brief.": "",
		"\n-- .cursor/rules/a.mdc --\n---\nglobs: **/*.json\n---\nBe brief.":            "apps/api apps/web",
	} {
		if got := gapIDs(reportsOf(t, fixture.Dir(t, pnpmWorkspace+text+"\n")), packageGap); got != want {
			t.Errorf("%q: gaps are %q, want %q", text, got, want)
		}
	}
}

func TestNoGapForWhatNobodyNeeds(t *testing.T) {
	const python = "-- pyproject.toml --\n[project]\nname = \"a\"\n[build-system]\nrequires = [\"hatchling\"]\n-- a.py --\nf()\n"
	for name, c := range map[string]struct{ files, kind, gap string }{
		"a formatter that nothing runs": {"-- go.mod --\nmodule a\n-- a.go --\npackage a\n", commandGap, "format"},
		"packing a Python release":      {python + "-- .github/workflows/a.yml --\non: pull_request\njobs:\n  a:\n    steps:\n      - run: python -m build\n", commandGap, "build"},
		"the documentation's build":     {python + "-- docs/package.json --\n{\"scripts\": {\"build\": \"astro build\"}}\n", commandGap, "build"},
		"the only package":              {strings.Replace(pnpmWorkspace, "apps/web/a.js", "notes", 1), packageGap, "apps/api"},
	} {
		if got := gapIDs(reportsOf(t, fixture.Dir(t, c.files)), c.kind); strings.Contains(got, c.gap) {
			t.Errorf("%s: gaps are %q", name, got)
		}
	}
}

func TestManagerGap(t *testing.T) {
	for text, want := range map[string]string{"Run `npm test`.": "pnpm", "We use PNPM.": ""} {
		if got := gapIDs(reportsOf(t, fixture.Dir(t, pnpmWorkspace+text+"\n")), managerGap); got != want {
			t.Errorf("%q: gaps are %q, want %q", text, got, want)
		}
	}
}
