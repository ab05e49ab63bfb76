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
