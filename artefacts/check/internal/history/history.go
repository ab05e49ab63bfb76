// Package history says what became of a reference that no longer resolves.
//
// Read lists what each commit changed. Trace (trace.go) goes back through those steps, and resolves a reference
// only before a step that shows one of its clues (clues.go). renames.go follows a file to its present name,
// and since.go compares with the commit where a branch began.
package history

import (
	"errors"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/git"
)

// How much history there is to read.
const (
	Full    = "full"
	Shallow = "shallow" // the clone, or a limit, leaves some out
	None    = "none"
)

// maxChanges bounds the memory that the steps take. Older ones are left out.
const maxChanges = 1_000_000

// A History is the steps that led to today's files, newest first.
type History struct {
	Extent string

	repo  *artefacts.Repo
	tree  *artefacts.Tree
	clone *git.Repo // nil with no git
	today *snapshot.Snapshot
	head  git.ID
	steps []*step
	base  *step // all that changed since a branch began, if only that is asked about

	merged bool              // some step is a merge
	texts  map[git.ID]string // of instruction files
	files  []string          // every instruction file that a step touched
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
	h := &History{Extent: None, repo: repo, tree: tree, clone: clone, today: today, texts: map[git.ID]string{}}
	if clone != nil {
		h.head, _ = clone.Resolve("HEAD") // there is none before the first commit
	}
	if h.head != "" {
		h.Extent = Full
		if shallow, err := clone.Shallow(); shallow || err != nil {
			h.Extent = Shallow
		}
	}
	return h
}

// Read takes in every commit that can be read.
func (h *History) Read() {
	if h.head == "" {
		return
	}
	if err := h.read(""); err != nil {
		h.Extent = Shallow
	}
	h.index()
}

// read adds the uncommitted changes, and then each commit that base does not reach.
func (h *History) read(base git.ID) error {
	uncommitted, err := h.stepFrom(h.head)
	if err != nil {
		return err
	}
	h.steps = []*step{uncommitted}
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
			if total += len(s.changes); err != nil || total > maxChanges {
				return errors.Join(err, git.ErrTooLarge)
			}
			h.steps = append(h.steps, s)
		}
		if len(pending) == 0 {
			break
		}
	}
	return nil
}

// stepFrom returns the step from a commit to today's files.
func (h *History) stepFrom(commit git.ID) (*step, error) {
	before, err := h.clone.Tree(commit)
	if err != nil {
		return nil, err
	}
	changes, err := h.repo.Changes(h.clone, before, h.tree)
	return &step{before: before, changes: changes, later: h.today}, err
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
func (h *History) index() {
	var deleted []string
	touched := map[string]bool{}
	for _, s := range h.steps {
		for _, c := range s.changes {
			if c.Deleted() {
				deleted = append(deleted, c.Old.Path)
			}
			if !touched[c.Path()] && len(instructions.Find(&artefacts.Tree{Files: []string{c.Path()}})) > 0 {
				h.files = append(h.files, c.Path())
			}
			touched[c.Path()] = true
		}
	}
	h.today.Remember(deleted)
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
	if _, known := h.texts[e.ID]; !known && e.Mode.IsFile() {
		h.texts[e.ID] = h.blob(e.ID)
	}
	return h.texts[e.ID]
}

// blob returns "" for what cannot be read, which then proves nothing.
func (h *History) blob(id git.ID) string {
	if id == "" {
		return ""
	}
	content, err := h.clone.Blob(id)
	if errors.Is(err, git.ErrPartial) {
		h.Extent = Shallow
	}
	return artefacts.Text(content)
}
