package find

import (
	"cmp"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
)

// The size of a Match. Anything further behind the best than the margins is padding.
const (
	maxFiles     = 6
	maxSymbols   = 8
	fileMargin   = 6
	symbolMargin = 5
	likelyMargin = 2.5
)

// A match is weak unless a file has leastCoverage of the task's most telling words.
const (
	tellingWords  = 10
	leastCoverage = 0.3
)

// Match is what fits a task. Both lists are best first, with tests and samples after the rest.
type Match struct {
	Files   []File
	Symbols []Symbol
	Weak    bool // even the best has little of the task
	Unread  int  // files that there was no time to search
}

// File is a file that fits.
type File struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty" doc:"where the text matches best"`

	Likely bool `json:"-"` // it is the best or hardly behind, or the task names or quotes it
}

// Symbol is a symbol that fits, and the line of it that fits best.
type Symbol struct {
	ID     string
	Line   int
	Likely bool // it and its file are the best, or hardly behind
}

// Context returns the few files and symbols that matter most for a task: words, a name, an
// error message, an issue, a stack trace or a diff. An empty language allows any file.
func (x *Index) Context(in Scope, task, language string) Match {
	docs, unread := x.documents(in, func(e *entry) bool { return language == "" || strings.EqualFold(e.language(), language) })
	m := bestMatch(newQuery(task), docs, x.history(in.Repo))
	m.Unread = unread
	return m
}

func (e *entry) language() string {
	if e.outline != nil {
		return e.outline.Language
	}
	return filekind.Language(e.Path)
}

func bestMatch(q *query, docs []*document, past history) (m Match) {
	ranked, r := rankFiles(q, docs, past)
	if len(ranked) == 0 {
		return m
	}
	files := r.shortlist(ranked)
	m.Weak = !slices.ContainsFunc(files, func(c *candidate) bool { return c.isSingledOut() || r.coverage(c) >= leastCoverage })
	isLikely := func(c *candidate) bool {
		return !c.listedLast && c.score > files[0].score-likelyMargin || c == files[0]
	}
	for _, c := range files {
		m.Files = append(m.Files, File{c.path, r.lineIn(c), isLikely(c) || c.isSingledOut()})
	}
	symbols := r.rankSymbols(files)
	slices.SortStableFunc(symbols, func(a, b *definition) int { return lastAfterRest(a.file, b.file) })
	for _, d := range symbols {
		if len(m.Symbols) < maxSymbols && d.score > symbols[0].score-symbolMargin {
			likely := isLikely(d.file) && d.score > symbols[0].score-likelyMargin
			m.Symbols = append(m.Symbols, Symbol{graph.ID(d.file.path, d.Key), cmp.Or(d.line, r.bestLine(d.hits)), likely})
		}
	}
	return m
}

// shortlist returns the best files. Tests and samples come last, unless the task quotes
// or names one, and no other file is meant too or has half of its words.
func (r *reader) shortlist(ranked []*candidate) (files []*candidate) {
	for _, c := range ranked {
		if len(files) < maxFiles && c.score > ranked[0].score-fileMargin {
			files = append(files, c)
		}
	}
	isTestOrSample := func(c *candidate) bool { return c.kind == test || c.kind == sample }
	fits := func(c *candidate) bool { return c.isSingledOut() || r.coverage(c) >= 0.5 }
	othersFit := slices.ContainsFunc(files, func(c *candidate) bool { return !isTestOrSample(c) && fits(c) })
	for _, c := range files {
		c.listedLast = isTestOrSample(c) && (othersFit || !c.isSingledOut())
	}
	slices.SortStableFunc(files, lastAfterRest)
	return files
}

func lastAfterRest(a, b *candidate) int { return cmp.Compare(oneIf(a.listedLast), oneIf(b.listedLast)) }

// lineIn returns the line of a file that the task gives, or quotes, or else has most words of.
func (r *reader) lineIn(c *candidate) int {
	switch {
	case len(c.lines) > 0 && c.lines[0] <= len(c.starts):
		return c.lines[0]
	case c.quote.worth >= r.whole/2 && c.quote.words > 0:
		return c.quote.line + 1
	}
	return r.bestLine(c.passage)
}

// coverage compares the most telling words that a file's best passage or its path has with the most telling of the task.
func (r *reader) coverage(c *candidate) float64 {
	has := map[term]bool{}
	for _, t := range c.place.terms {
		has[t] = true
	}
	for _, h := range c.passage {
		has[r.terms[h.slot]] = true
	}
	var held, all []float64
	for _, slot := range slices.Compact(slices.Sorted(slices.Values(r.words))) {
		worth := r.weights[slot] * r.rarity[slot]
		all = append(all, worth)
		if has[r.terms[slot]] {
			held = append(held, worth)
		}
	}
	return sumOfBest(held) / sumOfBest(all)
}

func sumOfBest(worths []float64) (sum float64) {
	slices.Sort(worths)
	for _, w := range worths[max(0, len(worths)-tellingWords):] {
		sum += w
	}
	return sum
}
