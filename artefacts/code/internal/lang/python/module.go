package python

import (
	"strconv"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/digest"
)

// module is what other files can learn from a file. It holds no part of the source text.
type module struct {
	path     string
	top      *scope
	stars    []*expr         // from … import *
	either   bool            // one of them is under if or try, so it may stand in for another
	all      map[string]bool // __all__, or nil if it has none
	computed bool            // __all__ is more than a list of strings
	dotted   map[string]bool // "a.b" and "a.b.c", for import a.b.c
	relative bool            // it has a relative import, so it is no script
}

type scopeKind uint8

const (
	moduleScope scopeKind = iota
	classScope
	functionScope
	comprehensionScope
)

type scope struct {
	kind   scopeKind
	module *module
	parent *scope
	key    string // of the innermost symbol
	names  map[string][]*binding
	shared map[string]*scope // where global and nonlocal names are bound

	owner *binding // the function or class that it is the body of
	bases []*expr  // of a class
	self  string   // a method's first parameter

	setUps   []*binding // the functions in it that run around each test
	fixtures []string   // those that a mark has each test in it use
}

// instanceMark sets the attributes that methods assign apart from a class's own names.
const instanceMark = "."

func (s *scope) isSelf(name string) bool { return name != "" && name == s.self }

func (s *scope) child(kind scopeKind) *scope {
	return &scope{kind: kind, module: s.module, parent: s, key: s.key}
}

type bindingKind uint8

const (
	assigned bindingKind = iota
	declared             // with an annotation, which overrules assignments
	imported
	function
	class
)

// binding is one place that gives a name its meaning.
type binding struct {
	kind   bindingKind
	traits trait
	name   string
	key    string // of its symbol, if it has one
	at     int    // the offset from which it holds
	in     *scope // where value is evaluated
	value  *expr  // for a function, what it returns; nil if unknown
	body   *scope // of a class
}

// trait is what its decorators, or async, make of a function.
type trait uint8

const (
	coroutine trait = 1 << iota
	property
	secondary // an overload, or a property's setter or deleter
	static
	classMethod
	pytestFixture
	contextManager
	setUp
)

type operation uint8

const (
	opName     operation = iota
	opAttr               // of.name
	opCall               // of(…)
	opIndex              // of[…]
	opAwait              // await of
	opEnter              // with of as …; name is the method that this calls
	opInstance           // an instance of the class of
	opClass              // the class whose body is around
	opModule             // the module name
	opFrom               // from of import name
	opFixture            // the pytest fixture name
	opText               // the string name
	opNone
	opItem // what a loop over of gives; with a name, the second of each pair that this function gives
)

// expr is as much of an expression as can decide a name's meaning. Nil stands for any other.
type expr struct {
	op       operation
	name     string
	of       *expr
	argument *expr // the items of an opInstance; what a call such as sorted(x) passes on
	at       int
}

// use is a relation whose object is yet to be resolved.
type use struct {
	predicate graph.Predicate
	what      *expr
	argument  *expr // the first one of a call, or the index, which may name an environment variable
	in        *scope
	from      string
	line      int
}

// spell returns a dotted name as written, or its last name after a dot if it begins with anything else.
func (e *expr) spell() string {
	name := ""
	for part, n := e, 0; part != nil && n < maxDepth; part, n = part.of, n+1 {
		if part.op == opName || part.op == opModule {
			return part.name + name
		} else if part.op != opAttr {
			break
		}
		name = "." + part.name + name
	}
	if e != nil && e.op == opAttr {
		return "." + e.name
	}
	return ""
}

// unindexed returns Base for Base[T].
func (e *expr) unindexed() *expr {
	if e != nil && e.op == opIndex {
		return e.of
	}
	return e
}

// shape digests the bindings that other files can reach: those of the module and its
// classes, and the locals that their values mention.
func (p *parser) shape() string {
	parts := []string{strconv.FormatBool(p.module.relative), strconv.FormatBool(p.module.computed), strconv.FormatBool(p.module.either)}
	parts = append(append(parts, sortedKeys(p.module.all)...), sortedKeys(p.module.dotted)...)
	var queue []*binding
	queued := map[*binding]bool{}
	add := func(bindings ...*binding) {
		if len(bindings) > 0 && !queued[bindings[0]] {
			queued[bindings[0]] = true
			queue = append(queue, bindings...)
		}
	}
	seen := map[*expr]int{}
	var describe func(e *expr, in *scope)
	describe = func(e *expr, in *scope) {
		for ; e != nil && seen[e] == 0; e = e.of {
			seen[e] = len(parts)
			parts = append(parts, string(rune('a'+e.op)), e.name)
			if e.argument != nil {
				describe(e.argument, in)
			}
			for s := in; e.op == opName && s != nil; s = s.parent {
				add(s.names[e.name]...)
				parts = append(parts, strconv.FormatBool(s.shared[e.name] != nil))
			}
		}
		parts = append(parts, strconv.Itoa(seen[e]))
	}
	members := func(s *scope) {
		parts = append(parts, s.fixtures...)
		for _, name := range sortedKeys(s.names) {
			add(s.names[name]...)
		}
	}
	for _, star := range p.module.stars {
		describe(star, nil)
	}
	members(p.module.top)
	reached := map[*binding]bool{}
	for i := 0; i < len(queue); i++ {
		b := queue[i]
		reached[b] = true
		parts = append(parts, b.name, b.key, b.in.key, strconv.Itoa(int(b.kind)<<8|int(b.traits)))
		describe(b.value, b.in)
		if b.body != nil {
			for _, base := range b.body.bases {
				describe(base, b.in)
			}
			members(b.body)
		}
	}
	// Their order counts too, as a name may be used before it is bound again.
	for _, b := range p.bindings {
		if reached[b] {
			parts = append(parts, b.name)
		}
	}
	return digest.Of(parts...)
}
