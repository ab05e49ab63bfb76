package outline

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// preprocessor is what the scanner knows of C's directives. Macros are not expanded.
type preprocessor struct {
	muted      bool // tokens are dropped
	conditions []condition
	macros     []graph.Symbol
	includes   []imported
}

// condition is an #if that has yet to end.
type condition struct {
	depth, tokens int // as they were when its branch began
	inMuted       bool
	finished      bool // its other branches are dropped
}

var protocolBody = lazy.Compile(`^@protocol [^;\n]*\n`)

// cSpecial scans a directive, a raw string and a number such as 1'000. It passes over Objective-C's declarations.
func (s *scanner) cSpecial() bool {
	switch rest := s.rest(); {
	case rest[0] == '#' && s.newline:
		s.directive()
	case lang.IsDigit(rest[0]):
		n := s.nameLength(rest)
		for strings.HasPrefix(rest[n:], "'") && s.nameLength(rest[n+1:]) > 0 {
			n += 1 + s.nameLength(rest[n+1:])
		}
		s.take(literal, n)
	case rest[0] == '"' && s.is(len(s.tokens)-1, "R", "LR", "uR", "UR", "u8R") && s.text[s.pos-1] == 'R':
		delimiter, _, _ := strings.Cut(s.ahead()[1:], "(")
		s.str(1, quote{mark: ")" + delimiter + `"`, long: true, raw: true}, 0)
	case strings.HasPrefix(rest, "@interface"), rest[0] == '@' && protocolBody.MatchString(s.ahead()):
		s.skipPast("@end")
	default:
		return false
	}
	return true
}

func (s *scanner) directive() {
	start, line, doc := s.pos, s.line, ""
	if s.docStart >= 0 {
		doc = s.text[s.docStart:s.docEnd]
	}
	s.skipDirective()
	s.docStart = -1
	text := strings.TrimSpace(s.text[start+1 : s.pos])
	name := text[:s.nameLength(text)]
	argument := strings.TrimLeft(text[len(name):], " \t\\\n")
	switch subject := argument[:s.nameLength(argument)]; name {
	case "if", "ifdef", "ifndef":
		s.conditions = append(s.conditions, condition{depth: len(s.open), tokens: len(s.tokens), inMuted: s.muted})
		s.muted = s.muted || subject == "0" && !strings.Contains(argument, "||")
	case "else", "elif", "elifdef", "elifndef", "endif":
		s.endBranch(name == "endif")
	case "define":
		if subject != "" && !s.muted {
			head, _, _ := strings.Cut(s.text[start:s.pos], "\\\n")
			s.macros = append(s.macros, graph.Symbol{Name: strings.Clone(subject), Kind: graph.Macro,
				Line: line, EndLine: s.line, Signature: lang.Signature(head + "\n"), Doc: prose(doc)})
		}
	case "include", "import":
		if end := strings.IndexAny(argument[min(1, len(argument)):], `">`); end > 0 && !s.muted {
			s.includes = append(s.includes, imported{name: argument[1 : 1+end], line: line, isFile: true, beside: argument[0] == '"'})
		}
	}
}

// skipDirective moves to the end of a line that backslashes and comments may prolong.
func (s *scanner) skipDirective() {
	for quoted := false; s.pos < len(s.text) && s.text[s.pos] != '\n'; {
		switch rest := s.rest(); {
		case rest[0] == '\\':
			s.skip(2)
		case quoted || rest[0] != '/':
			s.pos, quoted = s.pos+1, quoted != (rest[0] == '"')
		case strings.HasPrefix(rest, "/*"):
			s.blockComment()
		case strings.HasPrefix(rest, "//") && !strings.HasSuffix(s.restOfLine(), `\`):
			s.pos += len(s.restOfLine())
		case strings.HasPrefix(rest, "//"):
			s.skipPast("\n")
		default:
			s.pos++
		}
	}
}

// endBranch lets every branch be read while each holds whole statements. Of two heads for one body, the first is kept.
func (s *scanner) endBranch(last bool) {
	if len(s.conditions) == 0 {
		return
	}
	c := &s.conditions[len(s.conditions)-1]
	if last {
		s.muted, s.conditions = c.inMuted, s.conditions[:len(s.conditions)-1]
		return
	}
	whole := len(s.tokens) == c.tokens || s.is(len(s.tokens)-1, ";", "}", ",")
	c.finished = c.finished || len(s.open) != c.depth || !whole
	s.muted, c.tokens = c.inMuted || c.finished, len(s.tokens)
}
