package rust

import (
	"slices"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// These bound the work for one name. What lies past them stays unresolved.
const (
	maxCandidates = 16                // definitions that it is taken to stand for
	maxNamesakes  = 2 * maxCandidates // definitions of it in one scope, some of which are in other namespaces
	maxGlobs      = 200               // glob imports of one scope
	maxGlobbed    = 1000              // scopes that are reached through those
)

// outside is what a name means when it is declared, but not in the repository. It hides namesakes further out.
var outside = &def{}

// resolver resolves the names of one file. It is not shared, so that a file's records do not depend on other work.
type resolver struct {
	unit      *unit
	consulted map[*cargoPackage]bool
	known     map[question][]*def
	depth     int
	importing int // how many use declarations are being resolved
}

// question is about a use declaration, a name in a scope, the name of a type, or a type and its members.
type question struct {
	use    *use
	scope  *scope
	named  *typ
	typ    *def
	name   string
	spaces space
}

// once answers a question once. Met again while it is being answered, as in a cycle of imports, it has no answer.
func (r *resolver) once(q question, answer func() []*def) []*def {
	found, ok := r.known[q]
	if !ok && r.depth < maxDepth {
		r.known[q] = nil
		r.depth++
		found = answer()
		r.depth--
		r.known[q] = found
	}
	return found
}

func merge(into []*def, more ...*def) []*def {
	for _, d := range more {
		if len(into) <= maxCandidates && !slices.Contains(into, d) {
			into = append(into, d)
		}
	}
	return into
}

// path returns what a path may mean: one definition, or several that cfg chooses between.
func (r *resolver) path(p ref, spaces space) []*def {
	wanted := func(i int) space {
		if i < len(p.path)-1 {
			return types
		}
		return spaces
	}
	var found []*def
	next := 1
	switch first := p.path[0]; {
	case first == "crate":
		found = []*def{p.scope.root().module}
	case first == "self":
		found = []*def{p.scope.enclosing().module}
	case first == "super":
		found, next = []*def{p.scope.enclosing().module}, 0
	case first == "Self":
		found = r.definitions(p.scope.self)
	case first == "" && len(p.path) > 1:
		found, next = r.crate(p.scope, p.path[1]), 2
	default:
		if found = r.lexical(p.scope, first, wanted(0)); found == nil && wanted(0)&types != 0 {
			found = r.crate(p.scope, first)
		}
	}
	for i := next; i < len(p.path); i++ {
		var members []*def
		for _, d := range found {
			members = merge(members, r.member(d, p.path[i], wanted(i), p.scope)...)
		}
		found = members
	}
	return found
}

func (r *resolver) crate(from *scope, name string) []*def {
	if pkg := from.unit.pkg.crate(name); pkg != nil {
		r.consulted[pkg] = true
		if lib := pkg.load().units[pkg.libPath]; lib != nil {
			return []*def{lib.module}
		}
	}
	return []*def{outside}
}

// lexical looks a name up in the blocks around s and in its module. Only macro_rules are seen from the modules above.
func (r *resolver) lexical(s *scope, name string, spaces space) []*def {
	for ; s != nil; s = s.parent {
		if !s.members && (s.defs != nil || s.uses != nil) {
			if found := r.declared(s, name, spaces); found != nil {
				return found
			}
		}
		if s.module != nil {
			break
		}
	}
	for ; s != nil && spaces&macros != 0; s = s.parent {
		if found := slices.DeleteFunc(own(s, name, macros), func(d *def) bool { return d.Kind != graph.Macro }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// declared is inScope for s itself. Searching globs is slow, so its answer is kept, unless an unfinished import may be missing from it.
func (r *resolver) declared(s *scope, name string, spaces space) []*def {
	answer := func() []*def { return r.inScope(s, s, name, spaces, nil) }
	if r.importing > 0 || s.uses["*"] == nil {
		return answer()
	}
	return r.once(question{scope: s, name: name, spaces: spaces}, answer)
}

// own returns what a scope itself defines under a name.
func own(s *scope, name string, spaces space) (found []*def) {
	for _, d := range s.defs[name][:min(len(s.defs[name]), maxNamesakes)] {
		if d.spaces&spaces != 0 {
			found = merge(found, d)
		}
	}
	return found
}

// inScope looks a name up in s alone, as seen from viewer: its definitions and imports, or else its globs.
func (r *resolver) inScope(s, viewer *scope, name string, spaces space, seen map[*scope]bool) (found []*def) {
	private, hidden := viewer.within(s), false
	for _, d := range own(s, name, spaces) {
		if hidden = true; d.public || private {
			if found = merge(found, d.meanings()...); d.external && d.files == nil {
				found = merge(found, outside)
			}
		}
	}
	defined := hidden
	for _, u := range s.uses[name][:min(len(s.uses[name]), maxCandidates)] {
		for _, d := range r.imported(u, spaces) {
			// Nothing tells which namespace an outside name is in, so a definition beside it is taken to be in another.
			if hidden = true; (u.public || private) && (d != outside || !defined) {
				found = merge(found, d)
			}
		}
	}
	if hidden || len(s.uses["*"]) == 0 {
		return found
	}
	if seen == nil {
		seen = map[*scope]bool{s: true}
	}
	for _, glob := range s.uses["*"][:min(len(s.uses["*"]), maxGlobs)] {
		if !glob.public && !private {
			continue
		}
		for _, d := range r.imported(glob, types) {
			if d.inner != nil && !seen[d.inner] && len(seen) < maxGlobbed {
				seen[d.inner] = true
				found = merge(found, r.inScope(d.inner, viewer, name, spaces, seen)...)
			}
		}
	}
	return found
}

func (r *resolver) imported(u *use, spaces space) []*def {
	r.importing++
	defer func() { r.importing-- }()
	return r.once(question{use: u, spaces: spaces}, func() []*def { return r.path(u.ref, spaces) })
}

// member returns what d::name means.
func (r *resolver) member(d *def, name string, spaces space, viewer *scope) []*def {
	switch {
	case d == outside:
		return []*def{outside}
	case d.inner == nil || d.inner.module == nil:
		return r.associated(d, name, spaces)
	case name != "super":
		return r.inScope(d.inner, viewer, name, spaces, nil)
	case d.inner.parent != nil:
		return []*def{d.inner.parent.enclosing().module}
	}
	return nil
}

// definitions returns what a type's name means.
func (r *resolver) definitions(t *typ) []*def {
	if t == nil {
		return nil
	}
	return r.once(question{named: t}, func() []*def { return r.path(t.ref, types) })
}

// implsOf returns the impl blocks for a type that are in its own package or in the file's.
func (r *resolver) implsOf(d *def) []*def {
	return r.once(question{typ: d}, func() (impls []*def) {
		for _, pkg := range slices.Compact([]*cargoPackage{d.unit.pkg, r.unit.pkg}) {
			for _, impl := range pkg.impls[d.Name] {
				if slices.Contains(r.definitions(impl.typ), d) {
					impls = append(impls, impl)
				}
			}
		}
		return impls
	})
}

// associated returns a type's variant or associated item: its own, or else one that a trait gives it.
func (r *resolver) associated(d *def, name string, spaces space) []*def {
	return r.once(question{typ: d, name: name, spaces: spaces}, func() (found []*def) {
		if d.inner != nil {
			found = own(d.inner, name, spaces)
		}
		if found != nil {
			return found
		}
		through := func(t *typ) (found []*def) {
			for _, other := range r.definitions(t) {
				if other != outside {
					found = merge(found, r.associated(other, name, spaces)...)
				}
			}
			return found
		}
		var given []*def
		for _, impl := range r.implsOf(d) {
			switch members := own(impl.inner, name, spaces); {
			case impl.traits == nil:
				found = merge(found, members...)
			case members != nil:
				given = merge(given, members...)
			default:
				given = merge(given, through(impl.traits[0])...)
			}
		}
		for _, t := range d.traits {
			given = merge(given, through(t)...)
		}
		if d.Kind == graph.Type {
			given = merge(given, through(d.typ)...)
		}
		if found != nil {
			return found
		}
		return given
	})
}
