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
	terms     func() *terms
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

// Lookup returns what ref may mean, with test code last. It takes an id, a file's path or its end, a name, or a
// name with any of its qualifiers: "Get", "Store.Get", "store.Store.Get", "db.go#Get". Case matters.
func (g *Graph) Lookup(ref string) []Node {
	ref = strings.TrimPrefix(strings.TrimSpace(ref), "./")
	if n := g.byID(ref); n != none {
		return []Node{n}
	}
	found := slices.Clone(g.names()[ref])
	if found == nil {
		found = g.qualified("", ref)
	}
	ref = strings.TrimPrefix(strings.ReplaceAll(ref, `\`, "/"), "./")
	if path, name, ok := strings.Cut(ref, "#"); ok && found == nil {
		found = g.qualified(path, name)
	}
	if found == nil {
		for i, f := range g.files {
			if endsWith(f.Path, ref, "/") {
				found = append(found, g.first[i])
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Node) int { return falseFirst(g.forTests(a), g.forTests(b)) })
	return found
}

// qualified returns the symbols whose qualified name ends in name and, if a path is given, whose file's path ends in that.
func (g *Graph) qualified(path, name string) (found []Node) {
	name = dotted(strings.TrimSuffix(name, "()"))
	for _, n := range g.names()[lastName(bare(name))] {
		f, key := g.file(n), g.symbol(n).Key
		if path != "" && !endsWith(f.Path, path, "/") {
			continue
		}
		if full := dotted(f.Package + "."); endsWith(full+dotted(key), name, "./") || endsWith(full+dotted(bare(key)), name, "./") {
			found = append(found, n)
		}
	}
	return found
}

// endsWith reports whether end is all of text, or all that follows one of the separators.
func endsWith(text, end, separators string) bool {
	rest, ok := strings.CutSuffix(text, end)
	return ok && (rest == "" || strings.IndexByte(separators, rest[len(rest)-1]) >= 0)
}

// bare returns a key without what tells it from its namesakes: parameter types or a number.
func bare(key string) string {
	if i := strings.LastIndexByte(key, '~'); i > 0 && strings.Trim(key[i+1:], "0123456789") == "" {
		key = key[:i]
	}
	if i := strings.LastIndexByte(key, '('); i > 0 && strings.HasSuffix(key, ")") {
		key = key[:i]
	}
	return key
}

func dotted(name string) string { return strings.ReplaceAll(name, "::", ".") }

// lastName returns a name without its qualifiers.
func lastName(name string) string { return name[strings.LastIndexAny(name, ".:")+1:] }

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
