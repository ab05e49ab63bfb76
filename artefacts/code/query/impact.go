package query

import "math"

// testDepth is how many steps away a test is still looked for.
const testDepth = 3

// Impact is what a change to a node could break. Both lists are nearest first, and then exact before inferred.
type Impact struct {
	Impacted List[Dependant] // its dependants, other than tests; at each distance, those in test files last
	Tests    List[Dependant] // the tests to run

	// Reach is, by path, how much of a file's test code leads to the change. A direct use counts 1, and each step more quarters it.
	Reach map[string]float64
}

// Tests returns the tests that reach a node: those that use it directly, and then those up to three steps away.
func (g *Graph) Tests(n Node) List[Dependant] { return g.Impact(0, n).Tests }

// Impact returns what depends on some nodes that change together, to a depth. It follows resolved relations
// only, and only towards the dependant. A type or a file stands for all that it defines.
func (g *Graph) Impact(depth int, nodes ...Node) Impact {
	steps, reach := g.dependants(nodes, max(depth, testDepth)), map[string]float64{}
	var impacted, helpers, tests []*step
	listed := g.set(nil)
	for i := range steps {
		s := &steps[i]
		test := g.testAround(s.from)
		if test != none || g.file(s.from).Test {
			reach[g.file(s.from).Path] += math.Pow(0.25, float64(s.distance-1))
		}
		switch {
		case test != none && !listed[test]:
			s.from, listed[test], tests = test, true, append(tests, s)
		case test != none || int(s.distance) > depth:
		case g.file(s.from).Test:
			helpers = append(helpers, s)
		default:
			impacted = append(impacted, s)
		}
		if i+1 == len(steps) || steps[i+1].distance > s.distance {
			impacted, helpers = append(impacted, helpers...), helpers[:0]
		}
	}
	record := func(s *step) Dependant {
		return Dependant{g.Symbol(s.from), int(s.distance), predicates[s.predicate], g.ID(s.to), statuses[s.status], g.evidence(s.edge), len(nodes) == 1 && s.to == nodes[0]}
	}
	return Impact{listOf(impacted, record), listOf(tests, record), reach}
}

// Users returns the files that use any symbol of some files.
func (g *Graph) Users(paths []string) map[string]bool {
	users := map[string]bool{}
	for _, path := range paths {
		for _, file := range g.usedBy()[path] {
			users[g.files[file].Path] = true
		}
	}
	return users
}

// step is the edge by which a dependant was reached, with the status of the whole way.
type step struct {
	edge
	distance int32
}

// dependants walks from some nodes to what depends on them, breadth first.
func (g *Graph) dependants(nodes []Node, depth int) (found []step) {
	own := g.withinAll(nodes)
	seen := g.set(own)
	var frontier, doubtful []step
	for _, at := range own {
		frontier = append(frontier, step{edge: edge{from: at}})
		// An implementation must change with the method that it implements. This holds at the start
		// only: further on, it would lead from one implementation to its siblings.
		for _, m := range g.implementations(at) {
			doubtful = append(doubtful, step{edge{from: m, to: at, line: int32(g.symbol(m).Line), predicate: inheritsFrom, status: inferred}, 1})
		}
	}
	take := func(s step) {
		if !seen[s.from] {
			seen[s.from], found = true, append(found, s)
		}
	}
	for distance := int32(1); int(distance) <= depth && len(frontier) > 0; distance++ {
		before := len(found)
		for _, at := range frontier {
			// That a file uses something says nothing of the files that import it.
			if distance > 1 && g.isFile(at.from) {
				continue
			}
			for _, e := range g.users(at.from) {
				s := step{e, distance}
				if seen[s.from] {
					continue
				}
				// Exact ways are taken first, so that none is hidden by an inferred one of the same length.
				if s.status = max(s.status, at.status); s.status == exact {
					take(s)
				} else {
					doubtful = append(doubtful, s)
				}
			}
		}
		for _, s := range doubtful {
			take(s)
		}
		frontier, doubtful = found[before:], doubtful[:0]
	}
	return found
}
