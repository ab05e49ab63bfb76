package data

import (
	"strings"
)

// flow reads an inline value with the properties before it.
func (p *yamlParser) flow(parent int, bracketed bool) *Node {
	props := properties{aliased: p.aliased}
	for p.property(&props) {
		p.skip()
	}
	if props.anchor+props.tag != "" && in(p.peek(), ",]}") {
		return p.apply(props, p.close(p.open(Null)))
	}
	return p.apply(props, p.inline(parent, bracketed))
}

// inline reads any value that does not depend on indentation for its shape.
func (p *yamlParser) inline(parent int, bracketed bool) *Node {
	switch c := p.peek(); {
	case c == '[':
		n := p.open(List)
		p.sequence("]", p.skip, func() { n.Items = append(n.Items, p.flowItem()) })
		return p.close(n)
	case c == '{':
		n := p.open(Map)
		p.sequence("}", p.skip, func() {
			start := p.pos
			n.Items = append(n.Items, p.flowMember(p.flow(-1, true), start))
		})
		return p.close(p.merge(n))
	case c == '*':
		return p.alias()
	case in(c, `"'`):
		return p.quoted()
	case in(c, ",]}#&!|>%@`\x00"), p.indicator("-"), p.indicator("?"), p.indicator(":"):
		p.expected("a value (text that starts with punctuation needs quotes)")
	}
	return p.plain(parent, bracketed)
}

// flowItem reads an item in [ ], where "key: value" is a map of one member.
func (p *yamlParser) flowItem() *Node {
	start := p.pos
	item := p.flow(-1, true)
	if p.span(" \t"); p.peek() != ':' {
		return item
	}
	n := p.open(Map)
	n.Start, n.Items = start, []*Node{p.flowMember(item, start)}
	return p.close(n)
}

func (p *yamlParser) flowMember(key *Node, start int) *Node {
	if p.skip(); p.eat(":") {
		if p.skip(); !in(p.peek(), ",]}") {
			return p.member(key, p.flow(-1, true), start)
		}
	}
	return p.member(key, p.close(p.open(Null)), start)
}

func (p *yamlParser) alias() *Node {
	n := p.open(Null)
	target, ok := p.anchors[p.until(" \t\n,[]{}")[1:]]
	if !ok {
		p.fail(n.Start, "* names no anchor defined above (text that starts with * needs quotes)")
	}
	if p.aliased += target.size; p.aliased > maxAliasBytes {
		p.fail(n.Start, "aliases repeat more than %d MiB of text", maxAliasBytes>>20)
	}
	n.Kind, n.Text, n.Quoted, n.Items = target.node.Kind, target.node.Text, target.node.Quoted, target.node.Items
	return p.close(n)
}

// plainLine reads unquoted text as far as this line has it.
func (p *yamlParser) plainLine(bracketed bool) string {
	start, end := p.pos, p.pos
	for ; !in(p.peek(), "\n\x00") && !p.indicator(":"); p.pos++ {
		c := p.peek()
		comment := c == '#' && (p.pos > end || p.pos == start)
		endsItem := in(c, ",[]{}") || c == ':' && in(p.at(p.pos+1), ",[]{}")
		if comment || bracketed && endsItem {
			break
		}
		if !in(c, " \t") {
			end = p.pos + 1
		}
	}
	p.pos = end
	return p.text[start:end]
}

// plain reads unquoted text, which runs on over lines indented further than parent.
func (p *yamlParser) plain(parent int, bracketed bool) *Node {
	n := p.open(Scalar)
	var b strings.Builder
	b.WriteString(p.plainLine(bracketed))
	for {
		end := p.pos
		breaks := strings.Count(p.span(" \t\n"), "\n")
		more := ""
		if breaks > 0 && !p.ended() && p.indent() > parent {
			more = p.plainLine(bracketed)
		}
		if more == "" {
			p.pos = end
			break
		}
		b.WriteString(fold(breaks) + more)
	}
	switch b.String() {
	case "", "~", "null", "Null", "NULL":
		n.Kind = Null
	default:
		n.Text = b.String()
	}
	return p.close(n)
}

// indent counts the spaces that begin this line.
func (p *yamlParser) indent() int {
	return p.column() - len(strings.TrimLeft(p.margin(), " "))
}

// fold is what a run of line breaks means in folded text.
func fold(breaks int) string {
	if breaks == 1 {
		return " "
	}
	return strings.Repeat("\n", breaks-1)
}

func (p *yamlParser) quoted() *Node {
	n := p.open(Scalar)
	quote := p.peek()
	p.pos++
	var b strings.Builder
	for {
		switch c := p.peek(); {
		case p.ended():
			p.fail(n.Start, "the quote %c is never closed", quote)
		case quote == '\'' && p.eat("''"):
			b.WriteByte('\'')
		case c == quote:
			p.pos++
			n.Text, n.Quoted = b.String(), true
			return p.close(n)
		case quote == '"' && p.eat("\\\n"):
			b.WriteString(strings.Repeat("\n", strings.Count(p.span(" \t\n"), "\n")))
		case quote == '"' && p.eat(`\`):
			b.WriteRune(p.escape("0abtnvfreN_LP\t \"/\\xuU"))
		case in(c, " \t\n"):
			space := p.span(" \t\n")
			if breaks := strings.Count(space, "\n"); breaks > 0 {
				space = fold(breaks)
			}
			b.WriteString(space)
		default:
			b.WriteByte(c)
			p.pos++
		}
	}
}

// blockScalar reads the lines under a | or > header.
func (p *yamlParser) blockScalar(parent int) *Node {
	n := p.open(Scalar)
	folded := p.peek() == '>'
	p.pos++
	header := p.span("+-123456789")
	if p.span(" \t"); len(header) > 2 || !in(p.peek(), "#\n\x00") {
		p.expected("the end of the line after | or > (text that starts with one needs quotes)")
	}
	p.until("\n")
	indent := -1 // until the first line of text shows it
	if digit := strings.Trim(header, "+-"); digit != "" {
		indent = max(parent, 0) + int(digit[0]-'0')
	}
	var b strings.Builder
	end, breaks, joinable := p.pos, -1, false // the header's own line break is not text
	for p.eat("\n") {
		if breaks++; p.ended() {
			break
		}
		line := p.until("\n")
		spaces := len(line) - len(strings.TrimLeft(line, " "))
		if spaces == len(line) && (indent < 0 || spaces <= indent) {
			continue
		}
		if indent < 0 {
			indent = max(spaces, parent+1)
		}
		if spaces < indent {
			break
		}
		line = line[indent:]
		prose := folded && !in(line[0], " \t")
		if prose && joinable {
			b.WriteString(fold(breaks))
		} else {
			b.WriteString(strings.Repeat("\n", breaks))
		}
		b.WriteString(line)
		end, breaks, joinable = p.pos, 0, prose
	}
	switch {
	case strings.Contains(header, "+"):
		b.WriteString(strings.Repeat("\n", max(breaks, 0)))
	case !strings.Contains(header, "-") && b.Len() > 0:
		b.WriteByte('\n')
	}
	p.pos = end
	n.Text, n.Quoted = b.String(), true
	return p.close(n)
}
