package check

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// startsWithOwnName reports whether a path is found after the repository's name, with or without its owner's.
func (d *document) startsWithOwnName(name string) bool {
	parts := strings.SplitN(name, "/", 3)
	for i, part := range parts[:len(parts)-1] {
		if strings.EqualFold(part, filepath.Base(d.repo.Dir())) && !codeFolders[parts[0]] && !d.tree.HasDir(parts[0]) {
			rest := path.Join(parts[i+1:]...)
			return rest != "" && d.matches(rest)
		}
	}
	return false
}

// inOtherRepo reports whether a path starts with an owner/repo that the document links to, or calls a repository.
func (d *document) inOtherRepo(c claim, p place) bool {
	owner, rest, _ := strings.Cut(c.text, "/")
	repo, _, nested := strings.Cut(rest, "/")
	return p.depth == 0 && nested && (strings.Contains(d.text, ".com/"+owner+"/"+repo) || strings.Contains(d.text, "`"+owner+"/"+repo+"` repo"))
}

// namesType reports whether a path is a package's folder followed by a type in it: src/store/RowCache.
func (d *document) namesType(p place) bool {
	if !typeName.MatchString(p.missing) {
		return false
	}
	files := d.tree.Under(path.Dir(p.full))
	return slices.ContainsFunc(files[:min(len(files), mostCandidates)], func(name string) bool {
		return path.Dir(name) == path.Dir(p.full) && lowerCaseKinds[path.Ext(name)]
	})
}
