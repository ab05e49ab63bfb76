package javascript

import (
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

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
		return ahead.kind == word && ahead.tok != "in" || p.tok == "let" && lang.OneOf(ahead.tok, "[", "{")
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
		if into = p.namespace; p.exportList(from) {
			return true
		}
	}
	isDefault := into != nil && p.eat("default")
	if p.tok == "@" {
		decorators = append(decorators, p.decorators()...)
	}
	for p.at("declare", "abstract") && p.atKeyword() || p.atPair("const", "enum") || p.atPair("await", "using") {
		p.next()
	}
	d := &decl{name: "default"}
	var spaces []space
	switch {
	case p.tok == "function", p.atPair("async", "function"):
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
	case p.atPair("global", "{"):
		p.next()
		p.namespaceBody(d)
	case p.at("interface", "type", "enum", "namespace", "module") && p.atKeyword():
		spaces = p.typeDeclaration(d, from)
	case isDefault:
		p.export("default", p.exportedValue(d, from))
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
