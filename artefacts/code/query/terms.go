package query

import (
	"path"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

var P = map[string]float64{"base": 6, "dir": 2, "fdoc": 1, "name": 2, "doc": .5, "sig": .5, "rel": .3, "k": 2, "b": .5, "sym": .5, "test": .4, "size": .1, "pair": .5, "weak": .2, "sk": 1, "par": .5, "minor": .8, "len": .1, "second": 0}

// terms is the words of every file and symbol, for ranking by BM25.
type terms struct {
	numbers  map[string]int32 // by stem
	postings [][]posting      // by number
	files    []int32          // by number: how many files have it
}

// posting is how strongly a term speaks for a node, between 0 and 1.
type posting struct {
	node   Node
	weight float32
}

// eachTerm visits the stem of each word, and of each two neighbours joined: so
// "work tree" finds "worktree", and words count for more in the order of a name.
func eachTerm(text string, visit func(term string, joined bool)) {
	previous := ""
	for word := range words(text) {
		visit(stem(word), false)
		if previous != "" {
			visit(stem(previous+word), true)
		}
		previous = word
	}
}

// bag is the weight of each term of one node, by number.
type bag map[int32]float64

func (t *terms) number(term string) int32 {
	number, ok := t.numbers[term]
	if !ok {
		number = int32(len(t.postings))
		t.numbers[term], t.postings, t.files = number, append(t.postings, nil), append(t.files, 0)
	}
	return number
}

// post records a node's terms. Repeats count for less and less: a weight of half gives half of the most there can be.
func (t *terms) post(n Node, b bag, half float64) {
	for number, weight := range b {
		t.postings[number] = append(t.postings[number], posting{n, float32(weight / (weight + half))})
	}
}

func (g *Graph) indexTerms() *terms {
	t := &terms{numbers: map[string]int32{}}
	known := map[string][]int32{} // the terms of each name or word, as most recur
	addName := func(b bag, name string, weight float64) {
		numbers, ok := known[name]
		if !ok {
			eachTerm(name, func(term string, _ bool) { numbers = append(numbers, t.number(term)) })
			known[name] = numbers
		}
		for _, number := range numbers {
			b[number] += weight
		}
	}
	addText := func(b bag, text string, weight float64) {
		for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return !inWord(r) && r != '_' && r != '-' }) {
			addName(b, name, weight)
		}
	}
	meanLines := float64(g.Describe().Lines+1) / float64(len(g.files))
	file, own := bag{}, bag{}
	for i, f := range g.files {
		clear(file)
		dir, base := path.Split(strings.TrimSuffix(f.Path, path.Ext(f.Path)))
		addName(file, base, P["base"])
		addName(file, dir, P["dir"])
		addText(file, f.Doc, P["fdoc"])
		for j, s := range f.Symbols {
			clear(own)
			addName(own, s.Name, P["name"])
			addText(own, s.Signature, P["sig"])
			addText(own, s.Doc, P["doc"])
			for number, weight := range own {
				file[number] += weight
			}
			addText(own, s.Parent[strings.IndexByte(s.Parent, '#')+1:], P["par"])
			t.post(g.first[i]+1+Node(j), own, P["sk"]*(1+P["len"]*float64(len(own))/10))
		}
		for _, r := range f.Relations {
			if r.Predicate != graph.Predicate("x") {
				addText(file, r.To[strings.IndexByte(r.To, '#')+1:], P["rel"])
			}
		}
		for number := range file {
			t.files[number]++
		}
		t.post(g.first[i], file, P["k"]*(1-P["b"]+P["b"]*float64(f.Lines)/meanLines))
	}
	return t
}
