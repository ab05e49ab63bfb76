package artefacts

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"time"
	"unicode/utf8"
)

const (
	lockWait    = 30 * time.Second // how long one writer waits for another, which may be stuck
	renameWait  = 2 * time.Second  // how long a rename waits for a reader, on Windows
	writeRemedy = "check the permissions and the free space, then run the command again"
)

var errLocked = errors.New("another cortexbuild command is still writing here")

// Writer changes a repository, and holds its write lock until Close. It is for
// one goroutine at a time.
type Writer struct {
	*Repo
	root   *os.Root // the folder that was locked, whatever has its path later
	lock   io.Closer
	undone map[string]Change // by real path, what would take back each write; nil outside AllOrNothing
}

// OpenWriter waits up to 30 seconds for the write lock, then finishes any
// Commit that was interrupted.
func OpenWriter(dir string) (*Writer, error) { return openWriter(dir, lockWait) }

func openWriter(dir string, wait time.Duration) (*Writer, error) {
	repo, err := Open(dir)
	if err != nil {
		return nil, err
	}
	var lock io.Closer
	err = retry(wait, func(err error) bool { return err == errLocked }, func() (err error) {
		lock, err = tryLock(repo)
		return err
	})
	if err != nil {
		repo.Close()
		return nil, &Error{Path: dir, Cause: "cannot take the write lock: " + err.Error(), Remedy: "run the command again when no other is running", err: err}
	}
	w := &Writer{Repo: repo, root: repo.opened.Load().Root, lock: lock}
	if err := w.resume(); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// Close releases the lock and the root.
func (w *Writer) Close() error { return errors.Join(w.lock.Close(), w.Repo.Close()) }

// Replace gives a file new content in one step: a reader sees the old or the
// new. It keeps the file's mode, writes through links, and makes parent folders.
func (w *Writer) Replace(name string, content []byte) error {
	return w.withSetup(name, func() error { return w.replace(name, content, 0) })
}

// ReplacePrivate is Replace for a secret, which only its owner may read.
func (w *Writer) ReplacePrivate(name string, content []byte) error {
	if err := w.trust(name); err != nil {
		return err // the next commit would publish it
	}
	return w.withSetup(name, func() error { return w.replace(name, content, privateMode) })
}

func (w *Writer) replace(name string, content []byte, mode fs.FileMode) error {
	real, err := w.target(name, w.Resolve)
	if err != nil {
		return err
	}
	if len(content) > MaxFileSize { // it could not be read back
		return tooLarge(name, "would be")
	}
	if err = w.stage(real, content, mode); err == nil {
		err = w.rename(tempName(real), real)
	}
	if err != nil {
		w.discard(tempName(real))
	}
	return failure(name, err, writeRemedy)
}

// target returns the real path of a file that may be written.
func (w *Writer) target(name string, resolve func(string) (string, error)) (string, error) {
	real, err := resolve(name)
	if err != nil {
		return "", err
	}
	if inGit(name) || inGit(real) {
		return "", &Error{Path: name, Cause: "leads into .git, which is never written", Remedy: "use another path"}
	}
	if !utf8.ValidString(real) { // the journal and the lock are JSON, which would record another name
		return "", &Error{Path: name, Cause: "has a name that is not UTF-8", Remedy: "rename it"}
	}
	switch info, err := w.root.Lstat(real); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return "", failure(name, err, "check the folders on its path")
	case !info.Mode().IsRegular() && info.Mode()&fs.ModeSymlink == 0:
		return "", notRegular(name)
	}
	w.remember(name, real)
	return real, nil
}

// tempName is always the same, so that a killed write's leftover is replaced by
// the next. The lock makes that safe.
func tempName(real string) string {
	const suffix, longestName = ".cortexbuild-tmp", 255 // bytes, on every common file system
	name := "." + path.Base(real) + suffix
	if len(name) > longestName {
		name = "." + Digest(name) + suffix
	}
	return path.Join(path.Dir(real), name)
}

// stage puts the whole of a file's next content on disk, under its tempName. With no mode, it keeps the file's own.
func (w *Writer) stage(real string, content []byte, mode fs.FileMode) error {
	if err := w.root.MkdirAll(path.Dir(real), 0o777); err != nil {
		return err
	}
	exact := false
	if isLocal(real) {
		mode = privateMode
	} else if old, err := w.root.Stat(real); err == nil && mode == 0 {
		mode, exact = old.Mode().Perm(), true
	}
	w.root.Remove(tempName(real)) // if it stays, O_EXCL says so
	f, err := w.root.OpenFile(tempName(real), os.O_WRONLY|os.O_CREATE|os.O_EXCL, cmp.Or(mode, plainMode))
	if err != nil {
		return err
	}
	if exact {
		f.Chmod(mode) // undoes the umask; a file system without modes refuses, and loses nothing
	}
	_, err = f.Write(content)
	return cmp.Or(err, f.Sync(), f.Close())
}

func (w *Writer) rename(from, to string) error {
	if err := w.move(from, to); err != nil {
		return err
	}
	w.syncFolder(path.Dir(to))
	return nil
}

func (w *Writer) move(from, to string) error {
	return retry(renameWait, inUse, func() error { return w.root.Rename(from, to) })
}

// retry repeats try, for as long as wait, while it fails in a way that may pass.
func retry(wait time.Duration, mayPass func(error) bool, try func() error) error {
	err := try()
	for deadline := time.Now().Add(wait); mayPass(err) && time.Now().Before(deadline); err = try() {
		time.Sleep(10 * time.Millisecond)
	}
	return err
}

func (w *Writer) syncFolder(name string) {
	if dir, err := w.root.Open(name); err == nil {
		dir.Sync() // not every system can sync a folder
		dir.Close()
	}
}

// discard removes a file if it is there, and the folders that are then empty.
func (w *Writer) discard(real string) {
	w.root.Remove(real)
	for dir := path.Dir(real); dir != "."; dir = path.Dir(dir) {
		if info, err := w.root.Lstat(dir); err != nil || !info.IsDir() || w.root.Remove(dir) != nil {
			return
		}
	}
}
