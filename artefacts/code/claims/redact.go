package claims

import (
	"slices"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// Redact returns a file's text without the doc comments that the gate withholds: those that
// were rejected, or all if it is closed. Every line keeps its number. file needs no relations.
func (g *Gate) Redact(repo *artefacts.Repo, file *graph.File, text string) string {
	if g.err == nil && len(g.reviews) == 0 {
		return text
	}
	var lines []string
	source := linesOf(repo, file)
	for _, s := range subjectsOf(file) {
		if !slices.ContainsFunc(g.entries(s, source), func(e Entry) bool { return e.Kind == kindDoc && !e.Served }) {
			continue
		}
		if lines == nil {
			lines = strings.Split(text, "\n")
		}
		if at, column := findDoc(lines, s); at >= 0 {
			blankDoc(lines, s, at, column)
		}
	}
	if lines == nil {
		return text
	}
	return strings.Join(lines, "\n")
}

const (
	docWords  = 4   // of a comment's start, by which it is found
	docsReach = 500 // lines between a comment's start and its declaration
)

// findDoc returns the line and column at which a subject's doc comment starts: the nearest place that has its first words.
func findDoc(lines []string, s subject) (at, column int) {
	doc := wordsOf(s.symbol.Doc)
	if len(doc) == 0 {
		return -1, 0
	}
	markup, _, _ := strings.Cut(s.symbol.Doc, doc[0]) // such as {@ or ", which does not open the comment
	for distance := range docsReach {
		for _, at := range []int{s.symbol.Line - 1 - distance, s.symbol.Line - 1 + distance} {
			if at < 0 || at >= min(len(lines), s.symbol.EndLine) {
				continue
			}
			before, _, found := strings.Cut(lines[at], doc[0])
			before = strings.TrimSuffix(before, markup)
			if found && mayPrecedeDoc(before) && startsDoc(lines[at:min(len(lines), max(at+docWords, s.symbol.Line))], doc) {
				return at, len(before)
			}
		}
	}
	return -1, 0
}

// mayPrecedeDoc is false for the start of a line of code.
func mayPrecedeDoc(text string) bool { return opener.MatchString(text) || len(wordsOf(text)) == 0 }

// startsDoc reports whether the first words of a doc follow in order, from the first line on. Markup and attributes may stand between them.
func startsDoc(lines, doc []string) bool {
	doc = doc[:min(len(doc), docWords)]
	for _, word := range wordsOf(strings.Join(lines, " ")) {
		if len(doc) > 0 && word == doc[0] {
			doc = doc[1:]
		}
	}
	return len(doc) == 0
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
