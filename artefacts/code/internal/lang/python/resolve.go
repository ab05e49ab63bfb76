package python

import (
	"path"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// Limits on the work for one use, beyond which it stays unresolved.
const (
	maxDepth = 64   // of expressions, scopes and ancestors, which bounds recursion
	maxSteps = 1000 // in all, as alternatives multiply
)

// resolver evaluates the expressions of one file, and notes the files that it consults.
type resolver struct {
	*project
	needs  map[string]bool
	near   map[*module][]string
	found  map[importName]*module
	orders map[*binding][]ancestor

	active      []*binding // being evaluated, so that a cycle ends
	depth, fuel int
}

type valueKind uint8

const (
	isUnknown valueKind = iota
	isModule
	isFunction
	isClass
	isInstance
	isSuper
	isAwaitable // the result of calling an async function
	isContext   // the result of calling a @contextmanager
	isText
	isContainer // of items whose type is declared
)

// value is what an expression may stand for. An empty list of them means that it is unknown.
type value struct {
	kind     valueKind
	def      *binding // the function, or the class
	receiver *binding // the class through which a method was reached
	symbol   *binding // the variable, property or fixture that gave it

	module, importer *module
	name             string // of a module as its importer spells it, or the text; for a container, see items.go

	items *expr  // of a container
	in    *scope // where items is evaluated
}

func (v value) known() bool { return v.kind != isUnknown || v.symbol != nil }

func (v value) isDefinition() bool { return v.kind == isFunction || v.kind == isClass }

func (b *binding) id() string { return graph.ID(b.in.module.path, b.key) }

// merge adds the alternatives in more, which if empty is an unknown one.
func merge(values, more []value) []value {
	if len(more) == 0 {
		more = []value{{}}
	}
	for _, v := range more {
		if !slices.Contains(values, v) {
			values = append(values, v)
		}
	}
	return values
}

func (r *resolver) eval(e *expr, s *scope) []value {
	if r.fuel--; e == nil || r.fuel < 0 || r.depth > maxDepth {
		return nil
	}
	r.depth++
	defer func() { r.depth-- }()
	if e.argument != nil {
		if values := r.container(e, s); values != nil {
			return values
		}
	}
	switch e.op {
	case opName:
		return r.lookup(e, s)
	case opModule:
		return []value{{kind: isModule, module: r.find(s.module, e.name), importer: s.module, name: e.name}}
	case opText:
		return []value{{kind: isText, name: e.name}}
	case opClass:
		return s.class(isClass)
	case opFixture:
		return r.fixture(e.name, s)
	case opCall:
		if e.of != nil && e.of.op == opName && e.of.name == "super" {
			if around := s.class(isSuper); len(around) == 1 && (e.name == "" || e.name == around[0].def.name) {
				return around
			}
		}
	}
	var values []value
	for _, v := range r.eval(e.of, s) {
		values = merge(values, r.apply(e, v))
	}
	return values
}

// apply returns the result of an expression's last step on a value.
func (r *resolver) apply(e *expr, v value) []value {
	switch {
	case v.kind == isContainer:
		v.symbol = nil
		return r.applyToContainer(e, v)
	case v.kind == isModule && (e.op == opAttr || e.op == opFrom):
		return r.moduleMember(v, e.name, e.op == opFrom)
	case e.op == opAttr && (v.kind == isClass || v.kind == isInstance || v.kind == isSuper):
		return r.attribute(v, e.name)
	case v.kind == isClass && (e.op == opCall || e.op == opInstance):
		return []value{{kind: isInstance, def: v.def}}
	case v.kind == isClass && e.op == opIndex:
		return []value{{kind: isClass, def: v.def}}
	case v.kind == isFunction && e.op == opCall && v.def.traits&contextManager != 0:
		return []value{{kind: isContext, def: v.def, receiver: v.receiver}}
	case v.kind == isFunction && e.op == opCall && v.def.traits&coroutine != 0:
		return []value{{kind: isAwaitable, def: v.def, receiver: v.receiver}}
	case v.kind == isFunction && e.op == opCall, v.kind == isAwaitable && e.op == opAwait, v.kind == isContext && e.op == opEnter:
		return r.result(v)
	case v.kind == isInstance && e.op == opEnter:
		if enter := r.attribute(v, e.name); len(enter) == 1 && enter[0].kind == isFunction {
			return r.result(enter[0])
		}
	}
	return nil
}

// result returns what a function's annotation says that it returns.
func (r *resolver) result(f value) []value {
	returns := f.def.value
	if returns != nil && returns.op == opInstance && returns.of.name == "Self" && f.receiver != nil {
		return []value{{kind: isInstance, def: f.receiver}}
	}
	return r.eval(returns, f.def.in)
}

// lookup resolves a name through the scopes around it.
func (r *resolver) lookup(e *expr, from *scope) []value {
	for s := from; r.fuel > 0; s, r.fuel = s.parent, r.fuel-1 {
		if outer := s.shared[e.name]; outer != nil {
			s = outer
		}
		at := 0
		if s == from && s.kind != functionScope && s.kind != comprehensionScope {
			at = e.at + 1
		}
		if s.kind == moduleScope {
			return r.global(s.module, e.name, at)
		}
		// Functions do not see the names of the class around them.
		if s.kind != classScope || s == from {
			if bindings := holding(s, e.name, at); len(bindings) > 0 {
				return r.choose(bindings)
			}
		}
	}
	return nil
}

// holding returns the bindings of a name that may hold at an offset of s's own code; with 0, once it has run.
func holding(s *scope, name string, at int) []*binding {
	bindings := s.names[name]
	if at == 0 || len(bindings) > maxSteps {
		return bindings
	}
	n := len(bindings)
	// In a module, a loop may bring a later assignment round, and an annotation may name a later class.
	for ; n > 0 && bindings[n-1].at >= at; n-- {
		if s.kind != classScope && (n == 1 || bindings[n-1].kind < function) {
			break
		}
	}
	return bindings[:n]
}

// choose returns what a name with these bindings stands for. Definitions and imports
// are alternatives; assignments count only if they agree.
func (r *resolver) choose(bindings []*binding) []value {
	if r.fuel -= len(bindings); r.fuel < 0 {
		return nil
	}
	var symbol *binding
	var annotated, primary bool
	for _, b := range bindings {
		if b.kind <= declared && b.key != "" {
			symbol = b
		}
		annotated = annotated || b.kind == declared
		primary = primary || b.kind == function && b.traits&secondary == 0
	}
	var values []value
	plain := true
	for _, b := range bindings {
		isNone := b.value != nil && b.value.op == opNone // on which nothing can be called
		overruled := b.kind == assigned && (annotated || isNone)
		if overruled || primary && b.traits&secondary != 0 {
			continue
		}
		plain = plain && b.kind <= declared
		values = merge(values, r.valueOf(b))
	}
	if !plain {
		return values
	}
	if len(values) != 1 {
		values = []value{{}}
	}
	values[0].symbol = symbol
	return values
}

func (r *resolver) valueOf(b *binding) []value {
	switch {
	case b.kind == function:
		return []value{{kind: isFunction, def: b}}
	case b.kind == class:
		return []value{{kind: isClass, def: b}}
	case slices.Contains(r.active, b):
		return nil
	}
	r.active = append(r.active, b)
	values := r.eval(b.value, b.in)
	r.active = r.active[:len(r.active)-1]
	for i := 0; b.kind != imported && i < len(values); i++ {
		values[i].symbol = nil
	}
	return values
}

// fixture returns what pytest passes for a parameter: the fixture of that name in the class, the module or a conftest.py.
func (r *resolver) fixture(name string, s *scope) []value {
	var values []value
	if around := s.class(isClass); around != nil {
		values = r.attribute(around[0], name)
	}
	if values == nil {
		values = r.global(s.module, name, 0)
	}
	for dir := s.module.path; values == nil && dir != path.Dir(dir); {
		dir = path.Dir(dir)
		if conftest := r.open(path.Join(dir, "conftest.py")); conftest != nil {
			values = r.global(conftest, name, 0)
		}
	}
	if len(values) != 1 || values[0].kind != isFunction || values[0].def.traits&pytestFixture == 0 {
		return nil
	}
	return r.computed(values[0])
}

// computed returns the value of a property or fixture, which runs without a call.
func (r *resolver) computed(f value) []value {
	values := merge(nil, r.result(f))
	for i := range values {
		values[i].symbol = f.def
	}
	return values
}
