package assess

// A sign is a file, or a line of one, that shows a practice.
type sign struct {
	files     string // a glob from the root or a package, in any case; only its last part has wildcards
	holds     string // a regular expression that one line, not a comment, must match
	ecosystem string // the one that it speaks for; "" for all
}

// anything is held by every file that is not empty.
const anything = `\S`

const (
	pythonConfig = "{pyproject.toml,setup.cfg,tox.ini}"
	javaBuild    = "{pom.xml,{,buildSrc/,build-logic/,build-logic/convention/}build.gradle{,.kts},gradle/libs.versions.toml}"
	dotnetBuild  = "{Directory.Build.props,Directory.Packages.props,*.csproj,*.fsproj,*.vbproj}"
	rubyBuild    = "{Gemfile,*.gemspec}"
	preCommit    = ".pre-commit-config.{yaml,yml}"
	workflows    = ".github/workflows/*.{yml,yaml}"
	prose        = "{,.md,.markdown,.rst,.txt,.adoc}"
	community    = "{,.github/,.gitlab/,docs/,doc/}"
)

var toolchainSigns = []sign{
	{"go.mod", `^(go|toolchain) +\S`, "go"},
	{"{.python-version,runtime.txt}", anything, "python"},
	{"{pyproject.toml,setup.cfg,setup.py,Pipfile}", `\b(requires-python|python_requires|python_version) *=|^python *=`, "python"},
	{"{.nvmrc,.node-version,.bun-version}", anything, "javascript"},
	{"package.json", `"(node|bun)" *: *"[~^>=v ]*\d|"devEngines"|"bun@\d`, "javascript"},
	{"rust-toolchain{,.toml}", anything, "rust"},
	{"Cargo.toml", `^rust-version\b`, "rust"},
	{"{.java-version,.sdkmanrc}", anything, "java"},
	{javaBuild, `maven\.compiler\.(release|source)|<(release|source|java\.version)>[\d$]|requireJavaVersion|JavaLanguageVersion|jvmToolchain|sourceCompatibility|[jJ]vmTarget|JavaVersion\.|^(jdk|java|kotlin) *=`, "java"},
	{"global.json", `"version"`, "dotnet"},
	{dotnetBuild, `<(TargetFrameworks?|LangVersion)\b`, "dotnet"},
	{".ruby-version", anything, "ruby"},
	{rubyBuild, `required_ruby_version|^ruby[ (]`, "ruby"},
	{".php-version", anything, "php"},
	{"composer.json", `"php" *:`, "php"},
	{"Package.swift", "", "swift"}, // its first line must give the tools' version
	{"{.swift-version,.xcode-version}", anything, "swift"},
	{"project.pbxproj", `SWIFT_VERSION`, "swift"},
	{"pubspec.yaml", `^sdk: *["'^>\d]`, "dart"},
	{"mix.exs", `\belixir: *["@]`, "elixir"},
	{"{CMakeLists.txt,meson.build,*makefile,configure.ac,.bazelversion}", `(?i)cmake_minimum_required|_STANDARD\b|\b(c|cpp)_std\b|-std=|^\d+\.\d`, "c"},
	{"{.tool-versions,flake.lock,devbox.json}", anything, ""},
	{"{mise.toml,.mise.toml,.config/mise.toml,.mise/config.toml}", `^\[tools`, ""},
}

var environmentSigns = []sign{
	{"{.devcontainer/devcontainer.json,.devcontainer.json,.devcontainer/Dockerfile}", anything, ""},
	{"{flake.nix,shell.nix,default.nix,devenv.nix,devbox.json,.gitpod.yml,Vagrantfile}", anything, ""},
	{"{,docker/,build/}{Dockerfile*,Containerfile*,*.Dockerfile}", anything, ""},
	{"{,docker-}compose.{yml,yaml}", anything, ""},
	{".github/workflows/copilot-setup-steps.{yml,yaml}", anything, ""},
}

