package outline

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// values reads one or more variables or constants, as in "case a, b".
func (p *parser) values(d definition, in scope) {
	if d.kind == enumCase || p.at(d.keyword-1) == "const" {
		d.kind = graph.Constant
	}
	for lo, hi := range p.items(d.body-1, d.end) {
		name := lo
		if !p.lineEnds && p.isWord(lo+1) { // PHP's "const int A"
			name++
		}
		if p.isWord(name) && (name+1 == hi || p.is(name+1, "=", ":", "(", ";", "by", "get")) {
			d.name, d.body, d.end = unquote(p.at(name)), p.signatureEnd(lo, hi), hi
			p.groups(lo, hi, p.define(d, in))
		}
	}
}

// parameterProperties reads the parameters of a constructor that are properties too.
func (p *parser) parameterProperties(afterName, body int, in scope) {
	open := afterName
	if p.at(open) == "<" {
		open = p.over(open, body)
	}
	if open = p.head(open, body).keyword; p.at(open) == "constructor" {
		open++
	}
	if p.at(open) != "(" {
		return
	}
	for lo, hi := range p.items(open+1, p.last(open)) {
		d := definition{head: p.head(lo, hi), kind: graph.Variable, end: hi}
		if p.keywords[p.at(d.keyword)] == graph.Variable {
			d.name, d.body = unquote(p.at(d.keyword+1)), hi
			p.define(d, in)
		} else if d.keyword > d.start && p.bareProperties {
			p.typedProperties(d, in)
		}
	}
}

// typedProperties reads PHP's "?Type $a = 1, $b".
func (p *parser) typedProperties(d definition, in scope) {
	for lo, hi := range p.items(d.keyword, d.end) {
		for lo < hi && !strings.HasPrefix(p.at(lo), "$") {
			lo = p.next(lo)
		}
		if lo < hi {
			d.name, d.kind, d.body, d.end = p.at(lo)[1:], graph.Variable, p.signatureEnd(lo, hi), hi
			p.define(d, in)
		}
	}
}

// constants reads the list in an enum.
func (p *parser) constants(lo, hi int, in scope) {
	for lo, hi := range p.items(lo, hi) {
		if h := p.head(lo, hi); p.isWord(h.keyword) {
			d := definition{head: h, name: unquote(p.at(h.keyword)), kind: graph.Constant, body: p.find(h.keyword, hi, "{"), end: hi}
			if inner := p.define(d, in); !p.declarators {
				inner.kind, inner.local = graph.Class, false
				p.groups(d.body, hi, inner)
			}
		}
	}
}
