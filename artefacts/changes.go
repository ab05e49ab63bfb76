package artefacts

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/git"
)

// Changes returns how the files of a walk differ from those of a commit, sorted by path, whether or not the
// changes are staged. A rename is a deletion and an addition, until Renames pairs them. An untracked file
// is not read, so its New.ID is empty.
func (r *Repo) Changes(clone *git.Repo, since git.Tree, now *Tree) ([]git.Change, error) {
	leftOut, err := r.leftOut()
	if err != nil {
		return nil, err
	}
	before, err := since.Files(".")
	if err != nil {
		return nil, err
	}
	var changes []git.Change
	whole := now.Whole()
	for _, old := range before {
		if old.Mode != git.Submodule && !whole.Has(old.Path) && !leftOut.excludePath(old.Path, false) {
			changes = append(changes, git.Change{Old: old})
		}
	}
	for _, name := range whole.Files {
		old, existed := before.Find(name)
		entry := git.Entry{Path: name, Mode: git.File}
		if existed {
			entry.ID = r.blobID(clone, now, name, old.ID)
		}
		if !existed || entry.ID != old.ID {
			changes = append(changes, git.Change{Old: old, New: entry})
		}
	}
	slices.SortFunc(changes, func(a, b git.Change) int { return strings.Compare(a.Path(), b.Path()) })
	return changes, nil
}

// blobID returns the id that git would give a listed file, or "" if it cannot be read.
func (r *Repo) blobID(clone *git.Repo, now *Tree, name string, likely git.ID) git.ID {
	r.note(probe{name: name, link: true})
	abs := filepath.Join(r.dir, name) // a plain path will do, since the walk followed no link
	info, err := os.Lstat(abs)
	staged, _ := now.clone.index.Find(name)
	_, pending := r.overlay[name]
	switch {
	case pending:
	case err != nil:
		return staged.ID // it is not checked out
	case staged.Unchanged(info):
		return staged.ID
	case info.Mode()&fs.ModeSymlink != 0:
		target, _ := os.Readlink(abs)
		return clone.BlobID([]byte(filepath.ToSlash(target)))
	}
	content, err := r.ReadFile(name)
	if err != nil {
		return ""
	}
	if clone.BlobID(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))) == likely {
		return likely // git converts line ends on checkout
	}
	return clone.BlobID(content)
}

// Renames is [git.Repo.Renames] for the result of Changes.
func (r *Repo) Renames(clone *git.Repo, changes []git.Change) ([]git.Change, error) {
	if !slices.ContainsFunc(changes, git.Change.Deleted) {
		return changes, nil
	}
	changes = slices.Clone(changes)
	added := map[git.Entry]bool{}
	for i, c := range changes {
		if c.Added() {
			content, _ := r.ReadFile(c.New.Path) // one that cannot be read is like no other
			changes[i].New.ID = clone.BlobID(content)
			added[changes[i].New] = true
		}
	}
	return clone.Renames(changes, func(e git.Entry) ([]byte, error) {
		if added[e] {
			content, _ := r.ReadFile(e.Path)
			return content, nil
		}
		return clone.Blob(e.ID)
	})
}
