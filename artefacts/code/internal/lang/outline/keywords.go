package outline

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// What a keyword may begin beside a symbol.
const (
	extension graph.Kind = "extension" // more members for a type
	enumCase  graph.Kind = "case"      // constants, within an enum
)

// head is what stands before a statement's keyword.
type head struct {
	first, start, keyword int // its first token, its first after any annotations, and its first after any modifiers
	annotations           []string
}

var swiftOperator = lazy.Compile(`^[-+*/%<>=!&|^~?.]{1,9}`)

// keyword returns the text of a token as the tables spell it.
func (p *parser) keyword(i int) string {
	if p.anyCase && p.isWord(i) {
		return strings.ToLower(p.at(i))
	}
	return p.at(i)
}

func (p *parser) head(i, hi int) head {
	h := head{first: i, start: i}
	for i < hi {
		if p.at(i) == p.annotation {
			end := p.annotations(&h, i+1, hi)
			if h.start == i {
				h.start = end
			}
			i = end
		} else if next := p.modifier(i); next > i {
			i = next
		} else {
			break
		}
	}
	h.keyword = min(i, hi)
	return h
}

// annotations reads what follows the mark of @a.B(x), @get:A or #[A, B(x)], and returns where it ends.
func (p *parser) annotations(h *head, i, hi int) int {
	if p.at(i) == "[" {
		for lo := range p.items(i+1, p.last(i)) {
			h.annotations = append(h.annotations, p.at(lo)[strings.LastIndexByte(p.at(lo), '\\')+1:])
		}
		return p.next(i)
	}
	for p.is(i+1, ".", ":") && p.isWord(i+2) {
		i += 2
	}
	h.annotations = append(h.annotations, p.at(i))
	if i = p.next(i); p.at(i) == "<" {
		i = p.over(i, hi)
	}
	if p.at(i) == "(" && !p.token(i).first {
		return p.next(i)
	}
	return i
}

// modifier returns the token after the modifier at i, or i if the word there is a name or a keyword.
func (p *parser) modifier(i int) int {
	text, next := p.keyword(i), i+1
	if !p.modifiers[text] || p.sectionModifiers && p.token(next).first {
		return i
	}
	if p.at(next) == "(" && p.is(next+1, "set", "unsafe", "safe") { // private(set)
		next = p.next(next)
	}
	if p.keywords[text] != "" { // "class func" and "fun interface", but not "fun open()"
		following := p.keyword(next)
		beginsDefinition := p.keywords[following] != "" || p.modifiers[following]
		if beginsDefinition && p.isWord(next+1) || following == "subscript" {
			return next
		}
		return i
	}
	if p.isWord(next) || p.is(next, "@", "?") {
		return next
	}
	return i
}

var (
	joinsNext     = lang.Set(", . = + - * / % & : -> => && || ==")
	joinsPrevious = lang.Set(". ? : = { -> && || & where else catch finally as")
)

// end returns the token after the statement that goes on at i, which defines something of a kind or else nothing.
func (p *parser) end(i, hi int, kind graph.Kind) int {
	endsWithBlock := !p.lineEnds && kind != graph.Constant
	for i < hi {
		next := p.next(i)
		if p.at(i) == ";" || p.at(i) == "{" && endsWithBlock {
			return next
		}
		if p.breaksLine(i, next) {
			tail := p.head(next, hi).keyword
			if kind == "" || p.tails[p.at(tail)] != kind {
				return min(next, hi)
			}
			next = tail
		}
		i = next
	}
	return hi
}

// breaksLine reports whether a line ends between two tokens, and no operator joins them.
func (p *parser) breaksLine(i, next int) bool {
	joined := joinsNext[p.at(i)] && !p.is(i-1, ".", "def") || joinsPrevious[p.at(next)]
	if p.at(i) == "->" && p.keywords[p.at(p.head(next, len(p.tokens)).keyword)] != "" { // it ends a lambda's parameters
		joined = false
	}
	return p.lineEnds && p.token(next).first && !joined
}

// statement reads one statement, and returns where it ends.
func (p *parser) statement(lo, hi int, in scope) int {
	d := definition{head: p.head(lo, hi)}
	text := p.keyword(d.keyword)
	if d.kind = p.keywords[text]; d.kind != "" && p.name(&d, hi, in) {
		return p.definition(d, hi, in)
	}
	d.end = p.end(d.keyword, hi, "")
	isConstant := p.capitalConstants && p.isWord(d.keyword) && lang.IsUpper(text[0]) && p.at(d.keyword+1) == "="
	switch {
	case d.keyword >= hi:
	case p.dependency(d, in):
	case p.definers[text] != "":
		p.definer(d, in)
	case isConstant:
		d.name, d.kind, d.body = text, graph.Constant, p.signatureEnd(d.keyword, d.end)
		p.groups(d.keyword, d.end, p.define(d, in))
	case in.kind != "" && d.keyword > d.start && p.bareProperties:
		p.typedProperties(d, in)
	case p.file.Test && p.testBlock(d, in):
	default:
		p.groups(d.keyword, d.end, in.inner())
	}
	return d.end
}

