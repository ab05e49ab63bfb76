// Package artefacts is the repository on disk. Begin with Repo, which can only
// read, and only inside the root; Walk lists its files and Memo caches what was
// made of them. Writer is the only way here to change anything, and its Commit
// changes several files as one.
//
//	walk.go      lists the files as git does, by clone.go and ignore.go
//	changes.go   says how they differ from a commit
//	resolve.go   says where a link may lead, and what may be quoted
//	local.go     distrusts what git brings into this clone's own folder
//	overlay.go   reads as if some changes were made
//	memo.go      caches; reads.go keeps its evidence for a later process
//	writer.go    locks and replaces; commit.go and rollback.go make several writes one
//	text.go      decodes and encodes text; config.go, json.go and log.go the stored formats
//
// Every name is a slash path from the root.
package artefacts

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

const (
	// Dir is the folder that holds the sources and everything produced.
	Dir     = ".cortexbuild"
	codeDir = Dir + "/code"
	// Version is the product's version.
	Version = "0.2.0"

	// MaxFileSize is the largest file that is read or written, in bytes. Each is held whole in memory.
	MaxFileSize = 64 << 20
)

// Repo reads one repository. It is safe for concurrent use.
type Repo struct {
	*shared
	dir     string
	watch   *watch  // set while a Memo loads
	overlay overlay // set by With
}

