package project

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func detect(t testing.TB, files string) *Project {
	t.Helper()
	return detectDir(t, fixture.Dir(t, files))
}

func detectDir(t testing.TB, dir string) *Project {
	t.Helper()
	repo, err := artefacts.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { repo.Close() })
	tree, err := repo.Walk()
	if err != nil {
		t.Fatal(err)
	}
	return Detect(repo, tree)
}

const monorepo = `
-- package.json --
{"name": "root", "packageManager": "pnpm@9.0.0", "scripts": {"test": "pnpm -r test", "check": "run-s check:*", "check:a": "eslint .", "loop": "npm run loop"}}
-- pnpm-workspace.yaml --
packages: ["packages/*", "!packages/alone"]
-- pnpm-lock.yaml --
-- package-lock.json --
-- packages/web/package.json --
{"name": "@x/web", "scripts": {"pretest": "tsc --noEmit", "test": "vitest run"}}
-- packages/web/esm/package.json --
{"type": "module"}
-- packages/alone/package.json --
{"name": "alone", "scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}
-- examples/a/package.json --
{"name": "example"}
-- api/go.mod --
module example.com/api
-- api/testdata/go.mod --
module fixture
-- api/Makefile --
all: ; go vet ./...
-- scripts/ci --
#!/bin/sh
cd api && make
./scripts/ci
`

