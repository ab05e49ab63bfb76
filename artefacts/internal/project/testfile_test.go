package project

import "testing"

const testedProjects = `
-- go.mod --
module example.com/root
-- api/go.mod --
module example.com/api
-- package.json --
{"name": "root", "packageManager": "pnpm@9.0.0", "workspaces": ["web"], "devDependencies": {"vitest": "^3"}}
-- web/package.json --
{"name": "web"}
-- web/plain.test.js --
import { test } from "node:test"
-- tests/test_old.py --
import unittest
-- tests/test_bare.py --
def test_it(): pass
-- py/pyproject.toml --
[project]
name = "py"
[tool.pytest.ini_options]
-- py/uv.lock --
-- rs/Cargo.toml --
[package]
name = "rs"
-- rs/src/lib.rs --
mod parse;
#[path = "parse_tests.rs"] mod tests;
-- renamed/Cargo.toml --
[package]
name = "renamed"
[[test]]
name = "all"
path = "tests/cli.rs"
-- api/slow_test.go --
//go:build (integration || e2e) && linux && go1.22 && !short
-- web/[id].test.js --
import { test } from "node:test"
-- lib/pyproject.toml --
[project]
name = "lib"
[tool.pytest.ini_options]
pythonpath = ["src"]
-- jvm/pom.xml --
<project><artifactId>all</artifactId><modules><module>core</module></modules></project>
-- jvm/core/pom.xml --
<project><artifactId>core</artifactId></project>
-- app/settings.gradle --
include 'lib'
-- app/gradlew --
-- app/lib/build.gradle --
plugins { id 'java' }
-- gem/Gemfile --
source "x"
`

func TestTestCommand(t *testing.T) {
	p := detect(t, testedProjects)
	for file, want := range map[string]string{
		"main_test.go":                         "go test .",
		"api/store/db_test.go":                 "cd api && go test ./store",
		"web/src/cart.test.ts":                 "cd web && pnpm exec vitest run src/cart.test.ts",
		"web/plain.test.js":                    "cd web && node --test plain.test.js",
		"it's $(x) {stem}.test.js":             `pnpm exec vitest run 'it'\''s $(x) {stem}.test.js'`,
		"-w.test.js":                           "pnpm exec vitest run ./-w.test.js",
		"tests/test_old.py":                    "python -m unittest tests/test_old.py",
		"tests/test_bare.py":                   "",
		"py/tests/test_a.py":                   "cd py && uv run python -m pytest tests/test_a.py",
		"rs/tests/cli.rs":                      "cd rs && cargo test --test cli",
		"rs/src/parse.rs":                      "cd rs && cargo test parse::",
		"rs/src/parse_tests.rs":                "cd rs && cargo test",
		"rs/examples/demo.rs":                  "cd rs && cargo test --examples",
		"renamed/tests/cli.rs":                 "cd renamed && cargo test",
		"api/slow_test.go":                     "cd api && go test -tags integration,e2e .",
		"web/[id].test.js":                     "cd web && node '[id].test.js'",
		"py/test_a.py":                         "cd py && uv run pytest test_a.py",
		"lib/tests/test_a.py":                  "cd lib && pytest tests/test_a.py",
		"rs/src/lib.rs":                        "cd rs && cargo test",
		"jvm/core/src/test/java/CartTest.java": "cd jvm && mvn test -pl ./core -am -Dtest=CartTest -Dsurefire.failIfNoSpecifiedTests=false",
		"app/lib/src/test/kotlin/CartTest.kt":  "cd app && ./gradlew -p ./lib test --tests CartTest",
		"gem/spec/cart_spec.rb":                "cd gem && bundle exec rspec spec/cart_spec.rb",
		"test/cart_test.c":                     "",
	} {
		if got := p.TestCommand(file); got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}

func TestJestIsGivenAPathAndNotAPattern(t *testing.T) {
	p := detect(t, "-- package.json --\n"+`{"name": "app", "devDependencies": {"jest": "^29"}}`)
	if got, want := p.TestCommand("[id]/a.test.js"), "npx jest --runTestsByPath '[id]/a.test.js'"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
