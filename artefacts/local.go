package artefacts

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts/internal/git"
)

// LocalDir holds what belongs to one clone: keys, the licence, backups and undo records.
// A file there that git tracks may be anyone's, so Repo neither lists nor reads it.
const LocalDir = Dir + "/local"

// local is where LocalDir really lies, and what git has put in it.
type local struct {
	dir     string          // by looseName; it differs from LocalDir if Dir is a link
	tracked map[string]bool // likewise
	err     error           // why it cannot be told what is tracked
}

func findLocal(r *Repo, index git.Index, indexErr error) local {
	dir, _, err := r.follow(Dir)
	if err != nil {
		dir = Dir
	}
	l := local{dir: looseName(path.Join(dir, "local")), tracked: map[string]bool{}, err: indexErr}
	l.add(index, ".")
	// A submodule that holds the folder has an index of its own.
	if g, err := git.Open(filepath.Join(r.dir, dir), r.noteAbs); err == nil && !strings.HasSuffix("/"+g.Prefix, "/"+dir+"/") {
		defer g.Close()
		inner, err := g.Index()
		l.add(inner, dir)
		l.err = errors.Join(l.err, err)
	}
	return l
}

// add notes the entries, given from dir, that lie in the folder.
func (l local) add(index git.Index, dir string) {
	last, mayHold := "", false
	for _, e := range index {
		// Most entries share their first folder with the one before, and it lies elsewhere.
		if first, _, _ := strings.Cut(e.Path, "/"); first != last {
			top := looseName(dir + "/" + first)
			last, mayHold = first, Within(l.dir, top) || Within(top, l.dir)
		}
		if !mayHold {
			continue
		}
		if name := looseName(dir + "/" + e.Path); l.holds(name) {
			l.tracked[name] = true
		}
	}
}

func (l local) holds(real string) bool { return Within(looseName(real), l.dir) }

// distrust returns why a file in the folder may not be this clone's own, or nil if it is.
func (l local) distrust(real string) error {
	if l.err != nil {
		return &Error{Path: real, Cause: "cannot be trusted, since " + l.err.Error()}
	}
	for name := looseName(real); Within(name, l.dir); name = path.Dir(name) {
		if l.tracked[name] {
			return &Error{Path: real, Cause: "is tracked by git, so it may be anyone's, and is not used", Remedy: `delete it with "git rm"`}
		}
	}
	return nil
}

// isLocal goes by the name alone, so that no other file's reader waits for git's index.
func isLocal(name string) bool { return Within(looseName(name), LocalDir) }

// trust returns an error if name lies in LocalDir, and may have come through git.
func (r *Repo) trust(name string) error {
	if !isLocal(name) {
		return nil
	}
	real, err := r.Resolve(name)
	if err != nil {
		return err
	}
	c, _ := r.readClone()
	return c.local.distrust(real)
}

// looseName is the same for all spellings that some disk takes for one file.
// Windows drops trailing dots and spaces, and macOS some invisible characters.
func looseName(name string) string {
	name = path.Clean(strings.ToLower(filepath.ToSlash(name)))
	if !strings.Contains(name+"/", "./") && !strings.ContainsFunc(name, notPlain) {
		return name
	}
	parts := strings.Split(name, "/")
	for i, part := range parts {
		parts[i] = strings.TrimRight(strings.Map(visible, part), ". ")
	}
	return strings.Join(parts, "/")
}

func notPlain(c rune) bool { return c == ' ' || c > unicode.MaxASCII }

func visible(c rune) rune {
	if unicode.Is(unicode.Cf, c) {
		return -1
	}
	return c
}

// OpenLocal makes and opens a folder in LocalDir, for a caller that cannot wait for the write
// lock or the disk, and must write nowhere else. It refuses a folder in which git has put anything.
func (r *Repo) OpenLocal(dir string) (*os.Root, error) {
	real, err := r.Resolve(dir)
	if err != nil {
		return nil, err
	}
	c, _ := r.readClone()
	if err := c.local.distrust(real); err != nil {
		return nil, err
	}
	for name := range c.local.tracked {
		if Within(name, looseName(real)) {
			return nil, c.local.distrust(name)
		}
	}
	root, err := r.current()
	if err != nil {
		return nil, err
	}
	if err := root.MkdirAll(real, 0o777); err != nil {
		return nil, failure(dir, err, writeRemedy)
	}
	ignore := path.Join(path.Dir(real), path.Base(LocalIgnorePath))
	if _, err := root.Lstat(ignore); err != nil {
		if err := root.WriteFile(ignore, []byte(localIgnore), 0o600); err != nil {
			return nil, failure(LocalIgnorePath, err, writeRemedy)
		}
	}
	return root.OpenRoot(real)
}
