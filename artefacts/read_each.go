package artefacts

import (
	"io"
	"os"
	"path"
	"syscall"

	"cortexbuild.local/cortexbuild/artefacts/internal/parallel"
)

// ReadEach is ReadText for many files of a walk, in its order. It calls visit from several goroutines at once.
// Each folder is opened once, where ReadText would follow every path from the root, which is most of its cost.
func (r *Repo) ReadEach(names []string, visit func(i int, text string, err error)) {
	var starts []int // of each run of files in one folder
	for i, name := range names {
		if i == 0 || path.Dir(name) != path.Dir(names[i-1]) {
			starts = append(starts, i)
		}
	}
	starts = append(starts, len(names))
	parallel.Range(len(starts)-1, func(run int) {
		folder := r.openListed(path.Dir(names[starts[run]]))
		if folder != nil {
			defer folder.Close()
		}
		for i := starts[run]; i < starts[run+1]; i++ {
			r.note(probe{name: names[i]})
			if content, plain := readPlain(folder, path.Base(names[i])); plain {
				visit(i, Text(content), nil)
			} else {
				text, err := r.ReadText(names[i])
				visit(i, text, err)
			}
		}
	})
}

// openListed returns nil if the folder's files must be read one by one, under all of ReadText's rules.
func (r *Repo) openListed(dir string) *os.Root {
	root, err := r.current()
	real, _ := r.Resolve(dir)
	if err != nil || real != dir || r.overlay != nil {
		return nil
	}
	folder, _ := root.OpenRoot(dir)
	return folder
}

// readPlain reads a regular file of a folder, if that is all that there is to it.
func readPlain(folder *os.Root, name string) (content []byte, plain bool) {
	if folder == nil {
		return nil, false
	}
	info, err := folder.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > MaxFileSize {
		return nil, false
	}
	f, err := folder.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, false
	}
	defer f.Close()
	content = make([]byte, info.Size())
	_, err = io.ReadFull(f, content)
	return content, err == nil
}
