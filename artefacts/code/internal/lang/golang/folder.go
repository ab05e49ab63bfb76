package golang

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// folder is the Go files of one directory. Each part is read when first asked for.
type folder struct {
	dir      string
	paths    []string
	sources  func() []*source                // sorted by path
	name     func() string                   // of the package that importing the folder gives
	declared func() map[string][]declaration // by name, such as "Store.Get", for every platform
}

// source is what the head of a file says.
type source struct {
	path, pkg     string
	folder        *folder
	imports       []string
	test          bool
	ignored       bool // no build holds it, so it is a program by itself, such as a generator
	condition     constraint.Expr
	conditionText string
	target        target // the most usual one that builds it

	once     sync.Once
	outlined *outline
}

// declaration is a symbol, as other files see it.
type declaration struct {
	source *source
	key    string
}

func (d declaration) id() string { return graph.ID(d.source.path, d.key) }

func (p *program) newFolder(dir string) *folder {
	f := &folder{dir: dir}
	f.sources = sync.OnceValue(func() (sources []*source) {
		for _, name := range f.paths {
			if text, err := p.tree.Read(name); err == nil {
				sources = append(sources, newSource(f, name, text))
			}
		}
		return sources
	})
	f.name = sync.OnceValue(func() (name string) {
		files := map[string]int{}
		for _, s := range f.sources() {
			if !s.test && !s.ignored && s.pkg != "" {
				if files[s.pkg]++; name == "" || s.pkg != "main" && (name == "main" || files[s.pkg] > files[name]) {
					name = s.pkg
				}
			}
		}
		return name
	})
	f.declared = sync.OnceValue(func() map[string][]declaration {
		declared := map[string][]declaration{}
		for _, s := range f.sources() {
			for _, n := range p.outline(s).names {
				declared[n.name] = append(declared[n.name], declaration{s, n.key})
			}
		}
		return declared
	})
	return f
}

// source returns nil if the file could not be read.
func (f *folder) source(name string) *source {
	if f == nil {
		return nil
	}
	sources := f.sources()
	if i, ok := slices.BinarySearchFunc(sources, name, func(s *source, name string) int { return strings.Compare(s.path, name) }); ok {
		return sources[i]
	}
	return nil
}

func newSource(f *folder, name, text string) *source {
	// Errors are reported when the whole file is parsed.
	header, _ := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly|parser.ParseComments|parser.SkipObjectResolution)
	s := &source{path: name, pkg: header.Name.Name, folder: f, test: strings.HasSuffix(name, "_test.go"), condition: conditionOf(name, header)}
	for _, spec := range header.Imports {
		s.imports = append(s.imports, importPath(spec))
	}
	if s.condition != nil {
		s.conditionText = s.condition.String()
	}
	var built bool
	s.target, built = satisfy(s.condition)
	s.ignored = !built || slices.Contains(s.target.flipped, "ignore") || strings.ContainsAny(path.Base(name)[:1], "_.")
	return s
}

// importPath returns "" for a malformed import.
func importPath(spec *ast.ImportSpec) string {
	text, _ := strconv.Unquote(spec.Path.Value)
	return text
}

// parse returns what could be read of a file, and the first reason why that is not all.
func parse(fset *token.FileSet, name, text string) (syntax *ast.File, warning string) {
	// Without AllErrors the parser gives up, and returns nothing, at the eleventh.
	syntax, err := parser.ParseFile(fset, name, text, parser.ParseComments|parser.SkipObjectResolution|parser.AllErrors)
	var list scanner.ErrorList
	if errors.As(err, &list) {
		line := 1 + strings.Count(text[:min(list[0].Pos.Offset, len(text))], "\n") // whatever //line comments say
		warning = fmt.Sprintf("line %d: %s", line, lang.OneLine(list[0].Msg))
	}
	return syntax, warning
}

func (p *program) outline(s *source) *outline {
	s.once.Do(func() {
		text, _ := p.tree.Read(s.path) // a file that has gone declares nothing
		syntax, _ := parse(p.fset, s.path, text)
		s.outlined = newOutline(p.fset, syntax)
		p.forgetLines(syntax)
	})
	return s.outlined
}

// forgetLines frees a file's table of lines. Other files know its symbols by offset.
func (p *program) forgetLines(file *ast.File) { p.fset.File(file.FileStart).SetLines([]int{0}) }

// declarations returns what a name of package pkg in f may mean to the file from: one, or twins for several platforms.
func (p *program) declarations(from *source, f *folder, pkg, name string) []declaration {
	var found []declaration
	for _, d := range f.declared()[name] {
		switch s := d.source; {
		case s.pkg != pkg:
		case s == from:
			return []declaration{d}
		case s.ignored, s.test && !(from.test && from.folder == f):
		case p.together(from, s):
			found = append(found, d)
		}
	}
	return found
}
