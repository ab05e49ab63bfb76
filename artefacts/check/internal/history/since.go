package history

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/internal/git"
)

// IsEmpty reports whether a revision stands for no commit yet, so that every file is new. That is HEAD before the
// first commit, and the id of all zeros that CI gives as the base of a first push.
func (h *History) IsEmpty(name string) bool {
	if name == "HEAD" {
		return h.clone != nil && h.head == ""
	}
	return len(name) >= 40 && strings.Trim(name, "0") == ""
}

// ReadSince takes in what has changed since the merge base with a commit, in place of Read.
func (h *History) ReadSince(name string) error {
	if h.head == "" {
		return fmt.Errorf("cannot compare with %s: there is no commit here; run it in a git clone that has one", name)
	}
	other, err := h.clone.Resolve(name)
	if errors.Is(err, git.ErrUnknownRevision) {
		return fmt.Errorf(`cannot compare with %s: no such commit; correct the name, or bring it with "%s" (in GitHub Actions, set "fetch-depth: 0")`, name, fetchCommand(name))
	}
	if err == nil {
		err = h.readBranch(other)
	}
	if errors.Is(err, git.ErrUnrelated) {
		return fmt.Errorf("cannot compare with %s: %w; name the branch that this one began from", name, err)
	} else if err != nil {
		return fmt.Errorf("cannot compare with %s: %w", name, err)
	}
	return nil
}

// fetchCommand names the branch, because the clones that CI makes fetch only their own unless told.
func fetchCommand(name string) string {
	branch, isRemote := strings.CutPrefix(name, "origin/")
	if !isRemote || strings.ContainsAny(branch, "~^") {
		return "git fetch"
	}
	return "git fetch origin " + branch + ":refs/remotes/" + name
}

func (h *History) readBranch(other git.ID) error {
	base, err := h.clone.MergeBase(h.head, other)
	if err != nil {
		return err
	}
	if err := h.read(base); err != nil {
		return err
	}
	uncommitted := h.steps[0]
	if h.base = uncommitted; base == h.head {
		return nil
	}
	before, err := h.clone.Tree(base)
	if err != nil {
		return err
	}
	changes, err := h.clone.Diff(before, uncommitted.before)
	changes = slices.DeleteFunc(changes, func(c git.Change) bool { return uncommitted.touches(c.Path()) })
	for _, c := range uncommitted.changes {
		old, _, _ := before.Find(c.Path())
		if old.Mode == git.Folder {
			old = git.Entry{}
		}
		if undone := c.Deleted() && old.ID == ""; !undone {
			changes = append(changes, git.Change{Old: old, New: c.New})
		}
	}
	slices.SortFunc(changes, func(a, b git.Change) int { return strings.Compare(a.Path(), b.Path()) })
	h.base = &step{before: before, changes: changes, later: h.today}
	h.steps = append(h.steps, h.base)
	return err
}

// Changed returns the paths that differ from where the branch began.
func (h *History) Changed() (names []string) {
	for _, c := range h.base.changes {
		names = append(names, c.Path())
	}
	return names
}

// Touched returns the cases that the branch added, or may have broken. The rest need not be resolved.
func (h *History) Touched(cases []*Case, docs map[string]*ref.Document) []*Case {
	h.index(docs)
	w := h.watch(cases)
	alerted := w.alerted(w.cluesIn(h.base, true))
	return slices.DeleteFunc(cases, func(c *Case) bool { return !alerted[c] && !h.added(c) })
}

// IsNew reports whether the branch added a case, or broke it.
func (h *History) IsNew(c *Case) bool {
	_, better := c.betterIn(h.before(h.base))
	return better || h.added(c)
}

// added reports whether the branch wrote a reference. To reword or move its sentence is not to write it.
func (h *History) added(c *Case) bool {
	if !h.base.touches(c.Doc.Path) {
		return false
	}
	old := h.naming(c, h.base.before)
	moreOften := snapshot.Count(c.Doc.Matter, c.mention())+snapshot.Count(c.Doc.Text, c.mention()) > snapshot.Count(old, c.mention())
	return old == "" || moreOften && !c.Doc.SaidIn(old, c.Reference)
}

// Base returns the repository as it was where the branch began.
func (h *History) Base() (*artefacts.Repo, *artefacts.Tree) {
	var undo []artefacts.Change
	tree, added := *h.tree, map[string]bool{}
	tree.Files = slices.Clone(tree.Files)
	for _, c := range h.base.changes {
		if c.Old.Mode == git.Symlink {
			continue // only a file can be put back
		}
		content, _ := h.clone.Blob(c.Old.ID) // an added file has none
		undo, added[c.Path()] = append(undo, artefacts.Change{Path: c.Path(), Data: content, Remove: c.Added()}), c.Added()
		if c.Deleted() {
			tree.Files = append(tree.Files, c.Old.Path)
		}
	}
	tree.Files = slices.DeleteFunc(tree.Files, func(name string) bool { return added[name] })
	slices.Sort(tree.Files)
	return h.repo.With(undo), &tree
}
