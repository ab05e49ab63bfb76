package query

import (
	"path"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// A List is a whole ordered answer, whose records are made only when they are asked for. Its zero value is empty.
type List[T any] struct {
	length int
	at     func(int) T
}

func listOf[E, T any](items []E, record func(E) T) List[T] {
	return List[T]{len(items), func(i int) T { return record(items[i]) }}
}

// Len returns the number of records.
func (l List[T]) Len() int { return l.length }

// Page returns up to limit records, starting at offset. It is never nil.
func (l List[T]) Page(offset, limit int) []T {
	page := []T{}
	for i := max(offset, 0); i < l.length && len(page) < limit; i++ {
		page = append(page, l.at(i))
	}
	return page
}

// fileKind is the kind of a Symbol that stands for a whole file.
const fileKind graph.Kind = "file"

// Symbol is a definition, or a file.
type Symbol struct {
	ID            string     `json:"id"`
	Name          string     `json:"name"`
	QualifiedName string     `json:"qualified_name"`
	Kind          graph.Kind `json:"kind"`
	Language      string     `json:"language"`
	Path          string     `json:"path"`
	Line          int        `json:"line"`
	EndLine       int        `json:"end_line"`
	Signature     string     `json:"signature"`
	Stale         bool       `json:"stale,omitempty"` // for the caller to set: a Graph never looks at the disk
}

// File is an indexed source file.
type File struct {
	Path     string `json:"path"`
	Language string `json:"language"`
	Package  string `json:"package,omitempty"`
	Lines    int    `json:"lines"`
	Symbols  int    `json:"symbols"`
	Test     bool   `json:"test,omitempty"`
	Warning  string `json:"warning,omitempty"`
}

// Relation is one fact about two things.
type Relation struct {
	Subject   string             `json:"subject"`
	Predicate graph.Predicate    `json:"predicate"`
	Object    string             `json:"object"`
	Status    graph.Status       `json:"resolution_status"`
	Evidence  artefacts.Evidence `json:"evidence"`
}

// Dependant is a symbol that depends on another.
type Dependant struct {
	Symbol
	Distance  int                `json:"distance"`          // 1 if it depends on it directly
	Predicate graph.Predicate    `json:"predicate"`         // how it depends on Via
	Via       string             `json:"via"`               // the id of the next symbol on the way
	Status    graph.Status       `json:"resolution_status"` // inferred if any step on the way is
	Evidence  artefacts.Evidence `json:"evidence"`
}

// ID returns a node's id.
func (g *Graph) ID(n Node) string {
	if s := g.symbol(n); s != nil {
		return graph.ID(g.file(n).Path, s.Key)
	}
	return g.file(n).Path
}

// Symbol returns a node's record. It leaves out the doc comment, which is a claim and so subject to review.
func (g *Graph) Symbol(n Node) Symbol {
	f, s := g.file(n), g.symbol(n)
	if s == nil {
		return Symbol{ID: f.Path, Name: path.Base(f.Path), QualifiedName: f.Path, Kind: fileKind,
			Language: f.Language, Path: f.Path, Line: 1, EndLine: max(f.Lines, 1)}
	}
	qualified := s.Key
	if s.Kind != graph.TestCase { // whose key is free text
		qualified = bare(s.Key)
	}
	if f.Package != "" {
		qualified = f.Package + "." + qualified
	}
	return Symbol{ID: g.ID(n), Name: s.Name, QualifiedName: qualified, Kind: s.Kind,
		Language: f.Language, Path: f.Path, Line: s.Line, EndLine: s.EndLine, Signature: s.Signature}
}

// Symbols returns the records of some nodes.
func (g *Graph) Symbols(nodes []Node) List[Symbol] { return listOf(nodes, g.Symbol) }

func fileRecord(f *graph.File) File {
	return File{f.Path, f.Language, f.Package, f.Lines, len(f.Symbols), f.Test, f.Warning}
}

func (g *Graph) relation(e edge) Relation {
	return Relation{g.ID(e.from), predicates[e.predicate], g.object(e), statuses[e.status], g.evidence(e)}
}

// object returns the id of an edge's object, or its name as written.
func (g *Graph) object(e edge) string {
	if e.to == none {
		return g.links().outside[e.name]
	}
	return g.ID(e.to)
}

func (g *Graph) evidence(e edge) artefacts.Evidence {
	at := e.from
	if e.lineOfObject {
		at = e.to
	}
	return artefacts.Evidence{Path: g.file(at).Path, Line: int(e.line)}
}
