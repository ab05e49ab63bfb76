package artefacts

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// maxDepth is the most folders that Walk goes down. Opening a folder inside the root
// takes a system call for each one above it, so the time grows as the square of the depth.
const maxDepth = 100

// Tree is a repository's files at one moment.
type Tree struct {
	Files      []string // sorted; a symbolic link is listed as a file
	Ignored    []string // the Markdown files beside those that only a .gitignore leaves out; sorted
	Submodules []string // sorted; folders that are other repositories, and were not entered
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
func (t *Tree) Under(dir string) []string {
	if dir = path.Clean(dir); dir == "." {
		return slices.Clip(t.Files)
	}
	from, _ := slices.BinarySearch(t.Files, dir+"/")
	to, _ := slices.BinarySearch(t.Files, dir+"0") // the character after the slash
	return t.Files[from:to:to]
}

// Walk lists the files that neither a .gitignore nor the configuration leaves
// out. One user's or one clone's ignore rules play no part, so that everyone
// gets the same list. Folders that cannot be read, or lie too deep, are passed over.
func (r *Repo) Walk() (*Tree, error) {
	config, err := r.Config()
	if err != nil {
		return nil, err
	}
	entries, err := r.ReadDir(".")
	if err != nil {
		return nil, err
	}
	declared := r.declaredSubmodules()
	w := walker{repo: r, declared: declared, tree: Tree{Submodules: slices.Clone(declared)}}
	w.visit("", entries, newFilter(config))
	slices.Sort(w.tree.Files)
	slices.Sort(w.tree.Ignored)
	slices.Sort(w.tree.Submodules)
	return &w.tree, nil
}

type walker struct {
	repo     *Repo
	declared []string
	tree     Tree
}

func (w *walker) visit(prefix string, entries []fs.DirEntry, f filter) {
	if named(entries, ".gitignore") != nil {
		f = f.enter(w.repo, prefix)
	}
	for _, entry := range entries {
		name := prefix + entry.Name()
		switch {
		case f.exclude(name, entry.IsDir()):
			if path.Ext(name) == ".md" && !entry.IsDir() && !f.config.exclude(name, false) {
				w.tree.Ignored = append(w.tree.Ignored, name)
			}
		case entry.Type().IsRegular() || entry.Type()&fs.ModeSymlink != 0:
			w.tree.Files = append(w.tree.Files, name)
		case entry.IsDir() && !slices.Contains(w.declared, name) && strings.Count(prefix, "/") < maxDepth:
			inner, _ := w.repo.list(name, name) // no link is followed on the way here
			if git := named(inner, ".git"); git != nil && (!git.IsDir() || w.repo.Exists(name+"/.git/HEAD")) {
				w.tree.Submodules = append(w.tree.Submodules, name)
			} else {
				w.visit(name+"/", inner, f)
			}
		}
	}
}

func named(entries []fs.DirEntry, name string) fs.DirEntry {
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name }); i >= 0 {
		return entries[i]
	}
	return nil
}

var submodulePath = lazy.Compile(`(?mi)^[ \t]*path[ \t]*=[ \t]*(?:"([^"\n]+)"|([^#;\n]+))`)

// declaredSubmodules reads .gitmodules, so that a submodule is known whether or
// not this clone has checked it out.
func (r *Repo) declaredSubmodules() []string {
	text, _ := r.ReadText(".gitmodules")
	var dirs []string
	for _, m := range submodulePath.FindAllStringSubmatch(text, -1) {
		dirs = append(dirs, path.Clean(m[1]+strings.TrimSpace(m[2])))
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
