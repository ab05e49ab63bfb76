package query

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
)

// The size of an answer of Context.
const (
	contextFiles   = 8
	symbolsPerFile = 3
	maxTerms       = 64 // of a task; the rest is not read
)

var P = map[string]float64{"base": 6, "dir": 2, "fdoc": 1, "name": 2, "doc": .5, "sig": .5, "rel": .3, "k": 2, "b": .5, "sym": .5, "test": .4, "size": .1, "exact": 1, "floor": .3, "pair": .5, "sname": 3, "path": .3, "minor": .8}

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

func (g *Graph) indexTerms() *terms {
	t := &terms{numbers: map[string]int32{}}
	spelt := map[string]int32{} // saves stemming a word twice
	type bag map[int32]float64
	add := func(b bag, text string, weight float64) {
		for word := range words(text) {
			number, ok := spelt[word]
			if !ok {
				if number, ok = t.numbers[stem(word)]; !ok {
					number = int32(len(t.postings))
					t.numbers[stem(word)], t.postings, t.files = number, append(t.postings, nil), append(t.files, 0)
				}
				spelt[word] = number
			}
			b[number] += weight
		}
	}
	total := 1
	for _, f := range g.files {
		total += f.Lines
	}
	for i, f := range g.files {
		file, own := bag{}, bag{}
		dir, base := path.Split(strings.TrimSuffix(f.Path, path.Ext(f.Path)))
		add(file, base, P["base"])
		add(file, dir, P["dir"])
		add(file, f.Doc, P["fdoc"])
		for j, s := range f.Symbols {
			clear(own)
			add(own, s.Name, P["name"])
			add(own, s.Signature, P["sig"])
			add(own, s.Doc, P["doc"])
			for number, weight := range own {
				file[number] += weight
				t.postings[number] = append(t.postings[number], posting{g.first[i] + 1 + Node(j), float32(weight / (weight + 1))})
			}
		}
		for _, r := range f.Relations {
			add(file, r.To[strings.IndexByte(r.To, '#')+1:], P["rel"])
		}
		norm := P["k"] * (1 - P["b"] + P["b"]*float64(f.Lines*len(g.files))/float64(total))
		for number, weight := range file {
			t.files[number]++
			t.postings[number] = append(t.postings[number], posting{g.first[i], float32(weight / (weight + norm))})
		}
	}
	return t
}

// Context returns the few symbols that matter most for a task in plain words, best first, or none if nothing
// matches. A file stands for itself when only its path or its comment matches. An empty language allows any.
func (g *Graph) Context(task, language string) []Node {
	t := g.terms()
	scores := make([]float32, len(g.fileOf))
	seen := map[int32]bool{}
	for word := range words(task) {
		number, ok := t.numbers[stem(word)]
		if !ok || seen[number] || len(seen) == maxTerms {
			continue
		}
		seen[number] = true
		rarity := float32(math.Log(1 + (float64(len(g.files))+.5)/float64(t.files[number])))
		for _, p := range t.postings[number] {
			scores[p.node] += rarity * p.weight
		}
	}
	var files []Node
	for _, n := range g.first {
		if scores[n] > 0 && g.isIn(n, language) {
			files = append(files, n)
		}
	}
	slices.SortFunc(files, func(a, b Node) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), int(a-b)) })
	return files[:min(len(files), contextFiles)]
}
