package search

import (
	"maps"
	"math"
	"slices"
)

// An Index scores documents by BM25. Its zero value is empty. Once filled, it is safe for concurrent use.
type Index struct {
	terms     map[string]Term
	postings  [][]posting // by term
	documents int
}

// Term is the number that one Index gave to a stem.
type Term int32

// Bag is the weight of each term in a document or a query.
type Bag map[Term]float64

// posting is how strongly a term speaks for a document, between 0 and 1.
type posting struct {
	id     int32
	weight float32
}

// Params are BM25's two constants.
type Params struct {
	K1 float64 // how late a repeated word stops adding
	B  float64 // how much a long document is marked down
}

// Half returns the weight at which a term gives half of the most that it can, in a document of this length.
func (p Params) Half(length, meanLength float64) float64 {
	return p.K1 * (1 - p.B + p.B*length/meanLength)
}

// Rarity is BM25's weight for a term that so many of the documents hold.
func Rarity(holders, documents int) float64 {
	return math.Log1p((float64(documents-holders) + 0.5) / (float64(holders) + 0.5))
}

// Term returns a stem's number, which it makes if need be.
func (x *Index) Term(stem string) Term {
	term, ok := x.terms[stem]
	if !ok {
		if x.terms == nil {
			x.terms = map[string]Term{}
		}
		term = Term(len(x.postings))
		x.terms[stem], x.postings = term, append(x.postings, nil)
	}
	return term
}

// Find returns a stem's number, if it has one.
func (x *Index) Find(stem string) (Term, bool) {
	term, ok := x.terms[stem]
	return term, ok
}

// Add records a document under an id of the caller's choice. half is from Params.Half.
func (x *Index) Add(id int, terms Bag, half float64) {
	x.documents++
	for term, weight := range terms {
		x.postings[term] = append(x.postings[term], posting{int32(id), float32(weight / (weight + half))})
	}
}

// Score adds to scores, by id, how well each document fits a query.
func (x *Index) Score(query Bag, scores []float32) {
	for _, term := range slices.Sorted(maps.Keys(query)) { // as the order of a sum can decide a tie
		weight := float32(query[term] * Rarity(len(x.postings[term]), x.documents))
		for _, p := range x.postings[term] {
			scores[p.id] += weight * p.weight
		}
	}
}
