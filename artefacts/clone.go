package artefacts

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/git"
)

// A clone is what git knows of the repository. With no git it has only the root's .gitignore.
type clone struct {
	hasGit  bool
	index   git.Index
	tracked []string // the index's paths, by key, sorted
	outer   filter   // the ignore rules from outside the root
	root    filter   // and with the root's .gitignore
	local   local
}

// readClone returns what git knows now. The error is of a clone that
// cannot be read; the result is then as if there were no git.
func (r *Repo) readClone() (*clone, error) {
	return r.clone.Get(r, 0, func(r *Repo) (*clone, error) {
		c, err := openClone(r)
		c.root = c.outer.enter(r, "")
		c.local = findLocal(r, c.index, err)
		return c, err
	})
}

func openClone(r *Repo) (*clone, error) {
	g, err := git.Open(r.dir, r.noteAbs)
	// The second is a worktree or submodule that was copied alone, as into a container.
	if errors.Is(err, git.ErrNoRepository) || errors.Is(err, git.ErrNoGitFolder) {
		return &clone{}, nil
	}
	if err != nil {
		return &clone{}, err
	}
	defer g.Close()
	index, indexErr := g.Index()
	settings, settingsErr := g.Settings()
	if err := errors.Join(indexErr, settingsErr); err != nil {
		return &clone{}, err
	}
	c := &clone{hasGit: true, index: index, outer: outerFilter(g.Prefix, settings)}
	if c.outer.ignored && len(index) == 0 {
		return &clone{}, nil // the folder only happens to lie in a clone, such as one of dotfiles
	}
	c.tracked = make([]string, len(index))
	for i, e := range index {
		c.tracked[i] = c.outer.key(e.Path)
	}
	slices.Sort(c.tracked)
	return c, nil
}

// tracks reports whether git tracks name.
func (c *clone) tracks(name string) bool {
	_, found := slices.BinarySearch(c.tracked, c.outer.key(name))
	return found
}

// tracksBelow reports whether git tracks anything in the folder dir.
func (c *clone) tracksBelow(dir string) bool { return len(under(c.tracked, c.outer.key(dir))) > 0 }

func (c *clone) isSubmodule(dir string) bool {
	e, _ := c.index.Find(dir)
	return e.Mode == git.Submodule
}

// Git returns the clone that holds the repository, and what it tracks. With no
// git, both are nil. The caller closes the clone. A Memo watches what is read through them.
func (r *Repo) Git() (*git.Repo, git.Index, error) {
	c, err := r.readClone()
	if !c.hasGit {
		return nil, nil, err
	}
	g, err := git.Open(r.dir, r.noteAbs)
	return g, c.index, err
}

// Tracked reports whether git tracks the file name.
func (r *Repo) Tracked(name string) bool {
	c, _ := r.readClone()
	return c.tracks(path.Clean(name))
}

// Untracked reports whether there is a clone, and it does not track the file name.
func (r *Repo) Untracked(name string) bool {
	c, _ := r.readClone()
	return c.hasGit && !c.tracks(path.Clean(name))
}

// NotCheckedOut reports whether name is a tracked file that a sparse checkout
// leaves off the disk, or a folder that holds one.
func (r *Repo) NotCheckedOut(name string) bool {
	c, _ := r.readClone()
	name = path.Clean(name)
	from, _ := slices.BinarySearchFunc(c.index, name, func(e git.Entry, name string) int { return strings.Compare(e.Path, name) })
	for _, e := range c.index[from:] {
		if !strings.HasPrefix(e.Path, name) {
			break
		}
		if !e.SkipWorktree || !Within(e.Path, name) {
			continue
		}
		if _, err := r.Lstat(e.Path); errors.Is(err, fs.ErrNotExist) {
			return true
		}
	}
	return false
}

// EmptySubmodule returns the submodule that is name or holds it, if this clone has not initialised it; otherwise "".
func (r *Repo) EmptySubmodule(name string) string {
	c, _ := r.readClone()
	for _, dir := range r.submodules(c) {
		if !Within(path.Clean(name), dir) {
			continue
		}
		if entries, _ := r.ReadDir(dir); len(entries) == 0 {
			return dir
		}
	}
	return ""
}

// Within reports whether name is dir, or lies below it.
func Within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return ok && (rest == "" || rest[0] == '/')
}
