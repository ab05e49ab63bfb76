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

// Language returns the programming language of a file, or "". TypeScript counts as javascript, and C++ as c.
func Language(name string) string { return languages[path.Ext(name)] }

// IsSource reports whether people write files of this kind. A JSON or text file may as well appear at run time.
func IsSource(name string) bool {
	return Language(name) != "" || slices.Contains(otherSources, path.Ext(name))
}

// IsScript reports whether an interpreter runs the file as it stands.
func IsScript(name string) bool { return slices.Contains(scripts, path.Ext(name)) }
