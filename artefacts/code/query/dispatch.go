package query

import (
	"slices"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// maxFanOut is the most implementations that a call of an interface's method leads to directly. It keeps the
// edges from growing as calls times implementations; with more, the way leads through the interface's method.
const maxFanOut = 32

// inferredFrom returns the edges from a node that no record holds, given those that one does.
func (g *Graph) inferredFrom(n Node, stored []edge) (edges []edge) {
	if s := g.symbol(n); s != nil && len(s.Methods) > 0 {
		for _, to := range g.hierarchy().interfaces[n] {
			edges = append(edges, g.implementing(n, to))
		}
	}
	for _, to := range g.implementations(n) {
		edges = append(edges, g.dispatching(n, to))
	}
	for _, e := range stored {
		for _, to := range g.alsoRuns(e) {
			edges = append(edges, passedOn(e, to))
		}
	}
	return edges
}

// inferredTo returns the edges to a node that no record holds.
func (g *Graph) inferredTo(n Node) (edges []edge) {
	var fronts []Node // what is called in its place
	switch s := g.symbol(n); {
	case s == nil:
	case s.Kind == graph.Interface:
		for _, from := range g.hierarchy().implementers[n] {
			edges = append(edges, g.implementing(from, n))
		}
	case constructs(s):
		fronts = []Node{g.parent(n)}
	case isMember(s):
		fronts = g.hierarchy().implemented[n]
		for _, from := range fronts {
			edges = append(edges, g.dispatching(from, n))
		}
	}
	for _, front := range fronts {
		if len(g.implementations(front)) > maxFanOut {
			continue
		}
		for _, e := range g.storedTo(front) {
			if slices.Contains(g.alsoRuns(e), n) {
				edges = append(edges, passedOn(e, n))
			}
		}
	}
	return edges
}

func (g *Graph) implementing(t, iface Node) edge {
	return edge{from: t, to: iface, line: int32(g.symbol(t).Line), predicate: inheritsFrom, status: inferred}
}

func (g *Graph) dispatching(declared, own Node) edge {
	return edge{from: declared, to: own, line: int32(g.symbol(own).Line), predicate: calls, status: inferred, lineOfObject: true}
}

func passedOn(call edge, to Node) edge {
	return edge{from: call.from, to: to, line: call.line, predicate: calls, status: inferred}
}

// alsoRuns returns what else a stored call may run: the implementations of a method, or the constructors of a class.
func (g *Graph) alsoRuns(e edge) []Node {
	if e.predicate != calls || e.to == none {
		return nil
	}
	targets := g.implementations(e.to)
	if targets == nil {
		targets = g.constructors(e.to)
	}
	// An override that calls the method it overrides means that very method, as in super.close().
	if len(targets) > maxFanOut || slices.Contains(targets, e.from) && !g.inInterface(e.to) {
		return nil
	}
	return targets
}

func (g *Graph) constructors(class Node) []Node {
	if s := g.symbol(class); s == nil || s.Kind == graph.Function || isMember(s) {
		return nil
	}
	file := int(g.fileOf[class])
	return g.made[file].get(func() map[Node][]Node {
		made := map[Node][]Node{}
		for _, n := range g.within(g.first[file])[1:] {
			if constructs(g.symbol(n)) {
				made[g.parent(n)] = append(made[g.parent(n)], n)
			}
		}
		return made
	})[class]
}

func (g *Graph) inInterface(method Node) bool {
	owner := g.symbol(g.parent(method))
	return owner != nil && owner.Kind == graph.Interface
}
