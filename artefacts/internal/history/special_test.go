//go:build linux || darwin

package history

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestFIFOsAndLinksOut(t *testing.T) {
	dir := forge(t, file("new"), file("old"))
	linked := t.TempDir()
	must(t, os.Symlink(filepath.Join(dir, ".git"), filepath.Join(linked, ".git")))
	wantPaths(t, linked)

	fifo := func(name string) {
		name = filepath.Join(dir, ".git", name)
		must(t, os.RemoveAll(name))
		must(t, os.MkdirAll(filepath.Dir(name), 0o777))
		must(t, syscall.Mkfifo(name, 0o666))
	}
	fifo("objects/pack/p.idx")
	fifo("objects/30/30303030303030303030303030303030303031")
	wantPaths(t, dir, "new")
	fifo("HEAD")
	fifo("packed-refs")
	wantPaths(t, dir)
}
