package project

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// A testRunner says how to run one file of tests. Every condition that a row has must hold.
type testRunner struct {
	ecosystem string
	run       string // see TestCommand and Project.fill for the {names}
	sign      sign   // in the file's package, or in one above it
	file      string // a pattern for its path within the package
	text      string // a pattern for its text
	when      func(p *Project, file string) bool
}

// testRunners is in order of preference. What a file imports says more than what its package installs.
var testRunners = []testRunner{
	{ecosystem: "go", run: "go test {tags}{folder}"},
	{ecosystem: "python", run: "{python}pytest {file}", sign: usesPytest},
	{ecosystem: "python", run: "{python}pytest {file}", text: `^(import|from) pytest\b`},
	{ecosystem: "python", run: "{python}python manage.py test {module}", sign: config("manage.py")},
	{ecosystem: "python", run: "{python}python -m unittest {file}", text: `\bunittest\b`},
	{ecosystem: "javascript", run: "{node} playwright test {file}", text: `['"]@playwright/test['"]`},
	{ecosystem: "javascript", run: "node {file}", text: `['"]node:test['"]`, file: `[[*?{(]`}, // --test would take the path for a glob
	{ecosystem: "javascript", run: "node --test {file}", text: `['"]node:test['"]`},
	{ecosystem: "javascript", run: "bun test {file}", text: `['"]bun:test['"]`},
	{ecosystem: "javascript", run: "{node} vitest run {file}", sign: saying("package.json", `"vitest\b`)},
	{ecosystem: "javascript", run: "{node} jest --runTestsByPath {file}", sign: saying("package.json", `"jest\b`)},
	{ecosystem: "javascript", run: "{node} mocha {file}", sign: saying("package.json", `"mocha\b`)},
	{ecosystem: "javascript", run: "{node} ava {file}", sign: saying("package.json", `"ava\b`)},
	{ecosystem: "rust", run: "cargo test", file: `^tests/`, sign: saying("Cargo.toml", `^autotests *= *false|^path *= *"tests/`)},
	{ecosystem: "rust", run: "cargo test --test {stem}", file: `^tests/[^/]+\.rs$`},
	{ecosystem: "rust", run: "cargo test --examples", file: `^examples/`},
	{ecosystem: "rust", run: "cargo test --benches", file: `^benches/`},
	{ecosystem: "rust", run: "cargo test {stem}::", when: isNamedModule},
	{ecosystem: "rust", run: "cargo test"},
	{ecosystem: "java", run: "{java} test -pl {package} -am -Dtest={stem} -Dsurefire.failIfNoSpecifiedTests=false", sign: saying("pom.xml", `<modules>`)},
	{ecosystem: "java", run: "{java} test -Dtest={stem}", sign: config("pom.xml")},
	{ecosystem: "java", run: "{java} -p {package} test --tests {stem}", file: `(^|/)src/test/`},
	{ecosystem: "dotnet", run: "dotnet test {manifest} --filter {stem}"},
	{ecosystem: "ruby", run: "{ruby}rspec {file}", file: `_spec\.rb$`},
	{ecosystem: "ruby", run: "bin/rails test {file}", sign: config("bin/rails")},
	{ecosystem: "ruby", run: "{ruby}ruby -Ilib -Itest {file}", file: `^test/`},
	{ecosystem: "php", run: "{php}pest {file}", sign: saying("composer.json", `"pestphp/pest" *:`)},
	{ecosystem: "php", run: "{php}phpunit {file}", sign: saying("composer.json", `"phpunit/phpunit" *:`)},
	{ecosystem: "swift", run: "swift test --filter {stem}", sign: config("Package.swift")},
	{ecosystem: "dart", run: "{manager} test {file}"},
	{ecosystem: "elixir", run: "mix test {file}"},
}

