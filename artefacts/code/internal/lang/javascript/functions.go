package javascript

import "cortexbuild.local/cortexbuild/artefacts/code/graph"

// namedValue reads an expression. If it is a function or class, d is that, and a symbol. An empty kind declines.
func (p *parser) namedValue(d *decl, kind graph.Kind, from mark) *ref {
	if kind != "" {
		p.naming = naming{p.start, from, d, kind}
	}
	return p.assignment()
}

// literal reads a function or class expression, under the name that is on offer if there is one.
func (p *parser) literal(isClass bool, read func(d *decl, symbol int)) *ref {
	offer := p.naming
	if offer.decl == nil || offer.at != p.start || p.trying {
		d := &decl{}
		read(d, -1)
		return d.ref()
	}
	if isClass {
		offer.kind = graph.Class
	}
	if p.owner == offer.decl { // a variable or field that is a symbol already
		offer.decl.kind = offer.kind
		symbol := len(p.definitions) - 1
		for p.definitions[symbol].decl != offer.decl {
			symbol--
		}
		read(offer.decl, symbol)
	} else {
		symbol := p.open(offer.decl, offer.kind, offer.from)
		read(offer.decl, symbol)
		p.close(symbol)
	}
	return offer.decl.ref()
}

// functionName reads "async function* name", and reports whether it is async.
func (p *parser) functionName(d *decl) bool {
	async := p.eat("async")
	p.next()
	if p.eat("*"); p.kind == word {
		d.name = p.name()
	}
	return async
}

func (p *parser) functionExpression(d *decl, symbol int) {
	var own decl
	async := p.functionName(&own)
	p.push()
	p.scope.set(key{own.name, values}, d)
	p.function(d, symbol, async, nil)
	p.pop()
}

// atArrow reports whether an arrow function begins here.
func (p *parser) atArrow() bool {
	if p.kind == word && p.tok != "async" {
		// Most words are followed by something else, which spares a look ahead.
		return p.end+1 < len(p.src) && (p.src[p.end] == '=' || p.src[p.end+1] == '=') && p.peek().tok == "=>"
	}
	if !p.at("(", "<", "async") {
		return false
	}
	return p.try(func() bool {
		if p.eat("async") && (p.tok == "=>" || p.kind == word && p.peek().tok == "=>") {
			return true
		}
		p.signature(&decl{}, nil)
		return p.tok == "=>"
	})
}

func (p *parser) arrow(d *decl, symbol int) {
	first := p.offered()
	async := p.tok == "async" && p.peek().tok != "=>" && p.eat("async")
	p.push()
	annotated := false
	if p.kind == word {
		p.pattern(first, p.declareLocal)
	} else {
		p.callback = callback{p.start + len("("), first}
		annotated = p.signature(d, nil)
	}
	p.endSignature(symbol)
	p.expect("=>")
	p.body(d, async, annotated)
	p.pop()
}

// offered returns the value of the parameter, or the first parameter of the function, that begins here; or nil.
func (p *parser) offered() *ref {
	if p.callback.gets == nil || p.callback.at != p.start {
		return nil
	}
	return &ref{op: opSame, of: p.callback.gets}
}

// function reads from the type parameters to the end of the body, if there is one.
func (p *parser) function(d *decl, symbol int, async bool, this *ref) {
	p.push()
	p.declareLocal(&decl{name: "this", value: this})
	var class *decl
	if d.name == "constructor" && this.is(opNew) {
		class = this.of.decl
	}
	if annotated := p.signature(d, class); p.tok == "{" {
		p.endSignature(symbol)
		p.body(d, async, annotated)
	} else {
		p.eat(";")
	}
	p.pop()
}

// body reads a block or an expression. With no annotation, a function that returns in one place returns that.
func (p *parser) body(d *decl, async, annotated bool) {
	var results []*ref
	outer := p.results
	if p.results, p.scope.function = &results, true; p.tok == "{" {
		p.block()
	} else {
		results = append(results, p.assignment())
	}
	if p.results = outer; !annotated && len(results) == 1 {
		if d.returns = results[0]; async {
			d.returns = d.returns.apply(opUnwrap, promise).apply(opWrap, promise)
		}
	}
}

// signature reads parameters and a return type, and reports whether there was one.
func (p *parser) signature(d, class *decl) bool {
	p.typeParameters()
	p.parameters(class)
	if !p.eat(":") {
		return false
	}
	d.returns = p.typ()
	return true
}

func (p *parser) declareLocal(d *decl) {
	if !p.trying {
		p.scope.set(key{d.name, values}, d)
	}
}

// parameters declares a function's parameters. Those of a constructor that have a modifier are fields of class too.
func (p *parser) parameters(class *decl) {
	if !p.eat("(") {
		p.fail("(")
		return
	}
	p.list(")", func() {
		p.decorators()
		isField := false
		for isModifier(p.tok) && p.atKeyword() {
			isField = true
			p.next()
		}
		p.eat("...")
		source := &ref{op: opSame, of: p.offered()}
		p.pattern(source, func(d *decl) {
			if p.declareLocal(d); isField && class != nil {
				class.set(key{d.name, instances}, d)
			}
		})
		if p.eat("?"); p.eat(":") {
			source.of = p.typ()
		}
		if p.eat("=") {
			p.assignment()
		}
	})
}
