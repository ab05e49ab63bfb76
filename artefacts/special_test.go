//go:build linux || darwin

package artefacts

import (
	"io/fs"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func TestFIFOsAndClosedFolders(t *testing.T) {
	w := writeFixture(t, "-- a --\n-- closed/x --\n")
	must(t, syscall.Mkfifo(filepath.Join(w.dir, ".gitignore"), 0o666))
	_, err := w.ReadFile(".gitignore")
	wantError(t, err, "not a regular file")
	wantError(t, w.Append(".gitignore", nil), "not a regular file")
	_, err = w.ReadDir(".gitignore")
	wantError(t, err, "make it a folder")
	must(t, w.root.Chmod("closed", 0))
	defer syscall.Chmod(filepath.Join(w.dir, "closed"), 0o700)
	if tree, err := w.Walk(); err != nil || !tree.Has("a") || slices.Contains(tree.Files, ".gitignore") {
		t.Errorf("Walk = %v, %v", tree, err)
	}
}

func TestModes(t *testing.T) {
	w := writeFixture(t, "-- script --\n-- key --\n")
	must(t, w.root.Chmod("script", 0o777))
	must(t, w.Replace("script", []byte("x")))
	must(t, w.ReplacePrivate("key", []byte("x")))
	for name, want := range map[string]fs.FileMode{"script": 0o777, "key": 0o600} {
		if info, _ := w.Stat(name); info.Mode() != want {
			t.Errorf("%s has mode %v, want %v", name, info.Mode(), want)
		}
	}
}

func TestMemoSeesARestoredModificationTime(t *testing.T) {
	r := openFixture(t, "-- a --\n1")
	var m Memo[string]
	load := func(r *Repo) (string, error) { return r.ReadText("a") }
	settle()
	m.Get(r, 0, load)
	info, _ := r.Stat("a")
	fixture.Write(t, r.dir, "-- a --\n2")
	must(t, r.opened.Load().Chtimes("a", info.ModTime(), info.ModTime()))
	if got, _ := m.Get(r, 0, load); got != "2" {
		t.Errorf("got %q", got)
	}
}
