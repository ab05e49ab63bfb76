package csharp

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang/nominal"
)

// scanner scans the tokens that only C# has.
type scanner struct {
	*nominal.Scanner
	conditions []condition
	holes      int // the interpolations that are open
}

// condition is an open #if. All of its branches are read while each stands alone.
// After one that does not, such as the first of two heads for one body, the rest are dropped.
type condition struct {
	start   int // the first token of the branch
	dropped bool
	never   bool // the branch is "#if false"
}

func newScanner(s *nominal.Scanner) func() bool { return (&scanner{Scanner: s}).next }

func (s *scanner) next() bool {
	switch s.Rest[0] {
	case '#':
		line := s.Rest[:nominal.LineLength(s.Rest)]
		s.preprocess(strings.TrimSpace(line[1:]))
		s.Skip(len(line))
	case '"', '$', '@':
		prefix := s.Rest[:len(s.Rest)-len(strings.TrimLeft(s.Rest, "$@"))]
		rest := s.Rest[len(prefix):]
		if strings.HasPrefix(rest, `"`) {
			s.text(prefix)
		} else {
			// A name after "@" is never a keyword, and keeps its mark so that it does not read as one.
			n := len(prefix) + nominal.WordLength(rest)
			s.Emit(nominal.Name, s.Rest[:n], n)
		}
	default:
		return false
	}
	return true
}

func (s *scanner) preprocess(line string) {
	word := line[:nominal.WordLength(line)]
	if word == "if" {
		s.conditions = append(s.conditions, condition{start: s.Len(), never: strings.TrimSpace(line[len(word):]) == "false"})
	}
	if word != "elif" && word != "else" && word != "endif" || len(s.conditions) == 0 {
		return
	}
	c := &s.conditions[len(s.conditions)-1]
	if c.dropped || c.never {
		s.Truncate(c.start)
	} else if word != "endif" && len(s.conditions) < nominal.MaxDepth {
		c.dropped = !s.standsAlone(c.start)
	}
	if c.start, c.never = s.Len(), false; word == "endif" {
		s.conditions = s.conditions[:len(s.conditions)-1]
	}
}

// standsAlone reports whether the tokens from start on are whole declarations, statements or items.
func (s *scanner) standsAlone(start int) bool {
	depth := 0
	for i := start; i < s.Len() && depth >= 0; i++ {
		switch s.Text(i) {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
	}
	before, last := s.Text(start-1), s.Text(s.Len()-1)
	return start == s.Len() || depth == 0 && strings.Contains(";{}],:", before) && strings.Contains(";}]", last)
}

// run returns how many times c repeats at the start of text.
func run(text string, c byte) (n int) {
	for n < len(text) && text[n] == c {
		n++
	}
	return n
}

// text scans a string. An interpolated one becomes a literal and then, in square brackets, the code of each hole.
func (s *scanner) text(prefix string) {
	dollars, verbatim := strings.Count(prefix, "$"), strings.Contains(prefix, "@")
	quotes := run(s.Rest[len(prefix):], '"')
	raw := quotes >= 3 && !verbatim
	if !raw {
		quotes = 1
	}
	if prefix == "" && !raw {
		s.Quoted(`"`)
		return
	}
	s.Emit(nominal.Literal, `"`, len(prefix)+quotes)
	for s.Rest != "" && (raw || verbatim || s.Rest[0] != '\n') {
		c, n := s.Rest[0], 1
		if raw {
			n = run(s.Rest, c)
		}
		switch doubled := !raw && len(s.Rest) > 1 && s.Rest[1] == c; {
		case c == '\\' && !raw && !verbatim, doubled && (c == '{' || c == '"' && verbatim):
			s.Skip(2)
		case c == '"' && n >= quotes:
			s.Emit(nominal.Literal, `"`, n)
			return
		case c == '{' && dollars > 0 && n >= dollars && s.holes < nominal.MaxDepth:
			s.hole(n)
		default:
			s.Skip(n)
		}
	}
	s.Warn("a quote is not closed")
}

// hole scans the code of an interpolation that n braces open, up to its format or its end.
func (s *scanner) hole(n int) {
	s.Emit(nominal.Mark, "[", n)
	s.holes++
	for depth := 0; s.Rest != ""; s.Next() {
		switch c := s.Rest[0]; {
		case depth <= 0 && (c == '}' || c == ':' && !strings.HasPrefix(s.Rest, "::")):
			s.holes--
			s.Emit(nominal.Mark, "]", 1)
			return
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		}
	}
}
