// Package outline gives the definitions, imports and tests of C, C++, Kotlin, Swift, Ruby and PHP. It records
// no calls and resolves no names.
//
// Begin with languages.go, which describes each language. One scanner (scan.go) turns any of them into
// tokens with matched brackets, and one parser (parse.go) cuts those into statements. A statement is
// a definition if a keyword (keywords.go, values.go) or a call (calls.go) says so or, in C and C++, if it has a declarator (declarators.go).
// literals.go and preprocessor.go scan what a table cannot describe.
package outline

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
	"cortexbuild.local/cortexbuild/artefacts/internal/parallel"
)

// Language describes one language, and is a graph.Language.
type Language struct {
	name       string
	extensions lang.Words

	comments       []string // what begins a comment that ends with its line
	blockComments  bool     // it has /* */
	nestedComments bool
	quotes         []quote             // the longest first
	nameBytes      string              // what a name may hold beside letters, digits and "_"
	special        func(*scanner) bool // scans what the rest cannot describe, if that is next

	lineEnds    bool                  // the end of a line ends a statement
	anyCase     bool                  // of keywords
	declarators bool                  // definitions have no keyword, as in C
	annotation  string                // what begins one
	modifiers   lang.Words            // what may stand before a definition
	keywords    map[string]graph.Kind // the words that begin one
	unnamed     lang.Words            // the keywords that are the name too, such as init
	tails       map[string]graph.Kind // words that, first on a line, continue a definition of that kind
	definers    map[string]graph.Kind // functions that define what their arguments name

	capitalConstants bool // assigning to a name with a capital defines a constant
	sectionModifiers bool // a modifier that ends its line is a statement
	bareProperties   bool // a property has modifiers, and no keyword

	namespace string     // the keyword that names the file's package
	imports   lang.Words // the keywords that name a package or a type to import
	requires  lang.Words // the functions that load a file
	roots     []string   // the folders, beside a file and above it, in which such a file is looked for

	tests  lang.Words // the annotations that make a function a test
	setUps lang.Words // the annotations, methods and blocks that a runner starts for each test
}

// Claims implements graph.Language.
func (l *Language) Claims(name string) graph.Role {
	if l.extensions[path.Ext(name)] {
		return graph.Source
	}
	return graph.None
}

// Index implements graph.Language.
func (l *Language) Index(tree graph.Tree, want []string, emit func(*graph.File)) {
	files := tree.Files()
	parallel.Each(want, func(name string) {
		text, err := tree.Read(name)
		p := parse(l, name, text)
		if err != nil {
			p.file.Warning = "line 1: " + err.Error()
		}
		for _, imp := range p.imports {
			p.file.Relations = append(p.file.Relations, p.locate(imp, files))
		}
		lang.SortByLine(p.file.Relations)
		slices.Sort(p.file.Needs)
		p.file.Needs = slices.Compact(p.file.Needs)
		emit(p.file)
	})
}

// imported is a file, a package or a type that a file asks for.
type imported struct {
	name   string
	line   int
	isFile bool
	beside bool // the language looks beside the importing file first
}

// locate leads an import to a file of the repository, if it names one. Which folders
// the build searches is unknown, so one that is found further off is only inferred.
func (p *parser) locate(imp imported, files []string) graph.Relation {
	r := graph.Relation{Predicate: graph.Imports, To: strings.Clone(imp.name), Status: graph.Unresolved, Line: imp.line}
	if !imp.isFile {
		return r
	}
	if !p.extensions[path.Ext(imp.name)] {
		imp.name += path.Ext(p.file.Path)
	}
	found := func(dir string, status graph.Status) bool {
		name := path.Join(dir, imp.name)
		p.file.Needs = append(p.file.Needs, name)
		if _, ok := slices.BinarySearch(files, name); ok && name != p.file.Path {
			r.To, r.Status = name, status
		}
		return r.Status != graph.Unresolved
	}
	if imp.beside && found(path.Dir(p.file.Path), graph.Exact) {
		return r
	}
	for dir := p.file.Path; dir != path.Dir(dir); {
		dir = path.Dir(dir)
		if slices.ContainsFunc(p.roots, func(root string) bool { return found(path.Join(dir, root), graph.Inferred) }) {
			break
		}
	}
	return r
}