var (
	envUseSigns = []sign{
		{"{package.json,pyproject.toml,requirements*.txt,Pipfile,Cargo.toml,Gemfile,composer.json,pom.xml,build.gradle*,*.csproj}", `(?i)dotenv|DotNetEnv|django-environ|--env-file`, ""},
		{"go.mod", `dotenv\S* v\S+$`, ""}, // not an indirect requirement
		{"{,docker-}compose.{yml,yaml}", `env_file`, ""},
	}
	envExampleSigns = []sign{{"{.env,.env.*,env,.dev.vars}{.,-,_}{example,sample,template,dist}", "", ""}, {"{example,sample}.env", "", ""}}
	scriptSigns     = []sign{{"{,script/,scripts/,bin/,hack/}{build,test,lint,check,ci,run}{,*.sh,*.ps1,*.cmd}", anything, ""}, {"{gradlew,mvnw,build.cake,magefile.go,melos.yaml,CMakePresets.json,xtask/Cargo.toml,build/*.csproj}", anything, ""}}
)

var linterSigns = []sign{
	{"{.golangci.*,staticcheck.conf,revive.toml}", anything, "go"},
	{"{ruff.toml,.ruff.toml,.flake8,.pylintrc,pylintrc}", anything, "python"},
	{pythonConfig, `^\[(tool\.)?(ruff(\.lint.*)?\]|pylint|flake8)`, "python"},
	{"{eslint.config.*,.eslintrc*,biome.json*,.oxlintrc*,oxlint.config.*}", anything, "javascript"},
	{"package.json", `"(eslintConfig|xo|standard)" *:`, "javascript"},
	{"{clippy.toml,.clippy.toml}", anything, "rust"},
	{"Cargo.toml", `^\[(workspace\.)?lints`, "rust"},
	{javaBuild, `(?i)checkstyle|spotbugs|\bpmd\b|error_prone_core|ltgt\.errorprone|detekt|ktlint|-Xlint`, "java"},
	{dotnetBuild, `Analyzers?"|<(AnalysisLevel|AnalysisMode)|<(EnableNETAnalyzers|EnforceCodeStyleInBuild|TreatWarningsAsErrors)>[tT]rue`, "dotnet"},
	{"{.editorconfig,.globalconfig}", `^dotnet_(analyzer_)?diagnostic.*= *(warning|error)`, "dotnet"},
	{"{.rubocop.yml,.standard.yml}", anything, "ruby"},
	{"{,.}{phpcs.xml,phpstan.neon,phpstan.dist.neon,psalm.xml,phpmd.xml}{,.dist}", anything, "php"},
	{"{,config/,config/detekt/}detekt.y*ml", anything, "java"},
	{"src/main/AndroidManifest.xml", anything, "java"}, // Android's build has its own
	{".swiftlint.y*ml", anything, "swift"},
	{"analysis_options.yaml", anything, "dart"},
	{"{.credo.exs,config/.credo.exs}", anything, "elixir"},
	{"mix.exs", `\{:(credo|dialyxir)\b`, "elixir"},
	{"{.clang-tidy,CPPLINT.cfg,.cppcheck*}", anything, "c"},
}

var formatterSigns = []sign{
	{"go.mod", `^module`, "go"},
	{"Cargo.toml", `^\[`, "rust"},
	{pythonConfig, `^\[(tool\.)?(black|yapf|autopep8|ruff\.format)`, "python"},
	{"{ruff.toml,.ruff.toml,.style.yapf}", `^\[(format|style)`, "python"},
	{preCommit, `id: *(black|ruff-format|yapf)`, "python"},
	{"{.prettierrc*,prettier.config.*,biome.json*,dprint.json*,.oxfmtrc*}", anything, "javascript"},
	{"package.json", `"prettier" *:`, "javascript"},
	{javaBuild, `(?i)spotless|java-?format|fmt-maven|formatter-maven|ktlint|ktfmt`, "java"},
	{".editorconfig", `^(csharp|dotnet_style|fsharp)_`, "dotnet"},
	{".csharpierrc*", anything, "dotnet"},
	{"{.rubocop.yml,.standard.yml,.streerc,.rufo}", anything, "ruby"},
	{"{.php-cs-fixer*.php,.php_cs*,pint.json,ecs.php,phpcs.xml*,.phpcs.xml*}", anything, "php"},
	{"composer.json", `"laravel/pint"`, "php"},
	{"{.swiftformat,.swift-format}", anything, "swift"},
	{"pubspec.yaml", anything, "dart"},
	{"mix.exs", anything, "elixir"},
	{"{.clang-format,_clang-format,.astylerc,uncrustify.cfg}", anything, "c"},
	{".scalafmt.conf", anything, "java"},
}

