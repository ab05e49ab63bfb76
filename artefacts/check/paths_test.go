package check

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// orchard is the repository that the cases of paths, listings and links speak of.
var orchard = "-- .gitignore --\nlocal/\n*.gen.go\nlogs/*\n-- .gitmodules --\n[submodule \"x\"]\n\tpath = src/third\n-- " +
	strings.Join(strings.Fields(`main.go README.md docs/Guide.md docs/ops/on-call.md .github/workflows/deploy.yml .tool/keep.md tools/gen.go tasks/lint
		src/store/db.go src/store/cache.go src/store/forced.gen.go src/store/index.go src/api/routes.go src/api/v2/rate_limit.go src/api/grants.go
		src/a/twin_set.go src/b/twin_set.go packages/web/src/view.tsx packages/web/src/hooks/use-cart.ts packages/cli/src/flags.ts
		.claude/skills/pick/references/ripeness.md`), " --\n-- ") + " --\n"

// Each case is a text, and its findings as "severity rule subject [-> replacement]", joined by "; ".
type textCase struct{ text, want string }

func wantInFile(t *testing.T, name, more string, cases []textCase) {
	t.Helper()
	dir := fixture.Dir(t, orchard+more)
	for _, c := range cases {
		fixture.Write(t, dir, "-- "+name+" --\n"+c.text+"\n")
		var got []string
		for _, f := range runIn(t, dir, Options{}) {
			if w := strings.Fields(f); w[1] == "path" || w[1] == "link" || w[1] == "import" {
				got = append(got, strings.Join(append(w[:2], w[3:]...), " "))
			}
		}
		if got := strings.Join(got, "; "); got != c.want {
			t.Errorf("%s: %s\n got %s\nwant %s", name, c.text, got, c.want)
		}
	}
}

func TestStalePaths(t *testing.T) {
	wantInFile(t, "AGENTS.md", "", []textCase{
		{"Queries are in `src/store/query.go`.", "error path src/store/query.go"},
		{"Queries are in src/store/query.go, mostly.", "error path src/store/query.go"},
		{"See `src/store/query.go:12-20`.", "error path src/store/query.go"},
		{"| Area | Where |\n|---|---|\n| Jobs | `src/jobs/` |", "error path src/jobs/"},
		{"Jobs run in `src/jobs`.", "error path src/jobs"},
		{"Never edit `src/store/schema.go`.", "error path src/store/schema.go"},
		{"`src/store/pool.go` has no tests.", "error path src/store/pool.go"},
		{"Owners are in `.github/CODEOWNERS`.", "error path .github/CODEOWNERS"},
		{"For the output format, see `docs/format.md`.", "error path docs/format.md"},
		{"- `src/store/trash.go` keeps the rows that users deleted", "error path src/store/trash.go"},
		{"Limits: `src/api/rate_limit.go`.", "error path src/api/rate_limit.go -> src/api/v2/rate_limit.go"},
		{"Start at `./docs/guide.md`.", "error path ./docs/guide.md -> ./docs/Guide.md"},
		{"The page is `packages/web/src/view.jsx`.", "error path packages/web/src/view.jsx -> packages/web/src/view.tsx"},
		{"Twins: `src/store/twin_set.go`.", "error path src/store/twin_set.go"},
		{"Entry: `src/api/index.go`.", "error path src/api/index.go"},
		{"Rights: `src/api/grants/`.", "error path src/api/grants/"},
		{"Add a handler in `src/api/handlers.go`.", "warning path src/api/handlers.go"},
		{"Retries are in `backoff.go`.", "warning path backoff.go"},
		{"Jobs are in `worker/queue.go`.", "warning path worker/queue.go"},
		{"Flags are in `src/flags.ts`.", "warning path src/flags.ts -> packages/cli/src/flags.ts"},
		{"Schemas are `src/api/*.proto`.", "warning path src/api/*.proto"},
		{"State is in `src/store/state.json`.", "warning path src/store/state.json"},
		{"Wrap failures with `packages/errors`.", "warning path packages/errors"},
		{"Both `tasks/lint` and `tasks/vet` matter.", "warning path tasks/vet"},
		{"- `store/`: rows\n- `api/`: routes\n- `jobs/`: queues", "warning path jobs/"},
	})
}

