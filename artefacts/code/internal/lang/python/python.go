// Package python indexes Python source with a scanner of its own. Begin with Language.Index.
//
// lex.go cuts a file into logical lines. parse.go, define.go, assign.go and expr.go read those into
// the scopes, bindings and uses of module.go. imports.go finds modules, resolve.go and class.go
// say what an expression stands for, and relate.go turns each use into relations. setup.go links tests to their set-up.
package python

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/internal/parallel"
)

// Language is Python, up to the syntax of 3.13.
type Language struct{}

// Claims takes sources, stubs, and the files that mark a project's folder.
func (Language) Claims(name string) graph.Role {
	switch path.Ext(name) {
	case ".py", ".pyi", ".pyw":
		return graph.Source
	}
	switch path.Base(name) {
	case "pyproject.toml", "setup.cfg", "pytest.ini", "tox.ini", "requirements.txt":
		return graph.Config
	}
	return graph.None
}

// project is the files of one run, each parsed at most once.
type project struct {
	sources map[string]*source
	roots   []string // the source roots that configuration gives
	tree    graph.Tree
}

type source struct {
	once   sync.Once
	wanted bool
	module *module
	parser *parser // of a wanted file, until it is emitted
}

// Index implements graph.Language.
func (l Language) Index(tree graph.Tree, want []string, emit func(*graph.File)) {
	p := &project{tree: tree, sources: map[string]*source{}}
	for _, name := range tree.Files() {
		if l.Claims(name) == graph.Config {
			p.addRoots(name)
		} else {
			p.sources[name] = &source{}
		}
	}
	for _, name := range want {
		p.sources[name] = &source{wanted: true}
	}
	parallel.Each(want, func(name string) {
		p.load(name)
		parsed := p.sources[name].parser
		p.sources[name].parser = nil
		emit(p.relate(parsed))
	})
}

// load returns the module in a file, or nil if there is no such file.
func (p *project) load(name string) *module {
	s := p.sources[name]
	if s == nil {
		return nil
	}
	s.once.Do(func() {
		text, err := p.tree.Read(name)
		parsed := parse(name, text)
		if err != nil {
			parsed.file.Warning = "line 1: " + err.Error()
		}
		if s.module = parsed.module; s.wanted {
			s.parser = parsed
		}
	})
	return s.module
}

// isTestModule reports whether pytest, unittest or Django looks for tests in a file of this name.
func isTestModule(name string) bool {
	base := strings.TrimSuffix(path.Base(name), ".py")
	byName := strings.HasPrefix(base, "test_") || strings.HasSuffix(base, "_test") || base == "tests"
	return byName || strings.HasPrefix(base, "test") && inTestFolder(name)
}

func inTestFolder(name string) bool {
	return strings.Contains("/"+name, "/tests/") || strings.Contains("/"+name, "/test/")
}

func isTestFile(name string) bool {
	return isTestModule(name) || inTestFolder(name) || path.Base(name) == "conftest.py"
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
