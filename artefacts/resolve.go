package artefacts

import (
	"path"
	"path/filepath"
	"strings"
)

// maxLinks is the most symbolic links followed in one path, as in Linux. It ends loops.
const maxLinks = 40

// Resolve returns the path that name stands for once every symbolic link in it
// is followed. The file need not exist, but must lie inside the root.
func (r *Repo) Resolve(name string) (string, error) {
	outside := &Error{Path: name, Cause: "leads outside the repository", Remedy: "use a file inside it, or replace the link with a copy"}
	if path.IsAbs(name) || !filepath.IsLocal(path.Clean(name)) {
		return "", outside
	}
	real, todo := ".", strings.Split(path.Clean(name), "/")
	for links := 0; len(todo) > 0; {
		next := path.Join(real, todo[0])
		todo = todo[1:]
		if !filepath.IsLocal(next) {
			return "", outside
		}
		r.note(probe{name: next, link: true, kindOnly: true})
		target, err := r.root.Readlink(next)
		if err != nil { // not a link; any other fault shows when the path is used
			real = next
			continue
		}
		if links++; links > maxLinks {
			return "", &Error{Path: name, Cause: "is a loop of symbolic links", Remedy: "point the link at a file"}
		}
		if filepath.IsAbs(target) || path.IsAbs(filepath.ToSlash(target)) {
			if real, target = ".", r.relative(target); target == "" {
				return "", outside
			}
		}
		todo = append(strings.Split(filepath.ToSlash(target), "/"), todo...)
	}
	return real, nil
}

// resolveParent is Resolve, except that a link in the last place stays itself.
func (r *Repo) resolveParent(name string) (string, error) {
	name = path.Clean(name)
	if !filepath.IsLocal(name) {
		return r.Resolve(name)
	}
	parent, err := r.Resolve(path.Dir(name))
	return path.Join(parent, path.Base(name)), err
}

// relative gives an absolute path from the root, or "" if it lies elsewhere.
func (r *Repo) relative(abs string) string {
	physical, _ := filepath.EvalSymlinks(r.dir)
	for _, base := range []string{r.dir, physical} {
		if rel, err := filepath.Rel(base, abs); err == nil && filepath.IsLocal(rel) {
			return rel
		}
	}
	return ""
}
