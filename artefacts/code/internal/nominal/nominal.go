// Package nominal indexes the languages whose code lives in named types within
// namespaces: Java and C#. A Dialect holds what differs between them. Begin with
// Dialect.Index: a file is scanned into tokens (scan.go), read as declarations
// (parse.go), and then its bodies are walked (walk.go) and their names resolved (resolve.go).
package nominal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// Dialect is one language.
type Dialect struct {
	Name, Extension string
	Project         string // the extension of the file whose folder bounds a global import
	Arrow           string // what follows a lambda's parameters
	Super           string // the keyword for the base class

	Reserved  Words // never names
	Operators Words // names that, in a body, begin neither a type nor a call
	Modifiers Words
	Universal Words // the methods that every object has
	Tests     Words // the annotations that make a method a test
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

// Words is a set of words.
type Words map[string]bool

// Set returns the words of a text.
func Set(text string) Words {
	words := Words{}
	for word := range strings.FieldsSeq(text) {
		words[word] = true
	}
	return words
}

// Import brings names into scope.
type Import struct {
	Name   string
	Alias  string // the one name that it brings, or "" for all that Name holds
	Static bool   // it brings members of a type
	Global bool   // it holds for the whole project
	At     int    // its first token
}

// decl is a declaration, a namespace or a file. Those of files that are only consulted outlive their tokens.
type decl struct {
	path, key, name string
	kind            graph.Kind
	parent          *decl
	qualified       string // of a namespace or a type
	members         map[string][]*decl
	imports         []Import
	typeParams      []string
	typ             string // of a variable, or what a method returns
	bases           []string
	params          []param
	least, most     int // arguments
	flags           flags
	*syntax
}

type param struct{ name, typ, spelled string }

type flags struct{ static, private, partial, override, extension, constant bool }

// syntax is where a declaration is among its file's tokens.
type syntax struct {
	first, head, body, last int // its first annotation, its first other token, the end of its signature, and its end
	annotations             []int
	mentions                []mention
	code                    [][2]int
	children                []*decl
}

// mention is a type that a declaration's head names.
type mention struct {
	predicate graph.Predicate
	at        int
}

// Names under which members are filed that no expression can name.
const constructor, anonymous = "(new)", "new "

func (d *decl) isType() bool {
	return d.kind == graph.Class || d.kind == graph.Interface || d.kind == graph.Struct || d.kind == graph.Enum || d.kind == graph.Type
}
func (d *decl) isCallable() bool { return d.kind == graph.Member || d.kind == graph.Function }
func (d *decl) isValue() bool    { return !d.isType() && !d.isCallable() }
func (d *decl) id() string       { return graph.ID(d.path, d.key) }

// Index implements graph.Language.
func (d *Dialect) Index(tree graph.Tree, want []string, emit func(*graph.File)) {
	w := newWorld(d, tree)
	graph.Parallel(want, func(path string) {
		// A namespace may be declared in any file, so any new declaration may change what a name means.
		file := &graph.File{Path: path, Language: d.Name, Needs: []string{graph.Everything}}
		if text, err := tree.Read(path); err != nil {
			file.Warning = "line 1: " + err.Error()
		} else {
			file.Lines = strings.Count(strings.TrimSuffix(text, "\n"), "\n") + min(len(text), 1)
			parse(d, path, text).describe(w, file)
		}
		emit(file)
	})
}

// describe fills in a file's records.
func (p *Parser) describe(w *world, file *graph.File) {
	var shape []string
	for _, d := range p.all {
		if d.kind == graph.Module && file.Package == "" {
			file.Package = d.qualified
		}
		shape = append(shape, fmt.Sprint(d.key, d.kind, d.qualified, d.typeParams, d.typ, d.bases, d.params, d.least, d.most, d.flags))
		for _, imp := range d.imports {
			imp.At = 0
			shape = append(shape, fmt.Sprint(imp))
		}
	}
	file.Shape = graph.Digest(shape...)
	file.Relations = walk(w, p)
	file.Warning = p.warning
	if p.Text(1) == "package" {
		file.Doc = p.doc(1, "/**")
	}
	slices.SortStableFunc(p.all, func(a, b *decl) int { return cmp.Compare(a.head, b.head) })
	for _, d := range p.all {
		if d.kind != graph.Module {
			s := p.symbol(d)
			file.Symbols = append(file.Symbols, s)
			file.Test = file.Test || s.Test
		}
	}
	file.Test = file.Test || slices.ContainsFunc(strings.Split(file.Path, "/"), func(folder string) bool {
		return folder == "test" || folder == "tests" || strings.HasSuffix(folder, ".Tests")
	})
}

func (p *Parser) symbol(d *decl) graph.Symbol {
	head := p.at(d.head)
	s := graph.Symbol{
		Key: d.key, Name: strings.TrimPrefix(d.name, "@"), Kind: d.kind,
		Line: head.line, EndLine: max(head.line, p.at(d.last).line),
		Signature: graph.OneLine(p.source[head.start:max(head.start, p.at(d.body-1).end)]),
		Doc:       cmp.Or(p.doc(d.first, "/**"), p.doc(d.first, "///")),
	}
	if d.parent.kind != graph.Module {
		s.Parent = d.parent.id()
	}
	for _, at := range d.annotations {
		name, _ := p.Type(at)
		s.Test = s.Test || d.isCallable() && p.dialect.Tests[strings.TrimSuffix(Last(name), "Attribute")]
	}
	return s
}

// doc returns the comment that opens with mark before token i, without its marks or the tags that only divide it.
func (p *Parser) doc(i int, mark string) string {
	_, text, found := strings.Cut(p.source[p.at(i-1).end:max(p.at(i-1).end, p.at(i).start)], mark)
	if !found {
		return ""
	}
	if mark == "/**" {
		text, _, _ = strings.Cut("*"+text, "*/")
	}
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if mark == "///" && lines != nil && !strings.HasPrefix(line, mark) {
			continue
		}
		lines = append(lines, strings.TrimSpace(strings.TrimLeft(line, mark[1:2])))
	}
	text = strings.Join(lines, "\n")
	for _, tag := range []string{"<summary>", "</summary>", "<inheritdoc/>", "<inheritdoc />"} {
		text = strings.ReplaceAll(text, tag, "")
	}
	return strings.Clone(strings.TrimSpace(text))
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
