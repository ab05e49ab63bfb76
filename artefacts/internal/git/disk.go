package git

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const (
	maxTextBytes  = 4 << 20   // a settings file, an ignore list or a loose ref
	maxTableBytes = 512 << 20 // the index, or a file of packed refs
)

var errNotRegular = errors.New("not a regular file")

func unreadable(name string, cause error) error {
	return fmt.Errorf("%s: %w; repair or replace that file", name, cause)
}

// A folder opens files through an os.Root, so that no name or link leads out of it. It keeps nothing open.
type folder struct {
	path  string
	watch func(abs string)
}

func (d folder) join(name string) string { return filepath.Join(d.path, name) }

// follow returns the folder that a pointer file in d names.
func (d folder) follow(target string) folder {
	target = strings.TrimRight(target, "\r\n")
	if d.onOtherShare(target) {
		return folder{os.DevNull, d.watch}
	}
	if !filepath.IsAbs(target) {
		// Not Join, which would cancel ".." against a link.
		target = d.path + string(filepath.Separator) + target
	}
	if resolved, err := filepath.EvalSymlinks(target); err == nil {
		target = resolved
	}
	return folder{filepath.Clean(target), d.watch}
}

// onOtherShare reports whether a Windows path names a network share that holds neither d nor the home folder.
// Even looking for such a path would send the user's credentials to its server.
func (d folder) onOtherShare(name string) bool {
	volume := func(name string) string { return strings.ToLower(filepath.VolumeName(name)) }
	share := volume(name)
	return len(share) > len("c:") && share != volume(d.path) && share != volume(home())
}

// openAny does not wait for the writer of a named pipe.
func (d folder) openAny(name string) (*os.File, error) {
	// The final dot makes anything but a folder fail before it is opened.
	root, err := os.OpenRoot(d.path + string(filepath.Separator) + ".")
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// open opens a regular file, without telling the watcher.
func (d folder) open(name string) (*os.File, fs.FileInfo, error) {
	f, err := d.openAny(name)
	if err != nil {
		return nil, nil, unreadable(d.path, err)
	}
	info, err := f.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = unreadable(d.join(name), errNotRegular)
	}
	if err != nil {
		f.Close()
		return nil, nil, err
	}
	return f, info, nil
}

func (d folder) read(name string, limit int64) (string, fs.FileInfo, error) {
	d.watch(d.join(name))
	f, info, err := d.open(name)
	if err != nil {
		return "", nil, err
	}
	defer f.Close()
	if info.Size() > limit {
		return "", nil, unreadable(d.join(name), fmt.Errorf("%w: over %d MiB", ErrTooLarge, limit>>20))
	}
	var text strings.Builder
	text.Grow(int(info.Size()))
	_, err = io.CopyN(&text, f, info.Size())
	return text.String(), info, err
}

// text returns a file's content, or "" if it is absent.
func (d folder) text(name string, limit int64) (string, error) {
	text, _, err := d.read(name, limit)
	if absent(err) {
		return "", nil
	}
	return text, err
}

// list returns what a subfolder holds, or nothing if it is absent.
func (d folder) list(name string) ([]fs.DirEntry, error) {
	f, err := d.openAny(name)
	if absent(err) {
		return nil, nil
	}
	if err != nil {
		return nil, unreadable(d.path, err)
	}
	defer f.Close()
	return f.ReadDir(-1)
}

// userText reads settings or an ignore list. People keep those behind links, and turn them off by naming /dev/null.
// Like git, it passes over a file that this user may not read.
func (d folder) userText(name string) (string, error) {
	if d.onOtherShare(name) {
		return "", nil
	}
	if !filepath.IsAbs(name) {
		name = d.join(name)
	}
	d.watch(name)
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return "", nil
	}
	dir, base := filepath.Split(d.follow(name).path)
	text, err := folder{dir, d.watch}.text(base, maxTextBytes)
	if errors.Is(err, fs.ErrPermission) {
		return "", nil
	}
	return text, err
}

func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
