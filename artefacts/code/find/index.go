// Package find ranks a repository's files and symbols: for a task in any words
// (Index.Context, in context.go), and as the tests of a change (Index.Tests, in tests.go).
//
// A file is kept as a document (document.go), and a task becomes a query (query.go), both made of
// terms (terms.go). Each thing that speaks for a file is a signal, and its score is a weighted sum of those.
// files.go skims every document and has the best read word by word (passages.go); symbols.go and tests.go
// rank in the same way. Further signals come from the paths in a task (places.go), from commits (history.go)
// and from what a test is named after (namesakes.go). The weights were fitted to real commits: see docs/code-languages.md.
package find

import (
	"slices"
	"sync"
	"sync/atomic"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/internal/parallel"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

// An Index keeps what it has read of the files and commits that have not changed.
// Its zero value is empty, and it is safe for concurrent use.
type Index struct {
	mu      sync.Mutex
	bundle  *code.Bundle
	entries []*entry // one for each of the bundle's texts

	pastMu sync.Mutex
	past   history

	projectMu sync.Mutex // a Project is for one goroutine
	project   artefacts.Memo[*project.Project]
}

// An entry is one version of a file. It is read when a search first needs it.
type entry struct {
	*code.Text
	outline *graph.File // nil if no language takes it
	digest  string      // of the text that the outline was made from
	runs    bool        // it holds tests that can be run

	doc atomic.Pointer[document]
}

// A Scope is the files to search.
type Scope struct {
	Repo   *artefacts.Repo
	Bundle *code.Bundle
	Late   func() bool // the caller can wait no longer for files to be read
}

// documents returns those of the entries that keep wants, and how many were left unread for lack of time.
func (x *Index) documents(in Scope, keep func(*entry) bool) (docs []*document, unread int) {
	entries := slices.DeleteFunc(slices.Clone(x.entriesOf(in.Bundle)), func(e *entry) bool { return !keep(e) })
	parallel.Each(entries, func(e *entry) {
		if e.doc.Load() == nil && !in.Late() {
			e.doc.Store(newDocument(e.Path, e.Read(in.Repo), e.outline))
		}
	})
	for _, e := range entries {
		if d := e.doc.Load(); d != nil {
			docs = append(docs, d)
		}
	}
	return docs, len(entries) - len(docs)
}

func (x *Index) entriesOf(bundle *code.Bundle) []*entry {
	x.mu.Lock()
	defer x.mu.Unlock()
	if bundle == x.bundle {
		return x.entries
	}
	earlier := make(map[*code.Text]*entry, len(x.entries))
	for _, e := range x.entries {
		earlier[e.Text] = e
	}
	x.bundle, x.entries = bundle, make([]*entry, len(bundle.Texts))
	for i, t := range bundle.Texts {
		e := &entry{Text: t}
		if s := bundle.Source(t.Path); s != nil {
			e.outline, e.digest = s.Outline(), s.Digest
		}
		if old := earlier[t]; old != nil && old.digest == e.digest {
			e = old
		} else {
			e.runs = holdsTests(e.Path, e.outline)
		}
		x.entries[i] = e
	}
	return x.entries
}

// history returns the commits that lead to HEAD, or none if there is no git.
func (x *Index) history(repo *artefacts.Repo) history {
	clone, _, _ := repo.Git()
	if clone == nil {
		return history{}
	}
	defer clone.Close()
	head, err := clone.Resolve("HEAD")
	if err != nil {
		return history{}
	}
	x.pastMu.Lock()
	defer x.pastMu.Unlock()
	x.past = x.past.at(clone, head)
	return x.past
}
