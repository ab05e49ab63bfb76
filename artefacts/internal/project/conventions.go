package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// A convention is a command that needs no task, with the sign that it applies.
type convention struct {
	ecosystem, purpose string
	run                string // see Project.fill for the {names}
	sign               sign
}

// A sign returns the evidence for a convention, with no Path if there is none.
type sign func(*Project, Package) artefacts.Evidence

var (
	requirementName = lazy.Compile(`^[\w.-]+`)
	pythonSource    = lazy.Compile(`\.py$`)
	manifest        = func(_ *Project, pkg Package) artefacts.Evidence { return at(pkg.Manifest, 1) }
)

var usesPytest = either(saying("pyproject.toml setup.cfg tox.ini", `^\[(tool[.:])?pytest`), config("pytest.ini conftest.py tests/conftest.py"),
	saying("pyproject.toml Pipfile requirements-dev.txt requirements.txt", `(^|["'])pytest([^\w-]|$)`))

const androidManifest = `(^|/)src/main/AndroidManifest\.xml$`

var conventions = []convention{
	{"go", Build, "go build ./...", holding(`\.go$`)},
	{"go", Test, "go test ./...", holding(`_test\.go$`)},
	{"go", Lint, "golangci-lint run", config(".golangci.yml .golangci.yaml .golangci.toml .golangci.json")},
	{"go", Lint, "go vet ./...", holding(`\.go$`)},
	{"go", Format, "go fmt ./...", holding(`\.go$`)},
	{"rust", Build, "cargo build{workspace}", manifest},
	{"rust", Test, "cargo test{workspace}", manifest},
	{"rust", Lint, "cargo clippy{workspace}", either(config("clippy.toml .clippy.toml"), saying("Cargo.toml", `lints\.clippy`))},
	{"rust", Format, "cargo fmt --all", manifest},
	{"rust", Typecheck, "cargo check{workspace}", manifest},
	{"python", Test, "{python}pytest", usesPytest},
	{"python", Test, "{python}python manage.py test", config("manage.py")},
	{"python", Lint, "{python}ruff check .", either(config("ruff.toml .ruff.toml"), saying("pyproject.toml", `^\[tool\.ruff`))},
	{"python", Lint, "{python}flake8", either(config(".flake8"), saying("setup.cfg tox.ini", `^\[flake8\]`))},
	{"python", Format, "{python}ruff format .", either(saying("pyproject.toml ruff.toml .ruff.toml", `^\[(tool\.ruff\.)?format\]`), saying(".pre-commit-config.yaml", `id: ruff-format`))},
	{"python", Format, "{python}black .", saying("pyproject.toml", `^\[tool\.black\]`)},
	{"python", Typecheck, "{python}pyright", either(config("pyrightconfig.json"), saying("pyproject.toml", `^\[tool\.pyright\]`))},
	// Without a list of files, mypy needs arguments that only the project knows.
	{"python", Typecheck, "{python}mypy", saying("pyproject.toml mypy.ini .mypy.ini setup.cfg", `^\[(tool\.)?mypy\]\n([^\[\n].*\n|\n)*(files|packages) *=`)},
	{"javascript", Test, "{node} vitest run", saying("package.json", `"vitest": *"[\^~\dc]`)},
	{"javascript", Test, "{node} jest", saying("package.json", `"jest": *"[\^~\dc]`)},
	{"javascript", Lint, "{node} eslint .", config("eslint.config.js eslint.config.mjs eslint.config.cjs eslint.config.ts")},
	{"java", Build, "{java} assembleDebug", holding(androidManifest)},
	{"java", Build, "{java} {assemble}", manifest},
	{"java", Test, "{java} test", holding(`(^|/)src/test/`)},
	{"java", Test, "{java} allTests", holding(`(^|/)src/commonTest/`)},
	{"java", Lint, "{java} lint", holding(androidManifest)},
	{"java", Format, "{java} spotless:apply", saying("pom.xml", `<artifactId>spotless-maven-plugin`)},
	{"java", Format, "{java} spotlessApply", saying("build.gradle.kts build.gradle", `^spotless *\{`)},
	{"dotnet", Build, "dotnet build {manifest}", manifest},
	{"dotnet", Test, "dotnet test {manifest}", holding(`(Tests?|Specs)\.[cfv][sb]proj$`)},
	{"dotnet", Format, "dotnet format {manifest}", config(".editorconfig")},
	{"ruby", Test, "{ruby}rspec", config(".rspec spec/spec_helper.rb")},
	{"ruby", Test, "bin/rails test", saying("test/test_helper.rb", `rails/test_help`)},
	{"ruby", Lint, "{ruby}rubocop", config(".rubocop.yml")},
	{"ruby", Lint, "{ruby}standardrb", config(".standard.yml")},
	{"ruby", Typecheck, "{ruby}srb tc", config("sorbet/config")},
	{"php", Test, "{php}pest", saying("composer.json", `"pestphp/pest" *:`)},
	{"php", Test, "{php}phpunit", saying("composer.json", `"phpunit/phpunit" *:`)},
	{"php", Lint, "{php}phpcs", config("phpcs.xml phpcs.xml.dist .phpcs.xml.dist")},
	{"php", Format, "{php}php-cs-fixer fix", saying("composer.json", `"friendsofphp/php-cs-fixer" *:`)},
	{"php", Format, "{php}pint", saying("composer.json", `"laravel/pint" *:`)},
	{"php", Typecheck, "{php}phpstan analyse", config("phpstan.neon phpstan.neon.dist phpstan.dist.neon")},
	{"php", Typecheck, "{php}psalm", config("psalm.xml psalm.xml.dist")},
	{"swift", Build, "swift build", config("Package.swift")},
	{"swift", Test, "swift test", saying("Package.swift", `\.testTarget\(`)},
	{"swift", Lint, "swiftlint", config(".swiftlint.yml .swiftlint.yaml")},
	{"swift", Format, "swiftformat .", config(".swiftformat")},
	{"dart", Test, "{manager} test", holding(`_test\.dart$`)},
	{"dart", Lint, "{manager} analyze", config("analysis_options.yaml")},
	{"dart", Format, "dart format .", manifest},
	{"elixir", Test, "mix test", holding(`_test\.exs$`)},
	{"elixir", Lint, "mix credo", saying("mix.exs", `\{:credo\b`)},
	{"elixir", Format, "mix format", config(".formatter.exs")},
	{"elixir", Typecheck, "mix dialyzer", saying("mix.exs", `\{:dialyxir\b`)},
	{"c", Build, "cmake -B build && cmake --build build", config("CMakeLists.txt")},
	{"c", Build, "meson setup build && meson compile -C build", config("meson.build")},
	{"c", Build, "bazel build //...", config("MODULE.bazel")},
	{"c", Test, "ctest --test-dir build", saying("CMakeLists.txt test/CMakeLists.txt tests/CMakeLists.txt", `(?i)^\s*(enable_testing|add_test|include *\( *CTest)`)},
	{"c", Test, "meson test -C build", saying("meson.build test/meson.build tests/meson.build", `^\s*test\(`)},
}

