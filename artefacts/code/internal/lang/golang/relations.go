package golang

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// walk adds the relations under a node.
func (r *reader) walk(root ast.Node) {
	outer := r.from
	if key, ok := r.keys[root]; ok {
		r.from = key
	}
	ast.Inspect(root, func(n ast.Node) bool {
		if _, ok := r.keys[n]; ok && n != root {
			r.walk(n)
			return false
		}
		switch n := n.(type) {
		case *ast.TypeSpec:
			if n == root {
				for _, base := range embedded(n) {
					r.relate(graph.InheritsFrom, base)
				}
			}
		case *ast.CallExpr:
			r.call(n)
		case *ast.ReturnStmt:
			r.returnedErrors(n)
		case *ast.SelectorExpr:
			r.relate(graph.References, n)
		case *ast.Ident:
			r.relate(graph.References, n)
		}
		return true
	})
	r.from = outer
}

// relate adds a relation to each symbol that e may mean, or else, unless it is a reference, to e as written.
func (r *reader) relate(predicate graph.Predicate, e ast.Expr) {
	ident := head(e)
	if ident == nil || r.handled[ident] {
		return
	}
	if e != ident || predicate != graph.References { // the walk has yet to reach the identifier
		r.handled[ident] = true
	}
	found, status := r.resolve(e)
	for _, d := range found {
		r.add(predicate, d.id(), status, ident.Pos())
	}
	if found == nil && predicate != graph.References {
		r.add(predicate, written(bare(e)), graph.Unresolved, ident.Pos())
	}
}

// maxSelectors bounds the parts of an unresolved name.
const maxSelectors = 4

// written returns a name as "a.b.c", or as ".c" when what comes before is an expression.
func written(e ast.Expr) string {
	name := ""
	for rest, parts := e, 0; parts < maxSelectors; parts++ {
		switch x := rest.(type) {
		case *ast.Ident:
			return x.Name + name
		case *ast.SelectorExpr:
			rest, name = x.X, "."+x.Sel.Name+name
		}
	}
	return "." + head(e).Name
}

// embedded returns the types that a struct or an interface embeds.
func embedded(spec *ast.TypeSpec) (all []ast.Expr) {
	if fields := fieldsOf(spec.Type); fields != nil {
		for _, field := range fields.List {
			if field.Names == nil {
				all = append(all, field.Type)
			}
		}
	}
	return all
}

// call adds a call, unless it is a conversion or of a built-in function.
func (r *reader) call(call *ast.CallExpr) {
	switch object := r.Uses[head(call.Fun)].(type) {
	case *types.TypeName:
		return
	case *types.Builtin:
		if object.Name() == "panic" && len(call.Args) == 1 {
			r.panics(call)
		}
		return
	case *types.Var:
		if bare(call.Fun) != ast.Unparen(call.Fun) { // handlers[i]() calls an element, not the variable
			r.add(graph.Calls, written(bare(call.Fun))+"[]", graph.Unresolved, call.Lparen)
			return
		}
	}
	r.relate(graph.Calls, call.Fun)
	r.environment(call)
}

// panics names the type or the variable that a panic carries, if it is the repository's.
func (r *reader) panics(call *ast.CallExpr) {
	value := call.Args[0]
	if address, ok := value.(*ast.UnaryExpr); ok && address.Op == token.AND {
		value = address.X
	}
	if literal, ok := value.(*ast.CompositeLit); ok {
		value = literal.Type
	}
	v, _ := r.Uses[head(value)].(*types.Var)
	if found, _ := r.resolve(value); found != nil && (v == nil || !v.IsField()) {
		r.relate(graph.Raises, value)
	} else {
		r.add(graph.Raises, "panic", graph.Unresolved, call.Pos())
	}
}

// returnedErrors takes returning a variable such as ErrNotFound as Go's way to raise it.
// It goes by the name, as the type comes from errors.New, which is usually outside.
func (r *reader) returnedErrors(statement *ast.ReturnStmt) {
	if len(statement.Results) == 0 {
		return
	}
	last := statement.Results[len(statement.Results)-1]
	if v, ok := r.Uses[head(last)].(*types.Var); ok && v.Kind() == types.PackageVar && bare(last) == last {
		if name := v.Name(); (strings.HasPrefix(name, "Err") || strings.HasPrefix(name, "err")) && token.IsExported(name[len("err"):]) {
			r.relate(graph.Raises, last)
		}
	}
}

// environment adds the variable that a call reads or sets, if a constant names it.
func (r *reader) environment(call *ast.CallExpr) {
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || len(call.Args) == 0 {
		return
	}
	var predicate graph.Predicate
	switch selector.Sel.Name {
	case "Getenv", "LookupEnv":
		predicate = graph.Reads
	case "Setenv", "Unsetenv":
		predicate = graph.Writes
	default:
		return
	}
	if name := r.constantText(call.Args[0]); name != "" && r.isEnvironment(selector) {
		r.add(predicate, "env:"+name, graph.Exact, selector.Sel.Pos())
	}
}

// isEnvironment reports whether a selector starts with os, syscall or a test's t.
func (r *reader) isEnvironment(selector *ast.SelectorExpr) bool {
	pkg := r.qualifier(selector)
	if v, ok := r.Uses[head(selector.X)].(*types.Var); ok {
		t := v.Type()
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem()
		}
		if t, ok := t.(*types.Named); ok {
			pkg = t.Obj().Pkg()
		}
	}
	if pkg == nil || !slices.Contains([]string{"os", "syscall", "testing"}, pkg.Name()) {
		return false
	}
	found, _ := r.layout.find(r.folder.dir, pkg.Name()) // which is nil unless the repository is Go's own
	return pkg.Path() == pkg.Name() || found != nil && found.dir == pkg.Path()
}

func (r *reader) constantText(e ast.Expr) string {
	if literal, ok := e.(*ast.BasicLit); ok {
		text, _ := strconv.Unquote(literal.Value)
		return text
	}
	if c, ok := r.Uses[head(e)].(*types.Const); ok && c.Val().Kind() == constant.String {
		return constant.StringVal(c.Val())
	}
	return ""
}
