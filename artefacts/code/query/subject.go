package query

import (
	"errors"
	"fmt"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// maxCandidatesShown is enough to show how an ambiguous name is made exact.
const maxCandidatesShown = 10

// Records returns a node's file with all its relations, and its symbol, which is nil for a file.
func (g *Graph) Records(n Node) (*graph.File, *graph.Symbol) {
	return g.sources[g.fileOf[n]].Whole(), g.symbol(n)
}

// Subject returns the records of the one symbol that ref names; for a file, the symbol is nil.
func (g *Graph) Subject(ref string) (*graph.File, *graph.Symbol, error) {
	nodes := g.Lookup(ref)
	switch len(nodes) {
	case 0:
		return nil, nil, fmt.Errorf("no symbol or file is called %q; give an id such as store/db.go#Store.Get", ref)
	case 1:
		file, symbol := g.Records(nodes[0])
		return file, symbol, nil
	}
	lines := []error{artefacts.Lines(fmt.Sprintf("%q has %d meanings; give an id, such as:", ref, len(nodes)))}
	for _, n := range nodes[:min(len(nodes), maxCandidatesShown)] {
		lines = append(lines, errors.New("  "+g.ID(n)))
	}
	return nil, nil, errors.Join(lines...)
}
