package jsonrpc

import (
	"strings"
	"unicode/utf8"
)

// maxDepth bounds the nesting of objects and arrays, and with it the stack of whatever reads a message.
const maxDepth = 100

// Check returns text as a Value, without the space around it, if it is one JSON value in UTF-8 nested no deeper
// than maxDepth. Otherwise it returns an error, and the id to send it to if there is one.
func Check(text []byte) (message, id Value, err *Error) {
	if !utf8.Valid(text) {
		return nil, nil, Errorf(codeParseError, "parse error: the message is not UTF-8")
	}
	s := scanner{text: text}
	s.space()
	start := s.pos
	ok := s.value(0)
	end := s.pos
	s.space()
	switch {
	case s.tooDeep:
		// This may well be a real request, whose sender would otherwise wait for ever.
		id = Value(text[start:]).Get("id")
		if !id.isID() || !(&scanner{text: id}).value(0) {
			id = nil
		}
		return nil, id, Errorf(CodeInvalidRequest, "invalid request: JSON is nested more than %d deep", maxDepth)
	case !ok || s.pos < len(text):
		return nil, nil, Errorf(codeParseError, "parse error: not JSON at byte %d; send one JSON message per line or request body", s.pos+1)
	}
	return text[start:end], nil, nil
}

// scanner follows the grammar of RFC 8259. Each method that returns a bool moves past
// the thing it names, or reports false and leaves pos at the fault.
type scanner struct {
	text    []byte
	pos     int
	tooDeep bool
}

// peek returns 0, which no rule accepts, at the end of the text.
func (s *scanner) peek() byte {
	if s.pos < len(s.text) {
		return s.text[s.pos]
	}
	return 0
}

func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.pos++
	return true
}

func (s *scanner) takeAny(set string) bool {
	return strings.IndexByte(set, s.peek()) >= 0 && s.take(s.peek())
}

func (s *scanner) space() {
	for c := s.peek(); c == ' ' || c == '\t' || c == '\r' || c == '\n'; c = s.peek() {
		s.pos++
	}
}

// punctuation takes c with the space around it.
func (s *scanner) punctuation(c byte) bool {
	s.space()
	ok := s.take(c)
	s.space()
	return ok
}

func (s *scanner) value(depth int) bool {
	switch s.peek() {
	case '{':
		return s.container('}', depth+1)
	case '[':
		return s.container(']', depth+1)
	case '"':
		return s.string()
	case 't':
		return s.word("true")
	case 'f':
		return s.word("false")
	case 'n':
		return s.word("null")
	}
	return s.number()
}

func (s *scanner) container(closer byte, depth int) bool {
	if depth > maxDepth {
		s.tooDeep = true
		return false
	}
	s.pos++
	s.space()
	if s.take(closer) {
		return true
	}
	for {
		if closer == '}' && !(s.string() && s.punctuation(':')) || !s.value(depth) {
			return false
		}
		if !s.punctuation(',') {
			return s.take(closer)
		}
	}
}

func (s *scanner) string() bool {
	if !s.take('"') {
		return false
	}
	for c := s.peek(); c >= ' '; c = s.peek() {
		s.pos++
		if c == '"' {
			return true
		}
		if c == '\\' && !s.escape() {
			return false
		}
	}
	return false
}

func (s *scanner) escape() bool {
	const hex = "0123456789abcdefABCDEF"
	if s.take('u') {
		for range 4 {
			if !s.takeAny(hex) {
				return false
			}
		}
		return true
	}
	return s.takeAny(`"\/bfnrt`)
}

func (s *scanner) word(word string) bool {
	for i := range len(word) {
		if !s.take(word[i]) {
			return false
		}
	}
	return true
}

func (s *scanner) number() bool {
	s.take('-')
	if !s.take('0') && !s.digits() {
		return false
	}
	if s.take('.') && !s.digits() {
		return false
	}
	if s.takeAny("eE") {
		s.takeAny("+-")
		return s.digits()
	}
	return true
}

func (s *scanner) digits() bool {
	start := s.pos
	for '0' <= s.peek() && s.peek() <= '9' {
		s.pos++
	}
	return s.pos > start
}

// skip moves past one value by counting brackets, so it needs no stack however deep the value is.
// It checks nothing, but stays within any text.
func (s *scanner) skip() Value {
	start := s.pos
	if c := s.peek(); c != '{' && c != '[' {
		s.value(0)
		return s.text[start:s.pos]
	}
	for depth := 0; s.pos < len(s.text); {
		switch s.peek() {
		case '"':
			s.string()
			continue
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		s.pos++
		if depth == 0 {
			break
		}
	}
	return s.text[start:s.pos]
}
