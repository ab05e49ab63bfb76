package data

import "strings"

// maxAliasBytes bounds the text that a document's aliases stand for, so that
// walking the tree is never much dearer than reading the file.
const maxAliasBytes = 4 << 20

type yamlParser struct {
	scanner
	anchors map[string]anchor
	aliased int // bytes that aliases have stood for so far
}

type anchor struct {
	node *Node
	size int // its bytes, were its own aliases written out
}

// properties are the anchor and tag written before a value.
type properties struct {
	anchor, tag string
	aliased     int // the parser's count where the value began
}

// ParseYAML reads the first document of a YAML text. Keys must be scalars.
// Tags other than !!str are ignored. An empty document is a Null node.
func ParseYAML(text string) (*Node, error) {
	p := yamlParser{anchors: map[string]anchor{}}
	return p.parse(strings.ReplaceAll(text, "\r\n", "\n"), func() *Node {
		for p.skip(); p.peek() == '%' && p.column() == 0; p.skip() {
			p.until("\n")
		}
		if p.ended() {
			p.eat("---")
		}
		root := p.block(-1, false)
		if p.skip(); !p.ended() {
			p.misplaced()
		}
		return root
	})
}

func (p *yamlParser) column() int { return p.pos - p.starts[p.line(p.pos)-1] }

// margin is the text of this line before the cursor.
func (p *yamlParser) margin() string { return p.text[p.pos-p.column() : p.pos] }

func (p *yamlParser) startsLine() bool { return strings.TrimRight(p.margin(), " \t") == "" }

// indicator reports whether mark is at the cursor, with white space after it.
func (p *yamlParser) indicator(mark string) bool {
	return p.has(mark) && in(p.at(p.pos+len(mark)), " \t\n\x00")
}

func (p *yamlParser) ended() bool {
	return p.peek() == 0 || (p.indicator("---") || p.indicator("...")) && p.column() == 0
}

// misplaced explains text that belongs to no value.
func (p *yamlParser) misplaced() {
	switch {
	case p.startsLine():
		p.fail(p.pos, "this line's indentation matches nothing above it")
	case p.peek() == ':':
		p.fail(p.pos, `a value that holds ": " needs quotes, or else this key is wrongly indented`)
	}
	p.expected("the end of the line (put the whole value in quotes)")
}

// block reads a value whose lines are indented further than parent. After a
// key, a map or list must start on a new line, and a list may line up with the key.
func (p *yamlParser) block(parent int, afterKey bool) *Node {
	props := properties{aliased: p.aliased}
	for {
		before := p.pos
		p.skip()
		fresh, column, dash := p.startsLine(), p.column(), p.indicator("-")
		alignedList := column == parent && afterKey && dash
		switch nest := fresh || !afterKey; {
		case p.ended(), fresh && column <= parent && !alignedList:
			p.pos = before
			return p.apply(props, p.close(p.open(Null)))
		case nest && dash:
			return p.apply(props, p.blockList(column))
		case nest && p.atKey():
			return p.apply(props, p.blockMap(column))
		case in(p.peek(), "|>"):
			return p.apply(props, p.blockScalar(parent))
		case !p.property(&props):
			return p.apply(props, p.inline(parent, false))
		}
	}
}

// property reads an anchor or a tag, if the value does not have one already.
func (p *yamlParser) property(props *properties) bool {
	switch {
	case p.peek() == '&' && props.anchor == "":
		props.anchor = p.until(" \t\n,[]{}")
	case p.peek() == '!' && props.tag == "":
		props.tag = p.until(" \t\n,[]{}")
	default:
		return false
	}
	return true
}

func (p *yamlParser) apply(props properties, n *Node) *Node {
	if props.tag == "!!str" && n.Kind <= Scalar {
		n.Kind, n.Quoted = Scalar, true
	}
	if props.anchor != "" {
		p.anchors[props.anchor[1:]] = anchor{n, n.End - n.Start + p.aliased - props.aliased}
	}
	return n
}

// entries calls read for each entry of a block collection at column, until it
// returns false. It leaves the cursor at the end of the last one.
func (p *yamlParser) entries(column int, read func() bool) {
	for end := p.pos; ; {
		if p.startsLine() && strings.Contains(p.margin(), "\t") {
			p.fail(p.pos, "this line is indented with a tab, and YAML allows only spaces")
		}
		if p.column() > column {
			p.misplaced()
		}
		if p.column() < column || !read() {
			p.pos = end
			return
		}
		end = p.pos
		if p.skip(); p.ended() {
			p.pos = end
			return
		}
		if !p.startsLine() {
			p.misplaced()
		}
	}
}

func (p *yamlParser) blockList(column int) *Node {
	n := p.open(List)
	p.entries(column, func() bool {
		if !p.indicator("-") {
			return false
		}
		p.pos++
		n.Items = append(n.Items, p.block(column, false))
		return true
	})
	return p.close(n)
}

func (p *yamlParser) blockMap(column int) *Node {
	n := p.open(Map)
	p.entries(column, func() bool {
		if !p.atKey() {
			p.expected(`"key: value", with a space after the colon`)
		}
		n.Items = append(n.Items, p.blockMember(column))
		return true
	})
	return p.close(p.merge(n))
}

func (p *yamlParser) blockMember(column int) *Node {
	start := p.pos
	if !p.indicator("?") {
		key := p.flow(len(p.text), false)
		p.span(" \t")
		p.need(":", "a colon after the key")
		return p.member(key, p.block(column, true), start)
	}
	p.pos++
	key := p.block(column, false)
	end := p.pos
	if p.skip(); p.column() == column && p.indicator(":") {
		p.pos++
		return p.member(key, p.block(column, false), start)
	}
	p.pos = end
	return p.member(key, p.close(p.open(Null)), start)
}

// atKey looks along this line for a scalar followed by a colon.
func (p *yamlParser) atKey() bool {
	if p.indicator("?") {
		return true
	}
	defer func(pos int) { p.pos = pos }(p.pos)
	for props := (properties{}); p.property(&props); {
		p.span(" \t")
	}
	switch c := p.peek(); {
	case in(c, "[{|>#"):
		return false
	case in(c, `"'`):
		if start := p.pos; strings.Contains(p.text[start:p.quoted().End], "\n") {
			return false
		}
	default:
		p.plainLine(false)
	}
	p.span(" \t")
	return p.indicator(":")
}

func (p *yamlParser) member(key, value *Node, start int) *Node {
	if key.Kind > Scalar {
		p.fail(start, "a key must be text, not a list or map (a value that starts with {{ needs quotes)")
	}
	if key.Kind == Null {
		key.Text = p.text[key.Start:key.End]
	}
	return p.name(value, key.Text, start)
}

// merge refuses repeated keys, and replaces "<<" by the members it brings.
func (p *yamlParser) merge(n *Node) *Node {
	seen := map[string]bool{}
	for _, m := range n.Items {
		if seen[m.Key] && m.Key != "<<" {
			p.fail(m.KeyStart, "the key %q is given twice", m.Key)
		}
		seen[m.Key] = true
	}
	written := n.Items
	n.Items = nil
	for _, m := range written {
		if m.Key != "<<" || p.at(m.KeyStart) != '<' {
			n.Items = append(n.Items, m)
			continue
		}
		for _, source := range m.Each() {
			if source.Kind != Map {
				p.fail(m.KeyStart, "<< can merge only maps")
			}
			for _, merged := range source.Items {
				if !seen[merged.Key] {
					seen[merged.Key] = true
					n.Items = append(n.Items, merged)
				}
			}
		}
	}
	return n
}
