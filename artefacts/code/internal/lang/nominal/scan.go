package nominal

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// MaxDepth bounds nesting, and so recursion. The rest of a file that nests deeper is not read.
const MaxDepth = 200

// Class is what sort of token one is.
type Class uint8

// The classes.
const (
	Mark Class = iota
	Name
	Literal
	keyword
)

type token struct {
	text             string
	class            Class
	line, start, end int
	match            int // of an opening bracket, or a "<" that may open type arguments: the token that closes it
}

// Scanner turns text into tokens.
type Scanner struct {
	Rest string // the text not yet scanned

	dialect *Dialect
	source  string
	tokens  []token // the first is blank, so that a match of 0 means none
	line    int
	own     func() bool
	warning lang.Warning
}

func scan(d *Dialect, text string) *Scanner {
	s := &Scanner{Rest: text, dialect: d, source: text, line: 1, tokens: make([]token, 1, len(text)/8+1)}
	s.tokens[0].line = 1
	s.own = d.Scanner(s)
	for s.Rest != "" {
		s.Next()
	}
	s.pair()
	return s
}

// Warn records the first reason why the file could be read only in part.
func (s *Scanner) Warn(reason string) { s.warning.Note(s.line, reason) }

// Skip passes over n bytes, or all that are left.
func (s *Scanner) Skip(n int) {
	n = min(n, len(s.Rest))
	s.line += strings.Count(s.Rest[:n], "\n")
	s.Rest = s.Rest[n:]
}

// Emit adds a token that stands for the next n bytes.
func (s *Scanner) Emit(class Class, text string, n int) {
	start, line := len(s.source)-len(s.Rest), s.line
	s.Skip(n)
	s.tokens = append(s.tokens, token{text: text, class: class, line: line, start: start, end: len(s.source) - len(s.Rest)})
}

// Len returns the number of tokens so far.
func (s *Scanner) Len() int { return len(s.tokens) }

// Truncate drops all but the first n tokens.
func (s *Scanner) Truncate(n int) { s.tokens = s.tokens[:n] }

// Text returns the text of token i, or "" if there is none.
func (s *Scanner) Text(i int) string { return s.at(i).text }

func (s *Scanner) at(i int) *token {
	if i < 0 || i >= len(s.tokens) {
		i = 0
	}
	return &s.tokens[i]
}

// Next scans one token, comment or stretch of blanks.
func (s *Scanner) Next() {
	switch rest := s.Rest; {
	case rest[0] <= ' ':
		n := 1
		for n < len(rest) && rest[n] <= ' ' {
			n++
		}
		s.Skip(n)
	case strings.HasPrefix(rest, "//"):
		s.Skip(LineLength(rest))
	case strings.HasPrefix(rest, "/*"):
		comment, _, closed := strings.Cut(rest[2:], "*/")
		if !closed {
			s.Warn("a comment is not closed")
		}
		s.Skip(len(comment) + len("/**/"))
	case s.own():
	case rest[0] == '"' || rest[0] == '\'':
		s.Quoted(rest[:1])
	default:
		s.wordOrMark()
	}
}

func (s *Scanner) wordOrMark() {
	word := s.Rest[:WordLength(s.Rest)]
	switch {
	case word == "":
		r, n := utf8.DecodeRuneInString(s.Rest)
		if r >= utf8.RuneSelf { // an unusual blank, or a byte that is not text
			s.Skip(n)
			return
		}
		switch s.Rest[:min(2, len(s.Rest))] {
		case "=>", "->", "::", "?.", "??", "==", "!=", "<=", ">=", "&&", "||", "<<", "..":
			n = 2
		}
		if strings.HasPrefix(s.Rest, "...") {
			n = 3
		}
		s.Emit(Mark, s.Rest[:n], n)
	case lang.IsDigit(word[0]):
		s.Emit(Literal, word, len(word))
	case s.dialect.Reserved[word]:
		s.Emit(keyword, word, len(word))
	default:
		s.Emit(Name, word, len(word))
	}
}

// Quoted scans a literal with backslash escapes. Only one with a long quote may span lines.
func (s *Scanner) Quoted(quote string) {
	n := len(quote)
	for ; n < len(s.Rest) && (len(quote) > 1 || s.Rest[n] != '\n'); n++ {
		if strings.HasPrefix(s.Rest[n:], quote) {
			s.Emit(Literal, s.Rest[:n+len(quote)], n+len(quote))
			return
		}
		if s.Rest[n] == '\\' {
			n++
		}
	}
	s.Warn("a quote is not closed")
	s.Emit(Literal, quote, n)
}

// LineLength returns the length of the first line of text.
func LineLength(text string) int {
	if n := strings.IndexAny(text, "\r\n"); n >= 0 {
		return n
	}
	return len(text)
}

// WordLength returns the length of the name or number that begins text.
func WordLength(text string) int {
	for i, r := range text {
		ascii := r < utf8.RuneSelf && lang.InName(byte(r)) || r == '$'
		if !ascii && (r < utf8.RuneSelf || !unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.Pc, unicode.Sc)) {
			return i
		}
	}
	return len(text)
}

// pair matches brackets. A brace closes whatever is open within it, so that a slip spoils only its own block.
// A "<" is matched if nothing up to its ">" is out of place in a type.
func (s *Scanner) pair() {
	var open []int
	top := func() string {
		if len(open) == 0 {
			return ""
		}
		return s.Text(open[len(open)-1])
	}
	pop := func(match int) {
		s.at(open[len(open)-1]).match = match
		open = open[:len(open)-1]
	}
	abandon := func(match int) {
		if t := s.at(open[len(open)-1]); t.text == "<" {
			match = 0
		} else {
			s.warning.Note(t.line, t.text+" is not closed")
		}
		pop(match)
	}
	for i := 1; i < len(s.tokens); i++ {
		switch t := s.at(i); t.text {
		case "(", "[", "{", "<":
			if open = append(open, i); len(open) > MaxDepth {
				s.warning.Note(t.line, fmt.Sprintf("brackets nest more than %d deep", MaxDepth))
				s.Truncate(i + 1)
			}
		case ">":
			if top() == "<" {
				pop(i)
			}
		case ")", "]", "}":
			for top() == "<" || t.text == "}" && top() != "{" && top() != "" {
				abandon(i - 1)
			}
			if both := top() + t.text; both == "()" || both == "[]" || both == "{}" {
				pop(i)
			} else {
				s.warning.Note(t.line, t.text+" closes nothing")
			}
		case ",", ".", "?", "&", "@", "::", "*", "extends", "super", "in", "out":
		default:
			for t.class != Name && top() == "<" {
				pop(0)
			}
		}
	}
	for len(open) > 0 {
		abandon(len(s.tokens) - 1)
	}
}
