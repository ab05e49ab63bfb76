package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// reader turns one checked file into its records.
type reader struct {
	*program
	*checked
	*parsed
	place   *token.File
	out     *graph.File
	from    string              // the key of the symbol being read
	keys    map[ast.Node]string // of the symbol that each node defines
	handled map[*ast.Ident]bool // names that have a relation already, and are no mere reference
	seen    map[graph.Relation]bool
	guessed bool // that its imports lead into the repository
}

func newReader(p *program, result *checked, file *parsed) *reader {
	return &reader{program: p, checked: result, parsed: file, place: p.fset.File(file.syntax.FileStart),
		keys: map[ast.Node]string{}, handled: map[*ast.Ident]bool{}, seen: map[graph.Relation]bool{}}
}

func (r *reader) read() *graph.File {
	o := r.outline(r.source)
	r.out = &graph.File{Path: r.path, Language: "go", Package: r.pkg, Doc: strings.TrimSpace(r.syntax.Doc.Text()), Test: r.test,
		Lines: lang.Lines(r.text), Warning: r.warning, Shape: shape(r.source, o)}
	if r.failed {
		r.out.Warning = cmp.Or(r.warning, "line 1: the type checker gave up on this package, so some calls are unresolved")
	}
	r.readImports()
	keys := lang.Keys{}
	for _, d := range definitions(r.syntax) {
		key := keys.Take(d.name())
		s := r.symbol(d, key)
		if r.out.Symbols = append(r.out.Symbols, s); s.Test {
			r.out.Relations = append(r.out.Relations, r.suite(d.owner).Link(&s)...)
		}
		r.keys[d.node] = cmp.Or(r.keys[d.node], key)
		if spec, ok := d.node.(*ast.ValueSpec); ok && len(spec.Names) > 1 && len(spec.Values) == len(spec.Names) {
			r.keys[spec.Values[slices.Index(spec.Names, d.ident)]] = key
		}
	}
	for _, decl := range r.syntax.Decls {
		r.walk(decl)
	}
	lang.SortByLine(r.out.Relations)
	return r.out
}

func (r *reader) readImports() {
	needs := []string{r.folder.dir + "/"}
	if _, home := nearest(r.layout.modules, r.folder.dir); home == "" {
		_, evidence := r.layout.root()
		r.guessed = evidence == 1 // one folder may be a namesake of an outside package
		needs = append(needs, graph.Everything)
	}
	for _, spec := range r.syntax.Imports {
		found, tried := r.layout.find(r.folder.dir, importPath(spec))
		for _, dir := range tried {
			needs = append(needs, dir+"/")
		}
		switch {
		case found != nil && r.guessed:
			r.add(graph.Imports, found.dir, graph.Inferred, spec.Pos())
		case found != nil:
			r.add(graph.Imports, found.dir, graph.Exact, spec.Pos())
		case importPath(spec) != "":
			r.add(graph.Imports, importPath(spec), graph.Unresolved, spec.Pos())
		}
	}
	slices.Sort(needs)
	r.out.Needs = slices.Compact(needs)
}

// suite returns the code that runs around the package's tests, and around those that are methods of a type, as testify's are.
func (r *reader) suite(owner string) *lang.Suite {
	suite := &lang.Suite{}
	names := []string{"TestMain", "init"}
	for _, method := range strings.Fields("SetupTest SetupSuite SetupSubTest BeforeTest TearDownTest TearDownSuite AfterTest") {
		if owner != "" {
			names = append(names, owner+"."+method)
		}
	}
	for _, name := range slices.Backward(names) {
		all := r.folder.declared()[name]
		for _, d := range all[:min(len(all), lang.MaxSetUps)] {
			if d.source.test && r.together(r.source, d.source) {
				suite.SetUps = append(suite.SetUps, d.id())
			}
		}
	}
	return suite
}

// line ignores //line comments, as evidence must point into this file.
func (r *reader) line(pos token.Pos) int { return max(1, r.place.PositionFor(pos, false).Line) }

func (r *reader) add(predicate graph.Predicate, to string, status graph.Status, pos token.Pos) {
	relation := graph.Relation{From: r.from, Predicate: predicate, To: to, Status: status}
	if predicate == graph.References {
		if r.seen[relation] || to == graph.ID(r.path, r.from) {
			return
		}
		r.seen[relation] = true
	}
	relation.Line = r.line(pos)
	r.out.Relations = append(r.out.Relations, relation)
}

// declarationOf returns the symbol that an object is, and its name in its package.
func (r *reader) declarationOf(object types.Object) (d declaration, name string, ok bool) {
	if v, ok := object.(*types.Var); !object.Pos().IsValid() || ok && !lang.OneOf(v.Kind(), types.PackageVar, types.FieldVar) {
		return d, "", false
	}
	file := r.fset.File(object.Pos())
	s := r.folders[path.Dir(file.Name())].source(file.Name())
	names := r.outline(s).names
	i, ok := slices.BinarySearchFunc(names, file.Offset(object.Pos()), func(n named, offset int) int { return n.offset - offset })
	if !ok {
		return d, "", false
	}
	return declaration{s, names[i].key}, names[i].name, true
}

// resolve returns the symbols that a name or a selector may mean.
func (r *reader) resolve(e ast.Expr) (found []declaration, status graph.Status) {
	ident, sure := head(e), true
	selector, _ := bare(e).(*ast.SelectorExpr)
	switch object := r.Uses[ident]; {
	case object != nil:
		if d, name, ok := r.declarationOf(object); ok {
			found = r.declarations(r.source, d.source.folder, d.source.pkg, name)
		}
		sure = r.Selections[selector] == nil || !mayBeHidden(r.Selections[selector])
	case selector != nil: // perhaps declared under tags that its package was not imported with
		if imported := r.qualifier(selector); imported != nil && r.undefined[ident.Pos()] {
			if f := r.folders[imported.Path()]; f != nil && ident.IsExported() {
				found = r.declarations(r.source, f, f.name(), ident.Name)
			}
		}
	case ident != nil && r.undefined[ident.Pos()]: // perhaps declared in a file that this build lacks
		found = r.declarations(r.source, r.folder, r.pkg, ident.Name)
	}
	if len(found) == 1 && sure && (!r.guessed || found[0].source.folder == r.folder) {
		return found, graph.Exact
	}
	return found, graph.Inferred
}

// qualifier returns the package that a selector such as os.Exit starts with, or nil.
func (r *reader) qualifier(selector *ast.SelectorExpr) *types.Package {
	x, _ := selector.X.(*ast.Ident)
	if name, ok := r.Uses[x].(*types.PkgName); ok {
		return name.Imported()
	}
	return nil
}