// typed lists the ecosystems whose compilers check types.
var typed = []string{"go", "rust", "java", "dotnet", "swift", "dart", "c"}

var typeSigns = []sign{
	{"{mypy.ini,.mypy.ini,pyrightconfig.json,ty.toml,pyrefly.toml}", anything, "python"},
	{pythonConfig, `^\[(tool\.)?(mypy|(based)?pyright|pyrefly|ty)\b`, "python"},
	{"{tsconfig*.json,.flowconfig}", anything, "javascript"},
	{"jsconfig.json", `"checkJs" *: *true`, "javascript"},
	{"{sorbet/config,Steepfile}", anything, "ruby"},
	{"{phpstan*.neon*,psalm.xml*,.phan/config.php}", anything, "php"},
	{"mix.exs", `\{:(dialyxir|gradient)\b`, "elixir"},
}

// coverageUse matches a command, an action or a dependency that measures coverage.
const coverageUse = `(?i)-cover(profile|pkg|mode)?\b|--cov\b|--(enable-)?coverage|\bcoverage (run|report|xml)|codecov|coveralls|llvm-cov|tarpaulin|jacoco|kover|coverlet|XPlat Code Coverage|simplecov|\b(nyc|c8)\b|pytest-cov|@vitest/coverage|code-?coverage|\b[gl]cov|gcovr|mix test.* --cover`

var coverageSigns = []sign{
	{"{,.github/}{codecov.y*ml,.codecov.y*ml,.coveralls.yml}", anything, ""},
	{"{.coveragerc,.nycrc*,.c8rc*,.simplecov,tarpaulin.toml,.testcoverage.y*ml}", anything, ""},
	{pythonConfig, `^\[(tool\.)?coverage`, ""},
	{"{jest,vitest,vite}.config.*", `(?i)coverage\w* *:`, ""},
	{"phpunit*.xml*", `<coverage`, ""},
	{"{package.json,composer.json,pyproject.toml,tox.ini,pytest.ini,noxfile.py,mix.exs,CMakeLists.txt,Rakefile,*makefile,justfile,Taskfile.y*ml,.gitlab-ci.yml,.circleci/config.yml," +
		javaBuild + "," + dotnetBuild + "," + rubyBuild + "," + workflows + "}", coverageUse, ""},
}

var hookSigns = []sign{
	{preCommit, `\bid:`, ""},
	{"{.husky,{.,,scripts/}{githooks,git-hooks,hooks},scripts,.cargo-husky/hooks}/pre-commit{,.sh}", anything, ""},
	{"{lefthook.*,.lefthook.*,.overcommit.yml,captainhook.json,grumphp.yml*,prek.toml,hk.pkl,whisky.json,.huskyrc*}", anything, ""},
	{"package.json", `"pre-commit" *: *["\[]`, ""},
}

var (
	lineEndSigns      = []sign{{".editorconfig", `=`, ""}, {".gitattributes", `\beol=|^\*\s+-?text\b`, ""}}
	readmeSigns       = []sign{{community + "README" + prose, anything, ""}}
	contributingSigns = []sign{{community + "{CONTRIBUTING,DEVELOPMENT,HACKING}" + prose, anything, ""}, {"docs/contributing/*", anything, ""}}
	issueSigns        = []sign{{community + "{ISSUE_TEMPLATE/*.md,issue_templates/*.md,issue_template.md}", "", ""}, {".github/ISSUE_TEMPLATE/*.{yml,yaml}", `^body:`, ""}}
	pullSigns         = []sign{{community + "{pull_request_template" + prose + ",PULL_REQUEST_TEMPLATE/*,merge_request_templates/*}", "", ""}}
	licenseSigns      = []sign{{"{LICENSE,LICENCE,COPYING,UNLICENSE,MIT-LICENSE}{,.*,-*}", anything, ""}, {"LICENSES/*", anything, ""}}
	policySigns       = []sign{{community + "SECURITY" + prose, anything, ""}}
	ownerSigns        = []sign{{"{,.github/,.gitlab/,docs/}CODEOWNERS", `@`, ""}}
	updateSigns       = []sign{{".github/dependabot.{yml,yaml}", `package-ecosystem`, ""}, {"{,.github/,.gitlab/}{renovate.json*,.renovaterc*}", anything, ""}, {"package.json", `"renovate" *: *\{`, ""}}
)
