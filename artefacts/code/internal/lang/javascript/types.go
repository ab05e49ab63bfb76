package javascript

import "cortexbuild.local/cortexbuild/artefacts/code/graph"

// typeDeclaration reads an interface, type, enum or namespace into d, and returns the spaces that its name is in.
func (p *parser) typeDeclaration(d *decl, from mark) []space {
	keyword, spaces := p.name(), []space{types}
	d.name = p.name()
	symbol := p.open(d, graph.Type, from)
	p.push()
	p.typeParameters()
	switch keyword {
	case "type":
		if p.expect("="); p.tok == "{" {
			p.endSignature(symbol)
			p.naming = naming{at: p.start, decl: d}
		}
		d.value = p.typ()
		p.endStatement()
	case "interface":
		if d.kind = graph.Interface; p.eat("extends") {
			d.bases = p.heritage(true)
		}
		p.endSignature(symbol)
		p.typeMembers(d, true)
	case "enum":
		d.kind, spaces = graph.Enum, []space{types, values}
		p.endSignature(symbol)
		p.expect("{")
		p.list("}", func() {
			if p.propertyName(); p.eat("=") {
				p.assignment()
			}
		})
	default:
		d.kind, spaces = graph.Module, []space{types, values}
		inner := d
		for p.eat(".") {
			next := &decl{}
			bindAlias(inner, p.name(), next.ref())
			inner = next
		}
		if p.endSignature(symbol); p.tok == "{" {
			p.namespaceBody(inner)
		}
	}
	p.pop()
	p.close(symbol)
	return spaces
}

func (p *parser) namespaceBody(d *decl) {
	outer := p.namespace
	p.push()
	p.namespace, p.scope.kind, p.scope.function = d, graph.Module, true
	p.block()
	p.namespace = outer
	p.pop()
}

// heritage reads the list after "implements", or after an interface's "extends".
func (p *parser) heritage(isSymbol bool) (bases []*ref) {
	for more := true; more; more = p.eat(",") {
		at := p.start
		name := p.dotted(p.named(p.name()))
		if bases = append(bases, name.apply(opType, "")); isSymbol {
			p.note(graph.InheritsFrom, name, types, at)
		}
		if p.tok == "<" {
			p.typeArguments()
		}
	}
	return bases
}

func (p *parser) dotted(r *ref) *ref {
	for p.eat(".") {
		r = r.apply(opMember, p.name())
	}
	return r
}

// typeParameters declares each parameter as standing for its constraint.
func (p *parser) typeParameters() {
	if !p.eat("<") {
		return
	}
	p.list(">", func() {
		for p.at("const", "in", "out") && p.atKeyword() && p.peek().tok != "extends" {
			p.next()
		}
		d := &decl{name: p.name(), kind: graph.Type}
		if p.scope.set(key{d.name, types}, d); p.eat("extends") {
			d.value = p.typ()
		}
		if p.eat("=") {
			p.typ()
		}
	})
}

// typeArguments reads "<A, B>".
func (p *parser) typeArguments() (first, last *ref) {
	p.next()
	first = p.typ()
	for last = first; p.eat(",") && p.tok != ">"; {
		last = p.typ()
	}
	p.expect(">")
	return first, last
}

// typ reads a type, and returns a value of it. Of a union that is known only if all but one part are null or undefined.
func (p *parser) typ() *ref {
	p.descend()
	defer p.ascend()
	var result *ref
	parts := 0
	p.eat("|")
	for more := true; more; more = p.eat("|") {
		if part := p.intersection(); !part.is(opNothing) {
			result, parts = part, parts+1
		}
	}
	// The branches are optional because "infer U extends X" has none.
	if p.tok == "extends" && !p.newline {
		p.next()
		if p.typ(); p.eat("?") {
			p.typ()
			p.expect(":")
			p.typ()
		}
		return nil
	}
	if parts != 1 {
		return nil
	}
	return result
}

func (p *parser) intersection() *ref {
	p.eat("&")
	first := p.arrayType()
	if p.tok != "&" {
		return first
	}
	all := &decl{bases: []*ref{first}}
	for p.eat("&") {
		all.bases = append(all.bases, p.arrayType())
	}
	return all.ref().apply(opNew, "")
}

