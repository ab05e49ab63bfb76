package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// definition is a symbol in a file's tree. What functions declare inside them is not.
type definition struct {
	ident   *ast.Ident
	owner   string // the type that a method or field belongs to
	kind    graph.Kind
	node    ast.Node
	keyword string // which the node's text lacks
	doc     *ast.CommentGroup
}

func (d definition) name() string {
	if d.owner == "" {
		return d.ident.Name
	}
	return d.owner + "." + d.ident.Name
}

// definitions returns a file's symbols in the order of the text.
func definitions(file *ast.File) []definition {
	var all []definition
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			d := definition{ident: decl.Name, kind: graph.Function, node: decl, doc: decl.Doc}
			if decl.Recv.NumFields() > 0 {
				d.kind, d.owner = graph.Member, "_"
				if owner := head(decl.Recv.List[0].Type); owner != nil {
					d.owner = owner.Name
				}
			}
			all = append(all, d)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				all = append(all, specified(decl, spec)...)
			}
		}
	}
	return all
}

func specified(decl *ast.GenDecl, spec ast.Spec) (all []definition) {
	d := definition{node: spec, keyword: decl.Tok.String() + " "}
	if len(decl.Specs) == 1 { // a group's comment is about no one member
		d.doc = decl.Doc
	}
	switch spec := spec.(type) {
	case *ast.ValueSpec:
		d.kind, d.doc = graph.Variable, cmp.Or(spec.Doc, d.doc, spec.Comment)
		if decl.Tok == token.CONST {
			d.kind = graph.Constant
		}
		for _, d.ident = range spec.Names {
			if d.ident.Name != "_" {
				all = append(all, d)
			}
		}
	case *ast.TypeSpec:
		d.ident, d.kind, d.doc = spec.Name, graph.Type, cmp.Or(spec.Doc, d.doc, spec.Comment)
		switch t := spec.Type.(type) {
		case *ast.StructType:
			d.kind, all = graph.Struct, structFields(spec.Name.Name, t)
		case *ast.InterfaceType:
			d.kind = graph.Interface
			for _, m := range t.Methods.List {
				if len(m.Names) > 0 {
					all = append(all, definition{ident: m.Names[0], owner: spec.Name.Name, kind: graph.Member, node: m, doc: cmp.Or(m.Doc, m.Comment)})
				}
			}
		}
		all = slices.Insert(all, 0, d)
	}
	return all
}

// structFields returns the named fields of a struct, and those of the structs that are written out in it.
func structFields(owner string, t *ast.StructType) (all []definition) {
	for _, field := range t.Fields.List {
		for _, ident := range field.Names {
			if ident.Name != "_" {
				all = append(all, definition{ident: ident, owner: owner, kind: graph.Property, node: field, doc: cmp.Or(field.Doc, field.Comment)})
			}
		}
		if inner, ok := field.Type.(*ast.StructType); ok && len(field.Names) == 1 && len(owner) < maxOwner {
			all = append(all, structFields(owner+"."+field.Names[0].Name, inner)...)
		}
	}
	return all
}

// maxOwner bounds, in bytes, the name of a struct whose inner structs are read.
const maxOwner = 200

// bare strips brackets, stars and type arguments from a name.
func bare(e ast.Expr) ast.Expr {
	for {
		switch x := e.(type) {
		case *ast.ParenExpr:
			e = x.X
		case *ast.StarExpr:
			e = x.X
		case *ast.IndexExpr:
			e = x.X
		case *ast.IndexListExpr:
			e = x.X
		default:
			return e
		}
	}
}

// head returns the identifier that an expression such as *pkg.List[T] names, or nil.
func head(e ast.Expr) *ast.Ident {
	switch e := bare(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	}
	return nil
}

func (r *reader) symbol(d definition, key string) graph.Symbol {
	s := graph.Symbol{Key: key, Name: d.ident.Name, Kind: d.kind, Line: r.line(d.node.Pos()), Doc: strings.TrimSpace(d.doc.Text())}
	s.EndLine = max(s.Line, r.line(r.end(d.node)-1))
	start, end := r.place.Offset(d.node.Pos()), r.place.Offset(r.signatureEnd(d.node))
	s.Signature = lang.Signature(d.keyword + r.text[start:max(start, end)])
	s.Test = r.test && isTest(d)
	if d.owner != "" {
		if owners := r.declarations(r.source, r.folder, r.pkg, d.owner); len(owners) > 0 {
			s.Parent = owners[0].id()
		}
	}
	if spec, ok := d.node.(*ast.TypeSpec); ok && !spec.Assign.IsValid() && r.Defs[d.ident] != nil {
		s.Methods = r.methodSet(r.Defs[d.ident].Type())
	}
	return s
}

// end returns where a node ends, which for one that was never closed is the end of the file.
func (r *reader) end(n ast.Node) token.Pos {
	if n.End() <= n.Pos() {
		return r.syntax.FileEnd
	}
	return n.End()
}

// signatureEnd returns where a declaration's body, fields or table begin.
func (r *reader) signatureEnd(node ast.Node) token.Pos {
	end := r.end(node)
	switch node := node.(type) {
	case *ast.FuncDecl:
		return node.Type.End()
	case *ast.TypeSpec:
		if fields := fieldsOf(node.Type); fields != nil {
			return fields.Opening
		}
	case *ast.Field:
		if fields := fieldsOf(node.Type); fields != nil && fields.NumFields() > 0 {
			return fields.Opening
		}
	case *ast.ValueSpec:
		ast.Inspect(node, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.CompositeLit:
				end = min(end, n.Lbrace)
			case *ast.BlockStmt:
				end = min(end, n.Lbrace)
			default:
				return true
			}
			return false
		})
	}
	return end
}

// fieldsOf returns the members of a struct or an interface, or nil.
func fieldsOf(e ast.Expr) *ast.FieldList {
	switch e := e.(type) {
	case *ast.StructType:
		return e.Fields
	case *ast.InterfaceType:
		return e.Methods
	}
	return nil
}

// isTest reports whether go test starts a function of a test file, or a suite's runner a method.
func isTest(d definition) bool {
	function, ok := d.node.(*ast.FuncDecl)
	if !ok || d.name() == "TestMain" {
		return false
	}
	for _, prefix := range []string{"Test", "Benchmark", "Fuzz", "Example"} {
		if rest, ok := strings.CutPrefix(d.ident.Name, prefix); ok {
			next, _ := utf8.DecodeRuneInString(rest)
			return !unicode.IsLower(next) && function.Type.Results == nil && (d.owner == "" || prefix == "Test")
		}
	}
	return false
}
