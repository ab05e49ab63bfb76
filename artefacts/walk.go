package artefacts

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/git"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// maxDepth is the most folders that Walk goes down. Opening a folder inside the root
// takes a system call for each one above it, so the time grows as the square of the depth.
const maxDepth = 100

// Tree is a repository's files at one moment. Each list is sorted.
type Tree struct {
	Files         []string // a symbolic link is listed as a file
	NotCheckedOut []string // tracked files that a sparse checkout leaves off the disk
	Ignored       []string // Markdown files that git ignores, beside Files or among the sources; hosts may load them
	Submodules    []string // folders that are other repositories, and were not entered

	clone *clone // nil in a Tree that Walk did not make
}

// Tracked reports whether git tracks a file.
func (t *Tree) Tracked(name string) bool { return t.clone != nil && t.clone.tracks(name) }

// Whole returns the tree as a full checkout would have it. Its NotCheckedOut are among its Files, and cannot be read.
func (t *Tree) Whole() *Tree {
	whole := *t
	if len(t.NotCheckedOut) > 0 {
		whole.Files = slices.Concat(t.Files, t.NotCheckedOut)
		slices.Sort(whole.Files)
	}
	return &whole
}

// Has reports whether name is one of the files.
func (t *Tree) Has(name string) bool {
	_, found := slices.BinarySearch(t.Files, name)
	return found
}

// HasDir reports whether any file lies below dir.
func (t *Tree) HasDir(dir string) bool { return len(t.Under(dir)) > 0 }

// Under returns the files below dir at any depth, as paths from the root. The
// result is part of Files, and must not be changed.
func (t *Tree) Under(dir string) []string { return under(t.Files, dir) }

func under(sorted []string, dir string) []string {
	if dir = path.Clean(dir); dir == "." {
		return slices.Clip(sorted)
	}
	from, _ := slices.BinarySearch(sorted, dir+"/")
	to, _ := slices.BinarySearch(sorted, dir+"0") // the character after the slash
	return sorted[from:to:to]
}

// Walk lists the files that git tracks, and those that it does not ignore, less
// what the configuration leaves out. With no git, the .gitignore files decide.
// Folders that cannot be read, or lie too deep, are passed over.
func (r *Repo) Walk() (*Tree, error) {
	leftOut, err := r.leftOut()
	if err != nil {
		return nil, err
	}
	c, err := r.readClone()
	if err != nil {
		return nil, err
	}
	entries, err := r.list(".")
	if err != nil {
		return nil, err
	}
	w := walker{repo: r, leftOut: leftOut, submodules: r.submodules(c), Tree: Tree{clone: c}}
	w.Submodules = slices.Clone(w.submodules)
	w.visit("", entries, r.rootFilter(c))
	slices.Sort(w.Files)
	slices.Sort(w.Ignored)
	slices.Sort(w.Submodules)
	for _, e := range c.index {
		if e.SkipWorktree && e.Mode != git.Submodule && !w.Has(e.Path) && !leftOut.excludePath(e.Path, false) {
			w.NotCheckedOut = append(w.NotCheckedOut, e.Path)
		}
	}
	return &w.Tree, nil
}

type walker struct {
	Tree
	repo       *Repo
	leftOut    ignoreRules
	submodules []string // those known before the walk
}

func (w *walker) visit(prefix string, entries []fs.DirEntry, f filter) {
	for _, entry := range entries {
		name := prefix + entry.Name()
		isFile := entry.Type().IsRegular() || entry.Type()&fs.ModeSymlink != 0
		switch {
		case w.leftOut.exclude(name, entry.IsDir()):
		case entry.IsDir():
			w.enter(name, f)
		case !isFile:
		case w.Tracked(name) || !f.exclude(name, false):
			w.Files = append(w.Files, name)
		case path.Ext(name) == ".md":
			w.Ignored = append(w.Ignored, name)
		}
	}
}

func (w *walker) enter(dir string, f filter) {
	if slices.Contains(w.submodules, dir) || strings.Count(dir, "/") >= maxDepth {
		return
	}
	tracked := w.clone.tracksBelow(dir)
	f.ignored = f.exclude(dir, true)
	if f.ignored && !tracked && !Within(dir, Dir) {
		return
	}
	entries, _ := w.repo.list(dir) // no link is followed on the way here
	if !tracked && w.isClone(dir, entries) {
		w.Submodules = append(w.Submodules, dir)
		return
	}
	if named(entries, ".gitignore") != nil {
		f = f.enter(w.repo, dir+"/")
	}
	w.visit(dir+"/", entries, f)
}

func (w *walker) isClone(dir string, entries []fs.DirEntry) bool {
	entry := named(entries, ".git")
	return entry != nil && (!entry.IsDir() || w.repo.Exists(dir+"/.git/HEAD"))
}

func named(entries []fs.DirEntry, name string) fs.DirEntry {
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name }); i >= 0 {
		return entries[i]
	}
	return nil
}

var submodulePath = lazy.Compile(`(?mi)^[ \t]*path[ \t]*=[ \t]*(?:"([^"\n]+)"|([^#;\n]+))`)

// submodules returns those in the index, or if nothing is tracked those in .gitmodules, whether or not this clone has initialised them.
func (r *Repo) submodules(c *clone) []string {
	var dirs []string
	for _, e := range c.index {
		if e.Mode == git.Submodule {
			dirs = append(dirs, e.Path)
		}
	}
	if len(c.index) > 0 {
		return dirs // a declaration can outlive its submodule
	}
	text, _ := r.ReadText(".gitmodules")
	for _, m := range submodulePath.FindAllStringSubmatch(text, -1) {
		dirs = append(dirs, path.Clean(m[1]+strings.TrimSpace(m[2])))
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
