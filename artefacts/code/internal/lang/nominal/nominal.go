// Package nominal indexes the languages whose code lives in named types within
// namespaces: Java and C#. A Dialect holds what differs between them. Begin with
// Dialect.Index: a file is scanned into tokens (scan.go), read as declarations
// (parse.go, decl.go), and then its bodies are walked (walk.go), their names
// resolved (resolve.go) and its records made (records.go).
package nominal

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
	"cortexbuild.local/cortexbuild/artefacts/internal/parallel"
)

// Dialect is one language.
type Dialect struct {
	Name, Extension string
	Project         string // the extension of the file whose folder bounds a global import
	Arrow           string // what follows a lambda's parameters
	Super           string // the keyword for the base class

	Reserved  lang.Words // never names
	Operators lang.Words // names that, in a body, begin neither a type nor a call
	Modifiers lang.Words
	Universal lang.Words // the methods that every object has
	Tests     lang.Words // the annotations that make a method a test
	SetUps    lang.Words // the annotations and the names of members that run around each test
	Types     map[string]graph.Kind
	Env       map[string]graph.Predicate // by the last two parts of the method's name

	// FileNamed says that a type is in the file of its name or, if not, is used only within its folder.
	FileNamed bool
	// Namespaces says that a namespace sees into those around it, and that types differ by their number of type parameters.
	Namespaces bool
	// Statements says that a file may hold statements, and a block functions.
	Statements bool

	// Decode, if set, is applied to a text before it is scanned.
	Decode func(text string) string
	// Scanner returns a function for one file, which scans a token of the dialect's own if one is next.
	Scanner func(*Scanner) func() bool
	// Annotations returns where the names are in the annotation at token i, and the token after it; or else nil and i.
	Annotations func(p *Parser, i int) (names []int, next int)
	// Directive reads an import or a namespace at token i and returns the token after it; or else i.
	Directive func(p *Parser, i int) int
}

// Import brings names into scope.
type Import struct {
	Name   string
	Alias  string // the one name that it brings, or "" for all that Name holds
	Static bool   // it brings members of a type
	Global bool   // it holds for the whole project
	At     int    // its first token
}

// Index implements graph.Language.
func (d *Dialect) Index(tree graph.Tree, want []string, emit func(*graph.File)) {
	w := newWorld(d, tree)
	parallel.Each(want, func(path string) {
		// A namespace may be declared in any file, so any new declaration may change what a name means.
		file := &graph.File{Path: path, Language: d.Name, Needs: []string{graph.Everything}}
		if text, err := tree.Read(path); err != nil {
			file.Warning = "line 1: " + err.Error()
		} else {
			file.Lines = lang.Lines(text)
			parse(d, path, text).describe(w, file)
		}
		emit(file)
	})
}

// Last returns the last part of a dotted name.
func Last(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// qualifier returns all but the last part of a dotted name.
func qualifier(name string) string { return name[:max(0, strings.LastIndexByte(name, '.'))] }

// join returns a dotted name, which is a copy.
func join(outer, name string) string {
	if outer == "" {
		return strings.Clone(name)
	}
	return outer + "." + name
}