func (p *parser) arrayType() *ref {
	known := true
	for p.at("keyof", "readonly") || p.at("unique", "infer", "asserts", "abstract") && p.atKeyword() {
		known = known && p.tok == "readonly"
		p.next()
	}
	r := p.simpleType()
	for !p.newline && p.eat("[") {
		if p.tok == "]" {
			r = r.apply(opWrap, array)
		} else {
			p.typ()
			known = false
		}
		p.expect("]")
	}
	if !known {
		return nil
	}
	return r
}

func (p *parser) atFunctionType() bool {
	return p.tok == "<" || p.tok == "(" && p.try(func() bool {
		p.parameters(nil)
		return p.tok == "=>"
	})
}

func (p *parser) simpleType() *ref {
	switch {
	case p.eat("new"), p.atFunctionType():
		d := &decl{}
		p.push()
		p.signature(d, nil)
		p.expect("=>")
		d.returns = p.typ()
		p.pop()
		return d.ref()
	case p.eat("("):
		r := p.typ()
		p.expect(")")
		return r
	case p.tok == "{":
		d := &decl{}
		p.typeMembers(d, p.naming.at == p.start && p.naming.decl != nil)
		return d.ref().apply(opNew, "")
	case p.eat("["):
		p.list("]", func() {
			p.eat("...")
			p.typ()
			if p.eat("?"); p.eat(":") {
				p.typ()
			}
		})
	case p.tok == "`":
		p.template(p.typ)
	case p.eat("null"), p.eat("undefined"):
		return &ref{op: opNothing}
	case p.kind == word:
		return p.typeName()
	default:
		p.eat("-")
		p.name()
	}
	return nil
}

func (p *parser) typeName() *ref {
	at, in := p.start, types
	if p.eat("typeof") {
		in = values
	}
	name := p.named(p.name())
	if name.name == "import" && p.eat("(") {
		name = p.specifier(opImport)
		p.list(")", func() { p.assignment() })
	}
	if !p.newline && p.eat("is") {
		p.typ()
		return nil
	}
	name = p.dotted(name)
	p.note(graph.References, name, in, at)
	var argument, last *ref
	if p.tok == "<" && !p.newline {
		argument, last = p.typeArguments()
	}
	if in == values || name.name == "this" {
		return name
	}
	if name.is(opName) {
		switch name.name {
		case promise:
			return argument.apply(opWrap, promise)
		case array, "ReadonlyArray", "Set", "ReadonlySet", "Iterable", "IterableIterator", "AsyncIterable", "Generator", "AsyncGenerator":
			return argument.apply(opWrap, array)
		case "Record": // whose items an index gives, as an array's
			return last.apply(opWrap, array)
		case table, "ReadonlyMap", "WeakMap":
			return last.apply(opWrap, table)
		case "Readonly", "Required", "Partial", "NonNullable", "Pick", "Omit":
			return argument
		case "Awaited":
			return argument.apply(opUnwrap, promise)
		case "ReturnType":
			return argument.apply(opCall, "")
		}
	}
	return name.apply(opType, "")
}

// typeMembers reads the braces of an interface or object type. If it is named, the members that can be called are symbols.
func (p *parser) typeMembers(holder *decl, named bool) {
	p.expect("{")
	p.until(func() {
		from := p.mark()
		_ = p.eat("+") || p.eat("-")
		m := p.modifiers()
		d, symbol := &decl{}, -1
		if p.tok == "[" && p.try(func() bool { return p.eat("[") && p.name() != "" && p.tok == "in" }) {
			p.mappedKey()
		} else if p.eat("new"); !p.at("(", "<", ":", "?") {
			d.name = p.propertyName()
		}
		p.eat("?")
		isField := p.eat(":")
		isMethod := !isField && p.at("(", "<")
		callable := isMethod && !m.accessor() || isField && p.atFunctionType()
		if named && d.name != "" && callable {
			symbol = p.open(d, graph.Member, from)
		}
		if isMethod {
			p.method(holder, d, instances, m, symbol, nil)
		} else if holder.set(key{d.name, instances}, d); isField {
			d.value = p.typ()
		}
		if !p.eat(",") && !isMethod {
			p.endStatement()
		}
		p.close(symbol)
	})
	p.expect("}")
}

// mappedKey reads "[K in T as U]" and the sign after it.
func (p *parser) mappedKey() {
	p.next()
	p.name()
	p.expect("in")
	if p.typ(); p.eat("as") {
		p.typ()
	}
	p.expect("]")
	_ = p.eat("+") || p.eat("-")
}
