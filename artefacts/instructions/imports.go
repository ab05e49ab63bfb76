package instructions

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// ImportDir returns the folder that the @imports of the file at name start from.
func ImportDir(name string) string {
	// A source's imports are read where it is rendered.
	if host, kind := kindOf(name); kind == RuleSource || hosts.Get(host).Imports.FromRoot {
		return "."
	}
	return path.Dir(name)
}

// ImportedName returns the path that the text after an @ spells.
func ImportedName(text string) string {
	text, _, _ = strings.Cut(text, "#")
	return strings.ReplaceAll(text, `\ `, " ")
}

// ImportsOf returns the paths that the @imports in a file's text would name.
func ImportsOf(name, text string) []string {
	if !strings.Contains(text, "@") {
		return nil
	}
	var names []string
	dir := ImportDir(name)
	for _, ref := range markdown.Refs(text) {
		if target := path.Join(dir, ImportedName(ref.Text)); ref.Kind == markdown.Import && fs.ValidPath(target) {
			names = append(names, target)
		}
	}
	return names
}

// Hops returns how many imports in a row a host follows from a file.
func Hops(h *hosts.Host, f File) int {
	switch {
	case f.Kind == Always && !slices.Contains(h.Imports.NotIn, path.Base(f.Path)),
		f.Kind == Scoped && h.Imports.InRules, f.Kind == RuleSource:
		return h.Imports.Hops
	}
	return 0
}

// imported returns the files that a file imports. One that git ignores is one user's own, and is left out.
func (r *Reader) imported(name string) []string {
	names, known := r.imports[name]
	if !known {
		real, _ := r.RealPath(name) // if that fails there is no text
		names = slices.DeleteFunc(ImportsOf(real, r.Text(name)), func(target string) bool {
			info, err := r.repo.Stat(target)
			return err != nil || info.IsDir() || r.repo.Ignored(target, false)
		})
		r.imports[name] = names
	}
	return names
}

// An Import is a file that a chain of @imports leads to.
type Import struct {
	Path string
	Via  string // the file that imports it
	Root File   // where the chain starts
	Hops int
}

// Follow returns what the roots import, nearest first, as far as hops says for
// each root. A file is listed once, and a root only if something imports it.
func (r *Reader) Follow(roots []File, hops func(File) int) []Import {
	var found []Import
	listed := map[string]bool{}
	farthest := map[string]int{} // a file that is met again with no more hops left leads to nothing new
	for _, root := range roots {
		limit := hops(root)
		for queue := []Import{{Path: root.Path}}; len(queue) > 0; queue = queue[1:] {
			at := queue[0]
			if limit-at.Hops <= farthest[at.Path] {
				continue
			}
			farthest[at.Path] = limit - at.Hops
			for _, name := range r.imported(at.Path) {
				next := Import{name, at.Path, root, at.Hops + 1}
				if queue = append(queue, next); !listed[name] {
					listed[name], found = true, append(found, next)
				}
			}
		}
	}
	return found
}

// Imported returns the files that some host loads only because one of the rules in files imports them.
// The root's rules go first, so that a file which they share with a nested one is about the root.
func (r *Reader) Imported(files []File) []Import {
	listed := map[string]bool{}
	var root, nested []File
	for _, f := range files {
		if listed[f.Path] = true; f.Nested {
			nested = append(nested, f)
		} else {
			root = append(root, f)
		}
	}
	return slices.DeleteFunc(r.Follow(append(root, nested...), mostHops), func(i Import) bool { return listed[i.Path] })
}

// mostHops is how far any host that may load a file follows its imports.
func mostHops(f File) int {
	most := 0
	for _, h := range hosts.All {
		if h.Name == f.Host || f.Kind == RuleSource || slices.Contains(h.Always.Others, path.Base(f.Path)) {
			most = max(most, Hops(h, f))
		}
	}
	return most
}
