// Package graph is what a language hands to the indexer: the records of one
// source file, and the interface that produces them. Begin with Language.
package graph

import "strings"

// A Language turns source files into records. Each is one package.
type Language interface {
	// Claims says what a file is to the language, by its path alone.
	Claims(path string) Role

	// Index calls emit once for each source in want, in any order and from any
	// goroutine. It may read any other file of the tree to resolve names.
	// A file's records must not depend on what else is wanted.
	Index(tree Tree, want []string, emit func(*File))
}

// An Outliner is a Language that can list one file's symbols much more cheaply than it indexes the file.
type Outliner interface {
	Outline(path, text string) *File
}

// A Resumer is a Language that can keep what it parsed in one run for the next.
type Resumer interface {
	Start() Session
}

// A Session gives the same records as its Language. It is for one run at a time.
type Session interface {
	// Index takes a digest of each of the tree's files, which differs if the file does.
	Index(tree Tree, digests map[string]string, want []string, emit func(*File))
}

// A Loader is a Language whose configs load others. Those count even if git ignores them, as a tool may generate them.
type Loader interface {
	// Loads returns the paths that a config names.
	Loads(path, text string) []string
}

// Role is what a file is to a language.
type Role int

// The roles. When a Config file changes, all of the language's sources are indexed again.
const (
	None Role = iota
	Source
	Config // such as go.mod or tsconfig.json
)

// Tree is the files that one language claims. It is safe for concurrent use.
type Tree interface {
	// Files returns the sources and configs, sorted.
	Files() []string
	// Read returns a file's text, with LF line ends and no byte order mark.
	// It fails for a file that is absent, binary, minified or too large.
	Read(path string) (string, error)
}

// File is the records of one source file.
type File struct {
	Path     string
	Language string // go, python, typescript, javascript, java, csharp, rust, c, cpp, kotlin, swift, ruby or php
	Package  string // its package, module or namespace, as the language spells it
	Doc      string // the comment that describes the file or package
	Lines    int
	Test     bool
	Warning  string // why only part of it could be read, starting with the line

	Symbols   []Symbol   // in the order of the text
	Relations []Relation // likewise

	// Shape is a digest of all that another file's records can learn from this
	// one: its declarations and imports, but not its line numbers or, as a rule,
	// its bodies. An edit that keeps the shape has only this file indexed again.
	Shape string
	// Needs lists what was consulted to resolve its names, found or not: files,
	// folders (ending in "/", for the files directly in them) or Everything. It is
	// indexed again if one of them, or what they need in turn, changes shape, appears or goes.
	Needs []string
}

// Everything, in File.Needs, stands for all of the language's files.
const Everything = "*"

// Symbol is one definition.
type Symbol struct {
	// Key names it within its file, readably and without line numbers: "Store.Get".
	// Overloads add their parameter types, and other namesakes "~2", "~3" and so on.
	Key       string
	Name      string
	Kind      Kind
	Line      int // of the declaration itself, after any decorator or comment
	EndLine   int
	Signature string // on one line, without the body
	Doc       string // without comment marks
	Parent    string // the ID of the type or function that it belongs to, or ""
	Test      bool   // a test runner starts it

	// Methods is the method set of a type, in a language where having the methods is implementing the interface.
	Methods []Method
}

// Method is one member of a method set.
type Method struct {
	Form string // its name and a short digest of its type; equal if one can stand for the other
	ID   string // "" if it is declared outside the repository
}

// Kind is what sort of thing a symbol is.
type Kind string

// The kinds. A trait is an Interface, a record a Class, and a constructor a Member function.
const (
	Function  Kind = "function"
	Member    Kind = "method"
	Class     Kind = "class"
	Struct    Kind = "struct"
	Interface Kind = "interface"
	Enum      Kind = "enum"
	Type      Kind = "type"
	Property  Kind = "property"
	Variable  Kind = "variable"
	Constant  Kind = "constant"
	Module    Kind = "module"
	Macro     Kind = "macro"
	TestCase  Kind = "test" // a callback such as it("…"), which has no name of its own
)

// ID returns a symbol's id. A file's id is its path.
func ID(path, key string) string { return path + "#" + key }

// KeyOf returns an id without its path. Any other text it returns whole.
func KeyOf(id string) string { return id[strings.IndexByte(id, '#')+1:] }

// IsWithin reports whether an id is outer, or that of a symbol in the file outer.
func IsWithin(id, outer string) bool { return strings.HasPrefix(id+"#", outer+"#") }

// Relation is one fact about two things, seen at one line of the file.
type Relation struct {
	From      string // the Key of the innermost symbol around it; "" for the file itself
	Predicate Predicate
	// To is an ID, a file or a package's folder. If unresolved it is the name as
	// written, such as "json.loads", or ".close" when the receiver is an expression.
	To     string
	Status Status
	Line   int
}

// Predicate is the verb of a relation.
type Predicate string

// The predicates that languages give. The bundle derives the rest.
const (
	Imports      Predicate = "imports"
	Calls        Predicate = "calls"      // or constructs
	References   Predicate = "references" // uses a symbol without calling it; only if resolved, and once for each From
	InheritsFrom Predicate = "inherits_from"
	DecoratedBy  Predicate = "decorated_by"
	Raises       Predicate = "raises"
	Reads        Predicate = "reads"  // To is "env:NAME"
	Writes       Predicate = "writes" // likewise
)

// Status says how sure a relation's object is.
type Status string

// The statuses. A namesake alone leaves a relation Unresolved.
const (
	Exact      Status = "exact"    // scope, import or type decides it
	Inferred   Status = "inferred" // one of a few that it may be: overloads, or twins for other platforms
	Unresolved Status = "unresolved"
)
