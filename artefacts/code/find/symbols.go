package find

import (
	"cmp"
	"math"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// The signals that a symbol is the one.
const (
	ofFile     = iota // how far its file's score is behind the best
	ofFit             // BM25 of its own lines, against the best symbol's
	ofFitHere         // and against the best in its file
	ofName            // the task has the words of its name
	ofSpelling        // the task spells its name
	ofFrame           // the task gives a line of it
	ofQuote           // it holds the task word for word
	ofSize
	ofValue // it is no function
	symbolSignals
)

var symbolWeights = [symbolSignals]float64{ofFile: 0.9, ofFit: 2.3, ofFitHere: 3.1, ofName: 0.6, ofSpelling: 1.3,
	ofFrame: 7, ofQuote: 4, ofSize: 0.6, ofValue: -1.8}

// A definition is a symbol, and the signals that it is the one.
type definition struct {
	*graph.Symbol
	file    *candidate
	hits    []hit // on its own lines, which those of its members are not
	words   int
	fit     float64
	line    int // one of it that the task gives; otherwise 0
	signals [symbolSignals]float64
	score   float64
}

// definitions returns the symbols of a file that have anything of the task.
func (r *reader) definitions(c *candidate) (found []*definition) {
	byIndex := map[int32]*definition{-1: {}} // the lines of no symbol go to one that is dropped
	at := func(line int) *definition {
		owner := c.owners[line]
		if byIndex[owner] == nil {
			byIndex[owner] = &definition{Symbol: &c.symbols[owner], file: c}
			found = append(found, byIndex[owner])
		}
		return byIndex[owner]
	}
	for _, h := range c.hits {
		d := at(int(h.line))
		d.hits = append(d.hits, h)
	}
	for _, line := range c.lines {
		if line <= len(c.owners) {
			at(line-1).line, at(line - 1).signals[ofFrame] = line, c.share
		}
	}
	for line, owner := range c.owners {
		if d := byIndex[owner]; d != nil {
			d.words += c.wordsIn(line, line+1)
		}
	}
	for _, d := range found {
		d.fit = r.score(d.hits, d.words)
	}
	return slices.DeleteFunc(found, func(d *definition) bool { return d.fit == 0 && d.line == 0 })
}

// rankSymbols returns the definitions of some files, best first.
func (r *reader) rankSymbols(files []*candidate) (found []*definition) {
	bestFit, bestFile := math.SmallestNonzeroFloat64, math.Inf(-1)
	for _, f := range files {
		bestHere := math.SmallestNonzeroFloat64
		for _, d := range f.definitions {
			bestHere = max(bestHere, d.fit)
		}
		for _, d := range f.definitions {
			d.signals[ofFitHere] = d.fit / bestHere
		}
		found, bestFit, bestFile = append(found, f.definitions...), max(bestFit, bestHere), max(bestFile, f.score)
	}
	for _, d := range found {
		_, spelt := slices.BinarySearch(r.names, d.Name)
		d.signals[ofFile], d.signals[ofFit], d.signals[ofSize] = d.file.score-bestFile, d.fit/bestFit, math.Log1p(float64(d.words))
		d.signals[ofName], d.signals[ofSpelling], d.signals[ofValue] = r.share(d.Name), oneIf(spelt), oneIf(!isFunction(d.Kind))
		if q := d.file.quote; q.words > 0 && len(between(d.hits, q.line, q.line+1)) > 0 {
			d.signals[ofQuote] = d.file.signals[byQuote]
		}
		d.score = dot(d.signals[:], symbolWeights[:])
	}
	slices.SortStableFunc(found, func(a, b *definition) int { return cmp.Compare(b.score, a.score) })
	return found
}

func isFunction(k graph.Kind) bool {
	return k == graph.Function || k == graph.Member || k == graph.TestCase || k == graph.Macro
}

func oneIf(is bool) float64 {
	if is {
		return 1
	}
	return 0
}
