package golang

import (
	"go/ast"
	"go/token"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"cortexbuild.local/cortexbuild/artefacts/code/internal/digest"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// outline is all that other files can learn from a file. It is kept for the whole run, and never changed.
type outline struct {
	syntax *ast.File   // no bodies, and only the imports that the rest may use
	names  []named     // in the order of the text
	values []string    // the identifiers in its declarations of variables
	types  [][2]string // import path and name of each imported type that the declarations mention
}

// named is a symbol's place and names.
type named struct {
	offset    int
	name, key string
}

func newOutline(fset *token.FileSet, file *ast.File) *outline {
	o := &outline{syntax: &ast.File{Package: file.Package, Name: file.Name, FileStart: file.FileStart, FileEnd: file.FileEnd}}
	keys := lang.Keys{}
	for _, d := range definitions(file) {
		o.names = append(o.names, named{fset.File(file.FileStart).Offset(d.ident.Pos()), d.name(), keys.Take(d.name())})
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			o.syntax.Decls = append(o.syntax.Decls, &ast.FuncDecl{Recv: unnamed(decl.Recv), Name: decl.Name, Type: &ast.FuncType{
				Func: decl.Type.Func, TypeParams: decl.Type.TypeParams, Params: unnamed(decl.Type.Params), Results: unnamed(decl.Type.Results)}})
		case *ast.GenDecl:
			if decl.Tok != token.IMPORT {
				o.syntax.Decls = append(o.syntax.Decls, &ast.GenDecl{TokPos: decl.TokPos, Tok: decl.Tok, Specs: slimSpecs(decl.Specs)})
			}
		}
	}
	values := map[string]bool{}
	for _, decl := range o.syntax.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.VAR {
			addNames(values, decl)
		}
	}
	o.values = slices.Collect(maps.Keys(values))
	o.addImports(file.Imports)
	return o
}

// unnamed drops the names of parameters, for which the checker would keep a scope.
func unnamed(list *ast.FieldList) *ast.FieldList {
	if list == nil {
		return nil
	}
	out := &ast.FieldList{Opening: list.Opening, Closing: list.Closing}
	for _, field := range list.List {
		out.List = append(out.List, slices.Repeat([]*ast.Field{{Type: field.Type}}, max(1, len(field.Names)))...)
	}
	return out
}

// without returns the outline's tree less the functions, other than methods, that nothing at hand can name.
func (o *outline) without(unused func(name string) bool) *ast.File {
	file := *o.syntax
	file.Decls = slices.DeleteFunc(slices.Clone(file.Decls), func(decl ast.Decl) bool {
		function, ok := decl.(*ast.FuncDecl)
		return ok && function.Recv == nil && unused(function.Name.Name)
	})
	return &file
}

// addNames adds the identifiers under a node to a set.
func addNames(set map[string]bool, root ast.Node) {
	ast.Inspect(root, func(n ast.Node) bool {
		if ident, ok := n.(*ast.Ident); ok {
			set[ident.Name] = true
		}
		return true
	})
}

func slimSpecs(specs []ast.Spec) []ast.Spec {
	specs = slices.Clone(specs)
	for i, spec := range specs {
		if v, ok := spec.(*ast.ValueSpec); ok {
			specs[i] = &ast.ValueSpec{Names: v.Names, Type: v.Type, Values: slimAll(v.Values)}
		}
	}
	return specs
}

func slimAll(values []ast.Expr) []ast.Expr {
	values = slices.Clone(values)
	for i, value := range values {
		values[i] = slim(value)
	}
	return values
}

// slim returns a value of the same type, without the tables and bodies inside it.
func slim(value ast.Expr) ast.Expr {
	switch v := value.(type) {
	case *ast.CompositeLit:
		return &ast.CompositeLit{Type: v.Type, Lbrace: v.Lbrace, Rbrace: v.Rbrace}
	case *ast.FuncLit:
		return &ast.FuncLit{Type: v.Type, Body: &ast.BlockStmt{Lbrace: v.Body.Lbrace, Rbrace: v.Body.Rbrace}}
	case *ast.UnaryExpr:
		return &ast.UnaryExpr{OpPos: v.OpPos, Op: v.Op, X: slim(v.X)}
	case *ast.CallExpr:
		return &ast.CallExpr{Fun: slim(v.Fun), Lparen: v.Lparen, Args: slimAll(v.Args), Ellipsis: v.Ellipsis, Rparen: v.Rparen}
	}
	return value
}

// addImports keeps the imports that declarations use. Most serve only bodies, and need never be loaded.
func (o *outline) addImports(specs []*ast.ImportSpec) {
	paths := map[string]string{}
	for _, spec := range specs {
		paths[localName(spec)] = importPath(spec)
	}
	used, unexplained := map[string]bool{".": true}, false
	ast.PreorderStack(o.syntax, nil, func(n ast.Node, stack []ast.Node) bool {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			if x, ok := selector.X.(*ast.Ident); ok {
				used[x.Name] = true
				unexplained = unexplained || paths[x.Name] == ""
				if paths[x.Name] != "" && inType(stack) {
					o.types = append(o.types, [2]string{paths[x.Name], selector.Sel.Name})
				}
			}
		}
		return true
	})
	kept := &ast.GenDecl{TokPos: o.syntax.Package, Tok: token.IMPORT}
	for _, spec := range specs {
		// A package need not be named as its path suggests.
		if used[localName(spec)] || unexplained && spec.Name == nil {
			kept.Specs = append(kept.Specs, spec)
		}
	}
	if kept.Specs != nil {
		o.syntax.Decls = slices.Insert(o.syntax.Decls, 0, ast.Decl(kept))
	}
}

// inType reports whether the node under these ancestors of an outline is part of a type.
func inType(stack []ast.Node) bool {
	for _, n := range slices.Backward(stack) {
		switch n.(type) {
		case *ast.Field, *ast.TypeSpec:
			return true
		case *ast.ValueSpec, *ast.BinaryExpr, *ast.CallExpr:
			return false
		}
	}
	return false
}

func localName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	return likelyName(importPath(spec))
}

// shape digests a file's head and outline, without places or comments.
func shape(s *source, o *outline) string {
	parts := append([]string{s.conditionText}, s.imports...)
	ast.Inspect(o.syntax, func(n ast.Node) bool {
		detail := ""
		switch n := n.(type) {
		case nil:
			parts = append(parts, ")")
			return false
		case *ast.CommentGroup:
			return false
		case *ast.Ident:
			detail = n.Name
		case *ast.BasicLit:
			detail = n.Value
		case *ast.GenDecl:
			detail = n.Tok.String()
		case *ast.UnaryExpr:
			detail = n.Op.String()
		case *ast.BinaryExpr:
			detail = n.Op.String()
		case *ast.ChanType:
			detail = strconv.Itoa(int(n.Dir))
		case *ast.TypeSpec:
			detail = strconv.FormatBool(n.Assign.IsValid())
		case *ast.ValueSpec:
			detail = strconv.Itoa(len(n.Names)) + "=" + strconv.Itoa(len(n.Values))
		}
		parts = append(parts, reflect.TypeOf(n).String(), detail)
		return true
	})
	return digest.Of(parts...)
}
