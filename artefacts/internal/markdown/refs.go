package markdown

import "strings"

// RefKind says what a Ref is.
type RefKind int

// The kinds of reference.
const (
	Code   RefKind = iota // a code span's content
	Link                  // the target of a link, an image or a reference definition
	Import                // what follows an @ that starts a word; it may as well be a user or a package
)

// Ref is something that prose refers to. The document's [Start:End] is Text,
// as written: escapes, percent signs and #fragments are left in.
type Ref struct {
	Kind             RefKind
	Text             string
	Line, Start, End int
}

// Refs returns the references in text, in order. Code blocks and comments hold none.
func Refs(text string) []Ref {
	var refs []Ref
	for _, b := range Blocks(text) {
		refs = append(refs, b.Refs(text)...)
	}
	return refs
}

// Refs returns the references in a block of text.
func (b Block) Refs(text string) []Ref {
	if b.IsCode() || b.Kind == Comment {
		return nil
	}
	first, last := b.Lines[0], b.Lines[len(b.Lines)-1]
	s := inline{text: text[:last.Start+len(last.Text)], lines: b.Lines, at: first.Start}
	s.ticks = tickRuns(s.text, s.at)
	s.lastComment = s.at + strings.LastIndex(s.text[s.at:], "-->")
	s.scan()
	return s.refs
}

// inline reads one block. Whatever looks ahead for an end that may be missing
// is indexed beforehand or bounded, which keeps it linear.
type inline struct {
	text        string // the document, up to the block's end
	lines       []Line // from the line of the latest reference
	at          int
	ticks       map[int][]int // the offsets of the runs of backticks ahead, by length
	lastComment int           // the offset of the last "-->"
	refs        []Ref
}

func (s *inline) scan() {
	begin, brackets := s.at, 0
	for s.at < len(s.text) {
		rest := s.text[s.at:]
		switch {
		case rest[0] == '\\':
			s.at += 2
		case rest[0] == '`':
			s.code()
		case strings.HasPrefix(rest, "<!--") && s.at < s.lastComment:
			s.at += strings.Index(rest, "-->") + len("-->")
		case rest[0] == '@' && s.startsWord(begin):
			s.importPath()
		case rest[0] == '[':
			if !s.definition(begin) {
				brackets++
				s.at++
			}
		case rest[0] == ']' && brackets > 0:
			brackets--
			s.at++
			s.link()
		default:
			s.at++
		}
	}
}

func (s *inline) emit(kind RefKind, start, end int) {
	for len(s.lines) > 1 && start > s.lines[0].Start+len(s.lines[0].Text) {
		s.lines = s.lines[1:]
	}
	// A span that opens at the end of a quoted line starts after the next ">".
	if start = max(start, s.lines[0].Start); start < end {
		s.refs = append(s.refs, Ref{kind, s.text[start:end], s.lines[0].Number, start, end})
	}
}

func tickRuns(text string, from int) map[int][]int {
	runs := map[int][]int{}
	for i := from; i < len(text); i++ {
		if n := ticksAt(text, i); n > 0 {
			runs[n] = append(runs[n], i)
			i += n
		}
	}
	return runs
}

func ticksAt(text string, i int) int {
	n := 0
	for i+n < len(text) && text[i+n] == '`' {
		n++
	}
	return n
}

// code reads a span, which ends at the next run of as many backticks.
func (s *inline) code() {
	n := ticksAt(s.text, s.at)
	s.at += n
	for len(s.ticks[n]) > 0 && s.ticks[n][0] < s.at {
		s.ticks[n] = s.ticks[n][1:]
	}
	if len(s.ticks[n]) == 0 {
		return
	}
	end := s.ticks[n][0]
	start := s.skipBlanks(s.at)
	s.emit(Code, start, start+len(strings.TrimRight(s.text[start:end], " \t\r\n")))
	s.at = end + n
}

// startsWord reports whether only emphasis lies between the offset and the
// white space before it. That rules out mail addresses and name@version.
func (s *inline) startsWord(begin int) bool {
	before := strings.TrimRight(s.text[begin:s.at], "*_")
	return before == "" || isBlank(before[len(before)-1])
}

func (s *inline) importPath() {
	start := s.at + 1
	for s.at = start; s.at < len(s.text) && !isBlank(s.text[s.at]) && strings.IndexByte("`<[]|", s.text[s.at]) < 0; s.at++ {
		if strings.HasPrefix(s.text[s.at:], `\ `) {
			s.at++
		}
	}
	// The sentence's own punctuation is no part of the path.
	s.emit(Import, start, start+len(strings.TrimRight(s.text[start:s.at], `.,;:!?)*_"'`)))
}

// link reads the `(target "title")` that may follow a closing bracket.
func (s *inline) link() {
	if !strings.HasPrefix(s.text[s.at:], "(") {
		return
	}
	start, end, next := s.target(s.at + 1)
	next = s.skipBlanks(s.skipTitle(next))
	if strings.HasPrefix(s.text[next:], ")") {
		s.emit(Link, start, end)
		s.at = next + 1
	}
}

// definition reads a line of the form `[label]: target "title"`. A footnote is not one.
func (s *inline) definition(begin int) bool {
	before := strings.TrimRight(s.text[begin:s.at], " \t>")
	rest := s.text[s.at+1:]
	if before != "" && !strings.HasSuffix(before, "\n") || strings.HasPrefix(rest, "^") {
		return false
	}
	label := strings.IndexAny(rest, "[]\n")
	if label < 1 || !strings.HasPrefix(rest[label:], "]:") {
		return false
	}
	start, end, next := s.target(s.at + 1 + label + len("]:"))
	next = s.skipTitle(next)
	if after := strings.TrimLeft(s.text[next:], " \t\r"); after != "" && after[0] != '\n' {
		return false
	}
	s.emit(Link, start, end)
	s.at = next
	return true
}

// target reads a link's target, bare or in angle brackets; next is the offset after it.
func (s *inline) target(from int) (start, end, next int) {
	const maxParentheses = 8 // so that a run of "](" is not read again from each one
	start = s.skipBlanks(from)
	if strings.HasPrefix(s.text[start:], "<") {
		if n := strings.IndexAny(s.text[start+1:], "<>\n"); n >= 0 && s.text[start+1+n] == '>' {
			return start + 1, start + 1 + n, start + 2 + n
		}
		return from, from, from
	}
	depth := 0
	for end = start; end < len(s.text) && !isBlank(s.text[end]); end++ {
		switch s.text[end] {
		case '\\':
			if end+1 < len(s.text) && !isBlank(s.text[end+1]) {
				end++
			}
		case '(':
			if depth++; depth > maxParentheses {
				return from, from, from
			}
		case ')':
			if depth--; depth < 0 {
				return start, end, end
			}
		}
	}
	return start, end, end
}

// skipTitle returns the offset after the title that follows from, or from if none does.
func (s *inline) skipTitle(from int) int {
	at := s.skipBlanks(from)
	for _, pair := range []string{`""`, `''`, `()`} {
		if strings.HasPrefix(s.text[at:], pair[:1]) {
			if n := strings.IndexAny(s.text[at+1:], pair); n >= 0 && s.text[at+1+n] == pair[1] {
				return at + n + 2
			}
		}
	}
	return from
}

func (s *inline) skipBlanks(at int) int {
	for at < len(s.text) && isBlank(s.text[at]) {
		at++
	}
	return at
}
