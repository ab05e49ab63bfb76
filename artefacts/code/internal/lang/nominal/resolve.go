package nominal

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// These bound the work for one name. What lies past them is not looked at.
const (
	maxCandidates = 100  // its namesakes, and the ancestors of a type
	maxImports    = 1000 // of one file or namespace
)

// resolver finds what names mean, for one file. A type is a list of declarations: its parts, or its twins.
type resolver struct {
	*world
	types    map[scoped][]*decl
	lineages map[*decl]*lineage
	depth    int
}

type scoped struct {
	from *decl
	name string
}

// lineage is a type and its ancestors, nearest first.
type lineage struct {
	types []*decl
	open  bool // one of them is declared outside the repository
}

// findType returns the type that a dotted name means within a declaration.
func (r *resolver) findType(from *decl, name string) []*decl {
	if absolute, ok := strings.CutPrefix(name, "::"); ok {
		return r.qualified(from, "", absolute)
	}
	found, known := r.types[scoped{from, name}]
	if known || name == "" || r.depth > MaxDepth {
		return found
	}
	r.types[scoped{from, name}] = nil // so that a cycle ends
	r.depth++
	found = r.lookup(from, name)
	r.depth--
	r.types[scoped{from, name}] = found
	return found
}

func (r *resolver) lookup(from *decl, name string) []*decl {
	first, rest, _ := strings.Cut(name, ".")
	if slices.Contains(from.typeParams, first) {
		return nil
	}
	if from.kind != graph.Module {
		if found := r.member([]*decl{from}, first, (*decl).isType); found != nil {
			return r.nested(found, rest)
		}
		return r.findType(from.parent, name)
	}
	var brought []*decl
	for _, imp := range r.imports(from) {
		if imp.Alias == first && (!imp.Static || r.imported(from, imp.Name) != nil) {
			return r.imported(from, strings.TrimSuffix(imp.Name+"."+rest, "."))
		} else if imp.Alias == "" {
			for _, d := range r.imported(from, imp.Name+"."+first) {
				if !slices.Contains(brought, d) {
					brought = append(brought, d)
				}
			}
		}
	}
	if found := r.top(from, from.qualified, first); found != nil {
		return r.nested(found, rest)
	}
	if brought != nil {
		return r.nested(brought, rest)
	}
	if from.parent == nil && rest == "" {
		return nil
	} else if from.parent == nil {
		return r.qualified(from, "", name)
	}
	for in := from.qualified; len(in) > len(from.parent.qualified); in = qualifier(in) {
		if found := r.qualified(from, in, name); found != nil {
			return found
		}
	}
	return r.findType(from.parent, name)
}

// imports returns the imports of a file or namespace.
func (r *resolver) imports(scope *decl) []Import {
	own := scope.imports[:min(len(scope.imports), maxImports)]
	if scope.parent != nil || r.dialect.Project == "" {
		return own
	}
	return slices.Concat(own, r.group("").globals[r.project(scope.path)])
}

// imported returns the type that an import names, which may be relative to the namespaces around it.
func (r *resolver) imported(scope *decl, name string) []*decl {
	name = strings.TrimPrefix(name, "::")
	for in := scope.qualified; r.dialect.Namespaces && in != ""; in = qualifier(in) {
		if found := r.qualified(scope, in, name); found != nil {
			return found
		}
	}
	return r.qualified(scope, "", name)
}

// qualified returns the type that a dotted name means, starting from a namespace.
func (r *resolver) qualified(from *decl, namespace, name string) []*decl {
	for name != "" {
		first, rest, _ := strings.Cut(name, ".")
		if found := r.top(from, namespace, first); found != nil {
			return r.nested(found, rest)
		}
		namespace, name = join(namespace, first), rest
	}
	return nil
}

func (r *resolver) nested(typ []*decl, names string) []*decl {
	for name := range strings.SplitSeq(names, ".") {
		if name != "" {
			typ = r.member(typ, name, (*decl).isType)
		}
	}
	return typ
}

// parts returns all of the type that a declaration is a part of.
func (r *resolver) parts(d *decl) []*decl {
	parts := []*decl{d}
	if d.flags.partial && d.isType() {
		name := r.dialect.generic(d.name, len(d.typeParams))
		others := r.top(d, d.parent.qualified, name)
		if d.parent.kind != graph.Module {
			others = nil
			for _, outer := range r.parts(d.parent) {
				others = append(others, keep(outer.members[name], (*decl).isType)...)
			}
		}
		parts = append(parts, keep(others, func(o *decl) bool { return !o.is(d) })...)
	}
	return parts
}

