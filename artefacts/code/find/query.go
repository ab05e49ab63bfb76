package find

import (
	"math"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/search"
)

// What a term of the task is worth, where a plain word is worth 1.
const (
	inTitle     = 2.5 // a word of the first line
	pairInName  = 0.7 // two words of one name
	pairInProse = 0.3 // two words in a row, which the code may have joined
	repeats     = 3.0 // the most that saying it again adds
)

// A query is a task, as terms.
type query struct {
	terms   []term
	weights []float64 // by slot, which is an index of terms; 0 for a word that says nothing
	slots   map[term]int32
	likely  [1 << 16]bool // by the top of a term: it may have a slot. Most do not, and this is quicker than the map

	words  []int32  // the slot of each word, in order
	names  []string // what it spells as code, without qualifiers
	places []place
}

func newQuery(task string) *query {
	q := &query{slots: map[term]int32{}, places: placesIn(task), names: codeNames(task)}
	title, rest, _ := strings.Cut(strings.TrimSpace(task), "\n")
	q.add(title, inTitle)
	q.add(rest, 1)
	for i, w := range q.weights {
		q.weights[i] = w * (repeats + 1) / (w + repeats) // as in BM25, saying a word again adds ever less
	}
	return q
}

func (q *query) add(text string, weight float64) {
	previous := ""
	for name := range names(text) {
		pair := pairInProse
		for word := range search.Words(name) {
			own := weight
			if search.IsFiller(word) {
				own = 0
			}
			q.words = append(q.words, q.addWeight(termOf(word), own))
			if previous != "" && own > 0 {
				q.addWeight(termOf(previous).then(termOf(word)), weight*pair)
				q.addWeight(termOf(previous+word), own*pairInProse) // "work tree" finds "worktree"
			}
			previous, pair = word, pairInName
		}
	}
}

// addWeight adds to a term's weight, and returns its slot.
func (q *query) addWeight(t term, weight float64) int32 {
	slot, known := q.slots[t]
	if !known {
		slot = int32(len(q.terms))
		q.terms, q.weights = append(q.terms, t), append(q.weights, 0)
		q.slots[t], q.likely[t>>16] = slot, true
	}
	q.weights[slot] += weight
	return slot
}

func (q *query) slot(t term) (int32, bool) {
	if !q.likely[t>>16] {
		return 0, false
	}
	slot, ok := q.slots[t]
	return slot, ok
}

// share returns how much of a name the task has: up to 1, or more if that is in its title.
func (q *query) share(name string) float64 {
	held, all := 0.0, 0.0
	for word := range search.Words(name) {
		if slot, ok := q.slot(termOf(word)); ok {
			held += min(q.weights[slot], inTitle)
		}
		all++
	}
	return held / max(all, 1)
}

// A match is one term of a query in one bag.
type match struct {
	bag, slot int32
	count     uint8
}

// matches looks through n bags. It also returns, by slot, how many of them hold each term.
func (q *query) matches(n int, bags func(int) *bag) (found []match, holders []int) {
	holders = make([]int, len(q.terms))
	for i := range n {
		b := bags(i)
		for j, t := range b.terms {
			if slot, ok := q.slot(t); ok {
				found = append(found, match{int32(i), slot, b.counts[j]})
				holders[slot]++
			}
		}
	}
	return found, holders
}

// bm25 scores n bags. It also returns, by slot, how rare each term is among them.
func (q *query) bm25(n int, bags func(int) *bag, p search.Params) (scores, rarity []float64) {
	matches, holders := q.matches(n, bags)
	scores, rarity = make([]float64, n), make([]float64, len(q.terms))
	for slot := range rarity {
		rarity[slot] = search.Rarity(holders[slot], n)
	}
	meanLength := 0.0
	for i := range n {
		meanLength += float64(bags(i).length) / float64(n)
	}
	for _, m := range matches {
		count, half := float64(m.count), p.Half(float64(bags(int(m.bag)).length), meanLength)
		scores[m.bag] += q.weights[m.slot] * rarity[m.slot] * count / (count + half)
	}
	return scores, rarity
}

// relative divides scores by the best of them.
func relative(scores []float64) []float64 {
	best := math.SmallestNonzeroFloat64
	for _, score := range scores {
		best = max(best, score)
	}
	for i := range scores {
		scores[i] /= best
	}
	return scores
}
