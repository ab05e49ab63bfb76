package query

import (
	"cmp"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/internal/parallel"
)

// An edge holds its predicate and its status as indexes of the two tables below, which are in the order of answers.
const (
	calls uint8 = iota
	inheritsFrom
	decoratedBy
	raises
	reads
	writes
	references
	imports
	testedBy // derived: a symbol, and a test that uses it directly
	defines  // derived: a file or a symbol, and what is declared directly in it
)

const (
	exact uint8 = iota
	inferred
	unresolved
)

var (
	predicates = []graph.Predicate{graph.Calls, graph.InheritsFrom, graph.DecoratedBy, graph.Raises,
		graph.Reads, graph.Writes, graph.References, graph.Imports, "tested_by", "defines"}
	statuses = []graph.Status{graph.Exact, graph.Inferred, graph.Unresolved}
)

// edge is a relation between the nodes of one Graph.
type edge struct {
	from, to          Node
	name              string // the object, when to is none: an unresolved name, a folder, or of the environment
	line              int32
	predicate, status uint8
	lineOfObject      bool // the line is in the file of to, not of from
}

// byClass puts edges in the order of answers: by status, then by predicate.
func byClass(edges []edge) []edge {
	slices.SortStableFunc(edges, func(a, b edge) int {
		return cmp.Or(cmp.Compare(a.status, b.status), cmp.Compare(a.predicate, b.predicate))
	})
	return edges
}

// link is a stored relation. It names its object, and so outlives edits to other files.
type link struct {
	to                string
	from              Node // counted from the file's own node
	line              int32
	predicate, status uint8
}

// links is one file's stored relations.
type links struct {
	all    []link             // by line
	byFrom []int32            // indexes of all, by subject
	byPath map[string][]int32 // those that are resolved, by the pathPart of their object
}

// pathPart returns an id or a path up to its first "#", as code.Source.Uses does.
func pathPart(id string) string {
	part, _, _ := strings.Cut(id, "#")
	return part
}

func (s *source) linked() *links {
	return s.links.get(func() *links {
		relations := s.Whole().Relations
		l := &links{make([]link, 0, len(relations)), make([]int32, 0, len(relations)), map[string][]int32{}}
		for _, r := range relations {
			predicate, status := slices.Index(predicates, r.Predicate), slices.Index(statuses, r.Status)
			if predicate < 0 || status < 0 {
				continue
			}
			i := int32(len(l.all))
			l.all, l.byFrom = append(l.all, link{r.To, s.byKey(r.From), int32(r.Line), uint8(predicate), uint8(status)}), append(l.byFrom, i)
			if r.Status != graph.Unresolved { // or a name such as "util.js" would be taken for a file
				l.byPath[pathPart(r.To)] = append(l.byPath[pathPart(r.To)], i)
			}
		}
		slices.SortFunc(l.byFrom, func(a, b int32) int { return cmp.Or(int(l.all[a].from-l.all[b].from), int(a-b)) })
		return l
	})
}

// edge resolves a link of a file.
func (g *Graph) edge(file int, l link) edge {
	e := edge{from: g.first[file] + l.from, to: none, line: l.line, predicate: l.predicate, status: l.status}
	if l.status != unresolved {
		e.to = g.byID(l.to)
	}
	if e.to == none {
		e.name = l.to
	}
	return e
}

// storedFrom returns the stored edges whose subject is a node.
func (g *Graph) storedFrom(n Node) (edges []edge) {
	file := int(g.fileOf[n])
	l, from := g.sources[file].linked(), n-g.first[file]
	at, _ := slices.BinarySearchFunc(l.byFrom, from, func(i int32, from Node) int { return int(l.all[i].from - from) })
	for ; at < len(l.byFrom) && l.all[l.byFrom[at]].from == from; at++ {
		edges = append(edges, g.edge(file, l.all[l.byFrom[at]]))
	}
	return edges
}

// storedTo returns the stored edges whose object is a node, by class. They are shared, and must not be changed.
func (g *Graph) storedTo(n Node) []edge {
	file := int(g.fileOf[n])
	path := g.files[file].Path
	if g.isFile(n) { // which a record does not count among the files that it uses
		return g.edgesInto(file, g.holding(path))[n]
	}
	return g.inbound[file].get(func() map[Node][]edge { return g.edgesInto(file, g.naming(file)) })[n]
}

// edgesInto returns the stored edges from some files to one, by their object.
func (g *Graph) edgesInto(file int, from []int) map[Node][]edge {
	parallel.Each(from, func(i int) { g.sources[i].linked() })
	edges, path := map[Node][]edge{}, g.files[file].Path
	symbols := graph.ID(path, "")
	for _, i := range from {
		stored := g.sources[i].linked()
		for _, at := range stored.byPath[pathPart(path)] {
			l, to := stored.all[at], g.first[file]
			if key, ok := strings.CutPrefix(l.to, symbols); ok {
				to += g.sources[file].byKey(key)
			}
			if to != g.first[file] || l.to == path {
				edges[to] = append(edges[to], edge{from: g.first[i] + l.from, to: to, line: l.line, predicate: l.predicate, status: l.status})
			}
		}
	}
	for _, list := range edges {
		byClass(list)
	}
	return edges
}

// naming returns the files whose records may name a symbol of one file, itself included, in order.
func (g *Graph) naming(file int) []int {
	files := g.usedBy()[pathPart(g.files[file].Path)]
	if at, found := slices.BinarySearch(files, file); !found {
		return slices.Insert(slices.Clone(files), at, file)
	}
	return files
}

func (g *Graph) indexUsedBy() map[string][]int {
	usedBy := make(map[string][]int, len(g.sources))
	for i, s := range g.sources {
		for _, path := range s.Uses() {
			usedBy[path] = append(usedBy[path], i)
		}
	}
	return usedBy
}

// holding returns the files whose records may hold a text, in order.
func (g *Graph) holding(text string) (files []int) {
	holds := make([]bool, len(g.sources))
	parallel.Range(len(holds), func(i int) { holds[i] = g.sources[i].MayHold(text) })
	for i := range holds {
		if holds[i] {
			files = append(files, i)
		}
	}
	return files
}

// uses returns the edges to what a node depends on, stored or inferred, by class.
func (g *Graph) uses(n Node) []edge {
	stored := g.storedFrom(n)
	return byClass(append(stored, g.inferredFrom(n, stored)...))
}

// users returns the edges from what depends on a node, stored or inferred, by class. They must not be changed.
func (g *Graph) users(n Node) []edge {
	if more := g.inferredTo(n); len(more) > 0 {
		return byClass(slices.Concat(g.storedTo(n), more))
	}
	return g.storedTo(n)
}
