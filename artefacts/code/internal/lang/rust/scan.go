package rust

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// maxDepth bounds the nesting of brackets, types and imports.
const maxDepth = 200

type tokenKind uint8

const (
	punctuation tokenKind = iota
	word                  // a name; a raw one, such as r#fn, keeps its prefix
	keyword
	literal // lifetimes and labels too
)

type token struct {
	text      string
	pos, line int32
	last      int32 // for an opening bracket the index of its partner, otherwise the token's own
	kind      tokenKind
}

// source is the tokens of a file.
type source struct {
	text    string
	tokens  []token
	docs    map[int]string // by the token that follows; the file's own is at -1
	warning lang.Warning
}

func scan(text string) *source {
	s := &source{text: text, tokens: make([]token, 0, len(text)/6), docs: map[int]string{}}
	var open []int32
	var doc, fileDoc []string
	line := int32(1)
	for pos := 0; pos < len(text); {
		rest := text[pos:]
		if size := blank(rest); size > 0 {
			if pos += size; rest[0] == '\n' {
				line++
			}
			continue
		}
		size, kind := measure(rest)
		if pos == 0 && strings.HasPrefix(rest, "#!/") {
			size, kind = len(firstLine(rest)), literal
		}
		if size < 0 {
			s.warning.Note(int(line), "a string or comment is not closed")
			break
		}
		switch t := rest[:size]; {
		case t[0] != '/' || size == 1:
			if doc != nil {
				s.docs[len(s.tokens)], doc = strings.Join(doc, "\n"), nil
			}
			s.tokens = append(s.tokens, token{t, int32(pos), line, int32(len(s.tokens)), kind})
			open = s.pair(open)
		case size > 2 && t[2] == '!' && len(open) == 0:
			fileDoc = append(fileDoc, unmark(t))
		case size > 2 && t[2] == t[1] && (size == 3 || !lang.OneOf(t[3], t[1], '/')):
			doc = append(doc, unmark(t))
		}
		if len(open) > maxDepth {
			s.warning.Note(int(line), fmt.Sprintf("brackets are nested over %d deep", maxDepth))
			break
		}
		if kind == literal {
			line += int32(strings.Count(rest[:size], "\n"))
		}
		pos += size
	}
	if len(open) > 0 {
		s.warning.Note(int(s.tokens[open[0]].line), s.tokens[open[0]].text+" is not closed")
		last := s.tokens[len(s.tokens)-1]
		for i := len(open) - 1; i >= 0; i-- {
			s.tokens[open[i]].last = int32(len(s.tokens))
			s.tokens = append(s.tokens, token{pos: last.pos, line: last.line, last: int32(len(s.tokens))})
		}
	}
	s.docs[-1] = strings.Join(fileDoc, "\n")
	return s
}

// pair matches the newest token with the open brackets, and returns those still open.
func (s *source) pair(open []int32) []int32 {
	t := s.tokens[len(s.tokens)-1]
	switch t.text {
	case "(", "[", "{":
		return append(open, t.last)
	case ")", "]", "}":
		opener := "([{"[strings.Index(")]}", t.text)]
		for i := len(open) - 1; i >= 0; i-- {
			o := &s.tokens[open[i]]
			if o.text[0] == opener {
				o.last = t.last
				return open[:i]
			}
			if o.text == "{" { // so that a fault stays within its block
				break
			}
			s.warning.Note(int(o.line), o.text+" is not closed")
		}
		s.warning.Note(int(t.line), t.text+" closes nothing")
	}
	return open
}

// measure returns the size and kind of the token or comment that starts text; the size is negative if it never ends.
func measure(text string) (int, tokenKind) {
	switch c := text[0]; {
	case c == '"':
		return quoted(text, 0), literal
	case c == '\'':
		if _, size := utf8.DecodeRuneInString(text[1:]); strings.HasPrefix(text[1:], `\`) || strings.HasPrefix(text[1+size:], "'") {
			return quoted(text, 0), literal
		}
		return wordEnd(text, 1), literal
	case lang.IsDigit(c):
		return wordEnd(text, 0), literal
	case lang.InName(c):
		return measureWord(text)
	}
	switch text[:min(2, len(text))] {
	case "//":
		return len(firstLine(text)), literal
	case "/*":
		return blockComment(text), literal
	case "::", "->", "=>", "==", "!=", "&&", "||", "..":
		return 2, punctuation
	}
	return 1, punctuation
}

func measureWord(text string) (int, tokenKind) {
	end := wordEnd(text, 0)
	switch text[:end] {
	case "b", "c":
		if strings.HasPrefix(text[end:], `"`) || strings.HasPrefix(text, "b'") {
			return quoted(text, end), literal
		}
	case "r", "br", "cr":
		body := strings.TrimLeft(text[end:], "#")
		hashes := text[end : len(text)-len(body)]
		if strings.HasPrefix(body, `"`) {
			_, after, closed := strings.Cut(body[1:], `"`+hashes)
			if !closed {
				return -1, literal
			}
			return len(text) - len(after), literal
		}
		if end == 1 && hashes == "#" && wordEnd(text, 2) > 2 {
			return wordEnd(text, 2), word
		}
	case "as", "async", "await", "break", "const", "continue", "dyn", "else", "enum", "extern", "false", "fn", "for", "if", "impl", "in", "let",
		"loop", "match", "mod", "move", "mut", "pub", "ref", "return", "static", "struct", "trait", "true", "type", "unsafe", "use", "where", "while":
		return end, keyword
	}
	return end, word
}

// blank returns the size of the space that starts text, or 0. Pasted code often has no-break spaces.
func blank(text string) int {
	if r, size := utf8.DecodeRuneInString(text); r <= ' ' || r >= utf8.RuneSelf && unicode.IsSpace(r) {
		return size
	}
	return 0
}

func wordEnd(text string, i int) int {
	for i < len(text) && lang.InName(text[i]) && (text[i] < utf8.RuneSelf || blank(text[i:]) == 0) {
		i++
	}
	return i
}

// quoted returns the end of the literal whose quote is at start.
func quoted(text string, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[start]:
			return i + 1
		}
	}
	return -1
}

func blockComment(text string) int {
	for i, depth := 0, 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			i, depth = i+1, depth+1
		case "*/":
			if i, depth = i+1, depth-1; depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// unmark returns a doc comment without its marks.
func unmark(comment string) string {
	if comment[1] == '/' {
		return strings.TrimSpace(comment[3:])
	}
	lines := strings.Split(strings.TrimSuffix(comment[3:], "*/"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line), "*"))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