// conventionalCommands leaves out a workspace's members, which their root's command covers.
func (p *Project) conventionalCommands() []candidate {
	var found []candidate
	for _, pkg := range p.Packages {
		for _, c := range conventions {
			if c.ecosystem != pkg.Ecosystem || pkg.top != pkg.Dir {
				continue
			}
			if tool, ok := strings.CutPrefix(c.run, "{node} "); ok && p.scripted(pkg, tool, c.purpose) {
				continue
			}
			evidence := c.sign(p, pkg)
			if evidence.Path == "" {
				continue
			}
			// A C project is configured first, with options and libraries that only its own documents know.
			command := Command{Purpose: c.purpose, Run: p.fill(c.run, pkg), Dir: pkg.Dir, At: evidence, Ecosystem: c.ecosystem,
				Default: true, Partial: c.ecosystem == "c"}
			found = append(found, candidate{command, conventional})
		}
	}
	return found
}

// scripted reports whether package.json has its own way to serve a purpose or
// run a tool, which then may not work without that script's options.
func (p *Project) scripted(pkg Package, run, purpose string) bool {
	tool, _, _ := strings.Cut(run, " ")
	return slices.ContainsFunc(p.tasks[place{"npm", pkg.Dir, ""}], func(t *Task) bool {
		return strings.Contains(t.Body, tool) || taskNames[t.Name] == purpose && len(p.Purposes("npm run "+t.Name, t.Dir)) > 0
	})
}

