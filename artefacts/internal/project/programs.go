package project

import (
	"path"
	"slices"
	"strings"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// programs gives, for each purpose, the commands that serve it: a program,
// then the subcommand if it needs one.
var programs = map[string]string{
	Build: `go build, cargo build, cross build, dotnet build, dotnet pack, dotnet publish, msbuild, uv build, poetry build, pdm build, hatch build,
		maturin build, pyproject-build, gem build, tsup, tsdown, rollup, webpack, esbuild, unbuild, vite build, next build, nuxt build, astro build,
		ng build, nest build, parcel build, bun build, goreleaser build, tsc,
		mvn compile, mvn package, mvn verify, mvn install, swift build, xcodebuild build, xcodebuild archive, tuist build,
		flutter build, dart compile, mix compile, meson compile, ninja, bazel build, sbt compile, zig build`,
	Test: `go test, gotestsum, ginkgo, cargo test, cargo nextest, cargo llvm-cov, cargo tarpaulin, cross test, dotnet test, pytest, py.test, unittest,
		hatch test, manage.py test, jest, vitest, mocha, ava, tap, jasmine, karma start, playwright test, cypress run, ng test, react-scripts test,
		bun test, deno test, rspec, testrb, cucumber, rails test, phpunit, simple-phpunit, pest, paratest, behat, codecept run, artisan test, bats, ctest,
		mvn test, mvn package, mvn verify, mvn install, swift test, xcodebuild test, xcodebuild test-without-building, tuist test,
		flutter test, dart test, mix test, mix coveralls, meson test, bazel test, sbt test, busted`,
	Lint: `go vet, golangci-lint run, staticcheck, revive, cargo clippy, ruff check, flake8, pylint, pyflakes, pycodestyle, hatch fmt,
		eslint, oxlint, xo, standard, stylelint, biome lint, biome check, biome ci, next lint, ng lint, deno lint, rubocop, standardrb,
		phpcs, phpmd, phpstan, psalm, mvn checkstyle:check, mvn pmd:check, mvn spotbugs:check, ktlint, detekt,
		swiftlint, flutter analyze, dart analyze, mix credo, clang-tidy, run-clang-tidy, cppcheck, cpplint, luacheck`,
	Format: `go fmt, gofmt, gofumpt, goimports, golangci-lint fmt, cargo fmt, rustfmt, ruff format, black, isort, yapf, autopep8, hatch fmt,
		prettier, oxfmt, dprint, biome format, biome check, biome ci, deno fmt, dotnet format, csharpier, php-cs-fixer, phpcbf, pint,
		mvn spotless:apply, mvn spotless:check, ktlint, swiftformat, swift-format, swift format, dart format, mix format, clang-format, git clang-format, stylua`,
	Typecheck: `tsc, tsgo, vue-tsc, svelte-check, flow check, mypy, pyright, basedpyright, ty check, pyrefly check, cargo check, srb tc, steep check, phpstan, psalm,
		flutter analyze, dart analyze, mix dialyzer`,
}

// served is programs by command. A server does not pay for it at its start.
var served = sync.OnceValue(func() map[string][]string {
	m := map[string][]string{}
	for purpose, commands := range programs {
		for command := range strings.SplitSeq(commands, ",") {
			command = strings.TrimSpace(command)
			m[command] = append(m[command], purpose)
		}
	}
	return m
})

var (
	// idle arguments make any program do something other than its work.
	idle = set("--version -version --help -h --init init --install-types --collect-only clear-result-cache")
	// cancels lists arguments that take a purpose away.
	cancels = map[string]string{"--noEmit": Build, "--no-run": Test, "-DskipTests": Test, "-DskipTests=true": Test, "-Dmaven.test.skip": Test, "-Dmaven.test.skip=true": Test}
	synonym = map[string]string{"mvnw": "mvn", "gradlew": "gradle", "pip3": "pip", "bazelisk": "bazel", "python3": "python", "py": "python", "gmake": "make", "go-task": "task", "prek": "pre-commit"}
)

// program returns the plain name of the program that a word starts.
func program(word string) string {
	name, _, _ := strings.Cut(path.Base(word), "@")
	for _, ext := range []string{".exe", ".cmd", ".bat", ".phar", ".js"} {
		name = strings.TrimSuffix(name, ext)
	}
	if strings.HasPrefix(name, "python3.") {
		return "python"
	}
	if plain, ok := synonym[name]; ok {
		return plain
	}
	return name
}

// does returns the purposes of a program run directly.
func does(words []string) []string {
	name, args := program(words[0]), words[1:]
	if name == "node" && slices.Contains(args, "--test") {
		return []string{Test}
	}
	if name == "cmake" && strings.Contains(strings.Join(args, " ")+" ", "--target test ") {
		return []string{Test}
	}
	if name == "cmake" && slices.Contains(args, "--build") || name == "xcodebuild" && !slices.ContainsFunc(args, isXcodeAction) {
		return []string{Build}
	}
	purposes := slices.Clone(served()[name])
	takesGoals := listed("mvn gradle xcodebuild sbt", name)
	for i, arg := range args {
		if option := arg == "" || arg[0] == '-' || arg[0] == '+'; option || words[i] == "-x" {
			continue
		}
		if name == "gradle" {
			purposes = append(purposes, gradlePurposes(arg[strings.LastIndex(arg, ":")+1:])...)
		}
		if purposes = append(purposes, served()[name+" "+arg]...); !takesGoals {
			break
		}
	}
	for i, arg := range args {
		if idle[arg] {
			return nil
		}
		excluded := name == "gradle" && i > 0 && args[i-1] == "-x"
		purposes = slices.DeleteFunc(purposes, func(p string) bool { return p == cancels[arg] || excluded && p == arg })
	}
	return purposes
}

func isXcodeAction(arg string) bool {
	return listed("test test-without-building archive analyze -list -showBuildSettings -version -resolvePackageDependencies", arg)
}

// gradleTasks matches Gradle's tasks by purpose. Plugins put the variant in the name: testFreeDebugUnitTest.
var gradleTasks = map[string]lazy.Regexp{
	Build:  lazy.Compile(`^(assemble|bundle|compile|package|install[A-Z]|build(Plugin)?$|(shadowJ|bootJ|j)ar$)`),
	Test:   lazy.Compile(`^(test($|[A-Z])|check$|build$|connected|kover)|^[a-z]+Tests?$`),
	Lint:   lazy.Compile(`^(lint|detekt|ktlint|checkstyle|spotbugs|pmd)`),
	Format: lazy.Compile(`^(spotless|ktfmt|ktlint|format)`),
}

func gradlePurposes(task string) (purposes []string) {
	for purpose, names := range gradleTasks {
		if names.MatchString(task) {
			purposes = append(purposes, purpose)
		}
	}
	return purposes
}

// wrappers are commands that start another, with their flags that take a value.
var wrappers = map[string]map[string]bool{
	"env": set("-u"), "sudo": set("-u"), "exec": nil, "nice": set("-n"), "xvfb-run": set("-s"), "xargs": set("-n -I -P"), "timeout": set("-k -s"),
	"cross-env": nil, "dotenv": set("-e"), "c8": set("-r --reporter"), "nyc": set("-r --reporter"), "php": set("-d"),
	"npx": set("-p --package"), "bunx": nil, "pnpx": nil, "npm exec": nil, "pnpm exec": nil, "pnpm dlx": nil, "yarn exec": nil, "yarn dlx": nil, "bun x": nil,
	"uv run": uvFlags, "uvx": uvFlags, "poetry run": nil, "pipenv run": nil, "pipx run": set("--spec"), "coverage run": set("--source --rcfile"),
	"python": set("-W -X"), "bundle exec": nil, "composer exec": nil, "go tool": nil, "go run": nil, "mise exec": nil, "bash": nil, "sh": nil,
	"zsh": nil, "pwsh": nil, "xcrun": nil, "fvm": nil, "mint run": nil, "nix develop": nil, "devbox run": nil,
}

var uvFlags = set("--with --from --python -p --group --extra --package --project --directory --only-group --no-group --env-file --resolution --with-requirements")

// unwrap returns the command that a chain of wrappers starts, and where.
func unwrap(words []string, dir string) ([]string, string) {
	for len(words) > 1 {
		name, rest := program(words[0]), words[1:]
		// A package's program, started through node so as to give node flags.
		if i := slices.IndexFunc(rest, func(w string) bool { return strings.Contains(w, "node_modules/") }); name == "node" && i >= 0 {
			return append([]string{program(rest[i])}, rest[i+1:]...), dir
		}
		valued, ok := wrappers[name]
		if !ok {
			if valued, ok = wrappers[name+" "+rest[0]]; !ok {
				break
			}
			rest = rest[1:]
		}
		if name == "python" && len(rest) > 1 && rest[0] == "-m" && rest[1] == "build" {
			return []string{"pyproject-build"}, dir
		}
		for len(rest) > 0 && (rest[0] == "" || strings.IndexByte("-0123456789", rest[0][0]) >= 0 || assignment.MatchString(rest[0])) {
			if valued[rest[0]] && len(rest) > 1 {
				if rest[0] == "--directory" {
					dir = enter(dir, rest[1])
				}
				rest = rest[1:]
			}
			rest = rest[1:]
		}
		if len(rest) == 0 {
			break
		}
		words = rest
	}
	return words, dir
}

// actions gives the purposes of published CI actions.
var actions = map[string][]string{
	"golangci/golangci-lint-action": {Lint}, "dominikh/staticcheck-action": {Lint}, "astral-sh/ruff-action": {Lint}, "chartboost/ruff-action": {Lint},
	"super-linter/super-linter": {Lint}, "github/super-linter": {Lint}, "oxsecurity/megalinter": {Lint}, "actions-rs/clippy-check": {Lint},
	"reviewdog/action-eslint": {Lint}, "reviewdog/action-rubocop": {Lint}, "reviewdog/action-golangci-lint": {Lint},
	"psf/black": {Format}, "jakebailey/pyright-action": {Typecheck}, "cypress-io/github-action": {Test}, "php-actions/phpunit": {Test},
	"norio-nomura/action-swiftlint": {Lint}, "jidicula/clang-format-action": {Format},
}