func TestTextThatOnlyLooksStale(t *testing.T) {
	var cases []textCase
	for _, text := range []string{
		"`src/store/db.go#Open`, `src/store.Open`, `src/store/db`, `store/db.go`, `deploy.yml`, `src/**/*.go`, `src/{api,store}/`",
		"## Web (`packages/web`)\nThe page is `src/view.tsx`.",
		"- `packages/web/`\n  - state is in `src/hooks/`",
		"In the cli package, flags are in `src/flags.ts`.",
		"`tools/list`, `application/json`, `10.1.0.0/16`, `@types/node`, `example.org/a/b.go`, `https://a.example/x.md`, `/api/users`, and/or Deno/Node.js",
		"`.d.ts`, `_test.go`, `chart.js`, `~/notes/plan.md`, `../sibling/main.go`, `$HOME/x.sh`",
		"`src/path/to/it.go`, `src/<name>/db.go`, `src/.../db.go`, `src/foo.go`, `src/api/mycommand.go`, `src/api/ThingName.go`, `docs/YYYY-notes.md`",
		"`src/store/forced.gen.go`, `src/api/absent.gen.go`, `src/local/`, `src/third/lib.go`, `packages/web/dist/app.js`",
		"Create `src/api/billing.go`. Then test `src/api/billing.go`.",
		"The report is written to `docs/audit.md`.",
		"`src/store/pool.go` was removed.",
		"Deleted `src/store/pool.go`.",
		"Use `src/api/`, not `src/http/`.",
		"There is no separate `src/store/pool.go`.",
		"Do not create `src/utils/` or `src/misc/`.",
		"Read `docs/team.md` if it exists.",
		"Name it by topic, e.g. `docs/caching.md`.",
		"In the `acme/site` repo, update `src/pages/home.tsx`.",
		"<!-- `src/store/pool.go` -->\n\n```go\nimport \"src/store/pool.go\"\n```",
		"Deployments are `packages/v1`; import `./packages/cli/src/flags.js`.",
		"The tool keeps `.tool/state.json`.",
	} {
		cases = append(cases, textCase{text: text})
	}
	wantInFile(t, "AGENTS.md", "", cases)
}

func TestPathsOfAPackage(t *testing.T) {
	wantInFile(t, "packages/web/AGENTS.md", "", []textCase{
		{"`src/view.tsx`, `docs/Guide.md`, `../cli/src/flags.ts`, and the export `web/hooks/cart`", ""},
		{"Flags are in `src/flags.ts`.", "warning path src/flags.ts -> packages/cli/src/flags.ts"},
		{"Flags stay in `cli` (`src/flags.ts`).", ""},
		{"State is in `.helper/hooks/` and `.helper/NOTES.md`.", ""},
		{"Guides are in `docs/widgets.md`.", "warning path docs/widgets.md"},
		{"The cart is `src/use-cart.ts`.", "error path src/use-cart.ts -> src/hooks/use-cart.ts"},
	})
	wantInFile(t, "packages/AGENTS.md", "", []textCase{{"The cart is `src/hooks/use-cart.ts`.", ""}})
	wantInFile(t, ".claude/rules/web.md", "", []textCase{{"---\npaths: [\"packages/web/**\"]\n---\nThe page is `src/view.tsx`.", ""}})
}

func TestPathsOfASkill(t *testing.T) {
	wantInFile(t, ".claude/skills/pick/SKILL.md", "", []textCase{
		{"Read `references/ripeness.md`.", ""},
		{"## Example\nLink the detail: [forms](FORMS.md).", ""},
		{"Follow [the forms](FORMS.md).", "error link FORMS.md"},
		{"Follow `.claude/commands/pick.md`.", "warning path .claude/commands/pick.md"},
		{"Read `references/weather.md`.", "error path references/weather.md"},
		{"Open `app/models/user.rb`, `config/routes.rb` and `src/App.vue`.", ""},
		{"Open `src/store/db.go`, `src/api/routes.go` and `src/api/auth.go`.", "error path src/api/auth.go"},
	})
}

func TestSparseCheckout(t *testing.T) {
	rule := func(name, glob, text string) string {
		return "-- .claude/rules/" + name + ".md --\n---\npaths: [" + glob + "]\n---\n" + text + "\n"
	}
	dir := fixture.Dir(t, orchard+rule("b", "gone/**", "Text.")+
		rule("a", "src/store/**", "See `src/store/db.go`, [this](../../src/store/) and `src/store/query.go`."))
	for _, command := range []string{"init -q", "add .", "commit -qm first"} {
		fixture.Git(t, dir, command)
	}
	want := runIn(t, dir, Options{})
	for _, command := range []string{"sparse-checkout set .claude src/api", "sparse-checkout disable"} {
		fixture.Git(t, dir, command)
		if got := runIn(t, dir, Options{}); len(got) != 2 || !slices.Equal(got, want) {
			t.Errorf("after %s: got %q, want %q", command, got, want)
		}
	}
}

