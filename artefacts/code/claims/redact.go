package claims

import (
	"regexp"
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
			blankComment(lines, at, column)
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
			if found && mayPrecedeDoc(before) && startsDoc(lines[at:], doc) {
				return at, len(before)
			}
		}
	}
	return -1, 0
}

// mayPrecedeDoc is false for the start of a line of code.
func mayPrecedeDoc(text string) bool { return opener.MatchString(text) || len(wordsOf(text)) == 0 }

// startsDoc reports whether the first words of a doc follow in order, from the first line on. Markup may stand between them.
func startsDoc(lines, doc []string) bool {
	doc = doc[:min(len(doc), docWords)]
	for _, word := range wordsOf(strings.Join(lines[:min(len(lines), docWords)], " ")) {
		if len(doc) > 0 && word == doc[0] {
			doc = doc[1:]
		}
	}
	return len(doc) == 0
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// opener finds where a comment or a docstring opens, and closers says what ends each kind. The rest end with their lines.
var (
	opener  = regexp.MustCompile(`"""|'''|/\*|=begin|//|#|"|'`)
	closers = map[string]string{`"""`: `"""`, `'''`: `'''`, "/*": "*/", "=begin": "=end", `"`: `"`, "'": "'"}
)

// blankComment removes the comment whose text starts at a line and column.
func blankComment(lines []string, at, column int) {
	mark := opener.FindStringIndex(lines[at][:column])
	for mark == nil && at > 0 { // it opened on a line of its own
		at--
		mark = opener.FindStringIndex(lines[at])
	}
	if mark == nil {
		return
	}
	opens, rest := lines[at][mark[0]:mark[1]], lines[at][mark[1]:]
	lines[at] = strings.TrimRight(lines[at][:mark[0]], " \t")
	closer, isBlock := closers[opens]
	if !isBlock {
		for at++; at < len(lines) && strings.HasPrefix(strings.TrimSpace(lines[at]), opens); at++ {
			lines[at] = ""
		}
		return
	}
	for ; ; rest, lines[at] = lines[at], "" {
		if _, after, closed := strings.Cut(rest, closer); closed {
			lines[at] += after
			return
		}
		if at++; at == len(lines) {
			return
		}
	}
}
