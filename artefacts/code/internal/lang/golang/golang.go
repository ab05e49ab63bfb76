// Package golang indexes Go with go/parser and go/types. It reads nothing outside
// the repository, so names from other packages stay unresolved.
//
// Begin with Language.Index. A folder's files are sorted into builds (build.go),
// each build is type-checked against the outlines of what it imports (check.go),
// and each file's tree is then read into symbols and relations.
package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
	"cortexbuild.local/cortexbuild/artefacts/internal/parallel"
)

// Language is Go.
type Language struct{}

// Claims takes Go sources, and the files that say where an import path leads.
func (Language) Claims(name string) graph.Role {
	switch base := path.Base(name); {
	case path.Ext(base) == ".go":
		return graph.Source
	case base == "go.mod", base == "go.work", strings.HasSuffix("/"+name, "/"+vendorList):
		return graph.Config
	}
	return graph.None
}

// Index checks the bodies of the wanted files, and only the declarations of the rest.
func (Language) Index(tree graph.Tree, want []string, emit func(*graph.File)) {
	newProgram(tree).index(want, emit)
}

func (p *program) index(want []string, emit func(*graph.File)) {
	wanted := map[string][]string{}
	for _, name := range want {
		wanted[path.Dir(name)] = append(wanted[path.Dir(name)], name)
	}
	parallel.Each(slices.Sorted(maps.Keys(wanted)), func(dir string) { p.indexFolder(dir, wanted[dir], emit) })
}

// Outline returns a file's symbols, with only their names, kinds and lines, and what its types embed or
// are defined as. It checks no types.
func (Language) Outline(name, text string) *graph.File {
	fset, keys := token.NewFileSet(), lang.Keys{}
	syntax, warning := parse(fset, name, text)
	f := &graph.File{Path: name, Language: "go", Package: syntax.Name.Name, Warning: warning}
	line := func(pos token.Pos) int { return fset.PositionFor(pos, false).Line }
	for _, d := range definitions(syntax) {
		s := graph.Symbol{Key: keys.Take(d.name()), Name: d.ident.Name, Kind: d.kind, Line: line(d.node.Pos())}
		s.EndLine = max(s.Line, line(d.node.End()))
		f.Symbols = append(f.Symbols, s)
		if spec, ok := d.node.(*ast.TypeSpec); ok {
			for _, base := range append(embedded(spec), spec.Type) {
				if ident := head(base); ident != nil && (ident.Name == "error" || types.Universe.Lookup(ident.Name) == nil) {
					f.Relations = append(f.Relations, graph.Relation{From: s.Key, Predicate: graph.InheritsFrom, To: ident.Name, Status: graph.Unresolved, Line: s.Line})
				}
			}
		}
	}
	return f
}

// program is what one run has learnt of the repository. It is safe for concurrent use.
type program struct {
	tree     graph.Tree
	fset     *token.FileSet
	folders  map[string]*folder
	layout   *layout
	worlds   map[string]*world // by operating system
	overlaps sync.Map          // whether one build can meet two conditions, by their texts
}

func newProgram(tree graph.Tree) *program {
	p := &program{tree: tree, fset: token.NewFileSet(), folders: map[string]*folder{}}
	p.survey(tree)
	return p
}

// parsed is a wanted file, whole.
type parsed struct {
	*source
	text    string
	syntax  *ast.File
	warning string
}

func (p *program) indexFolder(dir string, want []string, emit func(*graph.File)) {
	f := p.folders[dir]
	whole := map[*source]*parsed{}
	for _, name := range want {
		text, err := p.tree.Read(name)
		s := f.source(name)
		if err != nil || s == nil {
			emit(&graph.File{Path: name, Language: "go", Warning: "line 1: the file could not be read"})
			continue
		}
		syntax, warning := parse(p.fset, name, text)
		s.once.Do(func() { s.outlined = newOutline(p.fset, syntax) }) // which saves parsing it again
		loosenAssertions(syntax)
		whole[s] = &parsed{s, text, syntax, warning}
	}
	for _, b := range p.builds(f, whole) {
		result := p.checkBuild(b, whole)
		for _, s := range b.subjects {
			emit(newReader(p, result, whole[s]).read())
			p.forgetLines(whole[s].syntax)
			delete(whole, s)
		}
	}
}
