package check

import (
	"go/ast"
	"go/parser"
	gotoken "go/token"
	"path"
	"slices"
	"strings"
)

// A goPackageScope is the names that one folder's Go files declare, for any platform.
type goPackageScope struct {
	names   []string            // at the top level, and the members of its types
	members map[string][]string // by type
	embeds  map[string][]string // by type; "" stands for a type of another package
	partial bool                // a file does not parse, or is yet to be generated
}

func (s *sources) goScope(dir string) *goPackageScope {
	if p := s.packages[dir]; p != nil {
		return p
	}
	p := &goPackageScope{members: map[string][]string{}, embeds: map[string][]string{}}
	s.packages[dir] = p
	generates, generated := false, false
	for _, name := range s.named[fold(path.Base(dir))] {
		if path.Dir(name) != dir || path.Ext(name) != ".go" {
			continue
		}
		text := s.text(name)
		generates, generated = generates || strings.Contains(text, "//go:generate"), generated || strings.Contains(text, "// Code generated")
		file, err := parser.ParseFile(gotoken.NewFileSet(), name, text, parser.SkipObjectResolution)
		p.partial = p.partial || err != nil
		ast.Inspect(file, p.note)
	}
	p.partial = p.partial || generates && !generated
	return p
}

func (p *goPackageScope) note(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.FuncDecl:
		p.names = append(p.names, n.Name.Name)
		if n.Recv.NumFields() == 1 {
			owner := goTypeName(n.Recv.List[0].Type)
			p.members[owner] = append(p.members[owner], n.Name.Name)
		}
	case *ast.ValueSpec:
		for _, name := range n.Names {
			p.names = append(p.names, name.Name)
		}
	case *ast.TypeSpec:
		p.noteType(n.Name.Name, n.Type)
	default:
		return true
	}
	return false
}

func (p *goPackageScope) noteType(owner string, definition ast.Expr) {
	fields := []*ast.Field{{Type: definition}} // "type A B" has what B has
	switch t := definition.(type) {
	case *ast.StructType:
		fields = t.Fields.List
	case *ast.InterfaceType:
		fields = t.Methods.List
	}
	members := []string{owner}
	for _, field := range fields {
		if len(field.Names) == 0 {
			p.embeds[owner] = append(p.embeds[owner], goTypeName(field.Type))
		}
		for _, name := range field.Names {
			members = append(members, name.Name)
		}
		if field.Tag != nil {
			members = append(members, words(field.Tag.Value)...) // people name a field as it is serialised
		}
	}
	p.members[owner], p.names = append(p.members[owner], members...), append(p.names, members...)
}

func goTypeName(expr ast.Expr) string {
	switch t := expr.(type) {
	case *ast.Ident:
		return t.Name
	case *ast.StarExpr:
		return goTypeName(t.X)
	case *ast.IndexExpr:
		return goTypeName(t.X)
	case *ast.IndexListExpr:
		return goTypeName(t.X)
	}
	return ""
}

// lacks reports whether a type certainly has no such field or method, in any spelling.
func (p *goPackageScope) lacks(owner, member string, seen map[string]bool) bool {
	if seen[owner] {
		return true
	}
	seen[owner] = true
	return !p.partial && p.members[owner] != nil &&
		!slices.ContainsFunc(p.members[owner], func(name string) bool { return fold(name) == fold(member) }) &&
		!slices.ContainsFunc(p.embeds[owner], func(base string) bool { return !p.lacks(base, member, seen) })
}

// inGo judges pkg.Name, dir/pkg.Name, Type.Member and pkg.Type.Member.
func (s *sources) inGo(l *dialect, ref symbolRef) verdict {
	owner, member := ref.names[0], ref.names[1]
	if hasWord(l.outside, owner) && ref.place == "" {
		return verdict{}
	}
	if capitalised(owner) {
		return s.inGoType(l, owner, member)
	}
	if !capitalised(member) && (!ref.call || ref.place == "") {
		return verdict{} // Go qualifies only exported names, so it is a setting or another language's
	}
	var v verdict
	for _, name := range s.named[fold(owner)] {
		dir := path.Dir(name)
		if dialectOf(name) != l || !strings.HasSuffix("/"+dir, "/"+strings.TrimPrefix(ref.place, "./")+owner) {
			continue
		}
		p := s.goScope(dir)
		v = verdict{"package " + owner, member, true, p.names}
		if len(ref.names) > 2 && p.lacks(member, ref.names[2], map[string]bool{}) {
			v = verdict{owner + "." + member, ref.names[2], true, p.members[member]}
		} else if p.partial || slices.Contains(p.names, member) {
			return verdict{owner: owner}
		}
	}
	if v.absent && ref.place == "" && s.goMayMean(l, owner, v.member) {
		return verdict{}
	}
	return v
}

// goMayMean reports whether a package's name may stand for something else:
// a variable that has the method, a setting, or an import from outside the repository.
func (s *sources) goMayMean(l *dialect, pkg, member string) bool {
	return slices.ContainsFunc(s.sample(l), func(name string) bool {
		text := s.text(name)
		if containsAny(text, ") "+member+"(", `"`+member+`"`, "\t"+pkg+` "`) {
			return true
		}
		return slices.ContainsFunc(wordOffsets(text, pkg+`"`), func(at int) bool {
			start := strings.LastIndexByte(text[:at], '"') + 1
			imported := "/" + text[start:at] + pkg
			host, _, _ := strings.Cut(imported[1:], "/")
			return strings.Contains(host, ".") && !strings.ContainsAny(imported, " \n:") && !slices.ContainsFunc(s.named[fold(pkg)], func(file string) bool {
				return strings.HasSuffix(imported, "/"+path.Dir(file)) || strings.HasSuffix("/"+path.Dir(file), "/"+path.Base(path.Dir(imported))+"/"+pkg)
			})
		})
	})
}

func (s *sources) inGoType(l *dialect, owner, member string) verdict {
	var v verdict
	for _, wide := range []bool{false, true} {
		for _, d := range s.declarations(l, owner, wide) {
			p := s.goScope(path.Dir(d.file))
			if !p.lacks(owner, member, map[string]bool{}) {
				return verdict{owner: owner}
			}
			v = verdict{owner, member, true, p.members[owner]}
		}
		if !v.absent {
			break
		}
	}
	return v
}
