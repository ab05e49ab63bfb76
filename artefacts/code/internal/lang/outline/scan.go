package outline

import (
	"fmt"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// maxDepth bounds the nesting of brackets and of strings, and so recursion. The rest of a file that nests deeper is not read.
const maxDepth = 200

type tokenKind uint8

const (
	mark tokenKind = iota
	word
	literal
)

type token struct {
	text          string
	start         int32
	line, endLine int32
	last          int32 // of a token that opens a group, the one that closes it; otherwise its own index
	kind          tokenKind
	first         bool // on its line
}

// A quote is one kind of string.
type quote struct {
	mark string // what opens and closes it
	hole string // what opens code within it; it holds the bracket that is later closed
	long bool   // it may span lines
	raw  bool   // a backslash is only itself
}

// A scanner turns a text into tokens, and matches their brackets as it goes.
type scanner struct {
	*Language
	text      string
	pos, line int
	tokens    []token
	open      []int32        // the tokens whose groups have yet to close
	docs      map[int]string // the comment directly above a token
	docStart  int            // where the comment above the next token begins, or -1
	docEnd    int
	newline   bool // no token has been seen on this line
	holes     int  // how many strings are around the text being scanned
	warning   lang.Warning

	heredocs []string // the marks of those whose text begins on the next line
	inCode   bool     // within <?php ?>
	preprocessor
}

func scan(l *Language, text string) *scanner {
	s := &scanner{Language: l, text: text, line: 1, newline: true, docStart: -1, docs: map[int]string{}, tokens: make([]token, 0, len(text)/8)}
	for s.pos < len(text) {
		s.step()
	}
	for len(s.open) > 0 {
		s.abandon(len(s.tokens) - 1)
	}
	return s
}

func (s *scanner) rest() string { return s.text[s.pos:] }

func (s *scanner) restOfLine() string {
	line, _, _ := strings.Cut(s.rest(), "\n")
	return line
}

// skip passes over n bytes, or all that are left.
func (s *scanner) skip(n int) {
	n = min(n, len(s.text)-s.pos)
	s.line += strings.Count(s.text[s.pos:s.pos+n], "\n")
	s.pos += n
}

// skipPast moves past the next end, or to the end of the text.
func (s *scanner) skipPast(end string) {
	before, _, _ := strings.Cut(s.rest(), end)
	s.skip(len(before) + len(end))
}

// step scans one token, comment or blank.
func (s *scanner) step() {
	switch c := s.text[s.pos]; {
	case c == '\n':
		s.endLine()
	case c <= ' ':
		s.pos++
	case strings.HasPrefix(s.rest(), "\\\n"):
		s.skip(2)
	case s.special(s):
	case s.nameLength(s.rest()) > 0:
		s.take(word, s.nameLength(s.rest()))
	case s.comment(), s.quoted():
	default:
		s.punctuation()
	}
}

func (s *scanner) endLine() {
	if s.newline && s.docStart >= 0 && strings.Contains(s.text[s.docEnd:s.pos], "\n") {
		s.docStart = -1 // a blank line parts a comment from what follows
	}
	s.skip(1)
	s.newline = true
	for _, end := range s.heredocs {
		s.skipHeredoc(end)
	}
	s.heredocs = nil
}

func (s *scanner) nameLength(text string) int {
	n := 0
	for n < len(text) && (lang.InName(text[n]) || strings.IndexByte(s.nameBytes, text[n]) >= 0) {
		n++
	}
	return n
}

func (s *scanner) comment() bool {
	start := s.pos
	if s.blockComments && strings.HasPrefix(s.rest(), "/*") {
		s.blockComment()
		s.docStart = -1
	}
	for _, mark := range s.comments {
		if s.pos == start && strings.HasPrefix(s.rest(), mark) {
			s.pos += len(s.restOfLine())
		}
	}
	if s.pos > start && s.newline {
		if s.docEnd = s.pos; s.docStart < 0 {
			s.docStart = start
		}
	}
	return s.pos > start
}

func (s *scanner) blockComment() {
	rest := s.rest()
	for i, depth := 2, 1; i+1 < len(rest); i++ {
		if rest[i] == '*' && rest[i+1] == '/' {
			if i, depth = i+1, depth-1; depth == 0 {
				s.skip(i + 1)
				return
			}
		} else if s.nestedComments && rest[i] == '/' && rest[i+1] == '*' {
			i, depth = i+1, depth+1
		}
	}
	s.warning.Note(s.line, "a comment is not closed")
	s.skip(len(rest))
}

func (s *scanner) quoted() bool {
	for _, q := range s.quotes {
		if strings.HasPrefix(s.rest(), q.mark) {
			s.str(len(q.mark), q, 0)
			return true
		}
	}
	return false
}

// str scans a string that opens with n bytes and closes with q.mark. Each nested byte within it takes one more mark to close.
func (s *scanner) str(n int, q quote, nested byte) {
	start, line, depth := s.pos, s.line, 1
	for s.pos += n; depth > 0; {
		switch rest := s.rest(); {
		case rest == "", rest[0] == '\n' && !q.long:
			s.warn(line, "a string is not closed")
			depth = 0
		case strings.HasPrefix(rest, q.mark):
			s.pos, depth = s.pos+len(q.mark), depth-1
			for q.mark == `"""` && strings.HasPrefix(s.rest(), `"`) { // its text may end with a quote
				s.pos++
			}
		case q.hole != "" && strings.HasPrefix(rest, q.hole):
			s.pos += strings.IndexAny(q.hole, "({")
			s.hole()
		case rest[0] == '\\' && !q.raw:
			s.skip(2)
		case rest[0] == nested && nested != 0:
			s.pos, depth = s.pos+1, depth+1
		default:
			s.skip(1)
		}
	}
	s.emit(literal, start, line)
}

// hole passes over the code in a string, from its opening bracket.
func (s *scanner) hole() {
	inner := scanner{Language: s.Language, text: s.text, pos: s.pos, line: s.line, docStart: -1, docs: map[int]string{}, holes: s.holes + 1, inCode: true}
	if inner.holes > maxDepth {
		s.giveUp()
		return
	}
	for inner.step(); len(inner.open) > 0 && inner.pos < len(s.text); {
		inner.step()
	}
	s.pos, s.line = inner.pos, inner.line
}

func (s *scanner) giveUp() {
	s.warning.Note(s.line, fmt.Sprintf("the code nests more than %d deep", maxDepth))
	s.pos = len(s.text)
}

func (s *scanner) warn(line int, reason string) {
	if !s.muted {
		s.warning.Note(line, reason)
	}
}

var pairs = lang.Set(":: -> => == =~ && || ++ -- <<")

func (s *scanner) punctuation() {
	n := 1
	if rest := s.rest(); len(rest) > 1 && pairs[rest[:2]] {
		n = 2
	}
	switch s.take(mark, n); s.text[s.pos-1] {
	case '(', '[', '{':
		s.openGroup()
	case ')':
		s.closeGroup("(")
	case ']':
		s.closeGroup("[")
	case '}':
		s.closeGroup("{")
	}
}

// take makes a token of the next n bytes, which are on one line.
func (s *scanner) take(kind tokenKind, n int) {
	if kind == word && lang.IsDigit(s.text[s.pos]) {
		kind = literal
	}
	s.pos += n
	s.emit(kind, s.pos-n, s.line)
}

// emit makes a token of the text that was just passed.
func (s *scanner) emit(kind tokenKind, start, line int) {
	if !s.muted {
		if s.docStart >= 0 {
			s.docs[len(s.tokens)] = s.text[s.docStart:s.docEnd]
		}
		s.tokens = append(s.tokens, token{s.text[start:s.pos], int32(start), int32(line), int32(s.line), int32(len(s.tokens)), kind, s.newline})
	}
	s.newline, s.docStart = false, -1
}

// openGroup makes the newest token open a group.
func (s *scanner) openGroup() {
	if s.muted {
		return
	}
	if s.open = append(s.open, int32(len(s.tokens)-1)); len(s.open) > maxDepth {
		s.giveUp()
	}
}

// closeGroup makes the newest token close the group of a bracket or, given "", of a word. A
// brace closes all that is open within it, so that a slip spoils only its own block.
func (s *scanner) closeGroup(opener string) {
	newest := len(s.tokens) - 1
	for !s.muted && len(s.open) > 0 {
		switch top := s.innermost(); {
		case top.text == opener, opener == "" && top.kind == word:
			top.last, s.open = int32(newest), s.open[:len(s.open)-1]
			return
		case top.text == "{" || top.kind == word && opener != "{":
			s.warning.Note(s.line, s.at(newest)+" closes nothing")
			return
		}
		s.abandon(newest - 1)
	}
	s.warn(s.line, s.at(newest)+" closes nothing")
}

func (s *scanner) abandon(last int) {
	top := s.innermost()
	s.warning.Note(int(top.line), top.text+" is not closed")
	top.last, s.open = int32(last), s.open[:len(s.open)-1]
}

// innermost returns the token that opened the group being scanned, or a blank one.
func (s *scanner) innermost() *token {
	if len(s.open) == 0 {
		return s.token(-1)
	}
	return s.token(int(s.open[len(s.open)-1]))
}

// token returns a blank token where there is none. It must not be changed.
func (s *scanner) token(i int) *token {
	if i < 0 || i >= len(s.tokens) {
		return &noToken
	}
	return &s.tokens[i]
}

var noToken = token{first: true}

func (s *scanner) at(i int) string                { return s.token(i).text }
func (s *scanner) is(i int, texts ...string) bool { return lang.OneOf(s.at(i), texts...) }
func (s *scanner) isWord(i int) bool              { return s.token(i).kind == word }

// last returns the token that closes the group at i, or else i.
func (s *scanner) last(i int) int { return max(i, int(s.token(i).last)) }

// next returns the token after i, or after the group that it opens.
func (s *scanner) next(i int) int { return s.last(i) + 1 }
