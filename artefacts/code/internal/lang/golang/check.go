package golang

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"sync"
)

// world is the repository's packages as one operating system imports them: declarations only.
// Their other tags stay as usual, or every architecture would need a world too.
type world struct {
	*program
	target target

	mu       sync.Mutex
	packages map[*folder]*types.Package
}

// load returns the package in f, or nil.
func (w *world) load(f *folder) *types.Package {
	w.mu.Lock()
	defer w.mu.Unlock()
	fresh, cycle := map[*folder]*types.Package{}, false
	var load func(*folder) *types.Package
	load = func(f *folder) *types.Package {
		if pkg, ok := w.packages[f]; ok {
			return pkg
		}
		if pkg, ok := fresh[f]; ok {
			cycle = cycle || pkg == nil
			return pkg
		}
		fresh[f] = nil
		fresh[f] = w.check(f, f.name(), w.members(f, f.name(), w.target, false), nil, load, nil)
		return fresh[f]
	}
	pkg := load(f)
	// What is learnt around an import cycle depends on where it was entered, so it is not kept.
	if !cycle {
		maps.Copy(w.packages, fresh)
	}
	return pkg
}

// checked is what the type checker found in a build.
type checked struct {
	types.Info
	undefined map[token.Pos]bool // names that no scope of this build has
	failed    bool
}

func (p *program) checkBuild(b *build, whole map[*source]*parsed) *checked {
	result := &checked{undefined: map[token.Pos]bool{}, Info: types.Info{
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}}
	bodies := map[*source]*ast.File{}
	for _, s := range b.subjects {
		bodies[s] = whole[s].syntax
	}
	first, w := b.subjects[0], p.worlds[b.target.os]
	p.check(first.folder, first.pkg, b.files, bodies, func(f *folder) *types.Package {
		if f == first.folder && first.test { // an external test sees what internal tests declare
			return p.check(f, f.name(), p.members(f, f.name(), b.target, true), nil, w.load, nil)
		}
		return w.load(f)
	}, result)
	return result
}

// check type-checks the files, taking the outline of each that is not in bodies. It fills result, if there is one.
// A package's path is its folder.
func (p *program) check(f *folder, name string, files []*source, bodies map[*source]*ast.File, load func(*folder) *types.Package, result *checked) (pkg *types.Package) {
	mentioned := map[string][]string{}
	for _, s := range files {
		for _, t := range p.outline(s).types {
			mentioned[t[0]] = append(mentioned[t[0]], t[1])
		}
	}
	config := types.Config{IgnoreFuncBodies: result == nil, DisableUnusedImportCheck: true}
	config.Error = func(err error) {
		if e, ok := err.(types.Error); ok && result != nil && strings.HasPrefix(e.Msg, "undefined: ") {
			result.undefined[e.Pos] = true
		}
	}
	config.Importer = importer(func(imported string) (*types.Package, error) {
		if imported == "unsafe" {
			return types.Unsafe, nil
		}
		if found, _ := p.layout.find(f.dir, imported); found != nil && found.name() != "" {
			if pkg := load(found); pkg != nil {
				return pkg, nil
			}
		}
		// With an error, the checker takes the package but is silent about what it lacks.
		return outside(imported, mentioned[imported]), errors.ErrUnsupported
	})
	pkg = types.NewPackage(f.dir, name)
	var info *types.Info
	if result != nil {
		info = &result.Info
	}
	defer func() {
		// The checker has assertions that broken code can trip.
		if recover() != nil {
			if pkg = outside(f.dir, nil); result != nil {
				result.failed = true
			}
		}
	}()
	types.NewChecker(&config, p.fset, pkg, info).Files(p.trees(files, bodies)) // errors are expected, and go to config.Error
	return pkg
}

// trees returns what to check of each file. Functions are most of the checker's time and memory,
// so an outline keeps only those that a body, a variable or an importer may name.
func (p *program) trees(files []*source, bodies map[*source]*ast.File) []*ast.File {
	named := map[string]bool{}
	for _, s := range files {
		if bodies[s] != nil && len(bodies) < len(files) {
			addNames(named, bodies[s])
		}
		for _, name := range p.outline(s).values {
			named[name] = true
		}
	}
	unused := func(name string) bool { return !named[name] && (bodies != nil || !token.IsExported(name)) }
	trees := make([]*ast.File, len(files))
	for i, s := range files {
		if trees[i] = bodies[s]; trees[i] == nil {
			trees[i] = p.outline(s).without(unused)
		}
	}
	return trees
}

type importer func(string) (*types.Package, error)

func (i importer) Import(path string) (*types.Package, error) { return i(path) }

// outside stands in for a package that is not in the repository. Its types have a name and nothing else,
// which is enough to tell signatures apart and to instantiate the repository's generics.
func outside(imported string, typeNames []string) *types.Package {
	pkg := types.NewPackage(imported, likelyName(imported))
	for _, name := range slices.Compact(slices.Sorted(slices.Values(typeNames))) {
		object := types.NewTypeName(token.NoPos, pkg, name, nil)
		types.NewNamed(object, types.Typ[types.Invalid], nil)
		pkg.Scope().Insert(object)
	}
	pkg.MarkComplete()
	return pkg
}

// loosenAssertions turns x.(T) into []interface{}{x}[0].(T) in function bodies. The checker gives
// up on the first when x is from an outside package, as in ctx.Value(key).(*User), though the type is plain.
func loosenAssertions(file *ast.File) {
	loosen := func(n ast.Node) bool {
		if assertion, ok := n.(*ast.TypeAssertExpr); ok && assertion.Type != nil {
			at := assertion.Lparen
			list := &ast.ArrayType{Lbrack: at, Elt: &ast.InterfaceType{Interface: at, Methods: &ast.FieldList{Opening: at, Closing: at}}}
			assertion.X = &ast.IndexExpr{
				X:     &ast.CompositeLit{Type: list, Lbrace: at, Elts: []ast.Expr{assertion.X}, Rbrace: at},
				Index: &ast.BasicLit{ValuePos: at, Kind: token.INT, Value: "0"}, Lbrack: at, Rbrack: at,
			}
		}
		return true
	}
	for _, decl := range file.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && function.Body != nil { // the outline shares other nodes
			ast.Inspect(function.Body, loosen)
		}
	}
}
