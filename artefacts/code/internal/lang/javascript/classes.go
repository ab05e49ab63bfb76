package javascript

import (
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// decorators reads "@a @b.c(x)". The uses that it returns are still to be given their subject.
func (p *parser) decorators() []use {
	var all []use
	for p.tok == "@" {
		line := p.line(p.start)
		p.next()
		to := p.chain(false)
		if p.tok == "(" {
			p.arguments()
		}
		all = append(all, use{to: to, predicate: graph.DecoratedBy, line: line})
	}
	return all
}

func (p *parser) decorate(decorators []use) {
	for _, u := range decorators {
		if u.from = p.owner; u.to != nil {
			p.uses = append(p.uses, u)
		}
	}
}

// class reads from the word "class" to the closing brace.
func (p *parser) class(d *decl, symbol int) {
	p.next()
	p.push()
	if p.kind == word && p.tok != "extends" && p.tok != "implements" {
		name := p.name()
		if bindAlias(&p.scope.decl, name, d.ref()); d.name == "default" {
			if d.name = name; symbol >= 0 {
				p.definitions[symbol].label = name
			}
		}
	}
	p.typeParameters()
	var base *ref
	if p.eat("extends") {
		at := p.start
		if base = p.chain(true); p.tok == "<" {
			p.typeArguments()
		}
		if d.bases = []*ref{base}; symbol >= 0 {
			p.note(graph.InheritsFrom, base, values, at)
		}
	}
	p.declareLocal(&decl{name: "super", value: base.apply(opNew, "")})
	if p.eat("implements") {
		p.heritage(symbol >= 0)
	}
	p.endSignature(symbol)
	p.expect("{")
	p.until(func() { p.classMember(d, base) })
	p.expect("}")
	p.pop()
}

func isModifier(tok string) bool {
	switch tok {
	case "public", "private", "protected", "readonly", "override", "static", "abstract", "declare", "accessor", "async", "get", "set":
		return true
	}
	return false
}

type modifiers struct{ static, async, get, set bool }

func (m modifiers) accessor() bool { return m.get || m.set }

// modifiers reads the words before a member's name, any of which may be that name instead.
func (p *parser) modifiers() (m modifiers) {
	for isModifier(p.tok) {
		if ahead := p.peek(); ahead.kind == punctuation && ahead.tok != "[" && ahead.tok != "*" {
			break
		}
		m = modifiers{m.static || p.tok == "static", m.async || p.tok == "async", p.tok == "get", p.tok == "set"}
		p.next()
	}
	p.eat("*")
	return m
}

// propertyName reads a member's name. A computed one is given as written, and an index signature as "".
func (p *parser) propertyName() string {
	at := p.start
	if !p.eat("[") {
		return p.name()
	}
	if p.kind == word && p.peek().tok == ":" {
		p.next()
		p.next()
		p.typ()
		p.expect("]")
		return ""
	}
	p.assignment()
	p.expect("]")
	return lang.OneLine(p.src[at:max(at, p.previous)])
}

// method reads a method or accessor from its parameters on, and adds it to holder.
func (p *parser) method(holder, d *decl, in space, m modifiers, symbol int, this *ref) {
	if p.function(d, symbol, m.async, this); m.get {
		d.value, d.returns = d.returns, nil
	}
	if !m.set || holder.members[key{d.name, in}] == nil {
		holder.set(key{d.name, in}, d)
	}
}

func (p *parser) classMember(class *decl, base *ref) {
	if p.eat(";") {
		return
	}
	from := p.mark()
	decorators := p.decorators()
	from.offset = p.start
	isBlock := p.tok == "static" && p.peek().tok == "{" && p.eat("static")
	m := p.modifiers()
	p.push()
	defer p.pop()
	this, in := class.ref().apply(opNew, ""), instances
	if m.static || isBlock {
		this, in = class.ref(), values
		p.declareLocal(&decl{name: "super", value: base})
	}
	if p.declareLocal(&decl{name: "this", value: this}); isBlock {
		p.block()
		return
	}
	d, symbol := &decl{name: p.propertyName()}, -1
	if d.name != "" {
		symbol = p.open(d, graph.Property, from)
	}
	p.decorate(decorators)
	if _ = p.eat("?") || p.eat("!"); p.at("(", "<") {
		if !m.accessor() {
			d.kind = graph.Member
		}
		p.method(class, d, in, m, symbol, this)
	} else {
		class.set(key{d.name, in}, d)
		p.initialize(d, graph.Member, from, symbol)
		p.endStatement()
	}
	p.close(symbol)
}

// object reads an object literal. Its methods, and its properties that are functions, are symbols.
func (p *parser) object() *ref {
	object := &decl{}
	p.next()
	p.list("}", func() {
		if p.eat("...") {
			object.bases = append([]*ref{p.assignment()}, object.bases[:min(len(object.bases), maxHops)]...)
			return
		}
		from := p.mark()
		m := p.modifiers()
		d := &decl{name: p.propertyName()}
		switch {
		case p.at("(", "<"):
			symbol := p.open(d, graph.Member, from)
			if m.accessor() {
				d.kind = graph.Property
			}
			p.method(object, d, values, m, symbol, object.ref())
			p.close(symbol)
			return
		case p.eat(":"):
			if value := p.namedValue(d, graph.Member, from); d.kind == "" {
				d.alias, d.value = true, value
			}
		default:
			d.alias, d.value = true, p.named(d.name)
			if p.note(graph.References, d.value, values, from.offset); p.eat("=") {
				p.assignment()
			}
		}
		object.set(key{d.name, values}, d)
	})
	return object.ref()
}
