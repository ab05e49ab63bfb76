package lessons

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// mergeRule has git keep both sides' lines. It goes in the store's own folder,
// where it can be appended without the repository's write lock.
const mergeRule = "*.jsonl merge=union"

// append adds a line to one of the store's files.
func (w *Writer) append(name, line string) error {
	s := w.store
	if s.repo == nil {
		if err := os.MkdirAll(s.outside, 0o777); err != nil {
			return writeFailure(s.outside, err)
		}
	}
	return s.open(func(repo *artefacts.Repo) error {
		if s.repo != nil {
			const attributes = Dir + "/.gitattributes"
			if text, _ := repo.ReadText(attributes); !strings.Contains(text, mergeRule) {
				if err := appendIn(repo, attributes, mergeRule); err != nil {
					return writeFailure(attributes, err)
				}
			}
		}
		return writeFailure(s.pathOf(name), appendIn(repo, path.Join(s.dir, name), secret.Mask(line)))
	})
}

// appendIn is not artefacts.Writer.Append, which needs the lock because it may
// rewrite or truncate. cma would not honour a lock.
func appendIn(repo *artefacts.Repo, name, line string) error {
	real, err := repo.Resolve(name)
	if err != nil {
		return err
	}
	// A link that came with a clone must not steer text into a script.
	if path.Base(real) != path.Base(name) {
		return &artefacts.Error{Path: name, Cause: "is a link to " + real, Remedy: "replace the link with a file"}
	}
	root, err := os.OpenRoot(repo.Dir())
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(path.Dir(real), 0o777); err != nil {
		return err
	}
	f, err := root.OpenFile(real, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return &artefacts.Error{Path: name, Cause: "is not a regular file", Remedy: "move it out of the way"}
	// A larger file could not be read back. The line may need a newline on each side, and UTF-16 doubles it.
	case info.Size()+2*int64(len(line)+2) > artefacts.MaxFileSize:
		return &artefacts.Error{Path: name, Cause: fmt.Sprintf("would pass the limit of %d MiB", artefacts.MaxFileSize>>20),
			Remedy: "give it another name that ends in .jsonl, or move it away if it holds surface events"}
	}
	if err := cmp.Or(appendLine(f, info.Size(), line), f.Sync()); err != nil || info.Size() > 0 {
		return err
	}
	// A new file's name must reach the disk too, and so must its folders'.
	for real != "." {
		real = path.Dir(real)
		if dir, err := root.Open(real); err == nil {
			dir.Sync() // not every system can sync a folder
			dir.Close()
		}
	}
	return nil
}

// appendLine puts line on a line of its own, in one write, in a file that was
// last seen to have the given size.
func appendLine(f *os.File, size int64, line string) error {
	// An editor may have saved the file as UTF-16, which two bytes show.
	head := make([]byte, 2)
	n, _ := f.ReadAt(head, 0)
	head = head[:n]
	mark := len(artefacts.EncodeRaw("", head))
	newline, record := artefacts.EncodeRaw("\n", head)[mark:], artefacts.EncodeRaw(line+"\n", head)[mark:]
	startsLine := func(offset int64) bool {
		before := make([]byte, len(newline))
		f.ReadAt(before, offset-int64(len(before))) // what cannot be read is no newline
		return offset == 0 || bytes.Equal(before, newline)
	}
	if startsLine(size) {
		if _, err := f.Write(record); err != nil {
			return err
		}
		// Another writer may have died in mid-line since the look. Then this copy is
		// joined to its remains, and a second is needed.
		if end, err := f.Seek(0, io.SeekCurrent); err != nil || startsLine(end-int64(len(record))) {
			return err
		}
	}
	_, err := f.Write(append(newline, record...))
	return err
}

func writeFailure(name string, err error) error {
	var system *fs.PathError
	if errors.As(err, &system) {
		return &artefacts.Error{Path: name, Cause: system.Err.Error(), Remedy: "check the permissions and the free space, then try again"}
	}
	return err
}
