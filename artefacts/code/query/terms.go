package query

import (
	"path"
	"strings"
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

	saturation = 2   // BM25's k1
	lengthBias = 0.4 // BM25's b
)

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
			t.post(g.first[i]+1+Node(j), own, 1+float64(len(own))/100) // of two that match alike, the one with fewer other words
		}
		for _, r := range f.Relations {
			addName(file, keyOf(r.To), inUse)
		}
		for number := range file {
			t.files[number]++
		}
		t.post(g.first[i], file, saturation*(1-lengthBias+lengthBias*float64(f.Lines)/meanLines))
	}
	return t
}

// keyOf returns an id without its path. Any other text it returns whole.
func keyOf(id string) string { return id[strings.IndexByte(id, '#')+1:] }
