package assess

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

// languageNames spells those whose name is not their id with a capital.
var languageNames = map[string]string{"javascript": "JavaScript or TypeScript", "c": "C or C++", "csharp": "C#", "fsharp": "F#",
	"vb": "Visual Basic", "php": "PHP", "objc": "Objective-C", "ocaml": "OCaml", "elisp": "Emacs Lisp"}

const (
	// helperFiles is the most source files of a package that only launches, packs or configures another.
	helperFiles = 3
	// sideShare is how many times fewer files than the main ecosystem another may have, and still be part of the product.
	sideShare = 3
)

var (
	// setupCode is written in a language, but says nothing of the project's.
	setupCode = lazy.Compile(`(^|/)(\.|(setup|conftest|noxfile)\.py$|(Package|Project)\.swift$|mix\.exs$)|\.config\.\w+$`)
	// platformCode binds a Flutter or React Native project to one system.
	platformCode = lazy.Compile(`(^|/)(android|ios|macos|darwin|linux|windows)(/|$)`)
)

// A unit is a package of the product: not an example, a web site, a test project or a helper.
type unit struct {
	project.Package
	sources []string // its own source files, tests apart
}

// A home is where one package of an ecosystem lies.
type home struct{ dir, ecosystem string }

// identify returns the language of most of the source files, and the product's packages. The
// first has the most source files in that language's ecosystem. If that has no package, there are none.
func identify(f *facts) (language string, units []unit) {
	sources := f.sources(isAside)
	if len(sources) == 0 { // a repository of examples or scripts is judged on them
		sources = f.sources(func(dir string) bool { return filekind.In(dir, filekind.Vendored|filekind.Fixture) })
	}
	language = mainLanguage(sources)
	main := project.EcosystemOf(language)
	units = withSources(f.project.Packages, sources)
	size, workspaces := map[string]int{}, map[string]bool{}
	for _, u := range units {
		workspaces[u.Workspace()] = true
		size[u.Ecosystem] += len(u.sources)
	}
	if size[main] == 0 {
		return language, nil
	}
	slices.SortStableFunc(units, func(a, b unit) int { return len(b.sources) - len(a.sources) })
	first := slices.IndexFunc(units, func(u unit) bool { return u.Ecosystem == main })
	kept := []unit{units[first]}
	for _, u := range slices.Delete(units, first, first+1) {
		linked := u.Dir == "." || u.Workspace() != "" || workspaces[u.Dir]
		helper := !linked && len(u.sources) <= helperFiles
		major := size[u.Ecosystem] > helperFiles && size[u.Ecosystem]*sideShare >= size[main] && !platformCode.MatchString(u.Dir)
		if !helper && !isAside(u.Dir) && (u.Ecosystem == main || major) {
			kept = append(kept, u)
		}
	}
	return language, kept
}

// sources returns the code that people wrote, without tests or what lies in the folders to skip.
func (f *facts) sources(skip func(dir string) bool) []string {
	return slices.DeleteFunc(slices.Clone(f.tree.Files), func(name string) bool {
		if filekind.Language(name) == "" || skip(path.Dir(name)) {
			return true
		}
		return filekind.IsTest(name) || filekind.IsGenerated(name) || setupCode.MatchString(name)
	})
}

// mainLanguage returns the commonest language of the commonest ecosystem.
func mainLanguage(sources []string) string {
	languages, families := map[string]int{}, map[string]int{}
	family := func(language string) string { return cmp.Or(project.EcosystemOf(language), language) }
	for _, name := range sources {
		// Projects in any language have shell scripts, and a header mostly repeats a source.
		language, weight := filekind.Language(name), 4
		if language == "shell" || language == "terraform" || path.Ext(name) == ".h" {
			weight = 1
		}
		languages[language] += weight
	}
	for language, weight := range languages {
		families[family(language)] += weight
	}
	if len(languages) == 0 {
		return ""
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(languages)), func(a, b string) int {
		return cmp.Or(families[family(a)]-families[family(b)], languages[a]-languages[b])
	})
}

// withSources gives each source file to the nearest package of its ecosystem above it.
func withSources(packages []project.Package, sources []string) []unit {
	units, index := make([]unit, len(packages)), map[home]int{}
	for i, p := range packages {
		units[i].Package, index[home{p.Dir, p.Ecosystem}] = p, i
	}
	for _, name := range sources {
		ecosystem := ecosystemOf(name)
		for dir := name; dir != "."; {
			dir = path.Dir(dir)
			if i, ok := index[home{dir, ecosystem}]; ok {
				units[i].sources = append(units[i].sources, name)
				break
			}
		}
	}
	return units
}

func ecosystemOf(name string) string { return project.EcosystemOf(filekind.Language(name)) }

func isAside(dir string) bool { return filekind.In(dir, filekind.Any) }

// ecosystem returns the main one. There must be a unit.
func (f *facts) ecosystem() string { return f.units[0].Ecosystem }

// ours reports whether a task or a command, from an ecosystem's tool or from any, is about the product.
func (f *facts) ours(dir, ecosystem string) bool {
	if dir == "." && (ecosystem == "" || len(f.units) == 0) {
		return true
	}
	return f.homes[home{dir, ecosystem}]
}

// homesOf returns where the units lie, both with their ecosystem and with none.
func homesOf(units []unit) map[home]bool {
	homes := map[home]bool{}
	for _, u := range units {
		homes[home{u.Dir, u.Ecosystem}], homes[home{u.Dir, ""}] = true, true
	}
	return homes
}

// roots returns the units that lie in no other of their ecosystem: where its tools are run.
func (f *facts) roots() []unit {
	return slices.DeleteFunc(slices.Clone(f.units), func(u unit) bool {
		for dir := u.Dir; dir != "."; {
			if dir = path.Dir(dir); f.homes[home{dir, u.Ecosystem}] {
				return true
			}
		}
		return false
	})
}

// mainRoot returns the outermost package of the main ecosystem. There must be a unit.
func (f *facts) mainRoot() unit {
	roots := f.roots()
	return roots[slices.IndexFunc(roots, func(u unit) bool { return u.Ecosystem == f.ecosystem() })]
}

func (f *facts) mainManifest() []artefacts.Evidence { return firstLines(f.mainRoot().Manifest) }

// name returns the name in the root's manifest, or "".
func (f *facts) name() string {
	for _, p := range f.project.Packages {
		if p.Dir == "." && p.Name != "" && f.ours(p.Dir, p.Ecosystem) {
			return p.Name
		}
	}
	return ""
}

// identity says in a sentence what the project is, or why that is not known.
func (f *facts) identity() string {
	if f.language == "" {
		return "No source code was recognised."
	}
	most := "Most source files are " + cmp.Or(languageNames[f.language], strings.ToUpper(f.language[:1])+f.language[1:])
	switch {
	case project.EcosystemOf(f.language) == "":
		return most + ", whose tools are not known here."
	case len(f.units) == 0:
		return most + ", with no manifest."
	}
	return most + ", built from " + f.mainRoot().Manifest + "."
}
