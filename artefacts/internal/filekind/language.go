package filekind

import (
	"path"
	"slices"
	"strings"
)

// languages gives the extensions of each programming language.
var languages = index(map[string]string{
	"go":         ".go",
	"python":     ".py .pyi .pyx",
	"javascript": ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro",
	"rust":       ".rs",
	"java":       ".java",
	"kotlin":     ".kt",
	"scala":      ".scala",
	"groovy":     ".groovy",
	"csharp":     ".cs",
	"fsharp":     ".fs",
	"vb":         ".vb",
	"ruby":       ".rb",
	"php":        ".php",
	"swift":      ".swift",
	"objc":       ".m .mm",
	"dart":       ".dart",
	"elixir":     ".ex .exs",
	"c":          ".c .h .cc .cpp .cxx .hh .hpp .cu",
	"erlang":     ".erl",
	"haskell":    ".hs",
	"ocaml":      ".ml",
	"clojure":    ".clj .cljs .cljc",
	"lua":        ".lua",
	"zig":        ".zig",
	"perl":       ".pl .pm",
	"julia":      ".jl",
	"r":          ".R",
	"nim":        ".nim",
	"gleam":      ".gleam",
	"elisp":      ".el",
	"solidity":   ".sol",
	"terraform":  ".tf",
	"shell":      ".sh .bash .zsh .ps1",
})

// otherSources are written by people too: documents, styles, schemas and build files.
var otherSources = strings.Fields(`.md .mdx .mdc .rst .css .scss .sql .proto .graphql .graphqls .gql .razor .cshtml .xaml .axaml .heex
	.csproj .fsproj .sln .slnx .gradle .kts .cmake .bzl .gemspec .rake`)

var scripts = strings.Fields(".sh .bash .ps1 .py .js .mjs .cjs .ts .mts .tsx .rb .php .pl")

var (
	documents = strings.Fields(".md .mdx .mdc .rst .adoc .txt")
	settings  = strings.Fields(".json .jsonc .yml .yaml .toml .xml .ini .cfg .conf .properties .props .targets .mod .mk .nix .bat .plist .prisma .example .html .tmpl .j2 .erb")
	data      = strings.Fields(".jsonl .txt .csv .lock .png .svg .jpg .gif .pdf .ipynb .snap .adoc")

	buildNames = strings.Fields(`makefile gnumakefile justfile .justfile package.json composer.json cargo.toml pyproject.toml pom.xml
		mise.toml .mise.toml config.toml taskfile.yml taskfile.yaml rakefile mix.exs`)
	buildKinds = strings.Fields(".mk .just .gradle .kts")
)

// IsDocument reports whether a file holds prose.
func IsDocument(name string) bool { return slices.Contains(documents, path.Ext(name)) }

// IsSettings reports whether a file holds settings or a template.
func IsSettings(name string) bool { return slices.Contains(settings, path.Ext(name)) }

// IsData reports whether a file holds data or a picture, and so may be a program's output.
func IsData(name string) bool { return slices.Contains(data, path.Ext(name)) }

// IsBuild reports whether a file defines tasks or packages.
func IsBuild(name string) bool {
	return slices.Contains(buildNames, strings.ToLower(path.Base(name))) || slices.Contains(buildKinds, path.Ext(name))
}

// Language returns the programming language of a file, or "". TypeScript counts as javascript, and C++ as c.
func Language(name string) string { return languages[path.Ext(name)] }

// IsSource reports whether people write files of this kind. A JSON or text file may as well appear at run time.
func IsSource(name string) bool {
	return Language(name) != "" || slices.Contains(otherSources, path.Ext(name))
}

// IsScript reports whether an interpreter runs the file as it stands.
func IsScript(name string) bool { return slices.Contains(scripts, path.Ext(name)) }
