package javascript

import "cortexbuild.local/cortexbuild/artefacts/code/graph"

func (p *parser) statements() { p.until(p.statement) }

func (p *parser) block() {
	p.expect("{")
	p.statements()
	p.expect("}")
}

func (p *parser) endStatement() {
	if !p.eat(";") && !p.newline && p.tok != "}" && p.kind != eof {
		p.fail(";")
	}
}

// statement reads "else", "case x:" and the like as statements of their own, as only scopes matter here.
func (p *parser) statement() {
	p.descend()
	defer p.ascend()
	switch p.tok {
	case ";", "else", "do", "try", "finally":
		p.next()
	case "{":
		p.push()
		p.block()
		p.pop()
	case "if", "while", "switch", "with":
		p.next()
		p.expect("(")
		p.expression()
		p.expect(")")
	case "case":
		p.next()
		p.expression()
		p.expect(":")
	case "for":
		p.loop()
	case "catch":
		p.next()
		p.push()
		if p.tok == "(" {
			p.parameters(nil)
		}
		p.block()
		p.pop()
	case "break", "continue":
		if p.next(); p.kind == word && !p.newline {
			p.next()
		}
	case "return":
		if p.next(); !p.newline && p.tok != ";" && p.tok != "}" {
			if result := p.expression(); p.results != nil && !result.is(opNothing) {
				*p.results = append(*p.results, result)
			}
		}
		p.endStatement()
	case "throw":
		at := p.start
		p.next()
		if thrown := p.expression(); thrown.is(opNew) {
			p.note(graph.Raises, thrown.of, values, at)
		}
		p.endStatement()
	default:
		if !p.declaration() {
			if label := p.expression(); !label.is(opName) || !p.eat(":") {
				p.endStatement()
			}
		}
	}
}

func (p *parser) loop() {
	p.next()
	p.eat("await")
	p.expect("(")
	p.push()
	if p.atVariables() {
		p.variables(p.mark(), nil, false)
	}
	for p.tok != ")" && p.kind != eof {
		at := p.start
		if !p.eat(";") && !p.eat("of") {
			p.expression()
		}
		if p.start == at {
			break
		}
	}
	p.expect(")")
	p.statement()
	p.pop()
}

func (p *parser) atVariables() bool {
	if p.tok == "let" || p.tok == "using" {
		ahead := p.peek()
		return ahead.kind == word && ahead.tok != "in" || p.tok == "let" && (ahead.tok == "[" || ahead.tok == "{")
	}
	return p.tok == "const" || p.tok == "var"
}

// atKeyword reports whether a word that could be a name is followed, on its line, by another.
func (p *parser) atKeyword() bool {
	ahead := p.peek()
	return !ahead.newline && (ahead.kind == quoted || ahead.kind == word && !isOperator(ahead.tok))
}

// declaration reads a declaration, import or export, if one is next.
func (p *parser) declaration() bool {
	from := p.mark()
	decorators := p.decorators()
	var into *decl
	from.offset = p.start
	if p.eat("export") {
		if into = p.namespace; p.exportList() {
			return true
		}
	}
	isDefault := into != nil && p.eat("default")
	if p.tok == "@" {
		decorators = append(decorators, p.decorators()...)
	}
	for (p.tok == "declare" || p.tok == "abstract") && p.atKeyword() ||
		p.tok == "const" && p.peek().tok == "enum" || p.tok == "await" && p.peek().tok == "using" {
		p.next()
	}
	d := &decl{name: "default"}
	var spaces []space
	switch {
	case p.tok == "function", p.tok == "async" && p.peek().tok == "function":
		spaces = []space{values}
		async := p.functionName(d)
		symbol := p.open(d, graph.Function, from)
		p.function(d, symbol, async, nil)
		p.close(symbol)
	case p.tok == "class":
		spaces = []space{values, types}
		symbol := p.open(d, graph.Class, from)
		p.decorate(decorators)
		p.class(d, symbol)
		p.close(symbol)
	case p.atVariables():
		p.variables(from, into, p.scope.outer == nil || p.scope.kind == graph.Module)
		p.endStatement()
	case p.tok == "import" && p.peek().tok != "(" && p.peek().tok != ".":
		p.imports(into)
	case p.tok == "global" && p.peek().tok == "{":
		p.next()
		p.namespaceBody(d)
	case (p.tok == "interface" || p.tok == "type" || p.tok == "enum" || p.tok == "namespace" || p.tok == "module") && p.atKeyword():
		spaces = p.typeDeclaration(d, from)
	case isDefault:
		p.export("default", p.namedValue(d, graph.Function, from))
		p.endStatement()
	default:
		return false
	}
	for _, in := range spaces {
		declared := p.declare(d, in)
		if isDefault {
			into.set(key{"default", in}, declared)
		} else if into != nil {
			into.set(key{d.name, in}, declared)
		}
	}
	return true
}

// declare names d in the scope. A second interface or namespace of one name adds to the first.
func (p *parser) declare(d *decl, in space) *decl {
	first := p.scope.members[key{d.name, in}]
	if first == nil || first.alias || d.kind != graph.Interface && d.kind != graph.Module {
		p.scope.set(key{d.name, in}, d)
		return d
	}
	for k, member := range d.members {
		if first.members[k] == nil {
			first.set(k, member)
		}
	}
	first.bases = append(first.bases, d.bases...)
	return first
}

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
