package query

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/internal/parallel"
	"cortexbuild.local/cortexbuild/artefacts/internal/search"
)

// spellings is one file's names and path, folded: in lower case and without separators, so that
// "read_file" and "ReadFile" are the same. Scanning those of every file takes a few milliseconds.
type spellings struct {
	symbols, file folded
	place         string // its path and package
}

// folded is many names in one text.
type folded struct {
	text    string
	starts  []bool // by byte of the text: a word or an entry begins or ends here
	entries []entry
}

// entry is one name's part of the text: its qualifiers from start, then its own name, up to end.
type entry struct{ start, name, end int32 }

func lowerWords(text string) (words []string) {
	for word := range search.Words(text) {
		words = append(words, strings.ToLower(word))
	}
	return words
}

func fold(text string) string { return strings.Join(lowerWords(text), "") }

func foldAll(count int, spell func(int) (qualifiers, name string)) folded {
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
	for i := range count {
		qualifiers, name := spell(i)
		f.entries = append(f.entries, entry{int32(text.Len()), add(qualifiers), add(name)})
		text.WriteByte('\n')
		f.starts = append(f.starts, true)
	}
	f.text = text.String()
	return f
}

func (s *source) spelt() *spellings {
	return s.spellings.get(func() *spellings {
		f := s.Outline()
		return &spellings{
			symbols: foldAll(len(f.Symbols), func(i int) (string, string) {
				symbol := &f.Symbols[i]
				return symbol.Key[:max(0, strings.LastIndex(bare(symbol.Key), symbol.Name))], symbol.Name
			}),
			file:  foldAll(1, func(int) (string, string) { return path.Split(f.Path) }),
			place: fold(f.Path) + "\n" + fold(f.Package),
		}
	})
}

// remoteness orders the nodes that match alike: test code last; then the shortest name, which is the closest match.
func (g *Graph) remoteness(n Node) int {
	const afterAll = 1 << 20 // more than any length
	far := len(g.file(n).Path)
	if s := g.symbol(n); s != nil {
		far = 2 * len(s.Name)
		if s.Parent != "" || minor(s) {
			far++
		}
	}
	if g.forTests(n) {
		far += afterAll
	}
	return far
}

// minor reports whether a symbol holds a value, rather than behaviour or a type.
func minor(s *graph.Symbol) bool {
	return s.Kind == graph.Variable || s.Kind == graph.Constant || s.Kind == graph.Property
}

// The ways that a query can match, best first.
const (
	sameWords = iota // but for case and separators
	firstWords
	innerWords
	partOfWord // from the start of one
	scattered  // each word is somewhere in the name or its qualifiers
	inPlace    // or in the path or package
	ranks
)

// shortestInfix is the fewest letters that are looked for in the middle of a word.
const shortestInfix = 3

// match is a node, and how well it matches.
type match struct {
	rank, remoteness int
	node             Node
}

// search returns the nodes that match a query, best first. Those in typed come before all others.
// names gives a file's folded names, and the node of the first.
func (g *Graph) search(query string, typed []Node, keep func(Node) bool, names func(file int) (*folded, Node)) []Node {
	found := slices.DeleteFunc(typed, func(n Node) bool { return !keep(n) })
	terms := lowerWords(query)
	if terms == nil {
		return found
	}
	listed, whole, byFile := g.set(found), strings.Join(terms, ""), make([][]match, len(g.files))
	parallel.Range(len(byFile), func(file int) {
		f, first := names(file)
		f.eachMatch(whole, terms, g.sources[file].spelt().place, func(entry, rank int) {
			if n := first + Node(entry); keep(n) && !listed[n] {
				byFile[file] = append(byFile[file], match{rank, g.remoteness(n), n})
			}
		})
	})
	matches := slices.Concat(byFile...)
	slices.SortFunc(matches, func(a, b match) int { return cmp.Or(a.rank-b.rank, a.remoteness-b.remoteness, int(a.node-b.node)) })
	for _, m := range matches {
		found = append(found, m.node)
	}
	return found
}

// eachMatch visits the entries that match some terms, which joined are whole.
func (f *folded) eachMatch(whole string, terms []string, place string, visit func(entry, rank int)) {
	for at, i := 0, 0; ; {
		skip := strings.Index(f.text[at:], terms[len(terms)-1])
		if skip < 0 {
			return
		}
		if at += skip; len(whole) < shortestInfix && !f.starts[at] {
			at++
			continue
		}
		for int(f.entries[i].end) <= at {
			i++
		}
		at = int(f.entries[i].end)
		if rank := f.rank(f.entries[i], whole, terms, place); rank < ranks {
			visit(i, rank)
		}
	}
}

func (f *folded) rank(e entry, whole string, terms []string, place string) int {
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
		case len(term) >= shortestInfix && strings.Contains(f.text[e.start:e.end], term), len(terms) > 1 && strings.Contains(place, term):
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
	keep := func(n Node) bool {
		return !g.isFile(n) && (kind == "" || g.symbol(n).Kind == kind) && g.isIn(n, language)
	}
	names := func(file int) (*folded, Node) { return &g.sources[file].spelt().symbols, g.first[file] + 1 }
	return g.Symbols(g.search(query, g.Lookup(query), keep, names))
}

// SearchFiles returns the files whose paths match a query, ranked as in SearchSymbols, by the file's name before its folders.
func (g *Graph) SearchFiles(query, language string) List[File] {
	var typed []Node
	for i, f := range g.files {
		if endsWith(f.Path, query, "/") || endsWith(strings.TrimSuffix(f.Path, path.Ext(f.Path)), query, "/") {
			typed = append(typed, g.first[i])
		}
	}
	slices.SortStableFunc(typed, func(a, b Node) int { return g.remoteness(a) - g.remoteness(b) })
	names := func(file int) (*folded, Node) { return &g.sources[file].spelt().file, g.first[file] }
	found := g.search(query, typed, func(n Node) bool { return g.isIn(n, language) }, names)
	return listOf(found, func(n Node) File { return fileRecord(g.file(n)) })
}

func (g *Graph) isIn(n Node, language string) bool {
	return language == "" || strings.EqualFold(g.file(n).Language, language)
}