// fill puts in the parts of a command that depend on the package's manager and files.
func (p *Project) fill(run string, pkg Package) string {
	java, assemble, workspace, ruby, bin := "gradle", "assemble", "", "", "vendor/bin"
	if pkg.Manager == "maven" {
		java, assemble = "mvn", "package"
	}
	if p.first(pkg.Dir, java+"w") != "" {
		java = "./" + java + "w"
	}
	if pkg.Ecosystem == "rust" && p.doc(pkg.Manifest).Get("workspace") != nil {
		workspace = " --workspace"
	}
	if p.first(pkg.Dir, "Gemfile") != "" {
		ruby = "bundle exec "
	}
	if pkg.Ecosystem == "php" {
		config := p.doc(pkg.Manifest).Get("config")
		bin = cmp.Or(config.Get("bin-dir").String(), cmp.Or(config.Get("vendor-dir").String(), "vendor")+"/bin")
	}
	tool, _, _ := strings.Cut(strings.TrimPrefix(run, "{python}"), " ")
	node := map[string]string{"npm": "npx", "pnpm": "pnpm exec", "yarn": "yarn", "bun": "bunx"}[pkg.Manager]
	return strings.NewReplacer("{java}", java, "{assemble}", assemble, "{workspace}", workspace, "{ruby}", ruby, "{php}", quote(path.Clean(bin))+"/",
		"{manager}", pkg.Manager, "{node}", node, "{python}", p.pythonPrefix(pkg, tool), "{manifest}", quote(path.Base(pkg.Manifest))).Replace(run)
}

// pythonPrefix returns what starts a tool in the package's environment. uv
// installs the dev group unasked, but no other group and no extra.
func (p *Project) pythonPrefix(pkg Package, tool string) string {
	if pkg.Manager == "" || pkg.Manager == "pip" || p.CIInstallsWith("pip") {
		return ""
	}
	has := func(list *data.Node) bool {
		return slices.ContainsFunc(list.Strings(), func(requirement string) bool { return requirementName.FindString(requirement) == tool })
	}
	doc := p.doc(pkg.Manifest)
	if pkg.Manager == "uv" && !has(doc.Get("dependency-groups", "dev")) && !has(doc.Get("tool", "uv", "dev-dependencies")) {
		for _, group := range doc.Get("dependency-groups").Members() {
			if has(group) {
				return "uv run --group " + quote(group.Key) + " "
			}
		}
		for _, extra := range doc.Get("project", "optional-dependencies").Members() {
			if has(extra) {
				return "uv run --extra " + quote(extra.Key) + " "
			}
		}
	}
	return pkg.Manager + " run "
}

func config(names string) sign {
	return func(p *Project, pkg Package) artefacts.Evidence { return at(p.first(pkg.Dir, names), 1) }
}

func saying(names, pattern string) sign {
	re := lazy.Compile("(?m)" + pattern)
	return func(p *Project, pkg Package) artefacts.Evidence {
		for name := range strings.FieldsSeq(names) {
			file := path.Join(pkg.Dir, name)
			text := p.text(file)
			if m := re.FindStringIndex(text); m != nil {
				return at(file, 1+strings.Count(text[:m[0]], "\n"))
			}
		}
		return artefacts.Evidence{}
	}
}

// holding cites the manifest, so that the evidence does not move as files come and go.
func holding(pattern string) sign {
	re := lazy.Compile(pattern)
	return func(p *Project, pkg Package) artefacts.Evidence {
		if p.holds(pkg.Dir, re) == "" {
			return artefacts.Evidence{}
		}
		return at(pkg.Manifest, 1)
	}
}

// holds returns the first file below dir whose path matches, or "".
func (p *Project) holds(dir string, re lazy.Regexp) string {
	for _, file := range p.tree.Under(dir) {
		if re.MatchString(file) && !filekind.In(path.Dir(file), filekind.Vendored|filekind.Fixture|filekind.Sample) {
			return file
		}
	}
	return ""
}

func either(signs ...sign) sign {
	return func(p *Project, pkg Package) artefacts.Evidence {
		for _, s := range signs {
			if evidence := s(p, pkg); evidence.Path != "" {
				return evidence
			}
		}
		return artefacts.Evidence{}
	}
}
