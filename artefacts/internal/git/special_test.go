//go:build linux || darwin

package git

import (
	"os"
	"syscall"
	"testing"
)

func TestFIFOsAndLinksOut(t *testing.T) {
	victim := renamedTwice(t)
	forged := clone{t, t.TempDir()}
	check(t, os.Symlink(victim.in(".git").dir, forged.in(".git").dir))
	check(t, os.Symlink(victim.in("pkg").dir, forged.in("pkg").dir))
	if _, err := Open(forged.dir, nil); err == nil {
		t.Error("a link to another clone's .git was followed")
	}

	c := newClone(t)
	check(t, os.Symlink(victim.in(".git/index").dir, c.in(".git/index").dir))
	if _, err := c.open().Index(); err == nil {
		t.Error("a link to another clone's index was followed")
	}

	// Opening a FIFO in the usual way would wait for ever.
	for _, name := range []string{"index", "objects", "HEAD", "config"} {
		check(t, os.RemoveAll(victim.in(".git/"+name).dir))
		check(t, syscall.Mkfifo(victim.in(".git/"+name).dir, 0o666))
		r := victim.open()
		_, err := r.Index()
		wantError(t, err, errNotRegular)
		if _, err := r.Resolve("HEAD"); (err == nil) != (name == "index") {
			t.Errorf("with a FIFO for %s: got %v", name, err)
		}
	}
}
