package query

import (
	"slices"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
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

// edge is a relation in a few bytes, as a large repository has millions.
type edge struct {
	from, to          Node
	name              int32 // of links.outside, when to is none
	line              int32
	predicate, status uint8
	lineOfObject      bool // the line is in the file of to, not of from
}

// links is every relation, stored or derived.
type links struct {
	edges   []edge   // by status, then by predicate
	outside []string // the objects that are not nodes: unresolved names, folders, the environment

	out, in, byName groups // indexes of edges: by subject, by object, and by index of outside

	lastNames       map[string][]int32 // indexes of outside, by the name without its qualifiers
	implementations map[Node][]Node    // of each method of an interface or a base
	testAround      []Node             // by node: the test that it is or is in, or none
}

// groups is many short lists in one allocation.
type groups struct{ starts, items []int32 }

func (g groups) of(key int32) []int32 { return g.items[g.starts[key]:g.starts[key+1]] }

// group lists the indexes of the edges that have each key below n, in order. It leaves out those whose key is negative.
func group(edges []edge, n int, key func(edge) int32) groups {
	starts := make([]int32, n+2)
	for _, e := range edges {
		if k := key(e); k >= 0 {
			starts[k+2]++
		}
	}
	for k := 2; k < len(starts); k++ {
		starts[k] += starts[k-1]
	}
	items := make([]int32, starts[n+1])
	for i, e := range edges {
		if k := key(e); k >= 0 {
			items[starts[k+1]] = int32(i)
			starts[k+1]++
		}
	}
	return groups{starts, items}
}

func (g *Graph) indexLinks() *links {
	l := &links{lastNames: map[string][]int32{}, implementations: map[Node][]Node{}, testAround: g.indexTests()}
	g.addStored(l)
	g.addOverrides(l)
	g.addMethodSets(l)
	g.addDispatch(l)
	g.addTestedBy(l)
	for n, s := range g.symbols {
		l.edges = append(l.edges, edge{from: g.parent(n), to: n, line: int32(s.Line), predicate: defines, lineOfObject: true})
	}

	order := group(l.edges, len(statuses)*len(predicates), func(e edge) int32 { return class(e.status, e.predicate) })
	sorted := make([]edge, len(l.edges))
	for i, was := range order.items {
		sorted[i] = l.edges[was]
	}
	l.edges = sorted
	l.out = group(l.edges, len(g.fileOf), func(e edge) int32 { return int32(e.from) })
	l.in = group(l.edges, len(g.fileOf), func(e edge) int32 { return int32(e.to) })
	l.byName = group(l.edges, len(l.outside), func(e edge) int32 {
		if e.to != none {
			return -1
		}
		return e.name
	})
	return l
}

// class is what edges are ordered by.
func class(status, predicate uint8) int32 {
	return int32(status)*int32(len(predicates)) + int32(predicate)
}

func (g *Graph) addStored(l *links) {
	keys, names, targets := g.keys(), map[string]int32{}, map[string]Node{}
	for i, f := range g.files {
		for _, r := range f.Relations {
			predicate, status := slices.Index(predicates, r.Predicate), slices.Index(statuses, r.Status)
			if predicate < 0 || status < 0 {
				continue
			}
			e := edge{from: g.first[i], to: none, line: int32(r.Line), predicate: uint8(predicate), status: uint8(status)}
			if n, ok := keys[fileKey{int32(i), r.From}]; ok {
				e.from = n
			}
			if e.status != unresolved { // or a name such as "util.js" would be taken for a file
				to, ok := targets[r.To]
				if !ok {
					to = g.byID(r.To)
					targets[r.To] = to
				}
				e.to = to
			}
			if e.to == none {
				name, ok := names[r.To]
				if !ok {
					name = int32(len(l.outside))
					names[r.To], l.outside = name, append(l.outside, r.To)
					l.lastNames[lastName(r.To)] = append(l.lastNames[lastName(r.To)], name)
				}
				e.name = name
			}
			l.edges = append(l.edges, e)
		}
	}
}

func (g *Graph) addTestedBy(l *links) {
	seen := map[[2]Node]bool{}
	for _, e := range l.edges {
		if e.to == none || e.predicate != calls && e.predicate != references || g.forTests(e.to) {
			continue
		}
		if test := l.testAround[e.from]; test != none && !seen[[2]Node{e.to, test}] {
			seen[[2]Node{e.to, test}] = true
			l.edges = append(l.edges, edge{from: e.to, to: test, line: e.line, predicate: testedBy, status: e.status, lineOfObject: true})
		}
	}
}

// indexTests finds the test that each node is, or is declared in. What surrounds a symbol comes before it.
func (g *Graph) indexTests() []Node {
	around := slices.Repeat([]Node{none}, len(g.fileOf))
	for n, s := range g.symbols {
		if s.Test {
			around[n] = n
		} else if s.Parent != "" {
			around[n] = around[g.parent(n)]
		}
	}
	return around
}
