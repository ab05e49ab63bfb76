package query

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

	type side struct {
		edges      func(Node) []edge
		far        func(edge) Node
		count      *int
		frontier   []Node
		seen, done []bool // reached, and followed
	}
	var result Neighborhood
	own := g.within(n)
	var sides []*side
	if direction != Callers {
		sides = append(sides, &side{g.uses, func(e edge) Node { return e.to }, &result.Callees, own, g.set(own), g.set(nil)})
	}
	if direction != Callees {
		sides = append(sides, &side{g.users, func(e edge) Node { return e.from }, &result.Callers, own, g.set(own), g.set(nil)})
	}
	var found []step
	var nodes []Node
	shown := g.set(own)
	for distance := 1; distance <= depth; distance++ {
		var byStatus [unresolved + 1][]step
		for i, s := range sides {
			var next []Node
			for _, at := range s.frontier {
				s.done[at] = true
				for _, e := range s.edges(at) {
					far := s.far(e)
					if e.predicate != calls || far == none && distance > 1 {
						continue
					}
					// An edge that both sides come to is listed by the first.
					if other := sides[len(sides)-1-i]; other == s || far == none || !other.done[far] {
						byStatus[e.status] = append(byStatus[e.status], step{e, int32(distance)})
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
	result.Calls = listOf(found, func(s step) Call { return Call{g.relation(s.edge), int(s.distance)} })
	result.Symbols = g.Symbols(nodes)
	return result
}
