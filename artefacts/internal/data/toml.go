package data

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

const (
	bareKey    = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
	tomlDigits = `\d(_?\d)*`
	tomlDate   = `\d{4}-\d\d-\d\d`
	tomlTime   = `\d\d:\d\d(:\d\d(\.\d+)?)?`
)

var tomlLiteral = lazy.Compile(`^(true|false|[-+]?(inf|nan)` +
	`|[-+]?(0|[1-9](_?\d)*)(\.` + tomlDigits + `)?([eE][-+]?` + tomlDigits + `)?` +
	`|0x[[:xdigit:]](_?[[:xdigit:]])*|0o[0-7](_?[0-7])*|0b[01](_?[01])*` +
	`|` + tomlTime + `|` + tomlDate + `([Tt ]` + tomlTime + `([Zz]|[-+]\d\d:\d\d)?)?)$`)

// origin is how a table or list came to be, which decides what may add to it.
type origin int

const (
	assigned origin = iota // key = value: complete
	implied                // the a of [a.b]
	declared               // [a]
	dotted                 // the a of a.b = value
	repeated               // [[a]]
)

type slot struct {
	table *Node
	key   string
}

type tomlParser struct {
	scanner
	members map[slot]*Node
	origins map[*Node]origin
}

// ParseTOML reads TOML 1.0, and the line breaks in inline tables, short times
// and escapes that 1.1 adds. A table ends at the last line that adds to it.
func ParseTOML(text string) (*Node, error) {
	p := tomlParser{members: map[slot]*Node{}, origins: map[*Node]origin{}}
	return p.parse(strings.ReplaceAll(text, "\r\n", "\n"), func() *Node {
		root := p.open(Map)
		path := []*Node{root}
		for p.skip(); p.peek() != 0; p.skip() {
			if p.peek() == '[' {
				path = p.header(root)
			} else {
				p.assignment(path[len(path)-1])
			}
			p.extend(path)
			if p.span(" \t"); !in(p.peek(), "#\n\x00") {
				p.expected("the end of the line")
			}
		}
		return p.close(root)
	})
}

func (p *tomlParser) extend(tables []*Node) {
	line := p.line(p.pos - 1)
	for _, table := range tables {
		table.End, table.EndLine = p.pos, line
	}
}

// key reads a dotted key. Each part counts as a level of nesting.
func (p *tomlParser) key() []string {
	var parts []string
	for len(parts) == 0 || p.eat(".") {
		p.descend()
		if p.span(" \t"); in(p.peek(), `"'`) {
			parts = append(parts, p.quoted(p.rest()[:1]))
		} else if word := p.span(bareKey); word != "" {
			parts = append(parts, word)
		} else {
			p.expected("a key")
		}
		p.span(" \t")
	}
	return parts
}

func (p *tomlParser) add(table *Node, key string, start int, n *Node, o origin) *Node {
	if first := p.members[slot{table, key}]; first != nil {
		p.fail(start, "the key %q is already defined on line %d", key, first.Line)
	}
	table.Items = append(table.Items, p.name(n, key, start))
	p.members[slot{table, key}] = n
	if o != assigned {
		p.origins[n] = o
	}
	return n
}

// header reads [a.b] or [[a.b]], and returns the nodes from root to that table.
func (p *tomlParser) header(root *Node) []*Node {
	start, closer, want := p.pos, "]", declared
	if p.pos++; p.eat("[") {
		closer, want = "]]", repeated
	}
	keys := p.key()
	p.depth -= len(keys)
	p.need(closer, closer+" after the table's name")
	path := []*Node{root}
	for i, key := range keys {
		table, last := path[len(path)-1], i == len(keys)-1
		n := p.members[slot{table, key}]
		switch o := p.origins[n]; {
		case !last && o == assigned:
			n = p.add(table, key, start, &Node{Kind: Map, Start: start}, implied)
		case !last, o == repeated && want == repeated:
		case o == implied && want == declared:
			p.origins[n] = declared
		case want == repeated:
			n = p.add(table, key, start, &Node{Kind: List, Start: start}, repeated)
		default:
			n = p.add(table, key, start, &Node{Kind: Map, Start: start}, declared)
		}
		if path = append(path, n); n.Kind == List {
			if last {
				n.Items = append(n.Items, &Node{Kind: Map, Start: start, Line: p.line(start)})
			}
			path = append(path, n.Items[len(n.Items)-1])
		}
	}
	return path
}

func (p *tomlParser) assignment(table *Node) {
	start := p.pos
	keys := p.key()
	p.need("=", "= after the key")
	p.span(" \t")
	var path []*Node
	for _, key := range keys[:len(keys)-1] {
		n := p.members[slot{table, key}]
		if o := p.origins[n]; o != dotted && o != implied {
			n = p.add(table, key, start, &Node{Kind: Map, Start: start}, dotted)
		}
		table, path = n, append(path, n)
	}
	p.add(table, keys[len(keys)-1], start, p.value(), assigned)
	p.extend(path)
	p.depth -= len(keys)
}

func (p *tomlParser) value() *Node {
	n := p.open(Scalar)
	switch {
	case p.has("["):
		n.Kind = List
		p.sequence("]", p.skip, func() { n.Items = append(n.Items, p.value()) })
	case p.has("{"):
		n.Kind = Map
		p.sequence("}", p.skip, func() { p.assignment(n) })
	case p.has(`"""`), p.has("'''"):
		n.Text, n.Quoted = p.quoted(p.rest()[:3]), true
	case in(p.peek(), `"'`):
		n.Text, n.Quoted = p.quoted(p.rest()[:1]), true
	default:
		// The only space that a literal can hold is between a date and a time.
		n.Text = strings.TrimRight(p.until("\n,]}#"), " \t")
		if !tomlLiteral.MatchString(n.Text) {
			p.pos = n.Start
			p.expected("a value (text needs quotes)")
		}
		p.pos = n.Start + len(n.Text)
	}
	return p.close(n)
}

func (p *tomlParser) quoted(quote string) string {
	start, long := p.pos, len(quote) == 3
	if p.eat(quote); long {
		p.eat("\n")
	}
	var b strings.Builder
	for !p.eat(quote) {
		switch c := p.peek(); {
		case c == 0, c == '\n' && !long:
			p.fail(start, "the quote %s is never closed", quote)
		case c < ' ' && !in(c, "\t\n"), c == 0x7f:
			p.expected("text (a control character needs an escape)")
		case quote[0] != '"' || c != '\\':
			b.WriteByte(c)
			p.pos++
		case p.eat(`\`) && long && strings.HasPrefix(strings.TrimLeft(p.rest(), " \t"), "\n"):
			p.span(" \t\n")
		default:
			b.WriteRune(p.escape(`btnfre"\xuU`))
		}
	}
	// Up to two more quotes belong to the text, before the closing three.
	for i := 0; long && i < 2 && p.eat(quote[:1]); i++ {
		b.WriteByte(quote[0])
	}
	return b.String()
}
