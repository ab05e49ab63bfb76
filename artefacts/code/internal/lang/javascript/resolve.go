package javascript

import (
	"maps"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// A name that takes more than this to follow stays unresolved, which also ends cycles.
const (
	maxHops  = 64   // one after another
	maxSteps = 4096 // in all
)

// A resolver turns one file's uses into relations.
type resolver struct {
	*project
	needs       map[string]bool
	found       map[*ref]*module
	hops, steps int
}

// A value is what an expression is known to be. The zero value is unknown.
type value struct {
	decl     *decl
	instance bool // of decl, rather than decl itself
	wrap     *ref // an opWrap
}

func (r *resolver) relate(m *module) (relations []graph.Relation, needs []string) {
	referenced := map[[2]string]bool{}
	for _, u := range m.uses {
		relation := graph.Relation{Predicate: u.predicate, Line: u.line, Status: graph.Exact}
		if u.inferred {
			relation.Status = graph.Inferred
		}
		if u.from != nil {
			relation.From = strings.TrimPrefix(u.from.id, m.file.Path+"#")
		}
		r.steps = 0
		var d *decl
		switch u.predicate {
		case graph.Reads, graph.Writes:
			relation.To = "env:" + u.to.name
		case graph.Imports:
			if imported := r.imported(u.to); imported != nil {
				relation.To = imported.exports.id
			} else {
				relation.To, relation.Status = u.to.name, graph.Unresolved
			}
		case graph.References:
			d = r.target(u.to, u.space)
			if !d.isSymbol() || d == u.from || referenced[[2]string{relation.From, d.id}] {
				continue
			}
			relation.To, referenced[[2]string{relation.From, d.id}] = d.id, true
		default:
			if d = r.symbol(u); d != nil {
				relation.To = d.id
			} else if relation.To, relation.Status = u.to.spell(), graph.Unresolved; relation.To == "" {
				continue
			}
		}
		relations = append(relations, relation)
		if u.predicate == graph.Calls && d != nil && d.kind == graph.Class {
			if constructor := d.members[key{"constructor", instances}]; constructor.isSymbol() {
				relation.To = constructor.id
				relations = append(relations, relation)
			}
		}
	}
	relations = append(relations, m.file.Relations...)
	lang.SortByLine(relations)
	return relations, slices.Sorted(maps.Keys(r.needs))
}

func (d *decl) isSymbol() bool { return d != nil && d.id != "" && d.kind != "" }
func (d *decl) isModule() bool { return d != nil && d.id != "" && d.kind == "" }

// symbol returns the symbol that a use names, or else the function or class that the local it names holds.
func (r *resolver) symbol(u use) *decl {
	if d := r.target(u.to, u.space); d.isSymbol() {
		return d
	}
	v := r.eval(u.to)
	if v.decl.isSymbol() && (!v.instance || u.to.name == "super") {
		return v.decl
	}
	return nil
}

// enter spends one step, and reports whether there was one. Its caller defers leave.
func (r *resolver) enter() bool {
	r.hops++
	r.steps++
	return r.hops <= maxHops && r.steps <= maxSteps
}

func (r *resolver) leave() { r.hops-- }

// target returns the declaration that a name or member stands for, past any imports and re-exports.
func (r *resolver) target(e *ref, in space) *decl {
	defer r.leave()
	if !r.enter() || e == nil {
		return nil
	}
	var d *decl
	switch e.op {
	case opName:
		d = e.scope.lookup(key{e.name, in})
	case opDecl:
		d = e.decl
	case opSame:
		return r.target(e.of, in)
	case opMember:
		holder := value{}
		if in == types {
			holder.decl = r.target(e.of, types)
		} else {
			holder = r.eval(e.of)
		}
		d = r.member(holder, key{e.name, in}, nil)
		if d == nil && e.name == "default" && holder.decl.isModule() {
			// The default import of a CommonJS module is its exports.
			if d = holder.decl.members[key{whole, in}]; d == nil {
				d = holder.decl
			}
		}
	case opImport, opRequire:
		if m := r.imported(e); m != nil {
			if d = m.exports.members[key{whole, in}]; d == nil || e.op == opImport {
				d = m.exports
			}
		}
	}
	if d != nil && d.alias {
		if named := r.target(d.value, in); named != nil {
			return named
		}
	}
	return d
}

// member looks in a class and its bases, an object and what it spreads, or a module and what it re-exports.
func (r *resolver) member(v value, k key, seen map[*decl]bool) *decl {
	defer r.leave()
	if !r.enter() || v.decl == nil || seen[v.decl] {
		return nil
	}
	own := k
	if v.instance {
		own.space = instances
	}
	if d := v.decl.members[own]; d != nil {
		return d
	}
	bases := v.decl.bases
	if exports := v.decl.members[key{whole, values}]; exports != nil {
		bases = []*ref{exports.value}
	}
	if len(bases) == 0 || k.name == "default" && v.decl.kind == "" {
		return nil
	}
	if seen == nil {
		seen = map[*decl]bool{}
	}
	seen[v.decl] = true
	for _, base := range bases {
		inherited := r.eval(base)
		inherited.instance = inherited.instance || v.instance
		if d := r.member(inherited, k, seen); d != nil || r.steps > maxSteps {
			return d
		}
	}
	return nil
}

// eval returns what an expression holds.
func (r *resolver) eval(e *ref) value {
	defer r.leave()
	if !r.enter() || e == nil {
		return value{}
	}
	switch e.op {
	case opSame:
		return r.eval(e.of)
	case opWrap:
		return value{wrap: e}
	case opUnwrap:
		v := r.eval(e.of)
		if v.wrap != nil && v.wrap.name == e.name {
			return r.eval(v.wrap.of)
		}
		if e.name == promise { // anything may be awaited
			return v
		}
	case opCall:
		if result := r.containerCall(e.of); result != nil {
			return r.eval(result)
		}
		if v := r.eval(e.of); v.decl != nil && !v.instance {
			return r.eval(v.decl.returns)
		}
	case opNew:
		if v := r.eval(e.of); !v.instance {
			return value{decl: v.decl, instance: true}
		}
	case opType:
		d := r.target(e.of, types)
		if d != nil && d.kind == graph.Type {
			return r.eval(d.value)
		}
		return value{decl: d, instance: true}
	default:
		d := r.target(e, values)
		if d != nil && d.value != nil {
			return r.eval(d.value)
		}
		return value{decl: d}
	}
	return value{}
}

// The methods of an array, a set or a map, by what they give.
var (
	givesItem  = lang.Set("at find findLast get pop shift")
	givesItems = lang.Set("concat filter reverse slice sort toReversed toSorted values")
	// passesItem holds those whose callback takes an item first.
	passesItem = lang.Set("every filter find findIndex findLast flatMap forEach map some sort")
)

// containerCall returns the result of calling a method of an array, a set or a map, or nil.
func (r *resolver) containerCall(method *ref) *ref {
	if !method.is(opMember) || !givesItem[method.name] && !givesItems[method.name] {
		return nil
	}
	wrap := r.eval(method.of).wrap
	switch {
	case wrap == nil || wrap.name == promise:
		return nil
	case givesItem[method.name]:
		return wrap.of
	}
	return wrap.of.apply(opWrap, array)
}

// imported returns the module that a specifier names, or nil if it is outside the repository.
func (r *resolver) imported(e *ref) *module {
	m, ok := r.found[e]
	if !ok {
		if name := r.locate(e.decl.id, e.name); name != "" {
			m = r.sources[name]()
		}
		r.found[e] = m
	}
	return m
}
