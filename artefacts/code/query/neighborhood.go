package query

import (
	"cmp"
	"slices"
)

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
	Distance int `json:"distance" usual:"1" doc:"1 if the symbol itself calls or is called"`

	start string // the id that was asked about
}

// Shorten drops what the question implies.
func (c *Call) Shorten() {
	c.Relation.Shorten()
	if c.Object == c.start {
		c.Object = ""
	} else if c.Subject == c.start {
		c.Subject = ""
	}
}

// Neighborhood is the calls around a node.
type Neighborhood struct {
	Calls            List[Call]   // nearest first; then callers, callees, calls in tests and unresolved calls; then exact before inferred
	Symbols          List[Symbol] // at their ends, in that order
	Callers, Callees int          // resolved calls of the node, and by it, whatever the direction
}

// Neighborhood returns the callers of a node and theirs, and its callees and theirs, to a depth. It never turns round, which
// would take in siblings. Only the node's own unresolved calls are listed. A type or a file stands for all that it defines.
func (g *Graph) Neighborhood(n Node, depth int, direction Direction) Neighborhood {
	own := g.within(n)
	follow := func(way Direction, edgesOf func(Node) []edge, far func(edge) Node) ([]step, int) {
		if direction == Both || direction == way {
			return g.followCalls(own, depth, edgesOf, far)
		}
		_, direct := g.followCalls(own, 1, edgesOf, far)
		return nil, direct
	}
	in, callers := follow(Callers, g.users, func(e edge) Node { return e.from })
	out, callees := follow(Callees, g.uses, func(e edge) Node { return e.to })
	place := func(s step) int {
		switch {
		case s.to == none:
			return 2
		case g.forTests(s.from) && !g.forTests(n):
			return 1
		}
		return 0
	}
	found := slices.Concat(in, out)
	slices.SortStableFunc(found, func(a, b step) int { return cmp.Or(int(a.distance-b.distance), place(a)-place(b)) })

	// Both directions come to a call within the node, or in a cycle; and one line may hold a call twice.
	listed := map[edge]bool{}
	found = slices.DeleteFunc(found, func(s step) bool {
		again := listed[s.edge]
		listed[s.edge] = true
		return again
	})
	var ends []Node
	shown := g.set(own)
	for _, s := range found {
		for _, end := range []Node{s.from, s.to} {
			if end != none && !shown[end] {
				shown[end], ends = true, append(ends, end)
			}
		}
	}
	listing := listOf(found, func(s step) Call { return Call{g.relation(s.edge), int(s.distance), g.ID(n)} })
	return Neighborhood{listing, g.Symbols(ends), callers, callees}
}

// followCalls walks one way from some nodes, breadth first. direct counts the resolved calls at distance 1.
func (g *Graph) followCalls(own []Node, depth int, edgesOf func(Node) []edge, far func(edge) Node) (found []step, direct int) {
	seen := g.set(own)
	for distance, frontier := int32(1), own; int(distance) <= depth && len(frontier) > 0; distance++ {
		var edges []edge
		for _, at := range frontier {
			edges = append(edges, edgesOf(at)...)
		}
		frontier = nil
		for _, e := range byClass(edges) {
			end := far(e)
			if e.predicate != calls || end == none && distance > 1 {
				continue
			}
			found = append(found, step{e, distance})
			if end != none && distance == 1 {
				direct++
			}
			if end != none && !seen[end] {
				seen[end], frontier = true, append(frontier, end)
			}
		}
	}
	return found, direct
}