// TestCommand returns what to type at the root to run the tests of one file, or "" if its runner is not known.
func (p *Project) TestCommand(file string) string {
	ecosystem := EcosystemOf(filekind.Language(file))
	packages := p.packagesAround(ecosystem, file)
	if len(packages) == 0 || strings.ContainsAny(file, "\r\n") {
		return ""
	}
	home := packages[0]
	for _, r := range testRunners {
		if r.ecosystem != ecosystem || !p.runs(r, file, packages) {
			continue
		}
		from := home
		if strings.Contains(r.run, "{package}") { // a build tool starts at the top of its build
			from = cmp.Or(p.packages[place{kind: ecosystem, dir: home.top}], home)
		}
		inside := pathFrom(from.Dir, file)
		stem := strings.TrimSuffix(inside, path.Ext(inside))
		run := p.fill(r.run, from)
		if !p.pytestFindsCode(from, file) {
			run = strings.Replace(run, "pytest {file}", "python -m pytest {file}", 1) // which imports from the folder that it starts in
		}
		run = strings.NewReplacer("{tags}", p.goTags(file), "{file}", argument(inside), "{folder}", relativeTo(from.Dir, path.Dir(file)), "{package}", relativeTo(from.Dir, home.Dir),
			"{stem}", quote(strings.TrimLeft(path.Base(stem), "-")), "{module}", argument(strings.ReplaceAll(stem, "/", "."))).Replace(run)
		if from.Dir != "." {
			run = "cd " + argument(from.Dir) + " && " + run
		}
		return run
	}
	return ""
}

// packagesAround returns the packages of an ecosystem that hold a file, nearest first.
// A Python test needs no manifest, so the root stands in for one.
func (p *Project) packagesAround(ecosystem, file string) (found []Package) {
	for dir := file; dir != "."; {
		dir = path.Dir(dir)
		if pkg, ok := p.packages[place{kind: ecosystem, dir: dir}]; ok {
			found = append(found, pkg)
		}
	}
	if found == nil && ecosystem == "python" {
		return []Package{{Dir: ".", Ecosystem: ecosystem, top: "."}}
	}
	return found
}

func (p *Project) runs(r testRunner, file string, packages []Package) bool {
	if !lazy.Compile(r.file).MatchString(pathFrom(packages[0].Dir, file)) {
		return false
	}
	if r.text != "" && !lazy.Compile("(?m)"+r.text).MatchString(p.text(file)) {
		return false
	}
	if r.when != nil && !r.when(p, file) {
		return false
	}
	return r.sign == nil || slices.ContainsFunc(packages, func(pkg Package) bool { return r.sign(p, pkg).Path != "" })
}

var onPythonPath = either(saying("pyproject.toml pytest.ini setup.cfg tox.ini", `^\[build-system|^pythonpath`), config("setup.py conftest.py"))

// pytestFindsCode reports whether a test can import its package under bare pytest: the package
// can be installed, or its settings or the test's place put it on the import path.
func (p *Project) pytestFindsCode(pkg Package, file string) bool {
	dir := path.Dir(file)
	return dir == pkg.Dir || p.tree.Has(path.Join(dir, "__init__.py")) || onPythonPath(p, pkg).Path != ""
}

// isNamedModule reports whether a Rust file's parent declares it by its own name, which #[path] need not do.
func isNamedModule(p *Project, file string) bool {
	dir, declares := path.Dir(file), lazy.Compile(`\bmod `+regexp.QuoteMeta(strings.TrimSuffix(path.Base(file), ".rs"))+` *;`)
	parents := []string{dir + ".rs", path.Join(dir, "mod.rs"), path.Join(dir, "lib.rs"), path.Join(dir, "main.rs")}
	return slices.ContainsFunc(parents, func(parent string) bool { return declares.MatchString(p.text(parent)) })
}

var (
	goConstraint = lazy.Compile(`(?m)^//go:build .*`)
	goTag        = lazy.Compile(`!\(.*\)|!?[\w.]+`)
	// goOwnTag matches a tag that is negated, or that the go command sets itself.
	goOwnTag = lazy.Compile(`[!.]|^(aix|android|darwin|dragonfly|(free|net|open)bsd|illumos|ios|js|linux|plan9|solaris|unix|wasip1|windows|zos|` +
		`386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm|asan|cgo|gc|gccgo|msan|race|ignore)$`)
)

// goTags returns the flag without which go test would pass over a file, or "".
func (p *Project) goTags(file string) string {
	constraint := strings.TrimPrefix(goConstraint.FindString(p.text(file)), "//go:build")
	tags := slices.DeleteFunc(goTag().FindAllString(constraint, -1), goOwnTag.MatchString)
	if len(tags) == 0 {
		return ""
	}
	return "-tags " + strings.Join(tags, ",") + " "
}

// argument quotes a path, and keeps it from being read as a flag.
func argument(name string) string {
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	return quote(name)
}

// relativeTo spells a folder from one above it, or the same: "./a/b" or ".".
func relativeTo(top, dir string) string {
	if dir == top {
		return "."
	}
	return quote("./" + pathFrom(top, dir))
}
