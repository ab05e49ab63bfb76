package query

import (
	"slices"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// The questions in this file say what a count of resolved callers leaves out.

// Unresolved returns how many unresolved calls, in a symbol's language, have its name: callers that it may have, unseen.
func (g *Graph) Unresolved(n Node) (count int) {
	s := g.symbol(n)
	if s == nil {
		return 0
	}
	for i, f := range g.files {
		if family(f) == family(g.file(n)) {
			count += g.sources[i].UnresolvedCalls(s.Name)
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

// OtherUses counts the resolved uses of a node, from outside it, that are not calls: as a value, a type or a base.
func (g *Graph) OtherUses(n Node) (count int) {
	nodes := g.within(n)
	own := g.set(nodes)
	for _, at := range nodes {
		for _, e := range g.users(at) {
			if e.predicate != calls && !own[e.from] {
				count++
			}
		}
	}
	return count
}

// CalledFromOutside returns why a runtime, a framework or another project may use a node with no
// line of this repository naming it, or "" if nothing suggests that.
func (g *Graph) CalledFromOutside(n Node) string {
	s := g.symbol(n)
	has := func(n Node, predicate uint8) bool {
		return slices.ContainsFunc(g.storedFrom(n), func(e edge) bool { return e.predicate == predicate })
	}
	switch {
	case s == nil:
		return "a file may be run or loaded by its path"
	case s.Test:
		return "a test runner starts it"
	case has(n, decoratedBy):
		return "its decorator may register it"
	case slices.Contains([]string{"main", "Main", "init"}, s.Name), strings.HasPrefix(s.Name, "__") && strings.HasSuffix(s.Name, "__"):
		return "the runtime calls it"
	case isMember(s) && has(g.parent(n), inheritsFrom):
		return "it may override a method of its base"
	case !isPrivate(g.file(n), s):
		return "code outside the repository may use it"
	}
	return ""
}

// isPrivate is true only where the language's rule is plain from the name or the signature.
func isPrivate(f *graph.File, s *graph.Symbol) bool {
	if f.Language == "go" {
		return strings.IndexFunc(s.Name, unicode.IsUpper) != 0
	}
	hidden := strings.HasPrefix(s.Name, "#") || strings.HasPrefix(s.Name, "_") && !isMember(s)
	modifiers, _, _ := strings.Cut(s.Signature, "(")
	return hidden || slices.Contains(strings.Fields(modifiers), "private")
}
