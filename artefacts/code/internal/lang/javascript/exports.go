package javascript

import (
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// specifier reads the name of a module, and any attributes after it.
func (p *parser) specifier(o op) *ref {
	at := p.start
	from := &ref{op: o, name: p.name(), decl: p.exports}
	if from.name != "" {
		p.note(graph.Imports, from, values, at)
	}
	if (p.tok == "with" || p.tok == "assert") && !p.newline {
		p.next()
		p.primary()
	}
	return from
}

func bindAlias(in *decl, name string, to *ref) {
	d := &decl{name: name, alias: true, value: to}
	in.set(key{name, values}, d)
	in.set(key{name, types}, d)
}

func (p *parser) export(name string, value *ref) { bindAlias(p.namespace, name, value) }

// exportedValue reads what is exported under d's name. A function or a class is a symbol. So is the
// result of a call, as in "export default memo(Row)", through which importers then reach Row.
func (p *parser) exportedValue(d *decl, from mark) *ref {
	uses, symbols := len(p.uses), len(p.definitions)
	value := p.namedValue(d, graph.Function, from)
	if !value.is(opCall) || p.trying {
		return value
	}
	wrapped := &decl{name: d.name, kind: graph.Constant, value: value}
	p.adopt(wrapped, uses, symbols, from)
	return wrapped.ref()
}

// renames reads "{a, b as c}".
func (p *parser) renames(each func(name, as string)) {
	p.list("}", func() {
		if p.tok == "type" && p.atKeyword() {
			p.next()
		}
		name := p.name()
		if p.eat("as") {
			each(name, p.name())
		} else {
			each(name, name)
		}
	})
}

func (p *parser) imports(into *decl) {
	p.next()
	if ahead := p.peek().tok; p.tok == "type" && !lang.OneOf(ahead, "from", ",", "=") {
		p.next()
	}
	from, here := &ref{op: opSame}, &p.scope.decl
	for more := p.kind != quoted; more; more = p.eat(",") {
		switch {
		case p.eat("{"):
			p.renames(func(name, as string) { bindAlias(here, as, from.apply(opMember, name)) })
		case p.eat("*"):
			p.expect("as")
			bindAlias(here, p.name(), from)
		default:
			name := p.name()
			if p.eat("=") {
				if bindAlias(here, name, p.assignment()); into != nil {
					p.export(name, p.named(name))
				}
				return
			}
			bindAlias(here, name, from.apply(opMember, "default"))
		}
	}
	p.eat("from")
	from.of = p.specifier(opImport)
	p.endStatement()
}

// exportList reads what follows "export", unless that is a declaration.
func (p *parser) exportList(from mark) bool {
	if p.tok == "type" && p.peek().kind == punctuation {
		p.next()
	}
	switch {
	case p.eat("="):
		p.export(whole, p.exportedValue(&decl{name: "default"}, from))
	case p.eat("as"): // export as namespace X
		p.expect("namespace")
		p.name()
	case p.eat("*"):
		from := &ref{op: opSame}
		if p.eat("as") {
			p.export(p.name(), from)
		} else {
			p.namespace.bases = append(p.namespace.bases, from)
		}
		p.expect("from")
		from.of = p.specifier(opImport)
	case p.eat("{"):
		var locals []*ref
		p.renames(func(name, as string) {
			locals = append(locals, p.named(name))
			p.export(as, locals[len(locals)-1])
		})
		if p.eat("from") {
			from := p.specifier(opImport)
			for _, local := range locals {
				*local = *from.apply(opMember, local.name)
			}
		}
	default:
		return false
	}
	p.endStatement()
	return true
}

// An assignment is kept until the scopes are complete.
type assignment struct{ target, value *ref }

// assign reads the value of "target =". That is how CommonJS exports, and how a prototype gets its methods.
func (p *parser) assign(target *ref, from mark) *ref {
	if !target.is(opMember) && !target.is(opName) || p.trying {
		return p.assignment()
	}
	d, receiver := &decl{name: target.name}, target.of.spell()
	var value *ref
	switch {
	case receiver == "module" && target.name == "exports":
		d.name = "default"
		value = p.exportedValue(d, from)
		bindAlias(p.exports, whole, value)
	case receiver == "exports" || receiver == "module.exports":
		value = p.exportedValue(d, from)
		bindAlias(p.exports, target.name, value)
	case target.of.is(opMember) && target.of.name == "prototype" && target.of.of.is(opName):
		symbol := len(p.definitions)
		if value = p.namedValue(d, graph.Member, from); d.kind != "" {
			p.definitions[symbol].label = target.of.of.name + "." + d.name
		}
	default:
		value = p.assignment()
	}
	p.assignments = append(p.assignments, assignment{target, value})
	return value
}

// inferAssigned gives an unannotated variable or field the class that all its assignments agree on.
func (p *parser) inferAssigned() {
	for _, a := range p.assignments {
		d := p.assigned(a.target)
		switch {
		case d == nil || !d.guessed || a.value.is(opNothing):
		case a.value != nil && d.kind != graph.Function && (d.value == nil || d.value.is(opNothing)):
			d.value, d.alias = a.value, d.kind == "" && a.value.is(opDecl)
		case !a.value.is(opNew) || !d.value.is(opNew) || a.value.of.spell() != d.value.of.spell():
			d.value, d.returns, d.alias = unknown(), nil, false
		}
	}
}

// attachExports puts each "module.exports.x =" on the object or function that "module.exports =" names.
func (p *parser) attachExports() {
	exports := p.exports.members[key{whole, values}]
	if exports == nil {
		return
	}
	var holder *decl
	if exports.value.is(opDecl) {
		holder = exports.value.decl
	} else if exports.value.is(opName) {
		holder = exports.value.scope.lookup(key{exports.value.name, values})
	}
	for k, d := range p.exports.members {
		if holder != nil && k.name != whole {
			holder.set(k, d)
		}
	}
}

// assigned returns the variable, the field of "this" or the member of a prototype that target names, declaring a member if need be.
func (p *parser) assigned(target *ref) *decl {
	var class *decl
	switch of := target.of; {
	case target.is(opName):
		return target.scope.lookup(key{target.name, values})
	case of.is(opName) && of.name == "this":
		if this := of.scope.lookup(key{"this", values}); this != nil && this.value.is(opNew) && this.value.of.is(opDecl) {
			class = this.value.of.decl
		}
	case of.is(opMember) && of.name == "prototype" && of.of.is(opName):
		class = of.of.scope.lookup(key{of.of.name, values})
	}
	if class == nil {
		return nil
	}
	k := key{target.name, instances}
	if class.members[k] == nil && !p.typed { // TypeScript declares its fields, here or in a base
		class.set(k, &decl{guessed: true})
	}
	return class.members[k]
}
