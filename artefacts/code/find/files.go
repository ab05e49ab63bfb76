package find

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/search"
)

// The signals that a file is the one.
const (
	byBody     = iota // BM25, like the next four
	byPath            // its folders and its name
	byItsTest         // the body of the test that is named after it
	byPassage         // its best lines in a row
	bySymbol          // its best symbol
	bySubjects        // the commits that changed it said what the task says
	byRecency         // one of the last commits changed it
	byPlace           // the task gives its path
	byFrame           // and a line of it
	byName            // the task spells a name that it defines
	byFileName        // the task has the words of its name
	byQuote           // it holds the task word for word
	fileSignals
)

var (
	fileWeights = [fileSignals]float64{byBody: 1, byPath: 1.1, byItsTest: 0.7, byPassage: 2, byFileName: 0.7, bySymbol: 1.2,
		bySubjects: 1.6, byRecency: 1.2, byPlace: 2, byFrame: 3.5, byName: 2.5, byQuote: 5.5}
	kindWeights = [kinds]float64{aside: -0.3, config: -3.4, prose: -3.8, test: -5.3, sample: -3, notAuthored: -3.5}

	bodyRanking = search.Params{K1: 2, B: 0.75}
	pathRanking = search.Params{K1: 1, B: 0.4}
)

const (
	closeReads = 32 // files that are read word by word, of those whose bags fit best
	otherReads = 10 // and of the rest, those whose bodies do, whatever their kind: they may quote the task
	maxLead    = 2  // how many times better than the best of the product's code any other file can be
	quotePower = 3  // a part of the task, word for word, says much less than all of it
)

// A candidate is a file, and the signals that it is the one.
type candidate struct {
	reading
	mention
	passage     []hit
	definitions []*definition
	signals     [fileSignals]float64
	score       float64
	listedLast  bool // it comes after the rest
}

// isSingledOut reports whether the task gives the file's path or a name that only it defines, or is a quote from it.
func (c *candidate) isSingledOut() bool {
	return c.share == 1 || c.signals[byName] >= math.Log1p(1) || c.signals[byQuote] > 0.5
}

func dot(signals, weights []float64) (sum float64) {
	for i, signal := range signals {
		sum += signal * weights[i]
	}
	return sum
}

// rankFiles returns the documents that fit a task best, best first, and the reader that read them.
func rankFiles(q *query, docs []*document, past history) ([]*candidate, *reader) {
	all, rarity := skim(q, docs, past)
	r := newReader(q, rarity)
	rest := sortFiles(all)[min(len(all), closeReads):]
	slices.SortStableFunc(rest, func(a, b *candidate) int { return cmp.Compare(b.signals[byBody], a.signals[byBody]) })
	best := all[:min(len(all), closeReads+otherReads)]
	for _, c := range best {
		c.reading = r.read(c.document)
		c.passage, c.signals[byPassage] = r.bestPassage(c.reading)
		c.definitions = r.definitions(c)
		for _, d := range c.definitions {
			c.signals[bySymbol] = max(c.signals[bySymbol], d.fit)
		}
		if len(c.symbols) == 0 {
			c.signals[bySymbol] = c.signals[byPassage]
		}
		c.signals[byQuote] = math.Pow(c.quote.worth/max(r.whole, math.SmallestNonzeroFloat64), quotePower)
		c.signals[byFileName] = r.share(strings.TrimSuffix(path.Base(c.path), path.Ext(c.path)))
	}
	scaleByProduct(best, byPassage, bySymbol)
	return sortFiles(best), r
}

// skim returns the documents that have anything of a task, with the signals that their bags give.
func skim(q *query, docs []*document, past history) (found []*candidate, rarity []float64) {
	bodies, rarity := q.bm25(len(docs), func(i int) *bag { return &docs[i].body }, bodyRanking)
	paths, _ := q.bm25(len(docs), func(i int) *bag { return &docs[i].place }, pathRanking)
	mentioned, named := mentions(q.places, docs), definers(q.names, docs)
	alike, recency := past.evidence(q)
	tested := map[string]float64{}
	for i, d := range docs {
		if d.kind == test {
			tested[d.subject] = max(tested[d.subject], bodies[i])
		}
	}
	for i, d := range docs {
		if bodies[i]+paths[i]+named[i]+mentioned[d].share == 0 {
			continue
		}
		c := &candidate{reading: reading{document: d}, mention: mentioned[d]}
		c.signals = [fileSignals]float64{byBody: bodies[i], byPath: paths[i], byName: math.Log1p(named[i]), byPlace: c.share,
			bySubjects: math.Log1p(alike[d.path]), byRecency: recency[d.path]}
		if len(c.lines) > 0 {
			c.signals[byFrame] = c.share
		}
		if d.kind == product {
			c.signals[byItsTest] = tested[d.subject]
		}
		found = append(found, c)
	}
	scaleByProduct(found, byBody, byPath, byItsTest)
	return found, rarity
}

// scaleByProduct divides some signals by their best in the product's code. So a document
// or a test comes first by fitting much better than any code does, and not just a little.
func scaleByProduct(files []*candidate, signals ...int) {
	for _, signal := range signals {
		unit := math.SmallestNonzeroFloat64
		for _, c := range files {
			if c.kind == product {
				unit = max(unit, c.signals[signal])
			}
			unit = max(unit, c.signals[signal]/maxLead)
		}
		for _, c := range files {
			c.signals[signal] /= unit
		}
	}
}

func sortFiles(files []*candidate) []*candidate {
	for _, c := range files {
		c.score = dot(c.signals[:], fileWeights[:]) + kindWeights[c.kind]
	}
	slices.SortFunc(files, func(a, b *candidate) int {
		if a.score == b.score {
			return strings.Compare(a.path, b.path)
		}
		return cmp.Compare(b.score, a.score)
	})
	return files
}

// definers returns, by document, how many of some names it defines. The files that define one name share it.
func definers(names []string, docs []*document) []float64 {
	q := &query{slots: map[term]int32{}}
	for _, name := range names {
		q.addWeight(wholeTerm(name), 1)
	}
	shares := make([]float64, len(docs))
	matches, holders := q.matches(len(docs), func(i int) *bag { return &docs[i].defined })
	for _, m := range matches {
		shares[m.bag] += 1 / float64(holders[m.slot])
	}
	return shares
}
