// Package rust indexes Rust. Begin with Language.Index.
//
// A file is scanned (scan.go) and parsed (parse.go, head.go, items.go, body.go, operands.go) into an outline of its
// scopes and the sites that use names (outline.go). An impl block may stand anywhere in its crate, so the files of
// a Cargo package are loaded together (cargo.go, modules.go), and other packages when a path leads there.
// Then each site is resolved (resolve.go, infer.go) and becomes a relation (records.go). Macros are not expanded, but
// indirect.go finds the names in their rules, in attributes and in strings.
package rust

import (
	"path"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/internal/parallel"
)

// Language is Rust, as a graph.Language.
type Language struct{}

// Claims takes .rs files, and each Cargo.toml as configuration.
func (Language) Claims(name string) graph.Role {
	switch {
	case path.Ext(name) == ".rs":
		return graph.Source
	case path.Base(name) == "Cargo.toml":
		return graph.Config
	}
	return graph.None
}

// Index emits the records of each wanted file that can be read.
func (Language) Index(tree graph.Tree, want []string, emit func(*graph.File)) {
	w := newWorkspace(tree, want)
	parallel.Each(want, func(name string) {
		if u := w.packageOf(name).load().units[name]; u != nil {
			emit(records(u))
		}
	})
}