// Find returns the nearest folder, from start upwards, that holds Dir or .git.
func Find(start string) (dir string, ok bool) {
	dir, err := filepath.Abs(start)
	if err != nil {
		return "", false
	}
	for {
		for _, marker := range []string{Dir, ".git"} {
			if _, err := os.Lstat(filepath.Join(dir, marker)); err == nil {
				return dir, true
			}
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}

// Open opens the repository whose root is dir.
func Open(dir string) (*Repo, error) {
	const remedy = "give the repository's folder with --repo-root"
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, failure(dir, err, remedy)
	}
	if info, err := os.Stat(abs); err == nil && !info.IsDir() {
		return nil, &Error{Path: dir, Cause: "is not a folder", Remedy: remedy}
	}
	root, err := openFolder(abs)
	if err != nil {
		return nil, failure(dir, err, remedy)
	}
	r := &Repo{shared: &shared{}, dir: abs}
	r.opened.Store(root)
	return r, nil
}

// Dir returns the root's absolute path.
func (r *Repo) Dir() string { return r.dir }

// Close releases the root.
func (r *Repo) Close() error { return r.opened.Load().Close() }

// Initialised reports whether the repository has a configuration file.
func (r *Repo) Initialised() bool { return r.Exists(ConfigPath) }

// open opens a path that has no link in it, for the file that a caller knows as name.
// It never waits for a FIFO's writer; callers check what they were given.
func (r *Repo) open(name, real string) (*os.File, error) {
	root, err := r.current()
	if err != nil {
		return nil, err
	}
	f, err := root.OpenFile(real, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	return f, readFailure(name, err)
}

// openRegular opens a regular file for reading, and gives its size. It sees
// the disk only, not the changes given to With.
func (r *Repo) openRegular(name string) (*os.File, int64, error) {
	if inGit(name) {
		return nil, 0, &Error{Path: name, Cause: "lies in .git, which holds no file of the repository", Remedy: "use another path"}
	}
	r.note(probe{name: name})
	real, err := r.resolveToRead(name)
	if err != nil {
		return nil, 0, err
	}
	f, err := r.open(name, real)
	if err != nil {
		return nil, 0, err
	}
	info, err := f.Stat()
	switch {
	case err != nil:
		err = failure(name, err, readRemedy)
	case !info.Mode().IsRegular():
		err = notRegular(name)
	default:
		err = r.trust(name)
	}
	if err != nil {
		f.Close()
		return nil, 0, err
	}
	return f, info.Size(), nil
}

// ReadFile returns the bytes of a regular file of at most 64 MiB. If the file
// is absent, the error is fs.ErrNotExist by errors.Is.
func (r *Repo) ReadFile(name string) ([]byte, error) {
	if c, ok := r.pending(name); ok && c.Remove {
		return nil, readFailure(name, fs.ErrNotExist)
	} else if ok {
		return c.Data, nil
	}
	f, size, err := r.openRegular(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var content bytes.Buffer
	if size <= MaxFileSize {
		content.Grow(int(size) + bytes.MinRead)
		if _, err := content.ReadFrom(io.LimitReader(f, MaxFileSize+1)); err != nil {
			return nil, failure(name, err, readRemedy)
		}
	}
	if max(size, int64(content.Len())) > MaxFileSize {
		return nil, tooLarge(name, "is")
	}
	return content.Bytes(), nil
}

// ReadIfPresent is ReadFile, except that an absent file is no error. Only such a file gives nil without one.
func (r *Repo) ReadIfPresent(name string) ([]byte, error) {
	content, err := r.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if content == nil && err == nil {
		return []byte{}, nil
	}
	return content, err
}

// ReadText is ReadFile followed by Text.
func (r *Repo) ReadText(name string) (string, error) {
	content, err := r.ReadFile(name)
	return Text(content), err
}

// ReadToRewrite is ReadFile followed by Decode.
func (r *Repo) ReadToRewrite(name string) (string, error) {
	content, err := r.ReadFile(name)
	if err != nil {
		return "", err
	}
	return Decode(name, content)
}

// ReadDir returns a folder's entries, sorted by name.
func (r *Repo) ReadDir(name string) ([]fs.DirEntry, error) {
	r.note(probe{name: name})
	real, err := r.resolveToRead(name)
	if err != nil {
		return nil, err
	}
	entries, err := r.list(real)
	if isLocal(name) {
		entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return r.trust(path.Join(name, e.Name())) != nil })
	}
	return entries, err
}

// list is ReadDir for a path that has no link in it.
func (r *Repo) list(real string) ([]fs.DirEntry, error) {
	entries, err := r.readDir(real)
	if entries = r.overlay.list(real, entries); len(entries) == 0 {
		return nil, err
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

func (r *Repo) readDir(name string) ([]fs.DirEntry, error) {
	r.note(probe{name: name})
	f, err := r.open(name, name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	entries, err := listEntries(f)
	if err != nil {
		return nil, failure(name, err, "make it a folder that you can read")
	}
	return entries, nil
}

// Stat describes a file, following links. Like Lstat and Exists it gives no
// content, so it follows any link that stays inside the root.
func (r *Repo) Stat(name string) (fs.FileInfo, error) { return r.stat(probe{name: name}) }

// Exists reports whether name leads to a file or folder inside the root.
func (r *Repo) Exists(name string) bool {
	_, err := r.stat(probe{name: name, kindOnly: true})
	return err == nil
}

func (r *Repo) stat(p probe) (fs.FileInfo, error) {
	r.note(p)
	root, err := r.current()
	if err != nil {
		return nil, err
	}
	info, err := root.Stat(path.Clean(p.name))
	if err != nil && !absent(err) {
		// os.Root refuses every absolute link, and does not say why a path failed.
		real, _, followErr := r.follow(p.name)
		if followErr != nil {
			return nil, followErr
		}
		info, err = root.Stat(real)
	}
	return r.overlay.stat(r.overlaid(p.name), info, readFailure(p.name, err))
}

// Lstat describes a file, or the link itself if name is one.
func (r *Repo) Lstat(name string) (fs.FileInfo, error) {
	r.note(probe{name: name, link: true})
	real, _, err := r.followParent(name)
	if err != nil {
		return nil, err
	}
	root, err := r.current()
	if err != nil {
		return nil, err
	}
	info, err := root.Lstat(real)
	return r.overlay.stat(real, info, readFailure(name, err))
}
