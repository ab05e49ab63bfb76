//go:build unix

package artefacts

import (
	"io/fs"
	"os"
	"syscall"
)

// listEntries reads a folder through a copy of its descriptor. A file that came
// from an os.Root would stat every entry, which is most of the time of a Walk.
func listEntries(dir *os.File) ([]fs.DirEntry, error) {
	syscall.ForkLock.RLock()
	fd, err := syscall.Dup(int(dir.Fd()))
	if err == nil {
		syscall.CloseOnExec(fd)
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, err
	}
	plain := os.NewFile(uintptr(fd), dir.Name())
	defer plain.Close()
	return plain.ReadDir(-1)
}
