package data

import (
	"fmt"
	"sort"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	maxDepth = 200 // of nesting, since the parsers recurse
	bom      = "\uFEFF"
)

// SyntaxError says where and why a text could not be read. A cause may name a
// key or one character, but never quotes a value: it might be a secret.
type SyntaxError struct {
	Line  int
	Cause string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Cause) }

// scanner is the cursor that the three parsers share.
type scanner struct {
	text   string
	pos    int
	depth  int
	starts []int // the offset of each line
}

// parse runs document over text. Parsers give up by panicking in fail, and
// this turns that back into an error.
func (s *scanner) parse(text string, document func() *Node) (root *Node, err error) {
	defer func() {
		switch e := recover().(type) {
		case nil:
		case *SyntaxError:
			err = e
		default:
			panic(e)
		}
	}()
	s.text = text
	s.eat(bom)
	s.starts = []int{s.pos}
	for i := range len(text) {
		if text[i] == '\n' {
			s.starts = append(s.starts, i+1)
		}
	}
	if i := strings.IndexByte(text, 0); i >= 0 {
		s.fail(i, "found a NUL byte, so this is not UTF-8 text")
	}
	return document(), nil
}

func (s *scanner) fail(pos int, format string, args ...any) {
	panic(&SyntaxError{s.line(pos), fmt.Sprintf(format, args...)})
}

func (s *scanner) expected(what string) {
	r, _ := utf8.DecodeRuneInString(s.rest())
	found := strconv.QuoteRune(r)
	switch {
	case s.peek() == 0:
		found = "the end of the text"
	case r == '\n':
		found = "the end of the line"
	case s.has("<<<<<<<"):
		found = "a merge conflict marker"
	}
	s.fail(s.pos, "expected %s, found %s", what, found)
}

func (s *scanner) line(pos int) int { return max(1, sort.SearchInts(s.starts, pos+1)) }
func (s *scanner) rest() string     { return s.text[s.pos:] }
func (s *scanner) peek() byte       { return s.at(s.pos) }
func (s *scanner) has(p string) bool {
	return strings.HasPrefix(s.rest(), p)
}

// at returns 0 past the end.
func (s *scanner) at(pos int) byte {
	if pos >= len(s.text) {
		return 0
	}
	return s.text[pos]
}

func (s *scanner) eat(prefix string) bool {
	ok := s.has(prefix)
	if ok {
		s.pos += len(prefix)
	}
	return ok
}

func (s *scanner) need(prefix, what string) {
	if !s.eat(prefix) {
		s.expected(what)
	}
}

// span consumes bytes that are in set.
func (s *scanner) span(set string) string {
	start := s.pos
	for s.pos < len(s.text) && in(s.peek(), set) {
		s.pos++
	}
	return s.text[start:s.pos]
}

// until consumes bytes that are not in set.
func (s *scanner) until(set string) string {
	start := s.pos
	for s.pos < len(s.text) && !in(s.peek(), set) {
		s.pos++
	}
	return s.text[start:s.pos]
}

func in(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// skip passes white space and # comments.
func (s *scanner) skip() {
	for s.span(" \t\n"); s.peek() == '#'; s.span(" \t\n") {
		s.until("\n")
	}
}

// open starts a node at the cursor. Each open is paired with a close.
func (s *scanner) open(kind Kind) *Node {
	s.descend()
	return &Node{Kind: kind, Start: s.pos, Line: s.line(s.pos)}
}

func (s *scanner) descend() {
	if s.depth++; s.depth > maxDepth {
		s.fail(s.pos, "values are nested more than %d deep", maxDepth)
	}
}

func (s *scanner) close(n *Node) *Node {
	s.depth--
	n.End, n.EndLine = s.pos, max(n.Line, s.line(s.pos-1))
	return n
}

// name makes n the member whose key was written at pos.
func (s *scanner) name(n *Node, key string, pos int) *Node {
	n.Key, n.KeyStart, n.Line = key, pos, s.line(pos)
	return n
}

// sequence reads comma-separated items from an opening bracket to closer.
// A trailing comma is allowed.
func (s *scanner) sequence(closer string, skip, item func()) {
	start := s.pos
	s.pos++
	for first := true; ; first = false {
		skip()
		separated := first || s.eat(",")
		skip()
		switch {
		case s.eat(closer):
			return
		case s.peek() == 0:
			s.fail(start, "%c is never closed by %s", s.text[start], closer)
		case !separated:
			s.expected("a comma or " + closer)
		}
		item()
	}
}

var (
	escapes = map[byte]rune{
		'0': 0, 'a': '\a', 'b': '\b', 't': '\t', 'n': '\n', 'v': '\v', 'f': '\f', 'r': '\r', 'e': 0x1b,
		'N': 0x85, '_': 0xa0, 'L': 0x2028, 'P': 0x2029, '\t': '\t', ' ': ' ', '"': '"', '/': '/', '\\': '\\',
	}
	hexDigits = map[byte]int{'x': 2, 'u': 4, 'U': 8}
)

// escape reads what follows a backslash, which must start with a byte in allowed.
func (s *scanner) escape(allowed string) rune {
	c := s.peek()
	if !in(c, allowed) {
		s.expected(`an escape after \ (write \\ for a backslash)`)
	}
	s.pos++
	if hexDigits[c] == 0 {
		return escapes[c]
	}
	r := s.hex(hexDigits[c])
	if start := s.pos; utf16.IsSurrogate(r) && s.eat(`\u`) {
		if pair := utf16.DecodeRune(r, s.hex(4)); pair != utf8.RuneError {
			return pair
		}
		s.pos = start
	}
	return r
}

func (s *scanner) hex(digits int) rune {
	end := s.pos + digits
	code, err := strconv.ParseUint(s.text[s.pos:min(end, len(s.text))], 16, 32)
	if err != nil || end > len(s.text) || code > utf8.MaxRune {
		s.fail(s.pos, `\%c needs a character's code in %d hexadecimal digits (write \\ for a backslash)`, s.text[s.pos-1], digits)
	}
	s.pos = end
	return rune(code)
}
