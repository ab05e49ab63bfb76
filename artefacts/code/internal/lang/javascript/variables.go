package javascript

import "cortexbuild.local/cortexbuild/artefacts/code/graph"

// variables reads a var, let or const. Each plain name is a symbol at the top of a module; elsewhere only a function or class is.
func (p *parser) variables(from mark, into *decl, top bool) {
	home, kind := p.scope, graph.Variable
	for p.tok == "var" && !home.function {
		home = home.outer
	}
	if p.tok == "const" {
		kind = graph.Constant
	}
	declare := func(d *decl) {
		if home.set(key{d.name, values}, d); into != nil {
			into.set(key{d.name, values}, d)
		}
	}
	for more := true; more; more = p.tok == "," {
		if p.next(); p.tok == "{" || p.tok == "[" {
			p.destructure(declare)
		} else {
			d, symbol := &decl{name: p.name()}, -1
			if declare(d); top {
				symbol = p.open(d, kind, from)
			}
			p.eat("!")
			p.initialize(d, graph.Function, from, symbol)
			if p.close(symbol); d.value.is(opRequire) || d.value.is(opMember) && d.value.of.is(opRequire) {
				p.demote(d, symbol)
			}
		}
		from = mark{offset: p.peekAfterComma()}
	}
}

// peekAfterComma returns where the next variable of a list begins.
func (p *parser) peekAfterComma() int {
	if p.tok != "," {
		return p.start
	}
	return p.peek().start
}

// demote turns the variable just read into an import, which is no symbol.
func (p *parser) demote(d *decl, symbol int) {
	if symbol < 0 || symbol == len(p.definitions)-1 {
		if d.alias = true; symbol >= 0 {
			p.definitions = p.definitions[:symbol]
			for i := len(p.uses) - 1; i >= 0 && p.uses[i].from == d; i-- {
				p.uses[i].from = p.owner
			}
		}
	}
}

// initialize reads the type and value of a variable or field. With a function as its value it becomes a symbol of the given kind.
func (p *parser) initialize(d *decl, kind graph.Kind, from mark, symbol int) {
	annotated := p.eat(":")
	if annotated {
		d.value = p.typ()
	}
	var value *ref
	if p.eat("=") {
		if p.tok == "{" || p.tok == "[" || p.tok == "`" {
			p.endSignature(symbol)
		}
		if value = p.namedValue(d, kind, from); value == nil {
			value = unknown()
		}
	} else if p.tok == "of" && !p.newline {
		p.next()
		value = p.assignment().apply(opUnwrap, array)
	}
	if !annotated {
		if d.guessed = true; !value.is(opDecl) || value.decl != d {
			d.value = value
		}
	}
}

// destructure reads a pattern with its type and value.
func (p *parser) destructure(declare func(*decl)) {
	source, at := &ref{op: opSame}, p.start
	var names []string
	p.pattern(source, func(d *decl) {
		if declare(d); d.value.is(opMember) && d.value.of == source {
			names = append(names, d.value.name)
		}
	})
	var holder decl
	p.initialize(&holder, "", mark{}, -1)
	if source.of = holder.value; isEnvironment(source.of) {
		for _, name := range names {
			p.note(graph.Reads, p.named(name), values, at)
		}
	}
}

// pattern declares the names that take source apart.
func (p *parser) pattern(source *ref, declare func(*decl)) {
	p.descend()
	defer p.ascend()
	element := func(read func()) func() {
		return func() {
			if p.eat("...") {
				p.pattern(nil, declare)
			} else if read(); p.eat("=") {
				p.assignment()
			}
		}
	}
	switch {
	case p.eat("["):
		p.list("]", element(func() { p.pattern(source.apply(opUnwrap, array), declare) }))
	case p.eat("{"):
		p.list("}", element(func() {
			if name := p.propertyName(); p.eat(":") {
				p.pattern(source.apply(opMember, name), declare)
			} else {
				declare(&decl{name: name, value: source.apply(opMember, name), alias: true, guessed: true})
			}
		}))
	default:
		declare(&decl{name: p.name(), value: source, alias: source.is(opMember), guessed: source.is(opMember)})
	}
}
