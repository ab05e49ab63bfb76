// Package history says what became of a reference that no longer resolves.
//
// Read lists what each commit changed. Trace (trace.go) goes back through those steps, and resolves a reference
// only before a step that shows one of its clues (clues.go). renames.go follows a file to its present name,
// and since.go compares with the commit where a branch began.
package history

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/git"
)

// maxChanges bounds the memory that the steps take. Older ones are left out.
const maxChanges = 1_000_000

// A History is the steps that led to today's files, newest first.
type History struct {
	repo  *artefacts.Repo
	tree  *artefacts.Tree
	clone *git.Repo // nil with no git
	today *snapshot.Snapshot
	head  git.ID
	steps []*step
	base  *step // all that changed since a branch began, if only that is asked about

	incomplete atomic.Bool              // the clone leaves something out
	unread     []string                 // what a limit left out
	merged     bool                     // some step is a merge
	texts      map[git.ID]string        // of instruction files
	docs       map[string]*ref.Document // today's instructions, by path
	files      []string                 // every instruction file that a step touched
}

// A step is one commit, or what is not committed yet.
type step struct {
	commit        git.ID // "" if it ends in today's files
	before, after git.Tree
	changes       []git.Change

	earlier, later *snapshot.Snapshot // on first use
	renamed        []git.Change       // likewise
}

func (s *step) touches(name string) bool {
	_, found := slices.BinarySearchFunc(s.changes, name, func(c git.Change, name string) int { return strings.Compare(c.Path(), name) })
	return found
}

// Open returns a history with no steps yet. clone may be nil.
func Open(repo *artefacts.Repo, tree *artefacts.Tree, clone *git.Repo, today *snapshot.Snapshot) *History {
	h := &History{repo: repo, tree: tree, clone: clone, today: today, texts: map[git.ID]string{}}
	if clone != nil {
		h.head, _ = clone.Resolve("HEAD") // there is none before the first commit
		shallow, err := clone.Shallow()
		h.incomplete.Store(shallow || err != nil)
	}
	return h
}

// Extent says how much of the history could be read.
func (h *History) Extent() string {
	switch {
	case h.head == "":
		return "none"
	case h.incomplete.Load():
		return "shallow"
	case len(h.unread) > 0:
		return "limited"
	}
	return "full"
}

// Unread says what a limit left out, or "".
func (h *History) Unread() string { return strings.Join(h.unread, " ") }

// Read takes in every commit that can be read. It does not touch today's snapshot, which may be in use meanwhile.
func (h *History) Read() {
	if h.head == "" {
		return
	}
	if err := h.read(""); errors.Is(err, git.ErrTooLarge) {
		h.unread = append(h.unread, fmt.Sprintf("A size limit was reached after the newest %s, so older ones were not read.", artefacts.Count(max(len(h.steps)-1, 0), "commit")))
	} else if err != nil {
		h.incomplete.Store(true)
	}
}

// read adds the uncommitted changes, and then each commit that base does not reach.
func (h *History) read(base git.ID) error {
	head, err := h.clone.Tree(h.head)
	if err != nil {
		return err
	}
	uncommitted, err := h.repo.Changes(h.clone, head, h.tree)
	if err != nil {
		return err
	}
	h.steps = []*step{{before: head, changes: uncommitted, later: h.today}}
	tips := slices.DeleteFunc([]git.ID{base, h.head}, func(id git.ID) bool { return id == "" })
	pending, old, total := map[git.ID]bool{h.head: true}, map[git.ID]bool{base: true}, 0
	for c, err := range h.clone.Log(tips...) {
		if err != nil {
			return err
		}
		delete(pending, c.ID)
		for _, parent := range c.Parents {
			if old[parent] = old[parent] || old[c.ID]; old[parent] {
				delete(pending, parent)
			} else {
				pending[parent] = true
			}
		}
		if !old[c.ID] {
			s, err := h.stepOf(c)
			if err != nil {
				return err
			}
			if total += len(s.changes); total > maxChanges {
				return git.ErrTooLarge
			}
			h.steps = append(h.steps, s)
		}
		if len(pending) == 0 {
			break
		}
	}
	return nil
}

// stepOf returns what a commit changed. Of a merge, that is only what neither side had.
func (h *History) stepOf(c git.Commit) (*step, error) {
	var trees [3]git.Tree // its own, and its first two parents'
	var errs [4]error
	for i, id := range append([]git.ID{c.ID}, c.Parents[:min(len(c.Parents), 2)]...) {
		trees[i], errs[i] = h.clone.Tree(id)
	}
	s := &step{commit: c.ID, after: trees[0], before: trees[1]}
	s.changes, errs[3] = h.clone.Diff(s.before, s.after)
	if len(c.Parents) > 1 {
		h.merged = true
		s.changes = slices.Clone(slices.DeleteFunc(s.changes, func(change git.Change) bool {
			theirs, _, _ := trees[2].Find(change.Path())
			return theirs.ID == change.New.ID
		}))
	}
	return s, errors.Join(errs[:]...)
}

// index tells today's snapshot which files were deleted, and notes the instruction files that there have been.
func (h *History) index(docs map[string]*ref.Document) {
	h.docs = docs
	var deleted []string
	touched := map[string]bool{}
	for _, s := range h.steps {
		for _, c := range s.changes {
			if touched[c.Path()] = true; c.Deleted() {
				deleted = append(deleted, c.Old.Path)
			}
		}
	}
	h.today.Remember(deleted)
	h.files = slices.Collect(maps.Keys(h.docs))
	for _, f := range instructions.Find(&artefacts.Tree{Files: slices.Sorted(maps.Keys(touched))}) {
		h.files = append(h.files, f.Path)
	}
	for _, s := range h.steps {
		h.files = append(h.files, h.formerNames(s)...)
	}
	slices.Sort(h.files)
	h.files = slices.Compact(h.files)
}

// before returns the files as a step found them.
func (h *History) before(s *step) *snapshot.Snapshot {
	if s.earlier == nil {
		s.earlier = h.snapshotOf(s.before, s)
	}
	return s.earlier
}

// after returns the files as a step left them.
func (h *History) after(s *step) *snapshot.Snapshot {
	if s.later == nil {
		s.later = h.snapshotOf(s.after, s)
	}
	return s.later
}

// snapshotOf returns a commit's files. Its searches see those that a step changed.
func (h *History) snapshotOf(tree git.Tree, s *step) *snapshot.Snapshot {
	var listed []string
	for _, c := range s.changes {
		if _, found, _ := tree.Find(c.Path()); found {
			listed = append(listed, c.Path())
		}
	}
	return snapshot.Committed(h.clone, tree, listed)
}

// textIn returns an instruction file's text in a commit, or "".
func (h *History) textIn(tree git.Tree, name string) string {
	e, _, _ := tree.Find(name)
	if _, known := h.texts[e.ID]; !known {
		h.texts[e.ID] = h.blob(e)
	}
	return h.texts[e.ID]
}

// blob returns "" for what cannot be read, which then proves nothing.
func (h *History) blob(e git.Entry) string {
	if !e.Mode.IsFile() {
		return ""
	}
	content, err := h.clone.Blob(e.ID)
	if errors.Is(err, git.ErrPartial) {
		h.incomplete.Store(true)
	}
	return artefacts.Text(content)
}
