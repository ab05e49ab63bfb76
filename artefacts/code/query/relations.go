package query

import (
	"slices"
	"sort"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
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
	l := g.links()
	allows := func(status, predicate uint8) bool {
		return (f.Status == "" || f.Status == statuses[status]) && (f.Predicate == "" || f.Predicate == predicates[predicate])
	}
	if f.Subject == "" && f.Object == "" {
		return g.classes(allows)
	}
	var out, in []int32
	if f.Subject != "" {
		for _, n := range g.Lookup(f.Subject) {
			out = append(out, l.out.of(int32(n))...)
		}
		slices.Sort(out)
	}
	if f.Object != "" {
		for _, n := range g.Lookup(f.Object) {
			in = append(in, l.in.of(int32(n))...)
		}
		for _, name := range l.lastNames[lastName(f.Object)] {
			if endsWith(l.outside[name], f.Object, ".:") {
				in = append(in, l.byName.of(name)...)
			}
		}
		slices.Sort(in)
	}
	found := in
	if f.Subject != "" {
		found = slices.DeleteFunc(out, func(i int32) bool {
			_, both := slices.BinarySearch(in, i)
			return f.Object != "" && !both
		})
	}
	found = slices.DeleteFunc(found, func(i int32) bool { return !allows(l.edges[i].status, l.edges[i].predicate) })
	return listOf(found, func(i int32) Relation { return g.relation(l.edges[i]) })
}

// classes lists all the edges of some statuses and predicates without visiting them, as each class is one run.
func (g *Graph) classes(allows func(status, predicate uint8) bool) List[Relation] {
	var runs [][]edge
	total := 0
	for rest := g.links().edges; len(rest) > 0; {
		e := rest[0]
		n := sort.Search(len(rest), func(i int) bool { return class(rest[i].status, rest[i].predicate) > class(e.status, e.predicate) })
		if allows(e.status, e.predicate) {
			runs, total = append(runs, rest[:n]), total+n
		}
		rest = rest[n:]
	}
	return List[Relation]{total, func(i int) Relation {
		run := 0
		for ; i >= len(runs[run]); run++ {
			i -= len(runs[run])
		}
		return g.relation(runs[run][i])
	}}
}

// Unresolved returns how many unresolved calls, in a symbol's language, have its name: callers that it may have, unseen.
func (g *Graph) Unresolved(n Node) int {
	s, l, count := g.symbol(n), g.links(), 0
	if s == nil {
		return 0
	}
	for _, name := range l.lastNames[s.Name] {
		for _, i := range l.byName.of(name) {
			if e := l.edges[i]; e.predicate == calls && e.status == unresolved && family(g.file(e.from)) == family(g.file(n)) {
				count++
			}
		}
	}
	return count
}

// family names the languages that can call each other.
func family(f *graph.File) string {
	if f.Language == "typescript" {
		return "javascript"
	}
	return f.Language
}

// Members returns what is declared directly in a file or a symbol.
func (g *Graph) Members(n Node) (members []Node) {
	l := g.links()
	for _, i := range l.out.of(int32(n)) {
		if l.edges[i].predicate == defines {
			members = append(members, l.edges[i].to)
		}
	}
	return members
}

// within returns a node and all that it defines, at any depth.
func (g *Graph) within(n Node) []Node {
	nodes := []Node{n}
	if g.isFile(n) { // by position, as a Go method may be in another file than its type
		for range g.file(n).Symbols {
			nodes = append(nodes, n+Node(len(nodes)))
		}
		return nodes
	}
	for i := 0; i < len(nodes); i++ {
		// A symbol has one parent, so only n can come round again.
		nodes = append(nodes, slices.DeleteFunc(g.Members(nodes[i]), func(m Node) bool { return m == n })...)
	}
	return nodes
}

// set returns a mark for every node, set for those given.
func (g *Graph) set(nodes []Node) []bool {
	marks := make([]bool, len(g.fileOf))
	for _, n := range nodes {
		marks[n] = true
	}
	return marks
}
