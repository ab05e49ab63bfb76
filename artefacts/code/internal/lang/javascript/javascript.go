// Package javascript indexes TypeScript and JavaScript, with JSX, and the scripts of components (components.go).
//
// Begin with Language.Index. A parser (parser.go, and a file for each part of the grammar) reads a file
// into scopes, declarations and uses (module.go). A resolver (resolve.go) then follows each use,
// parsing the files that its imports name (specifiers.go, configs.go) only as it reaches them.
package javascript

import (
	"path"
	"slices"
	"strings"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/internal/parallel"
)

// Language implements graph.Language.
type Language struct{}

// Claims takes the sources, and the files that say where their imports lead.
func (Language) Claims(name string) graph.Role {
	switch path.Ext(name) {
	case ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte", ".astro":
		return graph.Source
	case ".json":
		if path.Base(name) == "package.json" || isTSConfig(name) {
			return graph.Config
		}
	}
	return graph.None
}

// A project is what all resolvers share.
type project struct {
	tree      graph.Tree
	sources   map[string]func() *module // each parses once; nil if the file cannot be read
	manifests map[string]*manifest      // by folder
	packages  map[string][]*manifest    // by name
	mappings  map[string]*mapping       // by folder
	outputs   map[string][]output       // by the folder of their tsconfig
}

// Index emits the records of each wanted source that can be read.
func (l Language) Index(tree graph.Tree, want []string, emit func(*graph.File)) {
	p := &project{tree, map[string]func() *module{}, map[string]*manifest{}, map[string][]*manifest{}, map[string]*mapping{}, map[string][]output{}}
	wanted := make(map[string]bool, len(want))
	for _, name := range want {
		wanted[name] = true
	}
	for _, name := range tree.Files() {
		if l.Claims(name) == graph.Source {
			p.sources[name] = sync.OnceValue(func() *module {
				text, err := tree.Read(name)
				if err != nil {
					return nil
				}
				m := parse(name, text)
				if !wanted[name] {
					m.file, m.uses = nil, nil
				}
				return m
			})
		}
	}
	p.readConfigs(tree.Files())
	parallel.Each(want, func(name string) {
		m := p.sources[name]()
		if m == nil {
			return
		}
		f := m.file
		r := &resolver{project: p, needs: map[string]bool{}, found: map[*ref]*module{}}
		f.Relations, f.Needs = r.relate(m)
		f.Shape = m.shape()
		if manifests := above(p.manifests, path.Dir(name)); manifests != nil {
			f.Package = manifests[0].Name
		}
		m.file, m.uses = nil, nil
		emit(f)
	})
}

func newFile(name, ext string) *graph.File {
	f := &graph.File{Path: name, Language: "javascript"}
	if strings.Contains(ext, "ts") {
		f.Language = "typescript"
	}
	folders, parts := strings.Split(path.Dir(name), "/"), strings.Split(path.Base(name), ".")
	f.Test = parts[0] == "test" || slices.ContainsFunc(append(folders, parts[1:]...), func(part string) bool {
		return slices.Contains([]string{"test", "tests", "test-d", "spec", "e2e", "cy", "__tests__", "__mocks__"}, part)
	})
	return f
}
