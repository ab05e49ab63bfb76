// Package query answers questions about a code bundle: where a thing is, who
// calls it, which tests reach it and what a change to it could break.
//
// Begin with New. Lookup turns what a user typed into a Node, which the other
// questions take. Each index is built by the first question that needs it.
package query

import (
	"slices"
	"strings"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/internal/search"
)

// A Graph is a bundle with its indexes. It is safe for concurrent use.
type Graph struct {
	files  []*graph.File
	first  []Node  // by file: its own node, which those of its symbols follow
	fileOf []int32 // by node

	keys      func() map[fileKey]Node
	names     func() map[string][]Node
	links     func() *links
	spellings func() *spellings
	terms     func() *search.Index
	describe  func() Description
}

// A Node is a symbol or a file of one Graph.
type Node int32

// none stands for what is outside the repository, or unresolved.
const none Node = -1

// fileKey is a symbol's id in two parts, which saves spelling every id out.
type fileKey struct {
	file int32
	key  string
}

// New returns the graph of a bundle.
func New(bundle *code.Bundle) *Graph {
	g := &Graph{files: bundle.Files}
	for i, f := range g.files {
		g.first = append(g.first, Node(len(g.fileOf)))
		for range 1 + len(f.Symbols) {
			g.fileOf = append(g.fileOf, int32(i))
		}
	}
	g.keys = sync.OnceValue(g.indexKeys)
	g.names = sync.OnceValue(g.indexNames)
	g.links = sync.OnceValue(g.indexLinks)
	g.spellings = sync.OnceValue(g.indexSpellings)
	g.terms = sync.OnceValue(g.indexTerms)
	g.describe = sync.OnceValue(g.count)
	return g
}

func (g *Graph) file(n Node) *graph.File { return g.files[g.fileOf[n]] }

func (g *Graph) isFile(n Node) bool { return n == g.first[g.fileOf[n]] }

// symbol returns a node's record, or nil for a file.
func (g *Graph) symbol(n Node) *graph.Symbol {
	if i := n - g.first[g.fileOf[n]]; i > 0 {
		return &g.file(n).Symbols[i-1]
	}
	return nil
}

// symbols iterates over every symbol, in the order of paths and then of the text.
func (g *Graph) symbols(yield func(Node, *graph.Symbol) bool) {
	for i, f := range g.files {
		for j := range f.Symbols {
			if !yield(g.first[i]+1+Node(j), &f.Symbols[j]) {
				return
			}
		}
	}
}

// parent returns the symbol that a symbol belongs to, or else its file.
func (g *Graph) parent(n Node) Node {
	if p := g.byID(g.symbol(n).Parent); p != none && p != n {
		return p
	}
	return g.first[g.fileOf[n]]
}

// forTests reports whether a node is a test, or in a file of tests.
func (g *Graph) forTests(n Node) bool {
	s := g.symbol(n)
	return g.file(n).Test || s != nil && s.Test
}

func (g *Graph) indexKeys() map[fileKey]Node {
	keys := make(map[fileKey]Node, len(g.fileOf))
	for n, s := range g.symbols {
		keys[fileKey{g.fileOf[n], s.Key}] = n
	}
	return keys
}

func (g *Graph) indexNames() map[string][]Node {
	names := map[string][]Node{}
	for n, s := range g.symbols {
		names[s.Name] = append(names[s.Name], n)
	}
	return names
}

func (g *Graph) byPath(path string) (file int, ok bool) {
	return slices.BinarySearchFunc(g.files, path, func(f *graph.File, path string) int { return strings.Compare(f.Path, path) })
}

// byID returns the node that has an id, or none. Both a path and a key may hold a "#".
func (g *Graph) byID(id string) Node {
	for i := range len(id) {
		if id[i] != '#' {
			continue
		}
		if file, ok := g.byPath(id[:i]); ok {
			if n, ok := g.keys()[fileKey{int32(file), id[i+1:]}]; ok {
				return n
			}
		}
	}
	if file, ok := g.byPath(id); ok {
		return g.first[file]
	}
	return none
}
