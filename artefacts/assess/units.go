package assess

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

// ecosystems holds what the checks know of each.
var ecosystems = map[string]struct {
	languages    string
	dependencies string // matches a manifest's line that makes a lockfile expected; "" if it never is
}{
	"go":         {"go", `^require\b`},
	"python":     {"python", `(?i)dependenc|install_requires|^\[packages|^[\w.-]+ *([<>~]=|$)`},
	"javascript": {"javascript", `"(dev)?[dD]ependencies" *: *\{ *("|$)|"workspaces"`},
	"rust":       {"rust", `dependencies|^\[workspace`},
	"java":       {"java kotlin scala groovy", ""},
	"dotnet":     {"csharp fsharp vb", ""},
	"ruby":       {"ruby", `^gem\b`},
	"php":        {"php", `"require(-dev)?"`},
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
		if ecosystem == "" || filekind.IsTest(name) {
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
		if slices.Contains(strings.Fields(e.languages), filekind.Language(name)) {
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

func isAside(dir string) bool { return filekind.In(dir, ^0) }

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

// ProjectName returns the name in the root's manifest, or "".
func ProjectName(repo *artefacts.Repo) string {
	tree, err := repo.Walk()
	if err != nil {
		return ""
	}
	for _, p := range project.Detect(repo, tree).Packages {
		if p.Dir == "." && p.Name != "" {
			return p.Name
		}
	}
	return ""
}
