package python

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// relate resolves a parsed file's uses, and returns its records.
func (p *project) relate(parsed *parser) *graph.File {
	r := &resolver{project: p, needs: map[string]bool{}, near: map[*module][]string{}, found: map[importName]*module{}, orders: map[*binding][]ancestor{}}
	f := parsed.file
	f.Package, f.Shape = r.packageName(parsed.module), parsed.shape()
	out := &relations{resolver: r, seen: map[link]bool{}}
	// References come last, to leave out those that another relation already tells.
	for _, references := range []bool{false, true} {
		for _, u := range parsed.uses {
			if r.fuel = maxSteps; (u.predicate == graph.References) == references {
				out.resolve(u)
			}
		}
	}
	for i := range f.Symbols {
		if r.fuel = maxSteps; parsed.methods[i] != nil && r.isTestCase(parsed.methods[i]) {
			f.Symbols[i].Test, f.Test = true, true
		}
	}
	out.list = append(out.list, r.setUpLinks(parsed)...)
	lang.SortByLine(out.list)
	delete(r.needs, f.Path)
	f.Relations, f.Needs = slices.Clone(out.list), sortedKeys(r.needs)
	return f
}

// relations collects those of one file.
type relations struct {
	*resolver
	list []graph.Relation
	seen map[link]bool
}

// link is what makes a relation a repetition.
type link struct {
	from, to  string
	predicate graph.Predicate
	line      int
}

func (o *relations) add(u use, to string, status graph.Status) {
	once := link{u.from, to, u.predicate, 0}
	switch u.predicate {
	case graph.References, graph.Imports:
		if o.seen[once] || u.predicate == graph.References && o.seen[link{u.from, to, "", u.line}] {
			return
		}
		o.seen[once] = true
	case graph.InheritsFrom, graph.DecoratedBy, graph.Raises:
		o.seen[link{u.from, to, "", u.line}] = true
	}
	o.list = append(o.list, graph.Relation{From: u.from, Predicate: u.predicate, To: to, Status: status, Line: u.line})
}

func (o *relations) resolve(u use) {
	switch u.predicate {
	case graph.Imports:
		o.imports(u)
	case graph.References:
		o.references(u)
	case graph.Reads, graph.Writes:
		if qualified(u.what, u.in) == "os.environ" {
			o.environment(u, u.predicate)
		}
	case graph.Raises:
		if o.link(u, o.eval(u.what, u.in), value.class) {
			return
		}
		// Of the rest, only a capital tells a class from a variable or a function that makes the error.
		if u.what.op == opCall && u.what.of != nil {
			u.what = u.what.of
		}
		if isCapitalised(u.what.name) && u.what.spell() != "" {
			o.add(u, u.what.spell(), graph.Unresolved)
		}
	default:
		if !o.link(u, o.eval(u.what, u.in), o.callee) {
			if name := u.what.unindexed().spell(); name != "" {
				o.add(u, name, graph.Unresolved)
			}
		}
		o.aroundCall(u)
	}
}

// link adds a relation to the symbol that target picks from each value, and reports whether there was one.
func (o *relations) link(u use, values []value, target func(value) *binding) bool {
	var targets []*binding
	for _, v := range values {
		if b := target(v); !slices.Contains(targets, b) {
			targets = append(targets, b)
		}
	}
	status, linked := graph.Exact, false
	if len(targets) > 1 {
		status = graph.Inferred
	}
	for _, b := range targets {
		if b != nil {
			o.add(u, b.id(), status)
			linked = true
		}
	}
	return linked
}

// callee returns the symbol that calling a value runs: a function, a class, an object's __call__, or else the variable that holds it.
func (r *resolver) callee(v value) *binding {
	if v.isDefinition() {
		return v.def
	}
	if v.kind == isInstance {
		if call := r.attribute(v, "__call__"); len(call) == 1 && call[0].kind == isFunction {
			return call[0].def
		}
	}
	if v.symbol != nil && v.symbol.kind != function {
		return v.symbol
	}
	return nil
}

// class returns the class that a value is, or is an instance of.
func (v value) class() *binding {
	if v.kind == isClass || v.kind == isInstance {
		return v.def
	}
	return nil
}

// mentioned returns the symbol that an expression with this value names.
func (v value) mentioned() *binding {
	if v.symbol == nil && v.isDefinition() {
		return v.def
	}
	return v.symbol
}

// references adds the symbols that a dotted name mentions.
func (o *relations) references(u use) {
	u.predicate = graph.References
	for e := u.what; e != nil && o.fuel > 0 && lang.OneOf(e.op, opName, opAttr, opFixture); e = e.of {
		if e.name != "self" && e.name != "cls" && e.name != "__class__" {
			o.link(u, o.eval(e, u.in), value.mentioned)
		}
	}
}

// imports adds the module that an import loads, and the symbol that it takes from it.
func (o *relations) imports(u use) {
	values, source := o.eval(u.what, u.in), u.what
	if len(values) == 1 && values[0].module != nil {
		o.add(u, values[0].module.path, graph.Exact)
		return
	}
	if source.op == opFrom {
		source = source.of
	}
	if m := o.find(u.in.module, source.name); m != nil {
		o.add(u, m.path, graph.Exact)
	} else {
		o.add(u, source.name, graph.Unresolved)
	}
	u.predicate = graph.References
	o.link(u, values, value.mentioned)
}

// aroundCall adds what a call does to the environment, and the symbols that its receiver mentions.
func (o *relations) aroundCall(u use) {
	if u.predicate != graph.Calls {
		return
	}
	if u.argument != nil {
		switch qualified(u.what, u.in) {
		case "os.getenv", "os.environ.get":
			o.environment(u, graph.Reads)
		case "os.putenv", "os.unsetenv":
			o.environment(u, graph.Writes)
		case "os.environ.setdefault", "os.environ.pop":
			o.environment(u, graph.Reads)
			o.environment(u, graph.Writes)
		}
	}
	if u.what.op == opAttr {
		u.what = u.what.of
		o.references(u)
	}
}

func (o *relations) environment(u use, predicate graph.Predicate) {
	if name := o.eval(u.argument, u.in); len(name) == 1 && name[0].kind == isText {
		u.predicate = predicate
		o.add(u, "env:"+name[0].name, graph.Exact)
	}
}

// qualified returns a short dotted name with the import that begins it spelled out, or "" if none does.
func qualified(e *expr, s *scope) string {
	head := e
	for n := 0; n < 2 && head.op == opAttr && head.of != nil; n++ {
		head = head.of
	}
	for n := 0; head.op == opName && s != nil && n < maxDepth; s, n = s.parent, n+1 {
		bindings := s.names[head.name]
		if bindings == nil {
			continue
		}
		if bindings[0].kind != imported {
			break
		}
		source, rest := bindings[0].value, strings.TrimPrefix(e.spell(), head.name)
		if source.op == opFrom {
			return join(source.of.name, source.name) + rest
		}
		return source.name + rest
	}
	return ""
}

func isCapitalised(name string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(name, "_"))
	return unicode.IsUpper(first)
}
