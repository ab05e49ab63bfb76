package artefacts

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// maxLinks is the most symbolic links followed in one path, as in Linux. It ends loops.
const maxLinks = 40

// Resolve returns the path that name stands for once every symbolic link in it
// is followed. The file need not exist, but must be one that a link may lead to.
func (r *Repo) Resolve(name string) (string, error) {
	real, links, err := r.follow(name)
	if err == nil {
		err = r.CheckLinks(name, real, links...)
	}
	if err != nil {
		return "", err
	}
	return real, nil
}

// CheckLinks returns an error unless the links, by which name led to real, may
// be followed. A link that came with a clone must not bring out what belongs to
// this one: .git, LocalDir or an ignored file.
func (r *Repo) CheckLinks(name, real string, links ...string) error {
	if len(links) == 0 {
		return nil
	}
	refuse := func(where string) error {
		return &Error{Path: name, Cause: "leads through a link " + where, Remedy: "replace the link " + links[0] + " with a file, or remove it"}
	}
	c, _ := r.readClone()
	// Dir may itself be a link, and what we keep out of git then lies behind it.
	keptOut := isLocal(name) || Within(name, codeDir)
	if keptOut && slices.Equal(links, []string{Dir}) {
		_, err := r.Resolve(Dir)
		return err
	}
	switch {
	case inGit(real):
		return refuse("into .git")
	case c.local.holds(real) || isLocal(name):
		return refuse("into or out of " + LocalDir)
	case c.tracks(real):
		return nil
	case !slices.ContainsFunc(links, func(link string) bool { return r.shares(c, link) }):
		return nil // one's own links, such as those in node_modules
	case r.gitIgnores(c, real, r.isFolder(real)):
		return refuse("to a file that git ignores")
	case !r.speltAsOnDisk(real):
		return refuse("that spells its target otherwise than the disk does")
	}
	return nil
}

// shares reports whether what is read by a name can reach other people: git does not ignore it, or it is a source.
func (r *Repo) shares(c *clone, name string) bool {
	return Within(name, Dir) || !r.gitIgnores(c, name, false)
}

// Quotable reports whether a file's text may be shown to a caller, or copied to another file.
// What is not may still be read to decide.
func (r *Repo) Quotable(name string) bool {
	name = path.Clean(name)
	real, err := r.Resolve(name)
	if err != nil || inGit(real) {
		return false
	}
	c, _ := r.readClone()
	return !c.local.holds(real) && r.shares(c, name) && r.shares(c, real)
}

// inGit also knows the short name that Windows gives the folder.
func inGit(name string) bool {
	parts := strings.Split(looseName(name), "/")
	return slices.Contains(parts, ".git") || slices.Contains(parts, "git~1")
}

func (r *Repo) isFolder(real string) bool {
	info, err := os.Lstat(filepath.Join(r.dir, real))
	return err == nil && info.IsDir()
}

// speltAsOnDisk is false where a disk finds a file by another name than it lists,
// such as .ENV for .env, which no ignore rule would match.
func (r *Repo) speltAsOnDisk(real string) bool {
	for ; real != "."; real = path.Dir(real) {
		if _, err := os.Lstat(filepath.Join(r.dir, real)); err != nil {
			continue
		}
		if entries, _ := r.readDir(path.Dir(real)); named(entries, path.Base(real)) == nil {
			return false
		}
	}
	return true
}

// follow returns where name leads, inside the root, and the links on the way.
func (r *Repo) follow(name string) (real string, links []string, err error) {
	outside := &Error{Path: name, Cause: "leads outside the repository", Remedy: "use a file inside it, or replace the link with a copy"}
	if path.IsAbs(name) || !filepath.IsLocal(path.Clean(name)) {
		return "", nil, outside
	}
	real = "."
	for todo := strings.Split(path.Clean(filepath.ToSlash(name)), "/"); len(todo) > 0; {
		next := path.Join(real, todo[0])
		todo = todo[1:]
		if !filepath.IsLocal(next) {
			return "", nil, outside
		}
		r.note(probe{name: next, link: true, kindOnly: true})
		// A plain path will do, since no part of real is a link.
		target, err := os.Readlink(filepath.Join(r.dir, next))
		if err != nil { // not a link; any other fault shows when the path is used
			real = next
			continue
		}
		if links = append(links, next); len(links) > maxLinks {
			return "", nil, &Error{Path: name, Cause: "is a loop of symbolic links", Remedy: "point the link at a file"}
		}
		if filepath.IsAbs(target) || path.IsAbs(filepath.ToSlash(target)) {
			if real, target = ".", r.relative(target); target == "" {
				return "", nil, outside
			}
		}
		todo = append(strings.Split(filepath.ToSlash(target), "/"), todo...)
	}
	return real, links, nil
}

// followParent is follow, except that a link in the last place stays itself.
func (r *Repo) followParent(name string) (real string, links []string, err error) {
	name = path.Clean(name)
	if !filepath.IsLocal(name) {
		return r.follow(name)
	}
	parent, links, err := r.follow(path.Dir(name))
	return path.Join(parent, path.Base(name)), links, err
}

// resolveParent is Resolve, except that a link in the last place stays itself.
func (r *Repo) resolveParent(name string) (string, error) {
	real, links, err := r.followParent(name)
	if err != nil {
		return "", err
	}
	return real, r.CheckLinks(name, real, links...)
}

// resolveToRead is Resolve for a reader that watches the file itself. A Memo
// then need not look at each folder above it, unless one is a link.
func (r *Repo) resolveToRead(name string) (string, error) {
	unwatched := *r
	unwatched.watch = nil
	if real, links, err := unwatched.follow(name); err == nil && len(links) == 0 {
		return real, nil
	}
	return r.Resolve(name)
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
