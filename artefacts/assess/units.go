package assess

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

// ecosystems holds what the checks know of each.
var ecosystems = map[string]struct {
	extensions   string // of its source files
	dependencies string // matches a manifest's line that makes a lockfile expected; "" if it never is
}{
	"go":         {".go", `^require\b`},
	"python":     {".py", `(?i)dependenc|install_requires|^\[packages|^[\w.-]+ *([<>~]=|$)`},
	"javascript": {".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte", `"(dev)?[dD]ependencies" *: *\{ *("|$)|"workspaces"`},
	"rust":       {".rs", `dependencies|^\[workspace`},
	"java":       {".java .kt .scala .groovy", ""},
	"dotnet":     {".cs .fs .vb", ""},
	"ruby":       {".rb", `^gem\b`},
	"php":        {".php", `"require(-dev)?"`},
}

// outputs maps a package manager to a file that using it leaves in the package's folder.
var outputs = map[string]string{
	"npm": nodeOutput, "pnpm": nodeOutput, "yarn": nodeOutput, "bun": nodeOutput,
	"pip": pythonOutput, "uv": pythonOutput, "poetry": pythonOutput, "pdm": pythonOutput, "pipenv": pythonOutput,
	"cargo": "target/debug", "maven": "target/classes", "gradle": "build/classes",
	"dotnet": "obj/project.assets.json", "composer": "vendor/autoload.php",
}

const (
	nodeOutput   = "node_modules/.bin"
	pythonOutput = "__pycache__/module.pyc"
)

// Words of a path that mark tests, and other code that does not ship.
var (
	testWords  = strings.Fields("test tests spec specs e2e unittests integrationtests")
	asideWords = strings.Fields("example examples sample samples demo demos doc docs guides site website fixture fixtures " +
		"testdata template templates bench benches benchmark benchmarks experimental playground vendor")
)

// A unit is a package that ships: not an example, a documentation site or a test project.
type unit struct {
	project.Package
	sources []string // its own source files, tests apart
}

// A home is where one package of an ecosystem lies.
type home struct{ dir, ecosystem string }

// findUnits returns the packages that ship. The first has the most source
// files, and its ecosystem is the main one.
func findUnits(f *facts) []unit {
	owned := map[home][]string{}
	for _, p := range f.project.Packages {
		owned[home{p.Dir, p.Ecosystem}] = nil
	}
	for _, name := range f.tree.Files {
		ecosystem := ecosystemOf(name)
		if ecosystem == "" || isTest(name) {
			continue
		}
		for dir := name; dir != "."; {
			dir = path.Dir(dir)
			if sources, ok := owned[home{dir, ecosystem}]; ok {
				owned[home{dir, ecosystem}] = append(sources, name)
				break
			}
		}
	}
	var units, asides []unit
	for _, p := range f.project.Packages {
		u := unit{p, owned[home{p.Dir, p.Ecosystem}]}
		switch {
		case strings.TrimSpace(f.text(p.Manifest)) == "":
		case isAside(p.Dir):
			asides = append(asides, u)
		default:
			units = append(units, u)
		}
	}
	if len(units) == 0 {
		units = asides // a repository of examples is judged on them
	}
	slices.SortStableFunc(units, func(a, b unit) int { return cmp.Compare(len(b.sources), len(a.sources)) })
	return units
}

// ecosystemOf returns the ecosystem of a source file, or "".
func ecosystemOf(name string) string {
	for id, e := range ecosystems {
		if extension := path.Ext(name); extension != "" && strings.Contains(e.extensions+" ", extension+" ") {
			return id
		}
	}
	return ""
}

// isGlue reports whether a unit is just a few files of another ecosystem than
// the main one: a launcher, a packaging script or a tool's configuration.
func (f *facts) isGlue(u unit) bool {
	const few = 3
	return len(u.sources) <= few && u.Ecosystem != f.units[0].Ecosystem
}

// mainManifest cites the outermost manifest of the main ecosystem. There must be a unit.
func (f *facts) mainManifest() []artefacts.Evidence {
	roots := f.roots()
	return firstLines(roots[slices.IndexFunc(roots, func(u unit) bool { return u.Ecosystem == f.units[0].Ecosystem })].Manifest)
}

// hasWord reports whether one of words stands in name, between any punctuation.
func hasWord(name string, words []string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if slices.Contains(words, word) {
			return true
		}
	}
	return false
}

func isAside(dir string) bool { return hasWord(dir, asideWords) || hasWord(dir, testWords) }

// isTest reports whether a source file is named or placed as a test.
func isTest(name string) bool {
	if path.Ext(name) == ".go" {
		return strings.HasSuffix(name, "_test.go")
	}
	stem := strings.TrimSuffix(name, path.Ext(name))
	return hasWord(stem, testWords) && !strings.HasSuffix(stem, ".config") || strings.HasSuffix(stem, "Test") || strings.HasSuffix(stem, "Tests")
}

// roots returns the units, glue apart, that lie in no other of their ecosystem: where its tools are run.
func (f *facts) roots() []unit {
	homes := map[home]bool{}
	for _, u := range f.units {
		homes[home{u.Dir, u.Ecosystem}] = true
	}
	return slices.DeleteFunc(slices.Clone(f.units), func(u unit) bool {
		for dir := u.Dir; dir != "."; {
			if dir = path.Dir(dir); homes[home{dir, u.Ecosystem}] {
				return true
			}
		}
		return f.isGlue(u)
	})
}
