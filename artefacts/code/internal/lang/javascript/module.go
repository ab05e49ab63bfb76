package javascript

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/digest"
)

// A module is what is kept of a parsed file.
type module struct {
	file    *graph.File // with only the relations of tests to their hooks
	exports *decl       // its bases are the modules of "export *"
	uses    []use       // dropped once resolved
}

// A space tells namesakes apart: a constant and a type may share a name, as may a static and an instance member.
type space uint8

const (
	values space = iota
	types
	instances
)

type key struct {
	name  string
	space space
}

// whole is the export that "module.exports =" and "export =" set. No name can equal it.
const whole = "="

// A decl is anything that has a name or members, whether or not it is a symbol.
type decl struct {
	name    string
	id      string // set after parsing, if it is a symbol
	kind    graph.Kind
	alias   bool // it is another name for value
	guessed bool // value comes from an assignment, so another assignment voids it
	value   *ref // what a variable holds, or a type stands for
	returns *ref
	members map[key]*decl
	bases   []*ref
}

func (d *decl) set(k key, member *decl) {
	if d.members == nil {
		d.members = map[key]*decl{}
	}
	d.members[k] = member
}

// A scope is a block's names, held as members.
type scope struct {
	decl
	outer    *scope
	function bool // "var" declares here
}

func (s *scope) lookup(k key) *decl {
	for ; s != nil; s = s.outer {
		if d := s.members[k]; d != nil {
			return d
		}
	}
	return nil
}

// A ref is as much of an expression or type as resolution needs; nil is one that cannot be followed.
// Refs are followed after parsing, when every scope is complete, so hoisting needs no care.
type ref struct {
	op    op
	name  string
	of    *ref
	scope *scope
	decl  *decl
}

type op uint8

const (
	opName    op = iota // name, in scope
	opDecl              // decl itself
	opMember            // of.name
	opCall              // of()
	opNew               // new of()
	opType              // a value of the type that of names
	opImport            // the module that the specifier name means to the module decl
	opRequire           // likewise, or what it assigns to module.exports
	opSame              // of, which is read later than the pattern that takes it apart
	opWrap              // a promise, array or map, by name, of of
	opUnwrap            // what the promise, array or map of holds
	opNothing           // null or undefined
)

// The names of opWrap and opUnwrap.
const (
	promise = "Promise"
	array   = "Array" // or a set, or anything else whose items a loop gives
	table   = "Map"
)

// unknown is a value that cannot be followed, where nil would mean that there is none yet.
func unknown() *ref { return &ref{op: opSame} }

func (d *decl) ref() *ref { return &ref{op: opDecl, decl: d} }

func (r *ref) apply(o op, name string) *ref { return &ref{op: o, name: name, of: r} }

func (r *ref) is(o op) bool { return r != nil && r.op == o }

// maxSpelled bounds the parts of a dotted name, which keeps a long chain of calls linear.
const maxSpelled = 8

// spell returns a dotted name as written, ".close" if the receiver is an expression, or else "".
func (r *ref) spell() string {
	text := ""
	for at, n := r, 0; n < maxSpelled; at, n = at.of, n+1 {
		if at.is(opName) {
			return at.name + text
		}
		if !at.is(opMember) {
			break
		}
		text = "." + at.name + text
	}
	if r.is(opMember) {
		return "." + r.name
	}
	return ""
}

// A use is a relation that is yet to be resolved.
type use struct {
	from      *decl
	to        *ref
	predicate graph.Predicate
	space     space
	line      int
	inferred  bool
}

// shape digests all that can be reached from the exports, which is all that another file can learn.
func (m *module) shape() string {
	var text []byte
	queue, numbers := []*decl{nil, m.exports}, map[*decl]int{nil: 0, m.exports: 1}
	number := func(d *decl) int {
		if _, ok := numbers[d]; !ok {
			numbers[d], queue = len(queue), append(queue, d)
		}
		return numbers[d]
	}
	for i := 1; i < len(queue); i++ {
		d := queue[i]
		text = fmt.Appendln(text, d.id, d.kind, d.alias)
		for _, r := range append([]*ref{d.value, d.returns}, d.bases...) {
			for n := 0; r != nil && n <= maxHops; r, n = r.of, n+1 {
				text = fmt.Appendln(text, r.op, r.name, number(r.decl),
					number(r.scope.lookup(key{r.name, values})), number(r.scope.lookup(key{r.name, types})))
			}
			text = append(text, ';')
		}
		for _, k := range slices.SortedFunc(maps.Keys(d.members), func(a, b key) int {
			return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.space, b.space))
		}) {
			text = fmt.Appendln(text, k.name, k.space, number(d.members[k]))
		}
	}
	return digest.Of(string(text))
}
