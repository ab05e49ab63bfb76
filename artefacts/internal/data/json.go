package data

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var jsonLiteral = lazy.Compile(`^(true|false|-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?)$`)

type jsonParser struct{ scanner }

// ParseJSON reads JSON, allowing comments and trailing commas as editors do.
func ParseJSON(text string) (*Node, error) {
	var p jsonParser
	return p.parse(text, func() *Node {
		p.space()
		root := p.value()
		if p.space(); p.peek() != 0 {
			p.expected("nothing after the top value")
		}
		return root
	})
}

// comment consumes one comment, if a whole one is at the cursor.
func (p *jsonParser) comment() bool {
	if p.has("//") {
		p.until("\r\n")
		return true
	}
	if p.has("/*") {
		if i := strings.Index(p.rest()[2:], "*/"); i >= 0 {
			p.pos += i + len("/**/")
			return true
		}
	}
	return false
}

func (p *jsonParser) space() {
	for p.span(" \t\r\n"); p.comment(); {
		p.span(" \t\r\n")
	}
	if p.has("/*") {
		p.fail(p.pos, "/* is never closed by */")
	}
}

func (p *jsonParser) value() *Node {
	n := p.open(Scalar)
	switch p.peek() {
	case '{':
		n.Kind = Map
		p.sequence("}", p.space, func() { n.Items = append(n.Items, p.member()) })
	case '[':
		n.Kind = List
		p.sequence("]", p.space, func() { n.Items = append(n.Items, p.value()) })
	case '"':
		n.Text, n.Quoted = p.quoted(), true
	default:
		switch word := p.until(" \t\r\n,]}/"); {
		case word == "null":
			n.Kind = Null
		case jsonLiteral.MatchString(word):
			n.Text = word
		default:
			p.pos = n.Start
			p.expected("a value (text needs double quotes)")
		}
	}
	return p.close(n)
}

func (p *jsonParser) member() *Node {
	start := p.pos
	if p.peek() != '"' {
		p.expected("a key in double quotes")
	}
	key := p.quoted()
	p.space()
	p.need(":", "a colon after the key")
	p.space()
	return p.name(p.value(), key, start)
}

func (p *jsonParser) quoted() string {
	var b strings.Builder
	for p.pos++; !p.eat(`"`); {
		switch c := p.peek(); {
		case c < ' ':
			p.expected("a closing quote")
		case p.eat(`\`):
			b.WriteRune(p.escape(`"\/bfnrtu`))
		default:
			b.WriteByte(c)
			p.pos++
		}
	}
	return b.String()
}

// StripJSON turns comments, trailing commas and a byte order mark into spaces,
// so that encoding/json can read the text and its offsets still hold.
func StripJSON(text string) string {
	p := jsonParser{scanner{text: text}}
	out := []byte(text)
	comma := -1 // the last token, if it was a comma
	for p.span(" \t\r\n"); p.pos < len(text); p.span(" \t\r\n") {
		start, c := p.pos, p.peek()
		if start == 0 && p.eat(bom) || p.comment() {
			for i := start; i < p.pos; i++ {
				if out[i] != '\n' {
					out[i] = ' '
				}
			}
			continue
		}
		if p.has("/*") {
			break
		}
		if in(c, "]}") && comma >= 0 {
			out[comma] = ' '
		}
		comma = -1
		p.pos++
		switch c {
		case ',':
			comma = start
		case '"':
			for p.until(`"\`); p.eat(`\`); p.until(`"\`) {
				p.pos = min(p.pos+1, len(text))
			}
			p.eat(`"`)
		}
	}
	return string(out)
}
