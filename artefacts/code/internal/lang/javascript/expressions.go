package javascript

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

func (p *parser) expression() *ref {
	r := p.assignment()
	for p.eat(",") {
		r = p.assignment()
	}
	return r
}

func isOperator(tok string) bool {
	switch tok {
	case "+", "-", "*", "/", "%", "**", "&", "|", "^", "&&", "||", "??", "==", "!=", "===", "!==", "<", ">",
		"+=", "-=", "*=", "/=", "%=", "**=", "&=", "|=", "^=", "in", "instanceof", "as", "satisfies":
		return true
	}
	return false
}

// assignment reads an expression up to a comma. Precedence does not matter here, so operators are a flat list.
func (p *parser) assignment() *ref {
	p.descend()
	defer p.ascend()
	if p.atArrow() {
		return p.literal(false, p.arrow)
	}
	from := p.mark()
	r := p.unary()
	for single := true; isOperator(p.tok); {
		operator := p.tok
		if (operator == "as" || operator == "satisfies") && p.newline {
			break
		}
		p.next()
		if operator == "as" || operator == "satisfies" {
			if !p.eat("const") {
				if cast := p.typ(); operator == "as" && single {
					r = cast
				}
			}
			continue
		}
		for lang.OneOf(operator, "<", ">") && p.start == p.previous && p.at(operator, "=") {
			p.next()
		}
		p.unary()
		r, single = nil, false
	}
	switch {
	case p.eat("?"):
		p.assignment()
		p.expect(":")
		p.assignment()
		return nil
	case p.eat("="), p.eat("??="), p.eat("||="), p.eat("&&="):
		return p.assign(r, from)
	}
	return r
}

func (p *parser) unary() *ref {
	awaited, known := false, true
	for ; ; p.next() {
		switch p.tok {
		case "await":
			awaited = true
			continue
		case "!", "-", "+", "~", "++", "--", "typeof", "void", "delete":
			known = false
			continue
		case "yield":
			if p.next(); p.eat("*") || !p.newline && !strings.Contains(")]},;:", p.tok) {
				p.assignment()
			}
			return nil
		}
		break
	}
	r := p.chain(true)
	if !p.newline && (p.eat("++") || p.eat("--")) || !known {
		return nil
	}
	if awaited {
		return r.apply(opUnwrap, promise)
	}
	return r
}

// chain reads an operand with its members and, unless it follows "new" or "@", its calls.
func (p *parser) chain(calls bool) *ref {
	p.descend()
	defer p.ascend()
	from := p.mark()
	at := from.offset // of the last name, which is where a call is cited
	r := p.primary()
	for {
		switch {
		case p.tok == "." || p.tok == "?.":
			if r.is(opName) && r.name != "this" {
				p.note(graph.References, r, values, at)
			}
			if p.next(); p.kind == word {
				at = p.start
				r = p.member(r, p.name(), at)
			}
		case p.tok == "[" && calls:
			if p.next(); p.kind == quoted && p.peek().tok == "]" {
				at = p.start
				name := p.name()
				p.next()
				r = p.member(r, name, at)
			} else {
				p.note(graph.References, r, values, at)
				p.expression()
				p.expect("]")
				r = r.apply(opUnwrap, array)
			}
		case p.tok == "!" && !p.newline:
			p.next()
		case p.tok == "<" && p.typed && p.atTypeArguments():
			p.typeArguments()
		case p.tok == "(" && calls:
			r = p.call(r, from, at)
		case p.tok == "`":
			p.note(graph.Calls, r, values, at)
			p.template(p.expression)
			r = r.apply(opCall, "")
		default:
			if calls && (r.is(opName) || r.is(opMember)) {
				p.note(graph.References, r, values, at)
			}
			return r
		}
	}
}

// atTypeArguments tells "f<T>(x)" from "a < b > c" as the compiler does, by what follows.
func (p *parser) atTypeArguments() bool {
	return p.try(func() bool {
		p.typeArguments()
		return p.tok == "(" || p.tok == "`" || p.newline || strings.Contains(";,)]}.", p.tok)
	})
}

func isEnvironment(r *ref) bool {
	if !r.is(opMember) || r.name != "env" {
		return false
	}
	return lang.OneOf(r.of.spell(), "process", "import.meta", "Bun")
}

func (p *parser) member(of *ref, name string, at int) *ref {
	if isEnvironment(of) && p.tok != "(" {
		predicate := graph.Reads
		if p.tok == "=" {
			predicate = graph.Writes
		}
		p.note(predicate, p.named(name), values, at)
	}
	return of.apply(opMember, name)
}

func (p *parser) arguments() {
	p.next()
	p.elements(")")
}

func (p *parser) elements(closing string) {
	p.list(closing, func() {
		p.eat("...")
		p.assignment()
	})
}

// call reads the arguments of callee, which began at from.
func (p *parser) call(callee *ref, from mark, at int) *ref {
	p.next()
	if callee.is(opName) && lang.OneOf(callee.name, "require", "import") && p.kind == quoted && !isOperator(p.peek().tok) {
		module := p.specifier(opRequire)
		if p.elements(")"); callee.name == "import" {
			// Routers and lazy() take the default export, out of sight.
			module.op = opImport
			p.guess(graph.References, module.apply(opMember, "default"), at)
			return module.apply(opWrap, promise)
		}
		return module
	}
	p.note(graph.Calls, callee, values, at)
	if p.file.Test && !p.trying && p.testCall(callee, from) {
		return nil
	}
	if callee.is(opMember) && callee.name == "then" {
		p.callback = callback{p.start, callee.of.apply(opUnwrap, promise)}
	} else if callee.is(opMember) && passesItem[callee.name] {
		p.callback = callback{p.start, callee.of.apply(opUnwrap, array)}
	}
	p.elements(")")
	return callee.apply(opCall, "")
}

// template reads a template, with hole for what is in each "${}".
func (p *parser) template(hole func() *ref) {
	for p.templateText() {
		p.next()
		if hole(); p.tok != "}" {
			p.fail("}")
			return
		}
	}
	p.next()
}

func (p *parser) primary() *ref {
	switch p.tok {
	case "(":
		p.next()
		r := p.expression()
		p.expect(")")
		return r
	case "[":
		p.next()
		p.elements("]")
	case "{":
		return p.object()
	case "`":
		p.template(p.expression)
	case "/", "/=":
		p.regexp()
		p.next()
	case "<":
		if p.jsx {
			p.element()
			p.next()
			return nil
		}
		cast, _ := p.typeArguments()
		p.unary()
		return cast
	case "class":
		return p.literal(true, p.class)
	case "new":
		return p.construction()
	case "null", "undefined":
		p.next()
		return &ref{op: opNothing}
	default:
		switch {
		case p.tok == "function", p.tok == "async" && p.peek().tok == "function":
			return p.literal(false, p.functionExpression)
		case p.kind == word:
			return p.named(p.name())
		case p.kind == quoted || p.kind == number:
			p.next()
		default:
			p.fail("an expression")
		}
	}
	return nil
}

func (p *parser) construction() *ref {
	if p.next(); p.tok == "." { // new.target
		return nil
	}
	at := p.start
	class := p.chain(false)
	if p.note(graph.Calls, class, values, at); p.tok == "(" {
		p.arguments()
	}
	return class.apply(opNew, "")
}
