package query

import (
	"path"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/search"
)

// What one word is worth, by where it stands. These and the weights in context.go were
// chosen on the subjects of real commits.
const (
	inFileName = 6
	inFolder   = 2
	inName     = 2
	inFileDoc  = 1
	inText     = 0.5 // a symbol's signature, comment or owner
	inUse      = 0.3 // a name that the file calls, imports or otherwise uses
)

var fileRanking = search.Params{K1: 2, B: 0.4}

// eachTerm visits the stem of each word, and of each two neighbours joined: so
// "work tree" finds "worktree", and words count for more in the order of a name.
func eachTerm(text string, visit func(term string, joined bool)) {
	previous := ""
	for word := range search.Words(text) {
		visit(search.Stem(word), false)
		if previous != "" {
			visit(search.Stem(previous+word), true)
		}
		previous = word
	}
}

// indexTerms indexes the words of every file, and of each symbol as a part of it, by Node.
func (g *Graph) indexTerms() *search.Index {
	t := &search.Index{}
	known := map[string][]search.Term{} // the terms of each name or word, as most recur
	addName := func(b search.Bag, name string, weight float64) {
		numbers, ok := known[name]
		if !ok {
			eachTerm(name, func(term string, _ bool) { numbers = append(numbers, t.Term(term)) })
			known[name] = numbers
		}
		for _, number := range numbers {
			b[number] += weight
		}
	}
	addText := func(b search.Bag, text string, weight float64) {
		for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return !search.InWord(r) && r != '_' && r != '-' }) {
			addName(b, name, weight)
		}
	}
	meanLines := float64(g.Describe().Lines+1) / float64(len(g.files))
	file, own := search.Bag{}, search.Bag{}
	for i, f := range g.files {
		clear(file)
		dir, base := path.Split(strings.TrimSuffix(f.Path, path.Ext(f.Path)))
		addName(file, base, inFileName)
		addName(file, dir, inFolder)
		addText(file, f.Doc, inFileDoc)
		for j, s := range f.Symbols {
			clear(own)
			addName(own, s.Name, inName)
			addText(own, s.Signature, inText)
			addText(own, s.Doc, inText)
			for number, weight := range own {
				file[number] += weight
			}
			addText(own, keyOf(s.Parent), inText)
			t.AddPart(int(g.first[i])+1+j, own, 1+float64(len(own))/100) // of two that match alike, the one with fewer other words
		}
		for _, l := range g.sources[i].linked().all {
			addName(file, keyOf(l.to), inUse)
		}
		t.Add(int(g.first[i]), file, fileRanking.Half(float64(f.Lines), meanLines))
	}
	return t
}

// keyOf returns an id without its path. Any other text it returns whole.
func keyOf(id string) string { return id[strings.IndexByte(id, '#')+1:] }
