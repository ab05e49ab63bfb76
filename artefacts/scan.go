package artefacts

import (
	"io"
	"os"
	"path"
	"sync"
	"syscall"
)

// A Scanner reads many small files of few folders at a third of ReadFile's cost: it keeps
// the last folder open, and has one buffer. It sees the disk only, and is for one goroutine.
// It does not apply Quotable to links, so what it reads may only decide which files to read again.
type Scanner struct {
	repo   *Repo
	dir    string
	folder *os.Root
	buffer *[]byte
}

var scanBuffers = sync.Pool{New: func() any { return new([]byte) }}

// Scanner returns one, which the caller must close.
func (r *Repo) Scanner() *Scanner { return &Scanner{repo: r, buffer: scanBuffers.Get().(*[]byte)} }

// Read returns the bytes of a file that has some size, which hold until the next call.
// ok is false if it has another size, or cannot be read, or is UTF-16.
func (s *Scanner) Read(name string, size int64) (content []byte, ok bool) {
	if dir := path.Dir(name); dir != s.dir {
		s.enter(dir)
	}
	if s.folder == nil {
		return nil, false
	}
	f, err := s.folder.OpenFile(path.Base(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, false
	}
	defer f.Close()
	if int64(len(*s.buffer)) <= size {
		*s.buffer = make([]byte, 2*size+1)
	}
	content = (*s.buffer)[:size+1]
	n, err := f.ReadAt(content, 0) // which fails at once on a FIFO
	return content[:n], err == io.EOF && int64(n) == size && utf16Order(content[:n]) == nil
}

// enter leaves folder nil if it cannot be opened.
func (s *Scanner) enter(dir string) {
	s.leave()
	s.dir = dir
	if root, err := s.repo.current(); err == nil {
		s.folder, _ = root.OpenRoot(dir + "/.")
	}
}

func (s *Scanner) leave() {
	if s.folder != nil {
		s.folder.Close()
		s.folder = nil
	}
}

// Close releases the folder and the buffer.
func (s *Scanner) Close() {
	s.leave()
	scanBuffers.Put(s.buffer)
}
