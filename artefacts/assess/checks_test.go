package assess

import (
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// archive makes a txtar text of names and contents, in turn.
func archive(pairs ...string) string {
	var text string
	for pair := range slices.Chunk(pairs, 2) {
		text += "-- " + pair[0] + " --\n" + pair[1] + "\n"
	}
	return text
}

func checksOf(r *Reports) map[string]Check {
	checks := map[string]Check{}
	for _, d := range r.Conformance.Dimensions {
		for _, c := range d.Checks {
			checks[c.ID] = c
		}
	}
	return checks
}

const advice = "Keep every migration reversible, and never edit one that has been merged."

var (
	goApp     = archive("go.mod", "module example.com/app\ngo 1.25\nrequire example.com/lib v1.0.0", "app.go", "package app")
	pythonApp = archive("pyproject.toml", "[project]\nname = \"app\"\ndependencies = [\"flask\"]", "app.py", "import flask")
	nodeApp   = archive("package.json", `{"name": "app", "dependencies": {"dotenv": "1"}}`, "app.js", "run()")
	rustApp   = archive("Cargo.toml", "[package]\nname = \"app\"\n[dependencies]\nlog = \"1\"", "src/lib.rs", "pub fn run() {}")
	javaApp   = archive("pom.xml", "<project><artifactId>app</artifactId></project>", "src/main/java/App.java", "class App {}")
	dotnetApp = archive("src/App/App.csproj", `<Project Sdk="Microsoft.NET.Sdk"></Project>`, "src/App/App.cs", "class App {}")
	rubyApp   = archive("Gemfile", `gem "rack"`, "lib/app.rb", "class App; end")
	phpApp    = archive("composer.json", `{"name": "a/app", "require": {"psr/log": "1"}}`, "src/App.php", "<?php")
	swiftApp  = archive("Package.swift", "// swift-tools-version:6.0\n.testTarget(name: \"T\")", "Sources/A.swift", "struct A {}", "Tests/T/A.swift", "import Testing")
	luaApp    = archive("a.lua", "return {}", "b.lua", "return {}", "package.json", `{"name": "site"}`, "site.js", "run()")
	monorepo  = archive("package.json", `{"workspaces": ["packages/*", "examples/*"]}`,
		"packages/a/package.json", `{"name": "a"}`, "packages/a/a.js", "a()", "packages/a/a.test.js", "test()",
		"packages/b/package.json", `{"name": "b"}`, "packages/b/b.js", "b()",
		"examples/c/package.json", `{"name": "c"}`, "examples/c/c.js", "c()")
)

func workflowOf(on, steps string) string {
	return archive(".github/workflows/ci.yml", "on: "+on+"\npermissions: {}\njobs:\n  ci:\n    steps: "+steps)
}

// Each case names the checks that must pass, fail and not apply.
var checkCases = []struct{ name, files, pass, fail, skip string }{
	{"nothing", "", "", "root-instructions readme license ci contributing templates security-policy codeowners line-endings",
		"build-entry host-reach size-budget rendered-in-sync personas skills mcp-config hook-scripts lockfile linter no-secrets actions-hardened"},
	{"bare go", goApp, "build-entry toolchain formatter type-check",
		"commands-named lockfile linter task-runner dev-environment gitignore pre-commit test-files ci-gates coverage architecture dependency-updates", "env-example package-rules"},
	{"kept go", goApp + archive("go.sum", "example.com/lib v1.0.0 h1:x", "app_test.go", "package app", ".golangci.yml", "version: 2", ".gitignore", "/app",
		"Makefile", "test:\n\tgo test -cover ./...", "Dockerfile", "FROM scratch", ".githooks/pre-commit", "make test", "docs/adr/1.md", advice,
		"AGENTS.md", "Run `go build ./...` and `make test`.", "renovate.json", "{}"),
		"root-instructions host-reach commands-named size-budget no-double-loading lockfile test-files test-command linter gitignore task-runner coverage dev-environment pre-commit architecture dependency-updates no-secrets", "", ""},
	{"go without dependencies", archive("go.mod", "module a", "a.go", "package a"), "", "toolchain", "lockfile"},
	{"bare python", pythonApp + archive(".gitignore", "*.log"), "", "toolchain linter formatter type-check lockfile gitignore test-command", ""},
	{"ruff only in pyproject", archive("pyproject.toml", "[project]\nname = \"a\"\n[tool.ruff]\nline-length = 99\n[tool.mypy]\nstrict = true", "a.py", "x = 1", ".gitignore", "*.py[cod]"), "linter type-check gitignore", "", ""},
	{"ruff in a comment", archive("pyproject.toml", "[project]\nname = \"a\"\n# [tool.ruff]", "a.py", "x = 1"), "", "linter", ""},
	{"GNUmakefile", goApp + archive("GNUmakefile", "build:\n\tgo build ./..."), "task-runner", "", ""},
	{"lint only in CI", pythonApp + workflowOf("pull_request", "[{run: ruff check .}, {run: pytest}]"), "linter ci ci-gates actions-hardened", "", ""},
	{"lint by an action", goApp + workflowOf("pull_request", "[{uses: golangci/golangci-lint-action@v8}, {run: go test ./...}]"), "linter ci-gates", "actions-hardened", ""},
	{"CI not on pull requests", goApp + workflowOf("workflow_dispatch", "[{run: go vet ./...}, {run: go test ./...}]"), "ci", "ci-gates", ""},
	{"default permissions", archive(".github/workflows/a.yml", "on: push\njobs:\n  a:\n    steps: [{run: date}]"), "", "actions-hardened", ""},
	{"bare javascript", nodeApp, "", "lockfile env-example type-check gitignore", ""},
	{"kept javascript", nodeApp + archive("yarn.lock", "dotenv@1:", ".env.example", "KEY=", "tsconfig.json", "{}", "biome.json", "{}", ".nvmrc", "22", ".gitignore", "node_modules/\n.env", ".env", "KEY=1"),
		"lockfile env-example type-check linter formatter toolchain gitignore", "", "no-secrets"},
	{"rust", rustApp + archive("src/a.rs", "#[test]\nfn a() {}", ".gitignore", "/target"), "test-files formatter type-check gitignore", "lockfile toolchain", ""},
	{"java", javaApp + archive("src/test/java/AppTest.java", "class AppTest {}"), "test-files test-command type-check", "linter gitignore", "lockfile"},
	{"dotnet", dotnetApp + archive("test/App.Tests/A.cs", "class A {}", ".gitignore", "[Oo]bj/", "global.json", `{"sdk": {"version": "9.0.100"}}`), "test-files gitignore toolchain type-check", "formatter", "lockfile package-rules"},
	{"ruby application", rubyApp + archive(".rubocop.yml", "AllCops: {}", "spec/app_spec.rb", "describe App"), "linter formatter test-files", "lockfile", ""},
	{"ruby library", rubyApp + archive("app.gemspec", "s.required_ruby_version = '>= 3'"), "toolchain", "", "lockfile"},
	{"php", phpApp + archive("phpstan.neon.dist", "parameters:", "tests/AppTest.php", "<?php"), "linter type-check test-files", "lockfile formatter", ""},
	{"scripts with no manifest", archive("a.py", "x = 1"), "", "build-entry", "linter"},
	{"swift with a Gemfile", swiftApp + archive("Gemfile", `gem "fastlane"`, "scripts/release.rb", "puts 1", ".swiftlint.yml", "included: [Sources]"),
		"test-files test-command linter type-check toolchain", "formatter gitignore", "lockfile"},
	{"an Xcode project", archive("App.xcodeproj/project.pbxproj", "SWIFT_VERSION = 6;", "App/A.swift", "struct A {}", "AppTests/A.swift", "import XCTest"), "build-entry toolchain test-files", "", "test-command"},
	{"android", archive("settings.gradle.kts", `include(":app")`, "app/build.gradle.kts", "plugins {}", "app/src/main/AndroidManifest.xml", "<manifest/>", "app/src/main/java/com/example/A.kt", "class A",
		"app/src/test/ATest.kt", "class ATest", "AGENTS.md", "Run `./gradlew assembleFreeDebug` and `./gradlew app:testFreeDebugUnitTest`."), "commands-named linter test-files", "", ""},
	{"flutter", archive("pubspec.yaml", "name: a\npublish_to: none\nenvironment:\n  sdk: ^3.0.0", "lib/a.dart", "f() {}", "android/build.gradle", "plugins {}", "android/A.kt", "class A", ".gitignore", ".dart_tool"),
		"toolchain formatter type-check gitignore", "lockfile linter", "package-rules"},
	{"a workspace of Dart libraries", archive("pubspec.yaml", "name: a\npublish_to: none", "lib/a.dart", "f() {}", ".gitignore", "pubspec.lock", "docs/contributing/style.md", advice), "contributing", "", "lockfile"},
	{"elixir with web assets", archive("mix.exs", `{:credo, "~> 1.7"}`, "mix.lock", "%{}", "lib/a.ex", "x", "test/a_test.exs", "x", "assets/package.json", `{"name": "a"}`, "assets/a.js", "a()", "assets/b.js", "b()") +
		workflowOf("pull_request", "[{run: mix test}, {run: mix credo}]"), "lockfile linter test-command ci-gates", "type-check", ""},
	{"c with a vendored Makefile", archive("CMakeLists.txt", "project(a)", "a.cpp", "int a;", ".clang-format", "IndentWidth: 2", "lib/zlib-1.3/Makefile", "test:\n\t./test"), "formatter type-check", "task-runner test-command", "lockfile"},
	{"a language that is not known", luaApp, "", "", "build-entry lockfile linter test-files test-command ci-gates"},
	{"a step that cannot be followed", goApp + archive("ci.py", "main()") + workflowOf("pull_request", "[{run: python ci.py}]"), "ci", "", "ci-gates test-command"},
	{"a borrowed workflow", goApp + archive(".github/workflows/a.yml", "on: pull_request\njobs: {a: {uses: org/ci/.github/workflows/go.yml@v1}}"), "ci", "", "ci-gates"},
	{"a broken workflow", goApp + archive(".github/workflows/a.yml", "jobs: [}"), "", "", "ci ci-gates actions-hardened"},
	{"a broken manifest", archive("package.json", "{{", "AGENTS.md", "Run `npm test`."), "", truthChecks, ""},
	{"a check turned off", goApp + archive(".cortexbuild/config.json", `{"format": 1, "disabled_checks": ["codeowners"]}`), "", "license", "codeowners"},
	{"a pointer is no import", archive("AGENTS.md", strings.Repeat(advice+"\n", 9), "CLAUDE.md", "Read AGENTS.md."), "", "host-reach", ""},
	{"a copy that is behind", archive("AGENTS.md", advice+"\n\nBe brief.", "CLAUDE.md", advice), "", "host-reach", ""},
	{"copies that name their hosts", archive("AGENTS.md", "Notes for Codex.\n\n"+advice, "CLAUDE.md", "Notes for Claude.\n\n"+advice), "host-reach", "", ""},
	{"AGENTS.md points to the text", archive("AGENTS.md", "Read CLAUDE.md.", "CLAUDE.md", advice, ".cortexbuild/config.json", `{"format": 1, "hosts": ["claude"]}`), "host-reach", "", ""},
	{"a signpost for one host", archive("CLAUDE.md", strings.Repeat(advice+"\n", 9), "AGENTS.md", "Read CLAUDE.md."), "", "host-reach", ""},
	{"a subfolder that Claude misses", archive("AGENTS.md", advice, "CLAUDE.md", "@AGENTS.md", "api/AGENTS.md", "Validate."), "", "host-reach", ""},
	{"a subfolder that Claude imports", archive("AGENTS.md", advice, "CLAUDE.md", "@AGENTS.md", "api/AGENTS.md", "Validate.", "api/CLAUDE.md", "@AGENTS.md"), "host-reach", "", ""},
	{"an import that Copilot follows too", archive("AGENTS.md", advice, "CLAUDE.md", "@AGENTS.md", ".github/copilot-instructions.md", "Be brief."), "host-reach", "no-double-loading", ""},
	{"a copy that only Claude reads", archive("AGENTS.md", advice, ".claude/CLAUDE.md", advice, ".github/copilot-instructions.md", "Be brief.", ".cursorrules", "Be kind."), "host-reach no-double-loading", "", ""},
	{"a library that reads env files", archive("pyproject.toml", "[build-system]\n[project]\nname = \"a\"\ndependencies = [\"dotenv\"]", "a.py", "x = 1"), "", "", "env-example"},
	{"a misnamed file", archive("AGENTS.md", advice, "claude.md", "Be brief."), "", "host-reach", ""},
	{"a rule that its host skips", archive("AGENTS.md", advice, ".cursor/rules/a.md", "Be brief."), "", "host-reach", ""},
	{"a wrong version", archive("go.mod", "module a\ngo 1.25", "a.go", "package a", "AGENTS.md", "This project uses Go 1.19."), "", "commands-exist", ""},
	{"monorepo", monorepo + archive("packages/a/AGENTS.md", advice), "", "package-rules test-files root-instructions", ""},
	{"kept monorepo", monorepo + archive(".claude/rules/p.md", "---\npaths: [\"packages/**\"]\n---\n"+advice, "tests/b.js", `require("b")`), "package-rules test-files front-matter", "", ""},
	{"community files", archive("readme.rst", "Install\n=======\n\nUnpack it.", ".github/CONTRIBUTING.md", advice, "COPYING", advice, "docs/SECURITY.md", advice, "CODEOWNERS", "* @org/team",
		".github/ISSUE_TEMPLATE/bug.md", advice, ".github/pull_request_template.md", "## Why", ".gitattributes", "* text=auto"),
		"readme contributing license security-policy codeowners templates line-endings", "", ""},
	{"headings alone", archive("AGENTS.md", "# Agents\n<!-- later -->", "CLAUDE.md", "@AGENTS.md", "README.md", "A tool.\n\n## Install"), "", "root-instructions readme", "size-budget"},
	{"a host left out", archive(".cortexbuild/config.json", `{"format": 1, "hosts": ["claude", "codex"]}`, "CLAUDE.md", advice), "root-instructions", "host-reach", ""},
	{"200 lines", archive("AGENTS.md", strings.Repeat("- Be brief.\n", 200), "CLAUDE.md", "@AGENTS.md"), "size-budget no-double-loading", "", ""},
	{"201 lines by import", archive("docs/a.md", strings.Repeat("- Be brief.\n", 201), "CLAUDE.md", "@docs/a.md"), "root-instructions", "size-budget", ""},
	{"past the Codex cap", archive("AGENTS.md", strings.Repeat(advice, 500)), "", "size-budget", ""},
	{"copies", archive("AGENTS.md", advice, "CLAUDE.md", advice, ".cortexbuild/config.json", `{"format": 1, "hosts": ["cursor"]}`), "", "no-double-loading", ""},
	{"README sections", goApp + archive("README.md", "## Contributing\n"+advice+"\n## Architecture\n"+advice+"\n## Security\n"+advice), "contributing architecture security-policy", "readme", ""},
	{"tests that import by path", monorepo + archive("packages/tests/x.js", `import "../b/b.js"`), "test-files", "", ""},
	{"tests in a wrapped language", monorepo + archive("packages/b/native/Tests/B.swift", "import XCTest"), "test-files", "", ""},
	{"a packaging script", rustApp + archive("src/a.rs", "fn a() {}", "setup.py", "setup(install_requires=[])", "Cargo.lock", "version = 4", ".gitignore", "target"), "gitignore lockfile", "", ""},
	{"a documentation site", archive("pyproject.toml", "[project]\nname = \"a\"", "a.py", "x = 1", "docs/package.json", `{"scripts": {"build": "astro build"}}`, "AGENTS.md", "Run `pytest`."), "commands-named", "", ""},
	{"not rendered", archive(".cortexbuild/rules/a.md", advice), "", "rendered-in-sync", ""},
	{"broken source", archive(".cortexbuild/rules/a.md", "---\nglobs: a"), "", "rendered-in-sync front-matter", ""},
	{"broken lock", archive(".cortexbuild/rules/a.md", advice, ".cortexbuild/render.lock.json", "{"), "", "rendered-in-sync", ""},
	{"sound tooling", toolingOf("---\nname: a\ndescription: Reviews.\n---\n"+advice, "mcpServers") + archive("hook.sh", "date"), "personas skills mcp-config hook-scripts", "", ""},
	{"broken tooling", toolingOf("---\nname: B c\n---\n"+advice, "servers") + archive(".agents/skills/b/SKILL.md", advice), "", "personas skills mcp-config hook-scripts", ""},
	{"true instructions", claimsOf("src/store/ledger.js", "test"), truthChecks, "", ""},
	{"untrue instructions", claimsOf("src/store/Ledger.js", "gone"), "", truthChecks, ""},
	{"nothing claimed", archive("AGENTS.md", advice), "", "", truthChecks},
	{"exposed env file", archive(".env", "KEY=1"), "", "no-secrets", ""},
	{"literal token", archive("AGENTS.md", "Use ghp_"+strings.Repeat("aB3dE6gH9jK2", 3)), "", "no-secrets", ""},
}

const truthChecks = "paths-exist commands-exist links-resolve symbols-exist globs-match"

func claimsOf(file, target string) string {
	return archive("src/store/ledger.js", "function test() {}", "Makefile", "test:\n\tnode --test",
		"AGENTS.md", "Start at `"+file+"`.\n\nRead [the code]("+file+").\n\nRun `make "+target+"`.\n\nCall `src/store/ledger.js#"+target+"`.",
		".claude/rules/a.md", "---\npaths: [\""+file+"\"]\n---\n"+advice)
}

func toolingOf(document, key string) string {
	return archive(".claude/agents/a.md", document, ".claude/skills/a/SKILL.md", document, ".mcp.json", `{"`+key+`": {"a": {"command": "a"}}}`,
		".claude/settings.json", `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "$CLAUDE_PROJECT_DIR/hook.sh"}]}]}}`)
}

func TestChecks(t *testing.T) {
	seen := map[string]bool{}
	for _, tc := range checkCases {
		dir := fixture.Dir(t, tc.files)
		checks, files := checksOf(reportsOf(t, dir)), fixture.Snapshot(t, dir)
		for status, ids := range map[string]string{Pass: tc.pass, Fail: tc.fail, NotApplicable: tc.skip} {
			for _, id := range strings.Fields(ids) {
				seen[id+" "+status] = true
				if got := checks[id]; got.Status != status {
					t.Errorf("%s: %s is %q, want %q: %s", tc.name, id, got.Status, status, got.Message)
				}
			}
		}
		for id, c := range checks {
			if c.Status != NotApplicable && len(c.Evidence)+len(c.LookedFor) == 0 {
				t.Errorf("%s: %s gives no evidence", tc.name, id)
			}
			for _, at := range c.Evidence {
				if text, ok := files[at.Path]; !ok || at.Line < 1 || at.Line > strings.Count(text, "\n")+1 {
					t.Errorf("%s: %s cites %v, which does not exist", tc.name, id, at)
				}
			}
		}
	}
	seen["rendered-in-sync pass"] = true // in the assess script, which can render
	for id := range checksOf(reportsOf(t, t.TempDir())) {
		if !seen[id+" pass"] || !seen[id+" fail"] {
			t.Errorf("%s needs a case that passes and one that fails", id)
		}
	}
}

func TestEmptyFilesPassNothing(t *testing.T) {
	for _, tc := range checkCases {
		var emptied string
		_, files := fixture.Parse(tc.files)
		for _, file := range files {
			if !strings.HasSuffix(file.Name, "config.json") {
				emptied += archive(file.Name, " ")
			}
		}
		for id, c := range checksOf(reportsOf(t, fixture.Dir(t, emptied))) {
			if c.Status == Pass {
				t.Errorf("%s: %s passes: %s", tc.name, id, c.Message)
			}
		}
	}
}