func TestListings(t *testing.T) {
	const known = "├── main.go\n├── src/\n│   ├── api/   # routes\n│   │              tasks/ are not here\n│   └── store/\n│       ├── db.go\n"
	fence := func(text string) string { return "```\n" + text + "\n```" }
	wantInFile(t, "AGENTS.md", "", []textCase{
		{fence("orchard/\n" + known + "│       └── cache.go"), ""},
		{fence(".\n" + known + "│       └── pool.go"), "error path pool.go"},
		{fence(known + "└── jobs/\n    └── queue.go"), "error path jobs/"},
		{fence(known + "├── local/\n├── <name>.go\n└── jobs/  # planned"), ""},
		{fence("web/\n  src/\n    view.tsx\n    hooks/\n    cart.ts"), "error path cart.ts"},
		{fence("Layers\n├── Storage (/src/store/)\n│   ├── db.go\n│   ├── cache.go\n│   ├── index.go\n│   └── pool.go"), "error path pool.go"},
		{fence("my-plugin/\n├── README.md\n├── src/\n└── plugin.json"), ""},
		{fence("shop/\n├── app/\n├── config/\n└── README.md"), ""},
	})
}

func TestLinks(t *testing.T) {
	wantInFile(t, ".cursor/rules/a.mdc", "-- docs/two words.md --\n", []textCase{
		{"[a](../../docs/Guide.md#top) [b](docs/Guide.md) [c](/docs/Guide.md) [d](mdc:src/store/db.go) [e](../../docs/two%20words.md)", ""},
		{"[a](https://a.example/x.md) [b](#top) [c](url) [d](/pricing) [e](../../../issues) [f](www.a.example/x.md) [g](../../local/a.md) `[h](gone.md)`", ""},
		{"[`gone/Guide.md`](../../docs/Guide.md)", ""},
		{"[a](../../docs/on-call.md#pager)", "error link ../../docs/on-call.md -> ../../docs/ops/on-call.md"},
		{"[a](mdc:src/store/pool.go)", "error link src/store/pool.go"},
		{"[a]: other.mdc", "error link other.mdc"},
		{"For example [a](../../docs/caching.md).", "warning link ../../docs/caching.md"},
	})
}

func TestImports(t *testing.T) {
	chain := "-- back.md --\n@CLAUDE.md\n-- 5.md --\n"
	for n := 1; n < 5; n++ {
		chain += fmt.Sprintf("-- %d.md --\n@%d.md\n", n, n+1)
	}
	wantInFile(t, "CLAUDE.md", chain, []textCase{
		{"@README.md and @docs/Guide.md. Ask @ada or a@b.md about @types/node, @scope/pkg/cli.js, @~/mine.md, @local/mine.md, `@gone.md`.", ""},
		{"@STYLE.md", "error import STYLE.md"},
		{"See @docs/on-call.md.", "error import docs/on-call.md -> docs/ops/on-call.md"},
		{"@back.md", "warning import back.md"},
		{"@2.md", ""},
		{"@1.md", "warning import 1.md"},
	})
	wantInFile(t, ".claude/CLAUDE.md", "", []textCase{{"@docs/Guide.md", "error import docs/Guide.md -> ../docs/Guide.md"}})
}

func FuzzPaths(f *testing.F) {
	for _, seed := range []string{"# `src/`\n- `./a/../*.go` [a](%2e/b.md:1) @./x.md", "```\n.\n├── src/\n│ └── A (b/)\n```\n```\n```", "|`/`|\n|-|\n|`src/a.go`|\n#\n`..`"} {
		f.Add(seed)
	}
	dir := fixture.Dir(f, orchard)
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(filepath.Join(dir, "CLAUDE.md"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, finding := range runIn(t, dir, Options{}) {
			w := strings.Fields(finding)
			if w[1] == "path" && w[3] == "src/store/db.go" {
				t.Errorf("a file that exists is reported: %s", finding)
			}
		}
	})
}

func TestFoldersThatTemplatesAndHostsName(t *testing.T) {
	wantInFile(t, "AGENTS.md", "-- docs/User Guide.md --\n-- .gitmodules --\n[submodule \"x\"]\n\tpath = src/outside/zlib\n", []textCase{
		{"Each route has a `src/api/handlers/<name>.go`.", "warning path src/api/handlers/"},
		{"Each route has a `src/api/v2/<name>.go`.", ""},
		{"Skills are in `.Codex/skills/`.", "warning path .Codex/skills/"},
		{"Libraries are in `src/outside/`.", ""},
		{"Permissions are in `.claude/settings.local.json`.", ""},
		{"```sh\ncat docs/User Guide.md\n```", ""},
		{"Run `pytest src/api/test_new_route.py`.", ""},
	})
}

func TestASingularForAPluralIsSuggestedButNotApplied(t *testing.T) {
	repo, tree := walkDir(t, fixture.Dir(t, orchard+"-- AGENTS.md --\nRows are stored in `src/stores/`, and routes in `src/api/route.go`.\n"))
	var got []string
	for _, f := range Run(repo, tree, Options{}).Findings {
		got = append(got, f.Severity+" "+f.Suggestion+f.Replacement)
	}
	wantFindings(t, got, "warning src/store/", "warning src/api/routes.go")
}
