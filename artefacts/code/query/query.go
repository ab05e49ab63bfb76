// Package query answers questions about a code bundle: where a thing is, who
// calls it, which tests reach it and what a change to it could break.
//
// Begin with New. Lookup (lookup.go) turns what a user typed into a Node, which the questions take:
// search.go, relations.go, neighborhood.go, impact.go, mentions.go, unseen.go, members.go and describe.go.
// records.go has their answers. They follow the stored relations (links.go), and those
// inferred from types (implement.go, dispatch.go).
//
// Each index is built by the first question that needs it, and as a rule for one
// file, so that an edit leaves those of the others as they are.
package query

import (
	"slices"
	"strings"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/internal/parallel"
)

// A Graph is a bundle with its indexes. It is safe for concurrent use.
type Graph struct {
	bundle  *code.Bundle
	sources []*source
	files   []*graph.File // their outlines
	first   []Node        // by file: its own node, which those of its symbols follow
	fileOf  []int32       // by node

	inbound   []lazy[map[Node][]edge] // by file: the stored edges to its symbols
	members   []lazy[map[Node][]Node] // by file: what each of its nodes defines
	made      []lazy[map[Node][]Node] // by file: the constructors of each of its classes
	usedBy    func() map[string][]int // the files that name a symbol of another, by that one's pathPart
	hierarchy func() *hierarchy
	edges     func() []edge
	describe  func() Description
}

// source is one file's records, with the indexes that rest on nothing else. The next Graph takes it over.
type source struct {
	*code.Source
	keys      lazy[map[string]Node] // counted from the file's own node
	names     lazy[string]          // of its symbols, joined
	links     lazy[*links]
	spellings lazy[*spellings]
}

// lazy is a value that is made on first use.
type lazy[T any] struct {
	once  sync.Once
	value T
}

func (l *lazy[T]) get(build func() T) T {
	l.once.Do(func() { l.value = build() })
	return l.value
}

// A Node is a symbol or a file of one Graph.
type Node int32

// none stands for what is outside the repository, or unresolved.
const none Node = -1

// New returns the graph of a bundle. It keeps what an earlier graph, which may be nil, knows of the files that are the same.
func New(bundle *code.Bundle, earlier *Graph) *Graph {
	if earlier != nil && earlier.bundle == bundle {
		return earlier
	}
	n := len(bundle.Sources)
	g := &Graph{bundle: bundle, sources: make([]*source, n), files: make([]*graph.File, n),
		inbound: make([]lazy[map[Node][]edge], n), members: make([]lazy[map[Node][]Node], n), made: make([]lazy[map[Node][]Node], n)}
	parallel.Range(n, func(i int) {
		s := bundle.Sources[i]
		g.sources[i], g.files[i] = earlier.keep(s), s.Outline()
		g.sources[i].joinedNames() // while the outline is in the processor's cache
	})
	for i, f := range g.files {
		g.first = append(g.first, Node(len(g.fileOf)))
		for range 1 + len(f.Symbols) {
			g.fileOf = append(g.fileOf, int32(i))
		}
	}
	g.usedBy = sync.OnceValue(g.indexUsedBy)
	g.hierarchy = sync.OnceValue(g.indexHierarchy)
	g.edges = sync.OnceValue(g.allEdges)
	g.describe = sync.OnceValue(g.count)
	return g
}

// keep returns the graph's source for those records, or else a new one.
func (g *Graph) keep(s *code.Source) *source {
	if g != nil {
		if i, ok := g.byPath(s.Path); ok && g.sources[i].Source == s {
			return g.sources[i]
		}
	}
	return &source{Source: s}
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

// testAround returns the test that a node is, or is declared in, or none. What surrounds a symbol comes before it.
func (g *Graph) testAround(n Node) Node {
	for s := g.symbol(n); s != nil; s = g.symbol(n) {
		if s.Test {
			return n
		}
		if s.Parent == "" {
			break
		}
		parent := g.parent(n)
		if parent > n {
			break
		}
		n = parent
	}
	return none
}

// byKey returns the number of a symbol within its file, from 1, or 0 if there is none.
func (s *source) byKey(key string) Node {
	return s.keys.get(func() map[string]Node {
		symbols := s.Outline().Symbols
		keys := make(map[string]Node, len(symbols))
		for i := range symbols {
			keys[symbols[i].Key] = Node(i + 1)
		}
		return keys
	})[key]
}

// withName scans the joined names of each file, which takes a millisecond and needs no index of them all.
func (g *Graph) withName(name string) (found []Node) {
	for i, f := range g.files {
		if !strings.Contains(g.sources[i].joinedNames(), name) {
			continue
		}
		for j := range f.Symbols {
			if f.Symbols[j].Name == name {
				found = append(found, g.first[i]+1+Node(j))
			}
		}
	}
	return found
}

func (s *source) joinedNames() string {
	return s.names.get(func() string {
		var names strings.Builder
		for _, symbol := range s.Outline().Symbols {
			names.WriteString(symbol.Name)
		}
		return names.String()
	})
}

func (g *Graph) byPath(path string) (file int, ok bool) {
	return slices.BinarySearchFunc(g.files, path, func(f *graph.File, path string) int { return strings.Compare(f.Path, path) })
}

// Node returns the node that has exactly this id.
func (g *Graph) Node(id string) (n Node, found bool) {
	n = g.byID(id)
	return n, n != none
}

// byID returns the node that has an id, or none. Both a path and a key may hold a "#".
func (g *Graph) byID(id string) Node {
	for i := range len(id) {
		if id[i] != '#' {
			continue
		}
		if file, ok := g.byPath(id[:i]); ok {
			if n := g.sources[file].byKey(id[i+1:]); n > 0 {
				return g.first[file] + n
			}
		}
	}
	if file, ok := g.byPath(id); ok {
		return g.first[file]
	}
	return none
}

// set returns a mark for every node, set for those given.
func (g *Graph) set(nodes []Node) []bool {
	marks := make([]bool, len(g.fileOf))
	for _, n := range nodes {
		marks[n] = true
	}
	return marks
}
