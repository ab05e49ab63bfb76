package rust

import (
	"slices"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

func (p *parser) items(lo, hi int) {
	for i := lo; i < hi && p.step(i); {
		h := p.head(i, hi)
		if end := p.item(h, hi); end > i {
			i = end
		} else if i = h.keyword; p.startsPath(i) {
			i = p.itemMacro(i, hi)
		} else {
			i = p.next(i)
		}
	}
}

// itemMacro reads a macro call among items. Only a few macros are known to declare the items that they hold.
func (p *parser) itemMacro(i, hi int) int {
	r, end := p.path(i, hi)
	if p.at(end) != "!" || !p.isGroup(end+1) {
		return end
	}
	switch lo, hi := end+2, p.last(end+1); r.name() {
	case "thread_local", "lazy_static":
		p.items(lo, hi)
	case "cfg_if", "cfg_select":
		for i := p.find(lo, hi, "{"); i < hi; i = p.find(p.next(i), hi, "{") {
			p.items(i+1, p.last(i))
		}
	default:
		p.macro(r, i, end+1)
	}
	return p.next(end + 1)
}

// item reads the item after h and returns where it ends, or 0 if there is none.
func (p *parser) item(h head, hi int) int {
	defer func(s *scope, owner *def) { p.scope, p.owner = s, owner; p.depth-- }(p.scope, p.owner)
	p.depth++
	i := h.keyword
	if i >= hi {
		return 0
	}
	switch text := p.at(i); {
	case text == "use" && p.at(i+1) != "<":
		end := p.find(i, hi, ";")
		p.useTree(nil, i+1, end, h.public)
		return end + 1
	case text == "extern":
		end := p.find(i, hi, ";")
		p.useTree([]string{""}, i+2, end, true)
		return end + 1
	case text == "{" && (p.at(i-1) == "extern" || p.at(i-2) == "extern"):
		p.items(i+1, p.last(i))
		return p.next(i)
	case text == "impl":
		return p.impl(h, hi)
	case text == "macro_rules" && p.at(i+1) == "!" && p.isWord(i+2):
		p.declare(h, i+2, graph.Macro, macros, i+3, p.last(i+3))
		p.macroRules(i + 3)
		return p.next(i + 3)
	case text == "static" && (p.at(i+1) == "mut" || p.at(i+1) == "ref") && p.isWord(i+2):
		return p.value(h, i+2, graph.Variable, hi)
	case !p.isWord(i + 1):
		return 0
	case text == "static":
		return p.value(h, i+1, graph.Variable, hi)
	case text == "const" && p.at(i+2) == ":":
		return p.value(h, i+1, graph.Constant, hi)
	case text == "type":
		return p.value(h, i+1, graph.Type, hi)
	}
	switch p.at(i) {
	case "fn", "struct", "union", "enum", "trait", "mod", "macro":
		return p.braced(h, hi)
	}
	return 0
}

// declare adds the symbol named at token name, whose signature stops before body, and makes it the owner of what follows.
func (p *parser) declare(h head, name int, kind graph.Kind, spaces space, body, last int) *def {
	d := &def{unit: p.unit, spaces: spaces, in: p.owner, public: h.public, Symbol: graph.Symbol{
		Name: p.name(name), Kind: kind, Line: int(p.token(h.start).line), EndLine: int(p.token(last).line),
	}}
	if p.wanted {
		d.Signature, d.Doc = strings.TrimSuffix(p.spell(h.start, body), ","), strings.Clone(h.doc)
	}
	if d.Name == "_" {
		d.Kind = ""
	} else {
		p.scope.add(d)
		p.unit.symbols = append(p.unit.symbols, d)
	}
	p.owner = d
	for _, i := range h.attributes {
		p.attribute(d, i)
	}
	p.attributeUses(h)
	return d
}

// value reads a constant, a static or a type alias.
func (p *parser) value(h head, name int, kind graph.Kind, hi int) int {
	equals := p.findInType(name, hi, "=")
	end := p.find(equals, hi, ";")
	last := min(end, hi-1)
	if kind == graph.Type {
		d := p.declare(h, name, kind, types, end, last)
		p.generics(name+1, equals)
		d.typ = p.typ(equals+1, end)
		p.mentions(name+1, end)
		return end + 1
	}
	d := p.declare(h, name, kind, values, equals, last)
	if d.Kind != "" {
		d.typ = p.typ(name+2, equals)
	}
	p.mentions(name+2, equals)
	if end == equals+2 {
		d.text = p.str(equals + 1)
	}
	p.walk(equals+1, end)
	return end + 1
}

// braced reads an item that ends with a block or a semicolon.
func (p *parser) braced(h head, hi int) int {
	name := h.keyword + 1
	body := p.findInType(name, hi, "{")
	last := p.last(min(body, hi-1))
	switch p.at(h.keyword) {
	case "fn":
		kind := graph.Function
		if p.owner.isImpl() || p.owner != nil && p.owner.Kind == graph.Interface {
			kind = graph.Member
		}
		p.function(p.declare(h, name, kind, values, body, last), name+1, body, last)
	case "macro":
		p.declare(h, name, graph.Macro, macros, body, last)
	case "mod":
		d := p.declare(h, name, graph.Module, types, body, last)
		if d.external = p.at(body) != "{"; !d.external {
			d.inner = &scope{parent: p.scope, module: d, unit: p.unit}
			p.scope = d.inner
			p.items(body+1, last)
		}
	case "trait":
		d := p.declare(h, name, graph.Interface, types, body, last)
		self := &typ{ref: ref{[]string{d.Name}, p.scope}}
		if i := p.generics(name+1, body); p.at(i) == ":" {
			d.traits = p.bounds(i+1, p.findInType(i, body, "where"))
		}
		p.members(d, self, body, last)
	case "enum":
		p.enum(p.declare(h, name, graph.Enum, types, body, last), name+1, body, last)
	default:
		d := p.declare(h, name, graph.Struct, types, body, last)
		i := p.generics(name+1, body)
		if p.at(body) != "{" {
			d.spaces, body = types|values, i
		}
		d.fields = p.fields(body)
	}
	return last + 1
}

// generics opens a scope for the parameters at lo, with their bounds there and in a where clause. It returns where they end.
func (p *parser) generics(lo, hi int) int {
	end := lo
	p.scope = p.scope.child()
	bound := func(lo, hi int) {
		if found := p.scope.defs[p.at(lo)]; found != nil && p.at(lo+1) == ":" {
			found[0].traits = append(found[0].traits, p.bounds(lo+2, hi)...)
		}
	}
	if p.at(lo) == "<" {
		end = p.findInType(lo+1, hi, ">") + 1
		p.split(lo+1, end-1, ",", func(lo, hi int) {
			if p.isWord(lo) {
				p.scope.add(&def{Symbol: graph.Symbol{Name: p.name(lo)}, unit: p.unit, spaces: types})
				bound(lo, hi)
			}
		})
	}
	p.split(p.find(end, hi, "where")+1, hi, ",", bound)
	return end
}

func (p *parser) bounds(lo, hi int) (traits []*typ) {
	p.split(lo, hi, "+", func(lo, hi int) {
		if t := p.typ(lo, hi); t != nil {
			traits = append(traits, t)
		}
	})
	return traits
}

func (p *parser) impl(h head, hi int) int {
	body := p.findInType(h.keyword+1, hi, "{")
	if body == hi || p.at(body) != "{" {
		return 0
	}
	d := &def{unit: p.unit, in: p.owner, Symbol: graph.Symbol{Line: int(p.token(h.start).line)}}
	lo := p.generics(h.keyword+1, body)
	end := p.findInType(lo, body, "where")
	if i := p.findInType(lo, end, "for"); i < end && p.at(i+1) != "<" {
		if t := p.typ(lo, i); t != nil {
			t.text = strings.ReplaceAll(p.spell(lo, i), " ", "")
			d.traits = []*typ{t}
		}
		lo = i + 1
	}
	if d.typ = p.typ(lo, end); d.typ == nil || d.typ.name() == slice { // such as a tuple or a slice
		d.typ = &typ{ref: ref{[]string{strings.ReplaceAll(p.spell(lo, end), " ", "")}, p.scope}}
	}
	d.Name = d.typ.name()
	p.unit.impls = append(p.unit.impls, d)
	p.members(d, d.typ, body, p.last(body))
	return p.next(body)
}

// members reads the body of a trait or an impl block.
func (p *parser) members(d *def, self *typ, body, last int) {
	d.inner = p.scope.child()
	d.inner.self, d.inner.members = self, true
	p.scope, p.owner = d.inner, d
	p.items(body+1, last)
}

func (p *parser) enum(d *def, lo, body, last int) {
	p.generics(lo, body)
	d.inner = p.scope.child()
	for i := body + 1; i < last; i = p.find(i, last, ",") + 1 {
		h := p.head(i, last)
		if i = h.keyword; p.isWord(i) {
			p.attributeUses(h)
			d.inner.add(&def{Symbol: graph.Symbol{Name: p.name(i)}, unit: p.unit, spaces: types | values, in: d, public: true, variant: true})
			p.fields(i + 1)
		}
	}
}

// fields reads the named or numbered fields in the group at i.
func (p *parser) fields(i int) map[string]*typ {
	fields := map[string]*typ{}
	p.split(i+1, p.last(i), ",", func(lo, hi int) {
		name := strconv.Itoa(len(fields))
		h := p.head(lo, hi)
		p.attributeUses(h)
		if lo = h.keyword; p.at(lo+1) == ":" {
			name, lo = p.name(lo), lo+2
		}
		fields[name] = p.typ(lo, hi)
		p.mentions(lo, hi)
	})
	return fields
}

func (p *parser) function(d *def, lo, body, last int) {
	defer func(locals map[string][]*expr, bound []string) { p.locals, p.bound = locals, bound }(p.locals, p.bound)
	p.locals, p.bound = map[string][]*expr{}, nil
	open := p.generics(lo, body)
	p.mentions(lo, body)
	p.parameters(open+1, p.last(open))
	if d.Test || d.fixture {
		p.fixtures(open)
	}
	if i := p.next(open); p.at(i) == "->" {
		d.typ = p.typ(i+1, body)
	}
	if p.at(body) != "{" || body >= last {
		return
	}
	// An impl block or an exported macro in a body is seen from outside it.
	if slices.ContainsFunc(p.tokens[body:last], func(t token) bool { return t.text == "impl" || t.text == "macro_export" }) {
		p.block(body)
		return
	}
	if n := len(p.bodies); n == 0 || p.bodies[n-1][1] < body {
		p.bodies = append(p.bodies, [2]int{body, last})
	}
	if p.wanted {
		p.block(body)
	}
}

// useTree reads one branch of a use declaration.
func (p *parser) useTree(prefix []string, lo, hi int, public bool) {
	path, i := slices.Clone(prefix), lo
	for ; i < hi && len(path) < maxDepth && (p.isWord(i) || p.at(i) == "::"); i++ {
		if p.isWord(i) && (p.at(i) != "self" || len(path) == 0) {
			path = append(path, p.name(i))
		} else if len(path) == 0 {
			path = append(path, "")
		}
	}
	if i < hi && p.at(i) == "{" {
		p.split(i+1, p.last(i), ",", func(lo, hi int) { p.useTree(path, lo, hi, public) })
		return
	}
	if len(path) == 0 {
		return
	}
	u := &use{ref{path, p.scope}, public}
	name := u.name()
	switch p.at(i) {
	case "*":
		name = "*"
	case "as":
		name = p.name(i + 1)
	}
	if p.scope.uses == nil {
		p.scope.uses = map[string][]*use{}
	}
	p.scope.uses[name] = append(p.scope.uses[name], u)
	p.note(lo, site{predicate: graph.Imports, spaces: types | values | macros, use: u})
}