// name reads the name after a keyword, leaves d.body after it, and reports whether a definition begins there.
func (p *parser) name(d *definition, hi int, in scope) bool {
	i := d.keyword + 1
	switch {
	case p.unnamed[p.at(d.keyword)]:
		d.name, d.body = p.at(d.keyword), i
		return in.kind != ""
	case d.keyword > d.start && p.at(d.keyword-1) == "companion" && (!p.isWord(i) || p.token(i).first):
		d.name, d.body = "Companion", i
		return true
	case p.at(d.keyword) == "class" && p.at(i) == "<<": // Ruby's "class << self"
		d.kind, d.body = extension, i+2
		return true
	case p.at(d.keyword) == "func" && !p.isWord(i): // an operator
		d.body = min(i+1, hi)
		d.name = swiftOperator.FindString(p.text[p.token(i).start:])
		return d.name != ""
	case d.kind == enumCase && in.kind != graph.Enum, d.kind == graph.Variable && in.local:
		return false
	case p.is(i, "<", "&", "::"):
		i = p.over(i, hi)
	}
	if p.at(i) == "(" && p.at(p.next(i)) == "." { // a receiver such as (() -> T)
		i = p.next(i) + 1
	}
	var parts []string
	for ; i < hi && p.isWord(i); i++ {
		parts, d.body = append(parts, unquote(p.at(i))), i+1
		if i++; p.at(i) == "<" && p.last(d.keyword) == d.keyword {
			i = p.over(i, hi)
		}
		if p.at(i) == "?" {
			i++
		}
		if !p.is(i, ".", "::") || p.token(i).first {
			break
		}
	}
	whole := strings.TrimPrefix(strings.Join(parts, "."), "self.")
	if dot := strings.LastIndexByte(whole, '.'); dot > 0 && !strings.Contains(whole, " ") {
		d.qualifier, whole = whole[:dot], whole[dot+1:]
	}
	d.name = whole
	return d.name != ""
}

// definition reads what follows a definition's name, and returns where it ends.
func (p *parser) definition(d definition, hi int, in scope) int {
	afterName, closed := d.body, p.last(d.keyword) > d.keyword
	if d.end = p.end(afterName-1, hi, d.kind); closed { // by "end", as in Ruby
		d.body, d.end = p.end(afterName-1, p.last(d.keyword), ""), p.next(d.keyword)
	} else if lang.OneOf(d.kind, graph.Variable, graph.Constant, enumCase) {
		p.values(d, in)
		return d.end
	} else {
		d.body = p.signatureEnd(afterName, d.end)
	}
	if d.keyword > d.start && p.at(d.keyword-1) == "enum" {
		d.kind = graph.Enum
	}
	inner := p.bodyScope(d, in)
	switch {
	case closed:
		p.block(afterName, d.end-1, inner)
	case isType(d.kind) || d.kind == extension:
		p.parameterProperties(afterName, d.body, inner)
		p.groups(afterName, d.body, inner.inner())
		p.typeBody(d, inner)
	default:
		if d.name == "__construct" {
			p.parameterProperties(afterName, d.body, in)
		}
		p.groups(afterName, d.end, inner)
	}
	return d.end
}

// bodyScope defines d, unless it only extends a type, and returns the scope of its body.
func (p *parser) bodyScope(d definition, in scope) scope {
	if d.kind != extension {
		return p.define(d, in)
	}
	if in.kind, in.local = extension, false; d.name != "" {
		in.key = lang.OneLine(join(d.qualifier, d.name))
	}
	return in
}

func (p *parser) typeBody(d definition, in scope) {
	lo, hi := d.body+1, p.last(d.body)
	if d.kind == graph.Enum && p.keywords["case"] == "" { // its constants come first, with no keyword
		end := p.find(lo, hi, ";")
		p.constants(lo, end, in)
		lo = end + 1
	}
	p.block(lo, hi, in)
}

// signatureEnd returns where the body or the value of a definition begins.
func (p *parser) signatureEnd(lo, hi int) int {
	end := p.find(lo, hi, "{", "=", "do")
	if p.at(end) == "=" && p.token(hi-1).endLine == p.token(end).line {
		return p.find(end, hi, "{", "do")
	}
	return end
}
