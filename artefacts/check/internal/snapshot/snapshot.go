// Package snapshot is a repository's files at one moment: on disk now, or in a commit.
// References are resolved against a Snapshot, so the same code asks about today and about the past.
//
// Looking up a path sees every file. A search (EndingIn, Named, Holding, Listed) sees every file of today's
// snapshot, and of an earlier one only those that a commit changed: nothing else can have broken a reference.
package snapshot

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/git"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

// A Snapshot is for one goroutine at a time.
type Snapshot struct {
	Listed *artefacts.Tree // the files that searches see
	Past   bool            // it is a commit's

	store   store
	project func() *project.Project
	byName  map[string][]string // listed files and folders, by their last name
	texts   map[string]string
	memos   map[any]any
	holders map[string][]string // listed files, by a word that they hold
	unread  []*artefacts.Error
	former  *Snapshot // lists the files that history has seen deleted
}

// A store is where the files are.
type store interface {
	Has(name string) bool
	HasDir(name string) bool
	project.Files
	ReadEach(names []string, visit func(i int, text string, err error))
	whole() *artefacts.Tree
}

func newSnapshot(from store, listed *artefacts.Tree) *Snapshot {
	s := &Snapshot{Listed: listed, store: from, texts: map[string]string{}, memos: map[any]any{}, holders: map[string][]string{}}
	s.project = sync.OnceValue(func() *project.Project { return project.Open(from, from.whole()) })
	return s
}

// Working returns the files on disk. Those that a sparse checkout leaves out are read from clone.
// That may be nil, and so may known, which spares reading the project again.
func Working(repo *artefacts.Repo, tree *artefacts.Tree, clone *git.Repo, index git.Index, known *project.Project) *Snapshot {
	whole := tree.Whole()
	s := newSnapshot(disk{whole, repo, clone, index}, whole)
	if known != nil && len(tree.NotCheckedOut) == 0 {
		s.project = func() *project.Project { return known }
	}
	s.Remember(nil)
	return s
}

// Committed returns a commit's files, of which searches see the sorted names in listed.
func Committed(clone *git.Repo, tree git.Tree, listed []string) *Snapshot {
	s := newSnapshot(commit{clone, tree}, &artefacts.Tree{Files: listed})
	s.Past = true
	return s
}

// Has reports whether there is such a file.
func (s *Snapshot) Has(name string) bool { return s.store.Has(name) }

// HasDir reports whether there is such a folder.
func (s *Snapshot) HasDir(name string) bool { return name == "." || s.store.HasDir(name) }

// Exists reports whether there is such a file or folder.
func (s *Snapshot) Exists(name string) bool { return s.Has(name) || s.HasDir(name) }

// Text returns a file's text, or "" if it is absent or cannot be read.
func (s *Snapshot) Text(name string) string {
	text, known := s.texts[name]
	if !known && s.Has(name) {
		var err error
		text, err = s.store.ReadText(name)
		s.texts[name] = text
		s.note(err)
	}
	return text
}

func (s *Snapshot) note(err error) {
	if fault := new(artefacts.Error); errors.As(err, &fault) && !errors.Is(err, fs.ErrNotExist) {
		s.unread = append(s.unread, fault)
	}
}

// Unread says why a file that was needed could not be read, if there is one whose path is wanted.
func (s *Snapshot) Unread(wanted func(name string) bool) *artefacts.Error {
	if i := slices.IndexFunc(s.unread, func(e *artefacts.Error) bool { return wanted(e.Path) }); i >= 0 {
		return s.unread[i]
	}
	return nil
}

// Project answers questions about tasks.
func (s *Snapshot) Project() *project.Project { return s.project() }

// Memo returns what compute gave for this snapshot and key, calling it the first time. Use a key of your own type.
func Memo[T any](s *Snapshot, key any, compute func() T) T {
	if _, known := s.memos[key]; !known {
		s.memos[key] = compute()
	}
	return s.memos[key].(T)
}

// Named returns the listed files and folders whose last name is base, in any case.
func (s *Snapshot) Named(base string) []string {
	if s.byName == nil {
		s.byName = map[string][]string{}
		previous := ""
		for _, file := range s.Listed.Files {
			for name := file; name != "" && !artefacts.Within(previous, name); name = name[:max(strings.LastIndexByte(name, '/'), 0)] {
				key := strings.ToLower(path.Base(name))
				s.byName[key] = append(s.byName[key], name)
			}
			previous = file
		}
	}
	return s.byName[strings.ToLower(base)]
}

// EndingIn returns a listed file or folder whose path ends in these names, or "".
func (s *Snapshot) EndingIn(tail string) string {
	for _, name := range s.Named(path.Base(tail)) {
		if head, ok := strings.CutSuffix(name, tail); ok && (head == "" || strings.HasSuffix(head, "/")) {
			return name
		}
	}
	return ""
}

// Remember tells today's snapshot which files earlier commits had.
func (s *Snapshot) Remember(deleted []string) {
	slices.Sort(deleted)
	tree := &artefacts.Tree{Files: slices.Compact(deleted)}
	s.former = newSnapshot(disk{Tree: tree}, tree)
}

// Former returns the deleted files of today's snapshot. They can be looked up and searched by name, but not read.
func (s *Snapshot) Former() *Snapshot { return s.former }

// Had reports whether a file or folder exists today, or once did. Evidence that asks this
// and not Exists cannot be weakened by deleting a file.
func (s *Snapshot) Had(name string) bool { return s.Exists(name) || s.former.Exists(name) }

type disk struct {
	*artefacts.Tree
	repo  *artefacts.Repo
	clone *git.Repo
	index git.Index
}

func (d disk) whole() *artefacts.Tree { return d.Tree }

func (d disk) Ignored(name string, isDir bool) bool { return d.repo.Ignored(name, isDir) }

func (d disk) ReadText(name string) (string, error) {
	if _, sparse := slices.BinarySearch(d.NotCheckedOut, name); sparse && d.clone != nil {
		entry, _ := d.index.Find(name)
		content, err := d.clone.Blob(entry.ID)
		return artefacts.Text(content), err
	}
	return d.repo.ReadText(name)
}

func (d disk) ReadEach(names []string, visit func(int, string, error)) {
	d.repo.ReadEach(names, func(i int, text string, err error) {
		if errors.Is(err, fs.ErrNotExist) {
			text, err = d.ReadText(names[i]) // it may only not be checked out
		}
		visit(i, text, err)
	})
}

// A commit that cannot be read has no files, so it proves nothing.
type commit struct {
	clone *git.Repo
	tree  git.Tree
}

func (c commit) entry(name string) git.Entry {
	entry, _, _ := c.tree.Find(name)
	return entry
}

func (c commit) Has(name string) bool {
	mode := c.entry(name).Mode
	return mode.IsFile() || mode == git.Symlink
}

func (c commit) HasDir(name string) bool { return c.entry(name).Mode == git.Folder }

func (c commit) Ignored(string, bool) bool { return false }

func (c commit) ReadText(name string) (string, error) {
	content, err := c.clone.Blob(c.entry(name).ID)
	return artefacts.Text(content), err
}

func (c commit) ReadEach(names []string, visit func(int, string, error)) {
	for i, name := range names {
		text, err := c.ReadText(name)
		visit(i, text, err)
	}
}

func (c commit) whole() *artefacts.Tree {
	entries, _ := c.tree.Files(".")
	tree := &artefacts.Tree{}
	for _, e := range entries {
		tree.Files = append(tree.Files, e.Path)
	}
	return tree
}
