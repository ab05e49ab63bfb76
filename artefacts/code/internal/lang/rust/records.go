package rust

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// recorder turns a file's outline into its records.
type recorder struct {
	resolver
	graph.File
	said map[graph.Relation]bool
}

func records(u *unit) *graph.File {
	r := &recorder{resolver{unit: u, consulted: map[*cargoPackage]bool{u.pkg: true}, known: map[question][]*def{}}, *u.file, map[graph.Relation]bool{}}
	for _, d := range u.symbols {
		r.symbol(d)
	}
	for _, impl := range u.impls {
		// A relation starts in its own file, so that of a type declared elsewhere is recorded with the type.
		if from := r.typeOf(impl); from == nil || from.unit != u {
			for _, t := range append([]*typ{impl.typ}, impl.traits...) {
				r.relate(impl, graph.References, r.definitions(t), "", impl.Line)
			}
		}
	}
	for _, s := range u.sites {
		r.site(s)
	}
	u.sites = nil
	lang.SortByLine(r.Relations)
	needs := map[string]bool{}
	for pkg := range r.consulted {
		maps.Copy(needs, pkg.folders)
	}
	file := r.File
	file.Needs = slices.Sorted(maps.Keys(needs))
	return &file
}

// id returns the id of a definition, of a variant's enum or of a module's file. It is "" for anything else.
func (d *def) id() string {
	switch {
	case d == nil || d == outside:
		return ""
	case d == d.unit.module:
		return d.unit.file.Path
	case d.variant:
		return d.in.id()
	case d.Kind == "":
		return ""
	}
	return graph.ID(d.unit.file.Path, d.Key)
}

// typeOf returns the symbol that an impl block is for, or nil. Of cfg twins it is the nearest above the block.
func (r *recorder) typeOf(impl *def) (found *def) {
	for _, d := range r.definitions(impl.typ) {
		if d.Kind != "" && (found == nil || d.unit == impl.unit && d.Line <= impl.Line) {
			found = d
		}
	}
	return found
}

func (r *recorder) symbol(d *def) {
	s := d.Symbol
	if s.Parent = d.in.symbol().id(); d.in.isImpl() {
		s.Parent = r.typeOf(d.in).id()
	}
	r.Symbols = append(r.Symbols, s)
	if d.external {
		r.relate(nil, graph.Imports, d.files, d.Name, d.Line)
	}
	inherit := func(traits []*typ, line int) {
		for _, t := range traits {
			r.relate(d, graph.InheritsFrom, r.definitions(t), t.String(), line)
		}
	}
	inherit(d.traits, d.Line)
	if d.spaces&types == 0 {
		return
	}
	for _, impl := range r.implsOf(d) {
		if r.typeOf(impl) != d {
			continue
		}
		if impl.unit == d.unit {
			inherit(impl.traits, impl.Line)
		} else {
			inherit(impl.traits, d.Line)
		}
	}
}

func (r ref) String() string {
	return cmp.Or(strings.TrimPrefix(strings.Join(r.path, "::"), "::"), "::")
}

func (r *recorder) site(s site) {
	line := int(s.line)
	switch e := s.expr; {
	case s.predicate == graph.Reads:
		r.add(s.from, s.predicate, s.to, graph.Exact, line)
	case s.to != "":
		r.add(s.from, s.predicate, s.to, graph.Unresolved, line)
	case s.predicate == graph.Imports:
		r.imports(s)
	case s.predicate == graph.Calls && s.spaces == macros:
		r.relate(s.from, s.predicate, r.path(s.ref, macros), s.ref.String()+"!", line)
	case s.predicate == graph.References:
		r.relate(s.from, s.predicate, r.path(s.ref, s.spaces), "", line)
	case e == nil:
		r.relate(s.from, s.predicate, r.path(s.ref, s.spaces), s.ref.String(), line)
	case e.op == method:
		r.eval(e)
		r.relate(s.from, s.predicate, e.targets, "."+e.name, line)
	default:
		r.eval(e)
		// The prelude's constructors are on most lines, and say nothing of the program.
		if name := e.typ.String(); name != "Some" && name != "Ok" && name != "Err" || e.targets != nil {
			r.relate(s.from, s.predicate, e.targets, name, line)
		}
		if s.arg != nil {
			r.argument(s)
		}
	}
}

// imports records the file that a use declaration draws on.
func (r *recorder) imports(s site) {
	var files []*def
	add := func(found []*def) {
		for _, d := range found {
			if d != outside {
				files = merge(files, d.unit.module)
			}
		}
	}
	// A name that a macro defines, or that is passed on from another crate, is still drawn from its module.
	if add(r.imported(s.use, s.spaces)); files == nil && len(s.use.path) > 1 {
		add(r.path(ref{s.use.path[:len(s.use.path)-1], s.use.scope}, types))
	}
	if len(files) != 1 || files[0] != r.unit.module {
		r.relate(nil, graph.Imports, files, s.use.String(), int(s.line))
	}
}

// argument records the error in Err(…), or the variable given to a function of std::env.
func (r *recorder) argument(s site) {
	function, line := s.expr.typ.ref, int(s.line)
	if function.name() == "Err" {
		for _, n := range []int{len(s.arg.typ.path), len(s.arg.typ.path) - 1} {
			if n == 0 {
				return
			}
			found := r.path(ref{s.arg.typ.path[:n], function.scope}, types)
			if len(found) > 0 && (found[0].variant || found[0].Kind == graph.Struct || found[0].Kind == graph.Enum) {
				r.relate(s.from, graph.Raises, found, "", line)
				return
			}
		}
		return
	}
	name := s.arg.name
	if r.eval(s.arg); len(s.arg.targets) == 1 {
		name = s.arg.targets[0].text
	}
	if name != "" && r.isEnv(function) {
		r.add(s.from, envAccess(function.name()), "env:"+name, graph.Exact, line)
	}
}

// isEnv reports whether a function's path, or the import that brought it, goes through a module named env.
func (r *recorder) isEnv(function ref) bool {
	path := function.path
	for s := function.scope; s != nil && len(path) == 1; s = s.parent {
		if uses := s.uses[path[0]]; uses != nil {
			path = uses[0].path
		}
	}
	return len(path) > 1 && path[len(path)-2] == "env"
}

// relate adds a relation to each target, or with none an unresolved one to the name as written, if one is given.
func (r *recorder) relate(from *def, predicate graph.Predicate, targets []*def, written string, line int) {
	status := graph.Exact
	if len(targets) > 1 {
		status = graph.Inferred
	}
	resolved := false
	for _, d := range targets {
		if id := d.id(); id != "" && len(targets) <= maxCandidates {
			resolved = true
			if predicate != graph.References || id != from.symbol().id() && d != d.unit.module {
				r.add(from, predicate, id, status, line)
			}
		}
	}
	if !resolved && written != "" {
		r.add(from, predicate, written, graph.Unresolved, line)
	}
}

func (r *recorder) add(from *def, predicate graph.Predicate, to string, status graph.Status, line int) {
	relation := graph.Relation{Predicate: predicate, To: to, Status: status, Line: line}
	if from = from.symbol(); from != nil {
		relation.From = from.Key
		if from.Kind == graph.Macro && status == graph.Exact { // its names are looked up where it is used
			relation.Status = graph.Inferred
		}
	}
	key := relation
	if predicate == graph.References || predicate == graph.Imports {
		key.Line = 0
	}
	if !r.said[key] {
		r.said[key] = true
		r.Relations = append(r.Relations, relation)
	}
}