// is reports whether two declarations are one. The file being indexed is read twice: as itself, and as part of the world.
func (d *decl) is(other *decl) bool { return d.key == other.key && d.path == other.path }

func (r *resolver) lineage(d *decl) *lineage {
	if l := r.lineages[d]; l != nil {
		return l
	}
	l := &lineage{types: r.parts(d)}
	r.lineages[d] = l // before it is whole, so that a cycle ends
	for i := 0; i < min(len(l.types), maxCandidates); i++ {
		t := l.types[i]
		for _, name := range t.bases[:min(len(t.bases), maxCandidates)] {
			bases := r.findType(t.parent, name)
			l.open = l.open || bases == nil
			l.types = append(l.types, keep(bases, func(b *decl) bool { return !slices.ContainsFunc(l.types, b.is) })...)
		}
	}
	// What a class says comes before what an interface says, however far up the class is.
	slices.SortStableFunc(l.types[1:], func(a, b *decl) int { return a.rank() - b.rank() })
	return l
}

func (d *decl) rank() int {
	if d.kind == graph.Interface {
		return 1
	}
	return 0
}

// member returns the members of a type, own or inherited, that have a name and pass a test.
func (r *resolver) member(typ []*decl, name string, test func(*decl) bool) (found []*decl) {
	for i, part := range typ {
		if i > 0 && part.flags.partial { // the first part's lineage has the others
			continue
		}
		for _, t := range r.lineage(part).types {
			inherited := t.name != part.name
			if inherited && name == constructor {
				continue
			}
			nearer := found
			found = append(found, keep(t.members[name], func(m *decl) bool {
				hides := func(n *decl) bool { return n.is(m) || inherited && n.hides(m) }
				return test(m) && !(inherited && m.flags.private) && !slices.ContainsFunc(nearer, hides)
			})...)
			if len(found) > maxCandidates {
				return found
			}
		}
	}
	return found
}

// hides reports whether d overrides or hides its namesake in an ancestor.
func (d *decl) hides(far *decl) bool {
	return !d.isCallable() || slices.EqualFunc(d.params, far.params, func(a, b param) bool {
		generic := slices.Contains(far.parent.typeParams, strings.TrimRight(b.typ, "[]"))
		return strings.TrimSuffix(Last(a.spelled), "?") == strings.TrimSuffix(Last(b.spelled), "?") || generic
	})
}

// inScope returns the members that a bare name means within a declaration.
// They are not sure if a nearer type has an ancestor outside the repository, which may have a namesake.
func (r *resolver) inScope(from *decl, name string, test func(*decl) bool) (found []*decl, sure bool) {
	sure = true
	for d := from; d != nil; d = d.parent {
		if found = r.member([]*decl{d}, name, test); found != nil {
			break
		}
		if d.isType() && r.dialect.Universal[name] {
			return nil, false
		}
		sure = sure && !r.lineage(d).open
		for _, imp := range r.imports(d) {
			if imp.Static && imp.Alias == name {
				return r.member(r.imported(d, qualifier(imp.Name)), name, test), true
			} else if imp.Static && imp.Alias == "" {
				found = append(found, r.member(r.imported(d, imp.Name), name, test)...)
			}
		}
		if found != nil {
			break
		}
	}
	return found, sure
}

// extensions returns the extension methods in scope that extend a type: one in the repository, or else one that is spelled alike.
func (r *resolver) extensions(from *decl, receiver value, name string, arguments int) []*decl {
	return keep(r.group("").extensions[name], func(m *decl) bool {
		if !m.accepts(arguments+1) || len(m.params) == 0 || !r.sees(from, m.parent.parent) {
			return false
		}
		extended := r.findType(m, m.params[0].typ)
		if receiver.typ == nil {
			return extended == nil && receiver.typeName == m.params[0].typ
		}
		return extended != nil && slices.ContainsFunc(r.lineage(receiver.typ[0]).types, extended[0].is)
	})
}

// sees reports whether a namespace is around a declaration, or is imported there.
func (r *resolver) sees(from, namespace *decl) bool {
	brings := func(imp Import) bool {
		return imp.Alias == "" && strings.TrimPrefix(imp.Name, "::") == namespace.qualified
	}
	for d := from; d != nil && namespace != nil; d = d.parent {
		if d.kind == graph.Module && (strings.HasPrefix(d.qualified+".", namespace.qualified+".") || slices.ContainsFunc(r.imports(d), brings)) {
			return true
		}
	}
	return false
}

// anyCount, as a number of arguments, suits every method.
const anyCount = -1

func (d *decl) accepts(arguments int) bool {
	return arguments == anyCount || d.least <= arguments && arguments <= d.most
}
