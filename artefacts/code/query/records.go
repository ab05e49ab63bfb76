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

// Symbol is a definition, or a file. In this and the other records, the tags detail and
// usual, and the method Shorten, say what the short form of an answer leaves out.
type Symbol struct {
	ID            string     `json:"id"`
	Name          string     `json:"name" detail:"only"`
	QualifiedName string     `json:"qualified_name" detail:"only"`
	Kind          graph.Kind `json:"kind" detail:"only"`
	Language      string     `json:"language" detail:"only"`
	Path          string     `json:"path" detail:"only"`
	Line          int        `json:"line"`
	EndLine       int        `json:"end_line"`
	Signature     string     `json:"signature" usual:""`
}

// File is an indexed source file.
type File struct {
	Path     string `json:"path"`
	Language string `json:"language" detail:"only"`
	Package  string `json:"package,omitempty" detail:"only"`
	Lines    int    `json:"lines"`
	Symbols  int    `json:"symbols" detail:"only"`
	Test     bool   `json:"test,omitempty"`
	Warning  string `json:"warning,omitempty"`
}

// Relation is one fact about two things.
type Relation struct {
	Subject   string             `json:"subject" usual:"" doc:"among callers and callees, the short form leaves out the end that was asked about"`
	Predicate graph.Predicate    `json:"predicate" usual:"calls"`
	Object    string             `json:"object" usual:""`
	Status    graph.Status       `json:"resolution_status" usual:"exact"`
	Evidence  artefacts.Evidence `json:"evidence" doc:"in the short form, without its path if that is the subject's"`
}

// Shorten drops what the subject implies.
func (r *Relation) Shorten() { r.Evidence = besideID(r.Evidence, r.Subject) }

// Dependant is a symbol that depends on another.
type Dependant struct {
	Symbol
	Distance  int                `json:"distance" usual:"1" doc:"1 if it depends on it directly"`
	Predicate graph.Predicate    `json:"predicate" usual:"calls" doc:"how it depends on via"`
	Via       string             `json:"via" usual:"" doc:"the id of the next symbol on the way; in the short form, absent if that is the one asked about"`
	Status    graph.Status       `json:"resolution_status" usual:"exact" doc:"inferred if any step on the way is"`
	Evidence  artefacts.Evidence `json:"evidence" doc:"in the short form, without its path if that is the id's"`

	viaStart bool
}

// Shorten drops what the question and the id imply.
func (d *Dependant) Shorten() {
	d.Evidence = besideID(d.Evidence, d.ID)
	if d.viaStart {
		d.Via = ""
	}
}

func besideID(e artefacts.Evidence, id string) artefacts.Evidence {
	if graph.IsWithin(id, e.Path) {
		e.Path = ""
	}
	return e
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
		return e.name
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
