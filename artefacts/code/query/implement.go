package query

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// maxFanOut is the most implementations that a call of an interface's method leads to directly. It keeps the
// edges from growing as calls times implementations; with more, the way leads through the interface's method.
const maxFanOut = 32

// addOverrides finds the implementations in languages where a type names its bases.
func (g *Graph) addOverrides(l *links) {
	type member struct {
		owner Node
		name  string
	}
	bases, methods := map[Node][]Node{}, map[member][]Node{}
	for _, e := range l.edges {
		if e.predicate == inheritsFrom && e.to != none {
			bases[e.from] = append(bases[e.from], e.to)
		}
	}
	var all []Node
	for n, s := range g.symbols {
		// Embedding in Go overrides nothing: the embedded type's methods never call the outer one's.
		if (s.Kind == graph.Member || s.Kind == graph.Property) && g.file(n).Language != "go" && !constructs(s) {
			key := member{g.parent(n), s.Name}
			methods[key], all = append(methods[key], n), append(all, n)
		}
	}
	for _, n := range all {
		s := g.symbol(n)
		for _, base := range ancestors(bases, g.parent(n)) {
			for _, m := range g.sameParameters(s, methods[member{base, s.Name}]) {
				l.implementations[m] = append(l.implementations[m], n)
			}
		}
	}
}

// maxAncestors bounds the work for each method in an absurdly deep hierarchy.
const maxAncestors = 64

// ancestors returns a type's bases and theirs, nearest first.
func ancestors(bases map[Node][]Node, n Node) []Node {
	found := []Node{n}
	for i := 0; i < len(found) && len(found) <= maxAncestors; i++ {
		for _, base := range bases[found[i]] {
			if !slices.Contains(found, base) {
				found = append(found, base)
			}
		}
	}
	return found[1:]
}

// sameParameters returns the overloads that s may override: the one with its parameter types, or else all of them.
func (g *Graph) sameParameters(s *graph.Symbol, overloads []Node) []Node {
	parameters := func(s *graph.Symbol) string { return strings.TrimPrefix(s.Key, bare(s.Key)) }
	for i, n := range overloads {
		if p := parameters(s); strings.HasPrefix(p, "(") && p == parameters(g.symbol(n)) {
			return overloads[i : i+1]
		}
	}
	return overloads
}

// constructs reports whether a call of a method's class runs the method.
func constructs(s *graph.Symbol) bool {
	return s.Kind == graph.Member && slices.Contains([]string{"__init__", "__new__", "__post_init__", "constructor"}, s.Name)
}

// addMethodSets finds the implementations in languages where having the methods is implementing the interface.
func (g *Graph) addMethodSets(l *links) {
	type method struct {
		owner Node
		form  string
	}
	having, ids := map[string][]Node{}, map[method]string{}
	for n, s := range g.symbols {
		if s.Kind != graph.Interface {
			for _, m := range s.Methods {
				having[m.Form], ids[method{n, m.Form}] = append(having[m.Form], n), m.ID
			}
		}
	}
	wanting := map[string][]Node{} // the interfaces, by their rarest method
	for n, s := range g.symbols {
		if s.Kind == graph.Interface && len(s.Methods) > 0 {
			rarest := slices.MinFunc(s.Methods, func(a, b graph.Method) int { return len(having[a.Form]) - len(having[b.Form]) })
			wanting[rarest.Form] = append(wanting[rarest.Form], n)
		}
	}
	for _, form := range slices.Sorted(maps.Keys(wanting)) {
		for n, t := range pairs(wanting[form], having[form]) {
			s := g.symbol(n)
			if slices.ContainsFunc(s.Methods, func(m graph.Method) bool { _, ok := ids[method{t, m.Form}]; return !ok }) {
				continue
			}
			l.edges = append(l.edges, edge{from: t, to: n, line: int32(g.symbol(t).Line), predicate: inheritsFrom, status: inferred})
			for _, m := range s.Methods {
				if declared, own := g.byID(m.ID), g.byID(ids[method{t, m.Form}]); declared != none && own != none && own != declared {
					l.implementations[declared] = append(l.implementations[declared], own)
				}
			}
		}
	}
}

// maxAlike keeps the edges from growing as interfaces times types, where both are many and have one method in common.
const maxAlike = 64

// pairs yields each interface with each type. If both are over maxAlike, it keeps to that many types
// around the interface in the order of paths.
func pairs(interfaces, types []Node) iter.Seq2[Node, Node] {
	return func(yield func(Node, Node) bool) {
		for _, n := range interfaces {
			near := types
			if min(len(interfaces), len(types)) > maxAlike {
				at, _ := slices.BinarySearch(types, n)
				near = types[min(max(0, at-maxAlike/2), len(types)-maxAlike):][:maxAlike]
			}
			for _, t := range near {
				if !yield(n, t) {
					return
				}
			}
		}
	}
}

// addDispatch leads a method of an interface or a base, and each call of it, to its implementations;
// and each call of a class to its constructor.
func (g *Graph) addDispatch(l *links) {
	stored := l.edges
	for _, m := range slices.Sorted(maps.Keys(l.implementations)) {
		slices.Sort(l.implementations[m])
		l.implementations[m] = slices.Compact(l.implementations[m])
		for _, to := range l.implementations[m] {
			l.edges = append(l.edges, edge{from: m, to: to, line: int32(g.symbol(to).Line), predicate: calls, status: inferred, lineOfObject: true})
		}
	}
	constructors := map[Node][]Node{}
	for n, s := range g.symbols {
		if constructs(s) {
			constructors[g.parent(n)] = append(constructors[g.parent(n)], n)
		}
	}
	for _, e := range stored {
		if e.predicate != calls || e.to == none {
			continue
		}
		targets := l.implementations[e.to]
		if targets == nil {
			targets = constructors[e.to]
		}
		// An override that calls the method it overrides means that very method, as in super.close().
		if len(targets) > maxFanOut || slices.Contains(targets, e.from) && !g.inInterface(e.to) {
			continue
		}
		for _, to := range targets {
			l.edges = append(l.edges, edge{from: e.from, to: to, line: e.line, predicate: calls, status: inferred})
		}
	}
}

func (g *Graph) inInterface(method Node) bool {
	owner := g.symbol(g.parent(method))
	return owner != nil && owner.Kind == graph.Interface
}
