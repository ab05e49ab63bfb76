package query

import (
	"slices"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/internal/parallel"
)

// Filter chooses relations. An empty field allows any.
type Filter struct {
	// Subject and Object are whatever Lookup takes; a name stands for every symbol that has it.
	// Object may also be a name as written ("json.loads" or "loads"), a package's folder, or "env:NAME".
	Subject, Object string
	Predicate       graph.Predicate
	Status          graph.Status
}

// Relations returns the relations that pass a filter: exact, inferred and then unresolved, and within each, calls first.
func (g *Graph) Relations(f Filter) List[Relation] {
	var found []edge
	switch {
	case f.Subject != "":
		for _, n := range g.Lookup(f.Subject) {
			found = append(found, g.edgesFrom(n)...)
		}
		if f.Object != "" {
			objects := g.set(g.Lookup(f.Object))
			found = slices.DeleteFunc(found, func(e edge) bool { return !isNamed(e, f.Object) && (e.to == none || !objects[e.to]) })
		}
		byClass(found)
	case f.Object != "":
		for _, n := range g.Lookup(f.Object) {
			found = append(found, g.edgesTo(n)...)
		}
		found = byClass(append(found, g.edgesToName(f.Object)...))
	default:
		found = g.edges()
	}
	var allowed []int32
	for i, e := range found {
		if (f.Status == "" || f.Status == statuses[e.status]) && (f.Predicate == "" || f.Predicate == predicates[e.predicate]) {
			allowed = append(allowed, int32(i))
		}
	}
	return listOf(allowed, func(i int32) Relation { return g.relation(found[i]) })
}

// isNamed reports whether an edge leads outside the graph, to a name with any of its qualifiers.
func isNamed(e edge, name string) bool { return e.to == none && endsWith(e.name, name, ".:") }

func (g *Graph) edgesToName(name string) (edges []edge) {
	files := g.holding(lastName(graph.KeyOf(name)))
	parallel.Each(files, func(i int) { g.sources[i].linked() })
	for _, i := range files {
		for _, l := range g.sources[i].linked().all {
			if !endsWith(l.to, name, ".:") {
				continue
			}
			if e := g.edge(i, l); e.to == none {
				edges = append(edges, e)
			}
		}
	}
	return edges
}

// edgesFrom is uses, with what a node defines and the tests that use it.
func (g *Graph) edgesFrom(n Node) []edge {
	edges := g.uses(n)
	if !g.isFile(n) {
		edges = append(edges, g.testedBy(g.users(n))...)
	}
	for _, m := range g.Members(n) {
		edges = append(edges, g.definition(m))
	}
	return edges
}

// edgesTo is users, with what defines a node and, for a test, what it tests.
func (g *Graph) edgesTo(n Node) []edge {
	edges := slices.Clone(g.users(n))
	if g.isFile(n) {
		return edges
	}
	var used []edge
	if g.symbol(n).Test {
		for _, in := range g.within(n) {
			used = append(used, g.uses(in)...)
		}
	}
	tested := slices.DeleteFunc(g.testedBy(used), func(e edge) bool { return e.to != n })
	return append(append(edges, tested...), g.definition(n))
}

func (g *Graph) allEdges() []edge {
	byFile := make([][]edge, len(g.files))
	parallel.Range(len(byFile), func(i int) {
		for _, n := range g.within(g.first[i]) {
			byFile[i] = append(byFile[i], g.edgesFrom(n)...)
		}
	})
	return byClass(slices.Concat(byFile...))
}

func (g *Graph) definition(n Node) edge {
	return edge{from: g.parent(n), to: n, line: int32(g.symbol(n).Line), predicate: defines, lineOfObject: true}
}

// testedBy returns, for those of some edges by which a test uses a symbol, the edge back to the test.
func (g *Graph) testedBy(edges []edge) (back []edge) {
	seen := map[[2]Node]bool{}
	for _, e := range edges {
		isUse := e.predicate == calls || e.predicate == references
		if e.to == none || !isUse || g.isFile(e.to) || g.forTests(e.to) {
			continue
		}
		if test := g.testAround(e.from); test != none && !seen[[2]Node{e.to, test}] {
			seen[[2]Node{e.to, test}] = true
			back = append(back, edge{from: e.to, to: test, line: e.line, predicate: testedBy, status: e.status, lineOfObject: true})
		}
	}
	return back
}