func TestPackages(t *testing.T) {
	var got []string
	for _, pkg := range detect(t, monorepo).Packages {
		got = append(got, fmt.Sprint(pkg.Dir, " ", pkg.Name, " ", pkg.Manager, " ", pkg.Lockfile))
	}
	want := []string{". root pnpm pnpm-lock.yaml", "api example.com/api go ", "packages/alone alone npm ", "packages/web @x/web pnpm pnpm-lock.yaml"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPurposes(t *testing.T) {
	p := detect(t, monorepo)
	for line, want := range map[string]string{
		"pnpm test": "test typecheck", "pnpm --filter @x/web test": "test typecheck", "pnpm -F alone test": "",
		"cd packages/alone && npm test": "", "npm run check": "lint", "npm check": "", "npm run loop": "", "npm run gone": "",
		"make -C api": "lint", "make -C api -f other": "", "make": "", "bash scripts/ci": "lint", "yarn prettier -w .": "format",
		"CI=1 uv run --with x python -m pytest -q": "test", "pip install pytest": "", "echo go test": "", "ruff --version": "",
		"sh -c 'cargo +nightly fmt'": "format", "./mvnw clean package -DskipTests": "build", "./gradlew :app:build -x test": "build",
		"go run honnef.co/go/tools/cmd/staticcheck@v1 ./...": "lint", "bun test": "test", "python -m build": "build",
		"node --experimental-vm-modules node_modules/.bin/jest --ci": "test", "node node_modules/eslint/bin/eslint.js .": "lint",
	} {
		if got := strings.Join(p.Purposes(line, "."), " "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

// describe lists an effect's purposes; "?" marks one that is only suggested, and "..." that there may be more.
func describe(e Effect) string {
	var words []string
	for _, purpose := range allPurposes {
		if e.Does(purpose) {
			words = append(words, purpose)
		} else if e.Suggests(purpose) {
			words = append(words, purpose+"?")
		}
	}
	if e.MayDo() {
		words = append(words, "...")
	}
	return strings.Join(words, " ")
}

func TestWhatCannotBeFollowed(t *testing.T) {
	p := detect(t, `
-- composer.json --
{"scripts": {"ci:test": "our-runner --all", "clean": "rm -r tests/out"}}
-- fastlane/Fastfile --
lane :unit_tests do
  our_plugin(all: true)
end
-- pixi.toml --
[feature.qa.tasks]
qa = {cmd = "mypy src", depends-on = ["style"]}
style = "black ."
-- scripts/run_tests.py --
-- scripts/all.py --
`)
	for line, want := range map[string]string{
		"composer ci:test": "test?", "composer clean": "", "composer install": "",
		"./gradlew app:testFreeDebugUnitTest": "test", "./gradlew assembleAndroidTest": "build", "./gradlew publish": "",
		"python scripts/run_tests.py": "test? ...", "python scripts/all.py": "...", "$RUNNER": "...", "yarn ${{ matrix.script }}": "...",
		"fastlane unit_tests": "test?", "./gradlew ${{ matrix.task }}": "...", "pixi run -e dev qa": "format typecheck", "pixi run pytest": "test",
		"conda run -n dev pytest": "test", "docker compose exec app go vet": "lint", "conda install pytest": "",
		"cargo xtask lint": "lint? ...", "cargo fetch": "", "Write a test for it": "",
	} {
		if got := describe(p.Follow(line, ".")); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

// projects gives the best command of each purpose.
var projects = []struct{ name, want, files string }{
	{"go", "go build ./...; go vet ./...; go fmt ./...", "-- go.mod --\nmodule m\n-- m.go --\n"},
	{"rust", "cargo build --workspace; cargo test --workspace; cargo fmt --all; cargo check --workspace", "-- Cargo.toml --\n[workspace]\n-- a/Cargo.toml --\n[package]\nname = 'a'\n"},
	{"gradle", "./gradlew assemble; ./gradlew test", "-- build.gradle --\nplugins {}\n-- gradlew --\n-- src/test/A.java --\n"},
	{"dotnet", "dotnet build 'My App.sln'; dotnet test 'My App.sln'", "-- My App.sln --\nx\n-- test/A.Tests/A.Tests.csproj --\n<Project/>\n"},
	{"uv", "uv run --extra dev pytest; uv run ruff check .", `
-- pyproject.toml --
[project]
optional-dependencies.dev = ["pytest>=8"]
[tool.ruff]
[tool.mypy]
strict = true
-- uv.lock --
`},
	{"npm placeholder", "", "-- package.json --\n" + `{"scripts": {"test": "echo none; exit 1", "test:watch": "jest --watch"}, "devDependencies": {"jest": "^29"}}`},
	{"damaged manifest", "", "-- package.json --\n{\"scripts\": {\"test\": \n"},
	{"make", "make test; make check", `
-- Makefile --
build: ; go build
-- GNUmakefile --
GO ?= go
include $(wildcard mk/*.mk) GNUmakefile
define TEXT
format: ; gofmt
endef
test: FLAGS = -v
test: \
  unit-go # comment
check:
	cd sub
	@$(MAKE) vet-go
-- mk/a.mk --
unit-%:
	-$(GO) test ./...
vet-go: ; ${GO} vet
`},
	{"just", "just test; just tools::lint", `
-- justfile --
set shell := ["bash", "-c"]
mod tools
build target:
  cargo build
[group('x')]
test filter="a:b" *args: (run "x")
run what:
  @cargo test
-- tools/mod.just --
lint:
  cargo clippy
`},
	{"task", "task test; task ci:lint", `
-- Taskfile.yml --
includes: {ci: ./ci}
vars: {GO: go}
tasks:
  build: {internal: true, cmds: [go build]}
  test: {cmds: [{task: "ci:all"}]}
  go: "{{.GO}} test"
-- ci/Taskfile.yml --
includes: {again: ../Taskfile.yml}
tasks:
  all: {deps: [":go"]}
  lint: [go vet]
`},
	{"mise", "mise run test; mise run lint", "-- mise.toml --\n[tasks.test]\ndepends = ['a']\n[tasks.a]\nrun = ['pytest']\n-- mise-tasks/lint --\n#!/bin/sh\nruff check\n"},
	{"composer", "composer run test", "-- composer.json --\n" + `{"scripts": {"test": ["@a"], "a": "@php vendor/bin/phpunit"}}`},
	{"rake", "bundle exec rake test; bundle exec rake ci:lint", `
-- Gemfile --
gem "rake"
-- Rakefile --
RSpec::Core::RakeTask.new(:a)
namespace :ci do
  task :lint do
    sh "rubocop"
  end
end
task test: %i[a]
`},
	{"poe", "poetry run poe test", "-- pyproject.toml --\n[tool.poetry]\n[tool.poe.tasks]\na.cmd = 'python -m unittest'\ntest = ['a']\n"},
	{"pdm", "pdm run lint", "-- pyproject.toml --\n[tool.pdm.scripts]\na = {cmd = ['ruff', 'check']}\nlint = {composite = ['a']}\n"},
	{"hatch", "hatch run test; hatch run types:check", "-- hatch.toml --\n[envs.default.scripts]\ntest = 'pytest {args}'\n[envs.types.scripts]\ncheck = ['mypy .']\n"},
	{"tox", "tox -e py; tox -e style", "-- tox.ini --\n[testenv]\ncommands =\n  py3: pytest {posargs}\n[testenv:style]\ncommands = flake8\n"},
	{"tox.toml", "tox -e py", "-- tox.toml --\n[env_run_base]\ncommands = [['pytest', '-q']]\n"},
	{"nox", "nox -s unit", "-- noxfile.py --\n@nox.session(name='unit')\ndef a(session):\n    session.install('flake8')\n\n    session.run('pytest', '-q')\n"},
	{"pre-commit", "pre-commit run --all-files ruff-format", "-- .pre-commit-config.yaml --\nrepos:\n- hooks:\n  - id: ruff-format\n  - {id: mypy, stages: [manual]}\n"},
	{"github", "cd api && flake8 src", `
-- api/a.py --
-- .github/workflows/pr.yml --
on: [pull_request]
jobs: {a: {uses: ./.github/workflows/shared.yml}}
-- .github/workflows/shared.yml --
on: workflow_call
jobs:
  a:
    defaults: {run: {working-directory: api}}
    steps:
    - run: |
        pytest ${{ matrix.part }}
        flake8 src | tee log
-- .github/workflows/release.yml --
on: {push: {tags: [v1]}}
jobs: {a: {steps: [{run: uv build}]}}
`},
	{"swift", "swift build; swift test; swiftlint", "-- Package.swift --\n.testTarget(name: \"T\")\n-- .swiftlint.yml --\n"},
	{"swift as CI tests it", "swift build; xcodebuild -scheme A test", "-- Package.swift --\n.testTarget(name: \"T\")\n-- .travis.yml --\nscript: xcodebuild -scheme A test\n"},
	{"android", "./gradlew assembleDebug; ./gradlew test; ./gradlew lint", "-- build.gradle.kts --\nplugins {}\n-- gradlew --\n-- src/main/AndroidManifest.xml --\n-- src/test/A.kt --\n"},
	{"flutter", "flutter test; dart format .", "-- pubspec.yaml --\ndependencies: {flutter: {sdk: flutter}}\n-- test/a_test.dart --\n"},
	{"elixir", "mix test; mix lint", "-- mix.exs --\ndefp aliases do\n  [\n    lint: [\"credo --strict\"]\n  ]\nend\n-- test/a_test.exs --\n"},
	{"cmake", "cmake -B build && cmake --build build; ctest --test-dir build", "-- CMakeLists.txt --\nproject(a)\nenable_testing()\n-- src/CMakeLists.txt --\nadd_library(a)\n"},
	{"fastlane", "fastlane test", "-- fastlane/Fastfile --\nlane :test do\n  unit\nend\nprivate_lane :unit do\n  gradle(\n    task: 'app:testFreeDebugUnitTest'\n  )\nend\n"},
	{"uv.lock beside a CI that uses pip", "pytest", "-- pyproject.toml --\n[project]\n[tool.pytest]\n-- uv.lock --\n-- .travis.yml --\nscript: pip install .\n"},
	{"gitlab", "pytest", "-- .gitlab-ci.yml --\na:\n  script:\n  - pip install pytest\n  - pytest\n"},
	{"circleci", "rspec", "-- .circleci/config.yml --\njobs: {a: {steps: [{run: {command: rspec}}]}}\n"},
	{"jenkins", "mvn -B test", "-- Jenkinsfile --\nsteps {\n  sh 'mvn -B test'\n}\n"},
}

func TestBestCommands(t *testing.T) {
	for _, project := range projects {
		t.Run(project.name, func(t *testing.T) {
			p := detect(t, project.files)
			var best []string
			for i, c := range p.Commands {
				if i == 0 || p.Commands[i-1].Purpose != c.Purpose {
					best = append(best, c.Run)
				}
				if got := p.Purposes(c.Run, "."); !listed(strings.Join(got, " "), c.Purpose) {
					t.Errorf("%s is offered for %s, but does %q", c.Run, c.Purpose, got)
				}
			}
			if got := strings.Join(best, "; "); got != project.want {
				t.Errorf("got %q, want %q", got, project.want)
			}
			dir := t.TempDir()
			_, files := fixture.Parse(project.files)
			for _, file := range files {
				fixture.Write(t, dir, "-- "+file.Name+" --\n\ufeff"+strings.ReplaceAll(file.Text, "\n", "\r\n"))
			}
			if got := detectDir(t, dir).Commands; !reflect.DeepEqual(got, p.Commands) {
				t.Errorf("with a BOM and CRLF: got %v, want %v", got, p.Commands)
			}
		})
	}
}

func TestEvidenceNamesTheIncludedFile(t *testing.T) {
	p := detect(t, "-- Makefile --\ninclude a.mk\n-- a.mk --\nA = 1 \\\n 2\ntest:\n\tpytest\n")
	if got := p.Commands[0].At; got != at("a.mk", 3) {
		t.Errorf("got %v", got)
	}
}

func TestRakeReadsOnlyWrittenNames(t *testing.T) {
	p := detect(t, `
-- Rakefile --
namespace :ci do
  task gem => :a
  task "x:#{gem}" => :a
  task :all => [:a, "b", GEMS.keys]
  task a: %w[c d]
end
`)
	var got []string
	for _, task := range p.Tasks {
		got = append(got, fmt.Sprint(task.Name, task.Needs))
	}
	if got := strings.Join(got, " "); got != "ci:all[ci:a b] ci:a[c d]" {
		t.Errorf("got %q", got)
	}
}

func TestStepPurposesFollowActions(t *testing.T) {
	p := detect(t, "-- ci/action.yml --\nruns: {steps: [{run: go test}, {uses: golangci/golangci-lint-action@v6}, {uses: ./ci}]}\n")
	if got := describe(p.FollowStep(Step{Uses: "./ci"})); got != "test lint" {
		t.Errorf("got %q", got)
	}
}

func FuzzDetect(f *testing.F) {
	var names []string
	for _, project := range projects {
		_, files := fixture.Parse(project.files)
		for _, file := range files {
			f.Add(uint(len(names)), file.Text)
			names = append(names, file.Name)
		}
	}
	f.Fuzz(func(t *testing.T, which uint, text string) {
		if strings.Contains(text, "-- ") {
			t.Skip("the text would name files of its own")
		}
		p := detect(t, "-- "+names[which%uint(len(names))]+" --\n"+text)
		for _, c := range p.Commands {
			if !p.tree.Has(c.At.Path) || c.At.Line < 1 || strings.Contains(c.Run, "\n") {
				t.Errorf("bad command %+v", c)
			}
		}
	})
}

func BenchmarkDetect(b *testing.B) {
	for _, packages := range []int{200, 2000} {
		b.Run(fmt.Sprint(packages), func(b *testing.B) {
			var files strings.Builder
			files.WriteString(monorepo)
			for i := range packages {
				fmt.Fprintf(&files, "-- packages/p%d/package.json --\n{\"scripts\": {\"test\": \"jest\", \"build\": \"tsc\"}}\n", i)
			}
			p := detect(b, files.String())
			for b.Loop() {
				Detect(p.repo, p.tree)
			}
		})
	}
}

func TestScriptGivenToAnAction(t *testing.T) {
	p := detect(t, `
-- .github/workflows/ci.yml --
on: pull_request
jobs:
  test:
    steps:
      - uses: some/retry@v3
        with:
          command: pytest tests
`)
	if got := describe(p.FollowStep(p.CI[0].Steps[0])); got != Test {
		t.Errorf("got %q, want test", got)
	}
}
