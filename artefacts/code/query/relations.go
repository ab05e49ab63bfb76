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

// Direction is which way Neighborhood follows calls.
type Direction string

// The directions.
const (
	Both    Direction = "both"
	Callers Direction = "callers"
	Callees Direction = "callees"
)

// Call is a relation of a neighbourhood.
type Call struct {
	Relation
	Distance int `json:"distance"` // 1 if the node itself calls or is called
}

// Neighborhood is the calls around a node.
type Neighborhood struct {
	Calls            List[Call]   // nearest first; then exact before inferred before unresolved; then callees before callers
	Symbols          List[Symbol] // at their ends, nearest first
	Callers, Callees int          // resolved calls of the node, and by it, in the directions that were asked for
}

// Neighborhood returns the callers of a node and theirs, and its callees and theirs, to a depth. It never turns round, which
// would take in siblings. Only the node's own unresolved calls are listed. A type or a file stands for all that it defines.
func (g *Graph) Neighborhood(n Node, depth int, direction Direction) Neighborhood {
	type call struct{ edge, distance int32 }
	type side struct {
		edges    groups
		far      func(edge) Node
		count    *int
		frontier []Node
		seen     []bool
	}
	var result Neighborhood
	l, own := g.links(), g.within(n)
	var sides []*side
	if direction != Callers {
		sides = append(sides, &side{l.out, func(e edge) Node { return e.to }, &result.Callees, own, g.set(own)})
	}
	if direction != Callees {
		sides = append(sides, &side{l.in, func(e edge) Node { return e.from }, &result.Callers, own, g.set(own)})
	}
	var found []call
	var nodes []Node
	listed, shown := make([]uint64, len(l.edges)/64+1), g.set(own) // a bit for each edge
	for distance := 1; distance <= depth; distance++ {
		var byStatus [unresolved + 1][]call
		for _, s := range sides {
			var next []Node
			for _, at := range s.frontier {
				for _, i := range s.edges.of(int32(at)) {
					e := l.edges[i]
					far := s.far(e)
					if e.predicate != calls || far == none && distance > 1 {
						continue
					}
					if bit := uint64(1) << (i % 64); listed[i/64]&bit == 0 {
						listed[i/64] |= bit
						byStatus[e.status] = append(byStatus[e.status], call{i, int32(distance)})
					}
					if far == none {
						continue
					}
					if distance == 1 {
						*s.count++
					}
					if !s.seen[far] {
						s.seen[far], next = true, append(next, far)
					}
					if !shown[far] {
						shown[far], nodes = true, append(nodes, far)
					}
				}
			}
			s.frontier = next
		}
		before := len(found)
		for _, calls := range byStatus {
			found = append(found, calls...)
		}
		if len(found) == before {
			break
		}
	}
	result.Calls = listOf(found, func(c call) Call { return Call{g.relation(l.edges[c.edge]), int(c.distance)} })
	result.Symbols = g.Symbols(nodes)
	return result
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
