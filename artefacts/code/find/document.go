package find

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
)

// A document is what is kept of one file: its words as numbers, and none of its text.
type document struct {
	path    string
	subject string // what it is named for
	kind    kind
	symbols []graph.Symbol

	body    bag
	place   bag // its path
	defined bag // the names of its symbols, exactly

	words  []term  // of the body, in order
	starts []int32 // by line from 0: where in words it begins
	owners []int32 // by line from 0: the index of its symbol, or -1
}

func newDocument(name, text string, outline *graph.File) *document {
	d := &document{path: name, subject: filekind.Subject(name), kind: kindOf(name, text, outline)}
	body, defined := counter{}, counter{}
	for line := range strings.Lines(text) {
		d.starts = append(d.starts, int32(len(d.words)))
		d.words = body.add(line, d.words)
	}
	d.words = slices.Clone(d.words) // without the room that append left
	if outline != nil {
		d.symbols = outline.Symbols
	}
	d.owners = graph.Owners(d.symbols, text)
	for _, s := range d.symbols {
		defined[wholeTerm(s.Name)]++
	}
	d.body, d.defined, d.place = body.bag(), defined.bag(), bagOf(strings.TrimSuffix(name, path.Ext(name)))
	return d
}

// wholeTerm returns the term of a whole name, as it is spelt.
func wholeTerm(name string) term {
	t := term(0)
	for _, c := range []byte(name) {
		t = t.then(term(c))
	}
	return t
}

// A kind is what a file is for.
type kind int

const (
	product kind = iota
	aside        // code that does not ship: scripts, benchmarks, a web site
	config
	prose
	test
	sample
	notAuthored // vendored, generated, or the input of a test
	kinds
)

// headerBytes is how far into a file its generator is expected to sign.
const headerBytes = 500

func kindOf(name, text string, outline *graph.File) kind {
	dir, header := path.Dir(name), strings.ToLower(text[:min(len(text), headerBytes)])
	isCode := outline != nil || filekind.Language(name) != ""
	signed := strings.Contains(header, "generated") && strings.Contains(header, "do not edit")
	switch {
	case filekind.In(dir, filekind.Vendored|filekind.Fixture), filekind.IsGenerated(name), filekind.IsLockfile(name), signed:
		return notAuthored
	case filekind.In(dir, filekind.Sample):
		return sample
	case filekind.IsProse(name):
		return prose
	case filekind.IsTest(name), outline != nil && outline.Test:
		return test
	case !isCode:
		return config
	case filekind.In(dir, filekind.Aside):
		return aside
	}
	return product
}
