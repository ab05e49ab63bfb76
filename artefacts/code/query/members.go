package query

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// Members returns what is declared directly in a file or a symbol. The list must not be changed.
func (g *Graph) Members(n Node) []Node {
	file := int(g.fileOf[n])
	return g.members[file].get(func() map[Node][]Node {
		members, symbols := map[Node][]Node{}, graph.ID(g.files[file].Path, "")
		for _, i := range g.naming(file) { // a Go method may be in another file than its type
			for j, s := range g.files[i].Symbols {
				if i == file || strings.HasPrefix(s.Parent, symbols) {
					m := g.first[i] + 1 + Node(j)
					members[g.parent(m)] = append(members[g.parent(m)], m)
				}
			}
		}
		return members
	})[n]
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
		nodes = append(nodes, slices.DeleteFunc(slices.Clone(g.Members(nodes[i])), func(m Node) bool { return m == n })...)
	}
	return nodes
}

// withinAll is within for several nodes. It gives each node once.
func (g *Graph) withinAll(nodes []Node) (all []Node) {
	for _, n := range nodes {
		all = append(all, g.within(n)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}
