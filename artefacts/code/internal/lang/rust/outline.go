package rust

import "cortexbuild.local/cortexbuild/artefacts/code/graph"

// unit is what is kept of one parsed file.
type unit struct {
	file    *graph.File // without symbols and relations
	pkg     *cargoPackage
	module  *def
	symbols []*def
	impls   []*def
	sites   []site // only if the file is wanted
	mounted bool
}

// space is one of Rust's namespaces, or a set of them.
type space uint8

const (
	types space = 1 << iota
	values
	macros
)

// def is anything that a name can stand for, or an impl block.
type def struct {
	graph.Symbol // Kind is empty unless it is a symbol

	unit     *unit
	spaces   space
	in       *def   // the symbol or impl block around it
	inner    *scope // its members, variants or generic parameters
	public   bool
	variant  bool
	typ      *typ            // what it returns, holds, renames or, as an impl block, is for
	traits   []*typ          // its supertraits or bounds, or the trait that it implements
	fields   map[string]*typ // of a struct
	text     string          // of a constant that is a string
	fixture  bool            // it has #[fixture]
	exported bool            // it has #[macro_export] or #[macro_use]

	// These are for a module.
	path     string // from #[path]
	testOnly bool
	external bool   // it is declared as "mod x;"
	files    []*def // the modules of the files that it names
}

func (d *def) isImpl() bool { return d != nil && d.Kind == "" && d.typ != nil }

// symbol returns d, or else the nearest symbol around it, or nil.
func (d *def) symbol() *def {
	for d != nil && d.Kind == "" {
		d = d.in
	}
	return d
}

// scope is the names declared in a module, block, type or list of generic parameters.
type scope struct {
	parent  *scope // for a module, the one that "super" names
	module  *def   // nil unless it is a module's
	unit    *unit
	defs    map[string][]*def
	uses    map[string][]*use // by the name bound; globs are under "*"
	self    *typ              // what Self means here
	members bool              // its names need Self:: or a receiver
}

func (s *scope) child() *scope { return &scope{parent: s, unit: s.unit, self: s.self} }

func (s *scope) add(d *def) {
	if s.defs == nil {
		s.defs = map[string][]*def{}
	}
	s.defs[d.Name] = append(s.defs[d.Name], d)
}

// enclosing returns the scope of the nearest module.
func (s *scope) enclosing() *scope {
	for s.module == nil {
		s = s.parent
	}
	return s
}

func (s *scope) root() *scope {
	for s.parent != nil {
		s = s.parent
	}
	return s
}

func (s *scope) within(outer *scope) bool {
	for s != nil && s != outer {
		s = s.parent
	}
	return s != nil
}

// ref is a path, and where it was written. A leading "::" is an empty first segment.
type ref struct {
	path  []string
	scope *scope
}

func (r ref) name() string { return r.path[len(r.path)-1] }

type use struct {
	ref
	public bool
}

// typ is a named type, without any reference, dyn or impl before it.
type typ struct {
	ref
	arg  *typ   // its first type argument, or the values of a map
	text string // as written; only for the trait of an impl block
}

// expr is as much of an expression as tells its type. Nil is one of unknown type.
type expr struct {
	op   op
	typ  *typ // for declared, named and called
	of   *expr
	name string // for method, field and quotation

	// These are set by the resolver.
	done    bool
	targets []*def
	result  *typ
}

type op uint8

const (
	declared  op = iota // a value of typ
	named               // the path in typ
	called              // a call of that path
	method              // of.name()
	field               // of.name
	unwrapped           // of?, or what Some or Ok holds
	item                // what a loop over of, or an index, gives
	quotation           // a string that holds name
)

// site is a relation whose object is still to be resolved.
type site struct {
	from      *def
	predicate graph.Predicate
	line      int32
	spaces    space
	ref       ref
	use       *use   // instead of ref, for an import
	expr      *expr  // instead of ref, for a call
	to        string // instead of ref, when there is nothing to resolve
	arg       *expr  // the first argument of a call, if it is a path or a string
}
