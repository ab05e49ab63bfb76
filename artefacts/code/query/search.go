package query

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/internal/search"
)

// spellings is every name and path, folded: in lower case and without separators, so that
// "read_file" and "ReadFile" are the same. Scanning it takes a few milliseconds at most.
type spellings struct {
	symbols, files folded
	places         []string // by file: its path and package, folded
}

// folded is many names in one text, the likeliest to be wanted first.
type folded struct {
	text    string
	starts  []bool // by byte of the text: a word or an entry begins or ends here
	entries []entry
}

// entry is one node's part of the text: its qualifiers from start, then its own name, up to end.
type entry struct {
	node             Node
	start, name, end int32
}

func fold(text string) string {
	var b strings.Builder
	for word := range search.Words(text) {
		b.WriteString(strings.ToLower(word))
	}
	return b.String()
}

func foldAll(nodes []Node, spell func(Node) (qualifiers, name string)) folded {
	var f folded
	var text strings.Builder
	add := func(part string) int32 {
		for word := range search.Words(part) {
			text.WriteString(strings.ToLower(word))
			f.starts = append(f.starts, true)
			f.starts = append(f.starts, make([]bool, text.Len()-len(f.starts))...)
		}
		return int32(text.Len())
	}
	for _, n := range nodes {
		qualifiers, name := spell(n)
		f.entries = append(f.entries, entry{n, int32(text.Len()), add(qualifiers), add(name)})
		text.WriteByte('\n')
		f.starts = append(f.starts, true)
	}
	f.text = text.String()
	return f
}

func (g *Graph) indexSpellings() *spellings {
	const afterAll = 1 << 20 // more than any length
	s := &spellings{}
	var symbols []Node
	order := make([]int, len(g.fileOf)) // test code last; then the shortest name, which is the closest match
	for i, f := range g.files {
		s.places = append(s.places, fold(f.Path)+"\n"+fold(f.Package))
		order[g.first[i]] = len(f.Path)
	}
	for n, symbol := range g.symbols {
		symbols, order[n] = append(symbols, n), 2*len(symbol.Name)
		if symbol.Parent != "" || minor(symbol) {
			order[n]++
		}
	}
	for n := range order {
		if g.forTests(Node(n)) {
			order[n] += afterAll
		}
	}
	sorted := func(nodes []Node) []Node {
		slices.SortFunc(nodes, func(a, b Node) int { return cmp.Or(order[a]-order[b], int(a-b)) })
		return nodes
	}
	s.symbols = foldAll(sorted(symbols), func(n Node) (string, string) {
		symbol := g.symbol(n)
		return symbol.Key[:max(0, strings.LastIndex(bare(symbol.Key), symbol.Name))], symbol.Name
	})
	s.files = foldAll(sorted(slices.Clone(g.first)), func(n Node) (string, string) { return path.Split(g.file(n).Path) })
	return s
}

// minor reports whether a symbol holds a value, rather than behaviour or a type.
func minor(s *graph.Symbol) bool {
	return s.Kind == graph.Variable || s.Kind == graph.Constant || s.Kind == graph.Property
}

// The ways that a query can match, best first.
const (
	asTyped   = iota // the very name, or qualified name
	sameWords        // but for case and separators
	firstWords
	innerWords
	partOfWord // from the start of one
	scattered  // each word is somewhere in the name or its qualifiers
	inPlace    // or in the path or package
	ranks
)

// shortestInfix is the fewest letters that are looked for in the middle of a word.
const shortestInfix = 3

// search returns the nodes that match a query, best first. Those in typed come before all others.
func (f *folded) search(query string, typed []Node, keep func(Node) bool, place func(Node) string) []Node {
	var terms []string
	for word := range search.Words(query) {
		terms = append(terms, strings.ToLower(word))
	}
	var found [ranks][]Node
	listed := map[Node]bool{}
	for _, n := range typed {
		if keep(n) {
			listed[n], found[asTyped] = true, append(found[asTyped], n)
		}
	}
	if terms == nil {
		return found[asTyped]
	}
	whole, last := strings.Join(terms, ""), terms[len(terms)-1]
	for at, i := 0, 0; ; {
		skip := strings.Index(f.text[at:], last)
		if skip < 0 {
			return slices.Concat(found[:]...)
		}
		if at += skip; len(whole) < shortestInfix && !f.starts[at] {
			at++
			continue
		}
		for int(f.entries[i].end) <= at {
			i++
		}
		e := f.entries[i]
		at = int(e.end)
		if rank := f.rank(e, whole, terms, place); rank < ranks && keep(e.node) && !listed[e.node] {
			found[rank] = append(found[rank], e.node)
		}
	}
}

func (f *folded) rank(e entry, whole string, terms []string, place func(Node) string) int {
	if f.text[e.name:e.end] == whole || f.text[e.start:e.end] == whole {
		return sameWords
	}
	if at := f.find(e.name, e.end, whole); at >= 0 {
		switch {
		case !f.starts[int(at)+len(whole)]:
			return partOfWord
		case at == e.name:
			return firstWords
		}
		return innerWords
	}
	rank := scattered
	for _, term := range terms {
		switch {
		case f.find(e.start, e.end, term) >= 0:
		case len(term) >= shortestInfix && strings.Contains(f.text[e.start:e.end], term), len(terms) > 1 && strings.Contains(place(e.node), term):
			rank = inPlace
		default:
			return ranks
		}
	}
	return rank
}

// find returns where a word that begins with term is, between two places in the text, or -1.
func (f *folded) find(from, to int32, term string) int32 {
	for at := from; ; at++ {
		skip := strings.Index(f.text[at:to], term)
		if skip < 0 {
			return -1
		}
		if at += int32(skip); f.starts[at] {
			return at
		}
	}
}

// SearchSymbols returns the symbols whose names match a query: the very name first, then the same words in
// any case or style, then names that hold the words. An empty language or kind allows any.
func (g *Graph) SearchSymbols(query, language string, kind graph.Kind) List[Symbol] {
	s := g.spellings()
	keep := func(n Node) bool {
		return !g.isFile(n) && (kind == "" || g.symbol(n).Kind == kind) && g.isIn(n, language)
	}
	return g.Symbols(s.symbols.search(query, g.Lookup(query), keep, func(n Node) string { return s.places[g.fileOf[n]] }))
}

// SearchFiles returns the files whose paths match a query, ranked as in SearchSymbols, by the file's name before its folders.
func (g *Graph) SearchFiles(query, language string) List[File] {
	s := g.spellings()
	var typed []Node
	for _, e := range s.files.entries {
		name := g.file(e.node).Path
		if endsWith(name, query, "/") || endsWith(strings.TrimSuffix(name, path.Ext(name)), query, "/") {
			typed = append(typed, e.node)
		}
	}
	found := s.files.search(query, typed, func(n Node) bool { return g.isIn(n, language) }, func(n Node) string { return s.places[g.fileOf[n]] })
	return listOf(found, func(n Node) File { return fileRecord(g.file(n)) })
}

func (g *Graph) isIn(n Node, language string) bool {
	return language == "" || strings.EqualFold(g.file(n).Language, language)
}
