package find

import (
	"cmp"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts/internal/search"
)

const (
	passageLines   = 30
	meanPassage    = 150 // words
	maxQuoteStarts = 8   // places in a task from which a quote may start with the same two words
)

var passageRanking = search.Params{K1: 1, B: 0.5}

// A hit is one term of the task, on a line counted from 0.
type hit struct{ line, slot int32 }

// A reading is where a task's terms are in one document.
type reading struct {
	*document
	hits  []hit // in order
	quote quote
}

// A quote is the rarest run of words that a document shares with the task.
type quote struct {
	line  int
	words int
	worth float64 // the sum of their rarities
}

// A reader looks for a task inside documents. It is for one goroutine.
type reader struct {
	*query
	rarity []float64            // by slot
	pairs  map[[2]int32][]int32 // where in the task's words each two slots stand in a row
	whole  float64              // what a quote of all the task is worth
	sums   []float64            // by slot; all zero between uses
}

func newReader(q *query, rarity []float64) *reader {
	r := &reader{q, slices.Clone(rarity), map[[2]int32][]int32{}, 0, make([]float64, len(rarity))}
	for _, slot := range q.words {
		r.whole += rarity[slot]
	}
	for i := 1; i < len(q.words); i++ {
		a, b := q.words[i-1], q.words[i]
		if pair := [2]int32{a, b}; len(r.pairs[pair]) < maxQuoteStarts {
			r.pairs[pair] = append(r.pairs[pair], int32(i-1))
		}
		// Bags count two words only within a name, so those of prose would all seem rare.
		if joint, ok := q.slot(q.terms[a].then(q.terms[b])); ok {
			r.rarity[joint] = min(rarity[joint], rarity[a]+rarity[b])
		}
	}
	return r
}

func (r *reader) read(d *document) reading {
	found := reading{document: d}
	line, previous, quoted := 0, int32(-1), 0
	for i, t := range d.words {
		slot, ok := r.slot(t)
		if !ok {
			previous = -1
			continue
		}
		for line+1 < len(d.starts) && int(d.starts[line+1]) <= i {
			line++
		}
		found.hits = append(found.hits, hit{int32(line), slot})
		if previous >= 0 {
			if joint, ok := r.slot(d.words[i-1].then(t)); ok {
				found.hits = append(found.hits, hit{int32(line), joint})
			}
		}
		if previous >= 0 && i >= quoted { // a run is measured once, from its start
			run := r.bestRun(d.words[i-1:], r.pairs[[2]int32{previous, slot}])
			quoted = i - 1 + run.words
			if run.worth > found.quote.worth {
				run.line = d.lineOf(i - 1)
				found.quote = run
			}
		}
		previous = slot
	}
	return found
}

// bestRun measures how far some words agree with the task's, from each of some places in it.
func (r *reader) bestRun(words []term, starts []int32) (best quote) {
	for _, start := range starts {
		q, slots := quote{}, r.words[start:]
		for q.words < min(len(words), len(slots)) && words[q.words] == r.terms[slots[q.words]] {
			q.worth += r.rarity[slots[q.words]]
			q.words++
		}
		if q.worth > best.worth {
			best = q
		}
	}
	return best
}

// lineOf returns the line, from 0, of an index of words.
func (d *document) lineOf(word int) int {
	after, _ := slices.BinarySearch(d.starts, int32(word+1))
	return after - 1
}

// wordsIn counts the words from one line up to another.
func (d *document) wordsIn(from, to int) int {
	if to < len(d.starts) {
		return int(d.starts[to] - d.starts[from])
	}
	return len(d.words) - int(d.starts[from])
}

// score is BM25 for the hits in a part of a document that has so many words.
func (r *reader) score(hits []hit, words int) (score float64) {
	half := passageRanking.Half(float64(words), meanPassage)
	for _, h := range hits {
		r.sums[h.slot]++
	}
	for _, h := range hits {
		count := r.sums[h.slot]
		score += r.weights[h.slot] * r.rarity[h.slot] * count / (count + half)
		r.sums[h.slot] = 0
	}
	return score
}

// between returns the hits from one line up to another.
func between(hits []hit, from, to int) []hit {
	index := func(line int) int {
		i, _ := slices.BinarySearchFunc(hits, int32(line), func(h hit, line int32) int { return cmp.Compare(h.line, line) })
		return i
	}
	return hits[index(from):index(to)]
}

// bestPassage returns the hits and the score of the passage that fits best. Passages overlap by half.
func (r *reader) bestPassage(in reading) (best []hit, score float64) {
	for from := 0; from < len(in.starts); from += passageLines / 2 {
		hits := between(in.hits, from, from+passageLines)
		if s := r.score(hits, in.wordsIn(from, from+passageLines)); s > score {
			best, score = hits, s
		}
	}
	return best, score
}

// bestLine returns the line, from 1, whose hits are worth most; 0 if none is worth anything.
func (r *reader) bestLine(hits []hit) (line int) {
	best := 0.0
	for len(hits) > 0 {
		own := between(hits, int(hits[0].line), int(hits[0].line)+1)
		if score := r.score(own, 0); score > best {
			line, best = int(hits[0].line)+1, score
		}
		hits = hits[len(own):]
	}
	return line
}
