package lessons

import (
	"slices"
	"sort"

	"cortexbuild.local/cortexbuild/artefacts/internal/search"
)

var ranking = search.Params{K1: 1.2, B: 0.75}

// index ranks records against plain words.
type index struct {
	search.Index
	records int
}

func newIndex(records []*Record) *index {
	x := &index{records: len(records)}
	lengths, mean := make([]float64, len(records)), 0.0
	for i, r := range records {
		r.eachWord(func(_ string, weight float64) { lengths[i] += weight })
		mean += lengths[i] / float64(len(records))
	}
	terms := search.Bag{}
	for i, r := range records {
		clear(terms)
		r.eachWord(func(word string, weight float64) { terms[x.Term(search.Stem(word))] += weight })
		x.Add(i, terms, ranking.Half(lengths[i], mean))
	}
	return x
}

// eachWord visits a record's words, each with the weight of its field.
func (r *Record) eachWord(visit func(word string, weight float64)) {
	fields := func(weight float64, texts ...string) {
		for _, text := range texts {
			for word := range search.Words(text) {
				visit(word, weight)
			}
		}
	}
	fields(2, r.Description, r.Surface, r.FM)
	fields(1, r.Files, r.Intended, r.Corrected, r.AppliesWhen, r.RevisitWhen)
	fields(0.25, r.Excerpt)
}

// scores gives each record's relevance: 0 if it shares no term with the query.
func (x *index) scores(query string) []float32 {
	words := slices.Collect(search.Words(query))
	if telling := slices.DeleteFunc(slices.Clone(words), search.IsFiller); len(telling) > 0 {
		words = telling
	}
	terms := search.Bag{}
	for _, word := range words {
		if term, ok := x.Find(search.Stem(word)); ok {
			terms[term] = 1
		}
	}
	scores := make([]float32, x.records)
	x.Score(terms, scores)
	return scores
}

// best returns the limit highest scorers in order, the earlier of equals first.
// It spares sorting every match of a common word.
func best(found []int, scores []float32, limit int) []int {
	var top []int
	for _, i := range found {
		if len(top) == limit && scores[i] <= scores[top[limit-1]] {
			continue
		}
		at := sort.Search(len(top), func(j int) bool { return scores[top[j]] < scores[i] })
		top = slices.Insert(top, at, i)
		top = top[:min(len(top), limit)]
	}
	return top
}
