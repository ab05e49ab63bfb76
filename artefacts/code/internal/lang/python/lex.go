package python

import (
	"fmt"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// maxNesting bounds brackets and blocks, and with them all recursion. CPython stops no later.
const maxNesting = 200

type tokenKind uint8

const (
	tName tokenKind = iota + 1
	tKeyword
	tNumber
	tString
	tOperator
	tOpen // a bracket; an f-string is a bracket too, with a bracket inside for each field
	tClose
)

type token struct {
	text      string
	kind      tokenKind
	at        int // offset in the source
	line, end int
	size      int // tokens to step over to pass it, with all that it encloses
}

// lexer reads one logical line at a time, so a file's tokens are never all in memory.
type lexer struct {
	src       string
	pos, line int
	tokens    []token
	open      []int // the unclosed brackets, as indexes of tokens
	warning   lang.Warning
}

// next returns the next logical line, with balanced brackets, or nothing at the end. It reuses the tokens.
func (l *lexer) next() (tokens []token, indent int) {
	l.tokens = l.tokens[:0]
	for len(l.tokens) == 0 && l.pos < len(l.src) {
		for indent = 0; l.peek(0) == ' ' || l.peek(0) == '\t' || l.peek(0) == '\f'; l.pos++ {
			switch l.peek(0) {
			case ' ':
				indent++
			case '\t':
				indent += 8 - indent%8
			case '\f':
				indent = 0
			}
		}
		l.code(false)
		l.abandon(0)
	}
	return l.tokens, indent
}

func (l *lexer) peek(ahead int) byte {
	if l.pos+ahead < len(l.src) {
		return l.src[l.pos+ahead]
	}
	return 0
}

// code reads to the end of the logical line or, in an f-string's field, of the expression.
func (l *lexer) code(field bool) {
	floor := len(l.open)
	for l.pos < len(l.src) {
		c, start := l.src[l.pos], l.pos
		switch {
		case c == ' ', c == '\t', c == '\f', c == '\r':
			l.pos++
		case c == '\n':
			if len(l.open) == 0 || startsStatement(l.src[l.pos+1:]) {
				if !field {
					l.pos, l.line = l.pos+1, l.line+1
				}
				return
			}
			l.pos, l.line = l.pos+1, l.line+1
		case c == '\\' && l.peek(1) == '\n':
			l.pos, l.line = l.pos+2, l.line+1
		case c == '#':
			for l.pos < len(l.src) && l.src[l.pos] != '\n' {
				l.pos++
			}
		case field && len(l.open) == floor && lang.OneOf(c, '}', ':', '!') && !strings.HasPrefix(l.src[l.pos:], "!="):
			return
		case c == '"' || c == '\'':
			l.quoted(start)
		case lang.InName(c):
			l.word()
		case c == '(' || c == '[' || c == '{':
			l.pos++
			l.push(start)
		case c == ')' || c == ']' || c == '}':
			if l.pos++; len(l.open) == floor {
				l.warning.Note(l.line, "a closing bracket matches nothing")
				continue
			}
			if opener := l.tokens[l.open[len(l.open)-1]]; !strings.Contains("() [] {}", opener.text+string(c)) {
				l.warning.Note(opener.line, "a bracket is closed by one of another kind")
			}
			l.pop(start, l.line)
		default:
			l.operator()
		}
	}
}

// startsStatement reports whether a line cannot continue an expression, which is how an unclosed bracket ends.
func startsStatement(line string) bool {
	line = strings.TrimLeft(line, " \t")
	switch word := leadingWord(line); word {
	case "def", "class", "return", "import", "raise", "try", "while", "with":
		return true
	case "async":
		return strings.HasPrefix(line, "async def ")
	}
	return false
}

func leadingWord(s string) string {
	n := 0
	for n < len(s) && lang.InName(s[n]) {
		n++
	}
	return s[:n]
}

func (l *lexer) word() {
	start, word := l.pos, leadingWord(l.src[l.pos:])
	l.pos += len(word)
	switch word {
	case "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del", "elif", "else", "except",
		"finally", "for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal", "not", "or", "pass",
		"raise", "return", "try", "while", "with", "yield", "None", "True", "False":
		l.emit(tKeyword, start, l.line)
		return
	}
	switch {
	case word[0] <= '9':
		if l.peek(0) == '.' {
			l.pos++
		}
		l.emit(tNumber, start, l.line)
	case (l.peek(0) == '"' || l.peek(0) == '\'') && len(word) <= 2 && strings.Trim(word, "rRbBuUfFtT") == "":
		l.quoted(start)
	default:
		l.emit(tName, start, l.line)
	}
}

func (l *lexer) operator() {
	start, c := l.pos, l.peek(0)
	if c < ' ' || lang.OneOf(c, '$', '?', '`', '\\') {
		l.warning.Note(l.line, fmt.Sprintf("%q is not Python", c))
	}
	switch {
	case strings.HasPrefix(l.src[start:], "..."):
		l.pos += 3
		l.emit(tNumber, start, l.line)
		return
	case c == l.peek(1) && strings.IndexByte("*/<>", c) >= 0, c == '-' && l.peek(1) == '>':
		l.pos++
	}
	if l.pos++; l.peek(0) == '=' && c != ',' {
		l.pos++
	}
	l.emit(tOperator, start, l.line)
}

func (l *lexer) emit(kind tokenKind, start, line int) {
	l.tokens = append(l.tokens, token{l.src[start:l.pos], kind, start, line, l.line, 1})
}

// push opens a bracket. One that is nested too deeply ends the file.
func (l *lexer) push(start int) {
	l.open = append(l.open, len(l.tokens))
	l.emit(tOpen, start, l.line)
	if len(l.open) > maxNesting {
		l.warning.Note(l.line, "brackets are nested too deeply")
		l.pos = len(l.src)
	}
}

func (l *lexer) pop(start, line int) {
	opener := l.open[len(l.open)-1]
	l.open = l.open[:len(l.open)-1]
	l.tokens = append(l.tokens, token{l.src[start:l.pos], tClose, start, line, line, 1})
	l.tokens[opener].size = len(l.tokens) - opener
}

// abandon closes the brackets that were left open above floor.
func (l *lexer) abandon(floor int) {
	for len(l.open) > floor {
		l.warning.Note(l.tokens[l.open[floor]].line, "a bracket is never closed")
		l.pop(l.pos, l.tokens[len(l.tokens)-1].end)
	}
}

// quoted reads a string whose prefix begins at start.
func (l *lexer) quoted(start int) {
	prefix, line, quote := l.src[start:l.pos], l.line, l.src[l.pos:l.pos+1]
	if l.peek(1) == quote[0] && l.peek(2) == quote[0] {
		quote = l.src[l.pos : l.pos+3]
	}
	l.pos += len(quote)
	formatted := strings.ContainsAny(prefix, "fFtT")
	if formatted {
		l.push(start)
	}
	if l.text(quote, formatted, strings.ContainsAny(prefix, "rR"), false); strings.HasPrefix(l.src[l.pos:], quote) {
		l.pos += len(quote)
	} else {
		l.warning.Note(line, "a string is never closed")
	}
	if formatted {
		l.pop(l.pos, l.line)
	} else {
		l.emit(tString, start, line)
	}
}

// text reads up to a string's closing quote, or the brace that ends a format spec.
func (l *lexer) text(quote string, formatted, raw, spec bool) {
	for l.pos < len(l.src) {
		switch c := l.src[l.pos]; {
		case c == quote[0] && strings.HasPrefix(l.src[l.pos:], quote), c == '}' && spec,
			c == '\n' && len(quote) == 1 && (!spec || startsStatement(l.src[l.pos+1:])):
			return
		case c == '\n':
			l.line++
		case c == '\\' && !raw && l.peek(1) == 'N' && l.peek(2) == '{':
			l.pos += 2
		case c == '\\' && l.pos+1 < len(l.src) && l.peek(1) != '{' && l.peek(1) != '}':
			if l.pos++; l.peek(0) == '\n' {
				l.line++
			}
		case c == '{' && formatted && !spec && l.peek(1) == '{':
			l.pos++
		case c == '{' && formatted:
			l.pos++
			l.push(l.pos - 1)
			floor := len(l.open)
			l.code(true)
			l.abandon(floor)
			l.text(quote, true, raw, true)
			l.pop(l.pos, l.line)
			continue
		}
		l.pos++
	}
}

// content returns what stands between a string token's quotes.
func (t token) content() string {
	text := t.text[strings.IndexAny(t.text, `"'`):]
	quote := text[:1]
	if len(text) >= 6 && text[1] == text[0] && text[2] == text[0] {
		quote = text[:3]
	}
	return strings.TrimSuffix(text[len(quote):], quote)
}
