package query

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// hierarchy is which types and methods stand for which.
type hierarchy struct {
	implementations, implemented map[Node][]Node // of each method of an interface or a base, and the other way round
	interfaces, implementers     map[Node][]Node // where having the methods is implementing the interface
}

func (g *Graph) indexHierarchy() *hierarchy {
	h := &hierarchy{map[Node][]Node{}, map[Node][]Node{}, map[Node][]Node{}, map[Node][]Node{}}
	g.addOverrides(h)
	g.addMethodSets(h)
	for _, m := range slices.Sorted(maps.Keys(h.implementations)) {
		slices.Sort(h.implementations[m])
		h.implementations[m] = slices.Compact(h.implementations[m])
		for _, own := range h.implementations[m] {
			h.implemented[own] = append(h.implemented[own], m)
		}
	}
	return h
}

// isMember reports whether a symbol is of a kind that can override or be overridden.
func isMember(s *graph.Symbol) bool {
	return s != nil && (s.Kind == graph.Member || s.Kind == graph.Property)
}

// implementations returns those of a method of an interface or a base.
func (g *Graph) implementations(n Node) []Node {
	if !isMember(g.symbol(n)) {
		return nil
	}
	return g.hierarchy().implementations[n]
}

// addOverrides finds the implementations in languages where a type names its bases.
func (g *Graph) addOverrides(h *hierarchy) {
	type member struct {
		owner Node
		name  string
	}
	bases, methods := map[Node][]Node{}, map[member][]Node{}
	var all []Node
	for i, f := range g.files {
		if f.Language == "go" {
			continue // embedding overrides nothing: the embedded type's methods never call the outer one's
		}
		for _, r := range f.Relations {
			if base := g.byID(r.To); base != none && r.Status != graph.Unresolved {
				from := g.first[i] + g.sources[i].byKey(r.From)
				bases[from] = append(bases[from], base)
			}
		}
		for _, n := range g.within(g.first[i]) {
			if s := g.symbol(n); isMember(s) && !constructs(s) {
				key := member{g.parent(n), s.Name}
				methods[key], all = append(methods[key], n), append(all, n)
			}
		}
	}
	for _, n := range all {
		s := g.symbol(n)
		for _, base := range ancestors(bases, g.parent(n)) {
			for _, m := range g.sameParameters(s, methods[member{base, s.Name}]) {
				h.implementations[m] = append(h.implementations[m], n)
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
func (g *Graph) addMethodSets(h *hierarchy) {
	type method struct {
		owner Node
		form  string
	}
	having, methods := map[string][]Node{}, map[method]Node{}
	var interfaces, types []Node
	for n, s := range g.symbols {
		switch {
		case len(s.Methods) == 0:
		case s.Kind != graph.Interface:
			types = append(types, n)
		default:
			interfaces = append(interfaces, n)
			for _, m := range s.Methods {
				having[m.Form] = nil
			}
		}
	}
	for _, n := range types {
		for _, m := range g.symbol(n).Methods {
			if others, wanted := having[m.Form]; wanted {
				having[m.Form], methods[method{n, m.Form}] = append(others, n), g.byID(m.ID)
			}
		}
	}
	wanting := map[string][]Node{} // the interfaces, by their rarest method
	for _, n := range interfaces {
		for _, m := range g.symbol(n).Methods {
			methods[method{n, m.Form}] = g.byID(m.ID)
		}
		rarest := slices.MinFunc(g.symbol(n).Methods, func(a, b graph.Method) int { return len(having[a.Form]) - len(having[b.Form]) })
		wanting[rarest.Form] = append(wanting[rarest.Form], n)
	}
	for _, form := range slices.Sorted(maps.Keys(wanting)) {
		for n, t := range pairs(wanting[form], having[form]) {
			s := g.symbol(n)
			if slices.ContainsFunc(s.Methods, func(m graph.Method) bool { _, ok := methods[method{t, m.Form}]; return !ok }) {
				continue
			}
			h.interfaces[t], h.implementers[n] = append(h.interfaces[t], n), append(h.implementers[n], t)
			for _, m := range s.Methods {
				if declared, own := methods[method{n, m.Form}], methods[method{t, m.Form}]; declared != none && own != none && own != declared {
					h.implementations[declared] = append(h.implementations[declared], own)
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
