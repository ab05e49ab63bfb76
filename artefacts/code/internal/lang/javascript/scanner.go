package javascript

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

type tokenKind uint8

const (
	eof  tokenKind = iota
	word           // a name or a keyword: most keywords can be names
	number
	quoted
	punctuation
)

// A scanner holds one token. It is copied to look ahead. Only the grammar can tell where a
// regular expression, a template or JSX text begins, so the parser asks for those.
type scanner struct {
	src        string
	tok        string
	kind       tokenKind
	start, end int
	previous   int    // where the token before ended
	newline    bool   // a line ended since then
	comment    string // the comment directly before the token
}

func (s *scanner) scan() {
	s.previous = s.end
	s.skipBlanks()
	rest, n := s.src[s.start:], 0
	switch {
	case rest == "":
		s.kind = eof
	case rest[0] == '"' || rest[0] == '\'':
		s.kind, n = quoted, quotedLength(rest)
	case lang.IsDigit(rest[0]) || rest[0] == '.' && len(rest) > 1 && lang.IsDigit(rest[1]):
		for s.kind = number; n < len(rest) && (rest[n] == '.' || isWordByte(rest[n])); {
			n++
		}
	default:
		if s.kind, n = word, wordLength(rest); n == 0 {
			s.kind, n = punctuation, punctuationLength(rest)
		}
	}
	s.tok, s.end = rest[:n], s.start+n
}

// skipBlanks moves start past white space and comments.
func (s *scanner) skipBlanks() {
	i, lines, run := s.end, 0, -1 // run is where adjacent line comments began
	s.newline, s.comment = false, ""
	for i < len(s.src) {
		switch rest := s.src[i:]; {
		case rest[0] == '\n':
			if s.newline, lines = true, lines+1; lines > 1 {
				s.comment, run = "", -1
			}
			i++
		case rest[0] <= ' ':
			i++
		case strings.HasPrefix(rest, "//"), i == 0 && strings.HasPrefix(rest, "#!"):
			line, _, _ := strings.Cut(rest, "\n")
			if rest[0] == '/' && (s.newline || s.end == 0) {
				if run < 0 {
					run = i
				}
				s.comment = s.src[run : i+len(line)]
			}
			i, lines = i+len(line), 0
		case strings.HasPrefix(rest, "/*"):
			body, _, _ := strings.Cut(rest[2:], "*/")
			s.comment, run, lines = rest[:min(len(body)+4, len(rest))], -1, 0
			s.newline = s.newline || strings.Contains(body, "\n")
			i += len(s.comment)
		default:
			r, size := utf8.DecodeRuneInString(rest)
			if r < utf8.RuneSelf || !isSpace(r) {
				s.start = i
				return
			}
			i += size
		}
	}
	s.start = i
}

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

func isWordByte(c byte) bool { return c < utf8.RuneSelf && lang.InName(c) || c == '$' }

func wordLength(text string) int {
	for i, r := range text {
		switch {
		case r >= utf8.RuneSelf && !isSpace(r), isWordByte(text[i]), r == '\\', r == '#' && i == 0:
		default:
			return i
		}
	}
	return len(text)
}

// quotedLength ends an unclosed string with its line, so that the next line is still read.
func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '\n':
			return i
		case text[0]:
			return i + 1
		}
	}
	return len(text)
}

// punctuationLength never joins "<" or ">" to what follows, as they may bracket type arguments.
func punctuationLength(text string) int {
	if len(text) > 2 {
		switch text[:3] {
		case "...", "===", "!==", "**=", "&&=", "||=", "??=":
			return 3
		}
	}
	if len(text) > 1 {
		switch text[:2] {
		case "=>", "==", "!=", "++", "--", "**", "&&", "||", "??", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=":
			return 2
		case "?.":
			if len(text) == 2 || !lang.IsDigit(text[2]) {
				return 2
			}
		}
	}
	return 1
}

// regexp extends the token "/" or "/=" over the regular expression that it begins.
func (s *scanner) regexp() {
	i, class := s.start+1, false
	for ; i < len(s.src) && s.src[i] != '\n' && (class || s.src[i] != '/'); i++ {
		switch s.src[i] {
		case '\\':
			i++
		case '[', ']':
			class = s.src[i] == '['
		}
	}
	if i < len(s.src) && s.src[i] == '/' {
		i += 1 + wordLength(s.src[i+1:])
	}
	s.end = min(i, len(s.src))
}

// templateText moves past a template's text, and reports whether "${" ended it.
func (s *scanner) templateText() bool {
	for i := s.end; i < len(s.src); i++ {
		switch {
		case s.src[i] == '\\':
			i++
		case s.src[i] == '`':
			s.end = i + 1
			return false
		case strings.HasPrefix(s.src[i:], "${"):
			s.end = i + 2
			return true
		}
	}
	s.end = len(s.src)
	return false
}

// skipTo moves to the next of the given characters, or to the end.
func (s *scanner) skipTo(chars string) {
	if i := strings.IndexAny(s.src[s.end:], chars); i >= 0 {
		s.end += i
	} else {
		s.end = len(s.src)
	}
}

// unquote drops the quotes of a string, and leaves its escapes as written.
func unquote(text string) string {
	return strings.TrimSuffix(text[1:], text[:1])
}

// prose returns a comment without its marks.
func prose(comment string) string {
	var text strings.Builder
	for line := range strings.Lines(strings.TrimSuffix(comment, "*/")) {
		text.WriteString(strings.TrimSpace(strings.TrimLeft(line, " \t/*")))
		text.WriteByte('\n')
	}
	return strings.TrimSpace(text.String())
}
