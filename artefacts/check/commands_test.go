package check

import (
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

const commandFiles = `
-- Makefile --
build test-unit gen-docs: ; @true
-- package.json --
{"name": "root", "scripts": {"lint": "x", "check:types": "x", "e2e:a": "x", "e2e:b": "x"}}
-- pnpm-lock.yaml --
-- pnpm-workspace.yaml --
packages: [web]
-- web/package.json --
{"name": "@x/web", "scripts": {"storybook:dev": "x"}}
-- api/Makefile --
migrate: ; @true
-- ops/Makefile --
include ../../shared.mk
plan apply show: ; @true
-- api/store/store.go --
-- scripts/release.sh --
`

func shellFence(lines ...string) string { return "```sh\n" + strings.Join(lines, "\n") + "\n```" }

func TestCommands(t *testing.T) {
	const agents, skill = "AGENTS.md", ".claude/commands/ship.md"
	for _, c := range []struct{ name, file, text, want string }{
		{"present", agents, "Run `make build` and `pnpm lint`.", ""},
		{"gone", agents, "Run `make bundle`.", "error command 1 bundle"},
		{"respelt", agents, "Run `make test_unit`.", "error command 1 test_unit -> test-unit"},
		{"reordered", agents, "Run `pnpm types:check`.", "error command 1 types:check -> check:types"},
		{"two candidates", agents, "Run `pnpm e2e:c`.", "error command 1 e2e:c"},
		{"needs run", agents, "Run `npm lint`.", "error command 1 lint -> run lint"},
		{"unknown package", agents, "Run `pnpm --filter @x/site lint`.", "error command 1 @x/site"},
		{"maybe a program", agents, "Run `pnpm report`.", "warning command 1 report"},
		{"another runner has it", agents, "Run `just gen-docs`.", "warning command 1 gen-docs"},
		{"runner replaced", agents, "Run `just gen_docs` and `just bundle`.", "warning command 1 gen_docs; warning command 1 bundle"},
		{"runner gone", agents, "Run `just deploy`. It `just works`.", "warning command 1 deploy"},
		{"no such runner", agents, "Users run `composer test`.", ""},
		{"placeholders", agents, shellFence("make <target>", "pnpm test:<suite>", "make TARGET", "pnpm --filter <name> lint", "make my-target"), ""},
		{"forbidden", agents, "Never run `make bundle`. There is no `make dist`.", ""},
		{"what it does", agents, "- Remove caches: `make purge`\n- Generate mocks: `make mocks`", "error command 1 purge; error command 2 mocks"},
		{"to be added, or retired", agents, "Add a `make dist` target. `make bundle` was removed.", ""},
		{"one unseen", agents, "Run `make -C ops plan apply show drift`.", "warning command 1 drift"},
		{"many unseen", agents, "Run `make -C ops plan drift audit`.", ""},
		{"marked bad", agents, shellFence("# Wrong", "make bundle", "", "make dist"), "error command 5 dist"},
		{"remarks", agents, "```\nmake build - builds everything\nmake sure that it passes\n```", ""},
		{"transcript", agents, shellFence("$ make dist", "make nothing"), "error command 2 dist"},
		{"other language", agents, "```python\nmake bundle\n```", ""},
		{"fence in a list", agents, "- Run:\n  ```sh\n  make build \\\n    dist\n  ```", "error command 4 dist"},
		{"cd", agents, shellFence("cd api", "make migrate"), ""},
		{"menu", agents, shellFence("cd api && make migrate", "make build", "cd web && pnpm storybook:dev"), ""},
		{"wrong folder", agents, "Run `make -C api build`.", "error command 1 build"},
		{"folder nearby", agents, "In `api/`, run `make migrate`.", ""},
		{"folder in heading", agents, "## API\n\nRun `make migrate`.", ""},
		{"folder unsaid", agents, "Run `make migrate`.", "warning command 1 migrate"},
		{"folder said before", agents, "In `api/`, run `make migrate`.\n\n## Later\n\nRun `make migrate`.", ""},
		{"own folder", "api/AGENTS.md", "Run `make migrate` and `make build`.", ""},
		{"another project", agents, shellFence("pnpm create vite", "pnpm dev") + "\n\n" + shellFence("pnpm preview"), ""},
		{"outside", agents, shellFence("cd /tmp/app", "make dist"), ""},
		{"for any project", skill, "Run `pnpm lint` and `pnpm test`.", ""},
		{"for this project", skill, "Run `make gen-docs` and `make gen-mocks`.", "error command 1 gen-mocks"},
		{"a project's own task", skill, "Run `make gen-mocks`.", "warning command 1 gen-mocks"},
		{"a project's own package", skill, "Run `pnpm -F @x/web icons`.", "warning command 1 icons"},
		{"another project's tasks", skill, "Run `make gen-mocks`, `make gen-sql` and `make gen-api`.", ""},
		{"many usual tasks", skill, "Run `make build`, `pnpm lint`, `make gen-docs` and `make test`.", "warning command 1 test"},
		{"listing", agents, "```\napi/gone/  # old\n```", ""},
		{"script", agents, shellFence("./scripts/release.sh", "./scripts/deploy.sh"), "error path 3 ./scripts/deploy.sh"},
		{"argument", agents, shellFence("cd api", "go test ./store/...", "go test ./store/cache"), "error path 4 ./store/cache"},
		{"outputs", agents, shellFence("go build -o scripts/tool ./api/store", "./scripts/tool", "echo > scripts/once.sh", "sh scripts/once.sh"), ""},
		{"manager, once", agents, shellFence("npm ci", "npm run lint"), "warning package-manager 2 npm"},
		{"manager for a script", agents, "Run `npm run lint`.", "warning package-manager 1 npm"},
		{"manager known", agents, "Run `pnpm install`.\n\nRun `npm run lint`.", ""},
		{"manager for users", agents, "Run `npm install -g root` or `npm install root`.", ""},
		{"manager forbidden", agents, "Use pnpm always, and `npm install` nowhere.", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := runIn(t, fixture.Dir(t, commandFiles+"-- "+c.file+" --\n"+c.text+"\n"), Options{})
			if got := strings.ReplaceAll(strings.Join(got, "; "), c.file+":", ""); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestTasksOfOtherProjects(t *testing.T) {
	const poe = "-- pyproject.toml --\n[tool.poe.tasks]\nlint = 'ruff check'\n"
	for _, c := range []struct{ name, files, command, want string }{
		{"no Makefile", "", "make bundle", "warning command 1 bundle"},
		{"generated Makefile", "-- CMakeLists.txt --\n", "make bundle", ""},
		{"ignored Makefile", "-- .gitignore --\nMakefile\n", "make bundle", ""},
		{"poe", poe, "uv run poe lint && uv run poe bundle", "error command 1 bundle"},
		{"poe with includes", poe + "[tool.poe]\ninclude = 'more.toml'\n", "poe bundle", ""},
		{"no abbreviation", "-- composer.json --\n{}\n", "composer check && composer dump", "error command 1 check"},
		{"inside a dependency's name", `-- package.json --
{"dependencies": {"axios": "1", "@changesets/cli": "1"}}
`, "pnpm ios && pnpm changeset", "warning command 1 ios"},
	} {
		got := runIn(t, fixture.Dir(t, c.files+"-- AGENTS.md --\nRun `"+c.command+"`.\n"), Options{})
		if got := strings.ReplaceAll(strings.Join(got, "; "), "AGENTS.md:", ""); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func FuzzCommands(f *testing.F) {
	repo, err := artefacts.Open(fixture.Dir(f, commandFiles+"-- justfile --\na:\n-- Taskfile.yml --\ntasks: {a: b}\n"))
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { repo.Close() })
	tree, err := repo.Walk()
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range []string{"cd api && make gone", "pnpm --filter= -r x:y", "npm run '' -w ''", "go test ./api/x -- \\", "just a::b", "task a -d=api b", "make a b a"} {
		f.Add(shellFence(seed) + "\n> `" + seed + "`")
	}
	f.Fuzz(func(t *testing.T, text string) {
		r := &run{repo: repo, tree: tree, onDisk: tree, result: Result{Checked: map[string]int{}}}
		verifyCommands(&document{run: r, File: instructions.File{Kind: instructions.Always}, text: text, blocks: markdown.Blocks(text), dir: ".", home: "."})
		for _, found := range r.result.Findings {
			if line := strings.Split(text, "\n")[found.Line-1]; found.Replacement != "" && !strings.HasPrefix(line[found.Column-1:], found.Subject) {
				t.Errorf("%+v is not at its place in %q", found, line)
			}
		}
	})
}
