package artefacts

import (
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// settle waits until the files written so far can be trusted.
func settle() { time.Sleep(racyWindow + 10*time.Millisecond) }

func TestMemoSeesEveryKindOfChange(t *testing.T) {
	r := openFixture(t, "-- a --\none\n-- d/x --\n-- t1 --\n-- t2 --\n-- other/x --\n")
	link(t, r, "l", "t1")
	var inner, outer Memo[string]
	readA := func(r *Repo) (string, error) { return r.ReadText("a") }
	loads := 0
	get := func() {
		inner.Get(r, 0, readA) // so that the outer load finds the inner one warm
		outer.Get(r, 0, func(r *Repo) (string, error) {
			loads++
			r.Exists("new")
			r.ReadDir("d")
			r.Resolve("l")
			return inner.Get(r, 0, readA)
		})
	}
	a := filepath.Join(r.dir, "a")
	for _, c := range []struct {
		what    string
		change  func()
		reloads int
	}{
		{"a file not read", func() { fixture.Write(t, r.dir, "-- other/y --\n") }, 0},
		{"the inner memo's file", func() { fixture.Write(t, r.dir, "-- a --\ntwo\n") }, 1},
		{"a file looked for", func() { fixture.Write(t, r.dir, "-- new --\n") }, 1},
		{"a folder's list", func() { fixture.Write(t, r.dir, "-- d/y --\n") }, 1},
		{"a link's target", func() { must(t, r.opened.Load().Remove("l")); link(t, r, "l", "t2") }, 1},
		{"a removal", func() { must(t, os.Remove(a)) }, 1},
		{"nothing, after an error", func() {}, 0},
	} {
		settle()
		get()
		loads = 0
		c.change()
		if get(); loads != c.reloads {
			t.Errorf("%s: %d loads, want %d", c.what, loads, c.reloads)
		}
	}
}

func TestMemoSeesRapidRewrites(t *testing.T) {
	r := openFixture(t, "")
	var m Memo[string]
	for _, c := range "abcdefghijklmnopqrstuvwxyz" {
		fixture.Write(t, r.dir, "-- a --\n"+string(c))
		if got, _ := m.Get(r, 0, func(r *Repo) (string, error) { return r.ReadText("a") }); got != string(c) {
			t.Fatalf("got %q after writing %q", got, c)
		}
	}
}

func TestMemoLoadsOnceWithinRecheck(t *testing.T) {
	r := openFixture(t, "-- a --\n")
	var m Memo[bool]
	var loads atomic.Int32
	var callers sync.WaitGroup
	load := func(r *Repo) (bool, error) { loads.Add(1); return r.Exists("a"), nil }
	for range 8 {
		callers.Go(func() { m.Get(r, time.Hour, load) })
	}
	callers.Wait()
	must(t, r.opened.Load().Remove("a"))
	if held, _ := m.Get(r, time.Hour, load); !held || loads.Load() != 1 {
		t.Errorf("held = %v after %d loads", held, loads.Load())
	}
	if held, _ := m.Get(openFixture(t, ""), time.Hour, load); held {
		t.Error("another repository got this one's value")
	}
}

func BenchmarkMemoWarm(b *testing.B) {
	r := openFixture(b, "-- d/a --\n")
	settle()
	var m Memo[string]
	for b.Loop() {
		m.Get(r, 0, func(r *Repo) (string, error) { return r.ReadText("d/a") })
	}
}
