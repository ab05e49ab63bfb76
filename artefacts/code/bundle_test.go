package code

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/graphtest"
)

func TestChanges(t *testing.T) {
	p := newProject(t, toy{}, chain)
	time.Sleep(60 * time.Millisecond) // so that stamps are trusted
	p.index()
	b := p.load()
	p.want(b.Changes(p.Repo))

	info, err := p.Stat("other.toy")
	must(t, err)
	p.write("other.toy", "def h\n")
	must(t, os.Chtimes(p.abs("other.toy"), info.ModTime(), info.ModTime()))
	p.write("x/new.toy", "")
	p.write("toy.config", "")
	p.remove("a.toy")
	time.Sleep(60 * time.Millisecond)
	if !b.Stale(p.Repo, "other.toy") || !b.Stale(p.Repo, "a.toy") || b.Stale(p.Repo, "b.toy") {
		t.Error("Stale is wrong")
	}
	p.want(b.Changes(p.Repo), "a.toy", "other.toy", "x/new.toy")

	p.write("other.toy", "def g\r\n")
	p.write(".gitignore", "x/")
	p.want(b.Changes(p.Repo), "a.toy")

	p.write(artefacts.ConfigPath, "{")
	p.write("b.toy", "")
	p.want(b.Changes(p.Repo), "a.toy", "b.toy")
}

func TestACheckoutWithCRLFLoads(t *testing.T) {
	p := newProject(t, toy{}, chain)
	p.index()
	want := graphtest.Lines(p.load().Files...)
	for name, text := range p.stored() {
		p.write(Dir+"/"+name, strings.ReplaceAll(text, "\n", "\r\n"))
	}
	p.want(graphtest.Lines(p.load().Files...), want...)
}

func TestAKilledIndexLeavesTheLastOne(t *testing.T) {
	p := newProject(t, toy{}, chain)
	p.index()
	want := graphtest.Lines(p.load().Files...)
	m, err := readManifest(p.Repo)
	must(t, err)
	w, err := artefacts.OpenWriter(p.Dir())
	must(t, err)
	for _, text := range []string{"killed once\n", "and again\n"} {
		for name := range m.Shards {
			must(t, m.replace(w, name, text))
			p.want(graphtest.Lines(p.load().Files...), want...)
		}
	}
	w.Close()
	p.index()
	p.want(graphtest.Lines(p.load().Files...), want...)
	if left, _ := p.ReadDir(localDir); len(left) != 1 {
		t.Errorf("left %v, want only the cache", left)
	}
}

func TestAReaderSeesOneWholeIndex(t *testing.T) {
	p := newProject(t, toy{}, chain)
	p.index()
	var readers sync.WaitGroup
	done := make(chan bool)
	defer readers.Wait()
	defer close(done)
	readers.Go(func() {
		for {
			b, err := Load(p.Repo)
			if err != nil || len(b.Files) != 4 {
				t.Errorf("got %v, %v", b, err)
				return
			}
			for _, f := range b.Files {
				if f.Package != b.Files[0].Package {
					t.Errorf("index %s is mixed with %s", f.Package, b.Files[0].Package)
				}
			}
			select {
			case <-done:
				return
			default:
			}
		}
	})
	for i := range 10 {
		p.write("toy.config", fmt.Sprint(i%2))
		p.index()
	}
}

func corpus(b *testing.B) project {
	if os.Getenv("CORTEXBUILD_CORPUS") == "" {
		b.Skip("set CORTEXBUILD_CORPUS to an indexed repository")
	}
	repo, err := artefacts.Open(os.Getenv("CORTEXBUILD_CORPUS"))
	must(b, err)
	b.Cleanup(func() { repo.Close() })
	return project{b, repo}
}

// BenchmarkBundle measures the indexed repository that CORTEXBUILD_CORPUS names.
func BenchmarkBundle(b *testing.B) {
	p := corpus(b)
	bundle := p.load()
	for name, step := range map[string]func(){
		"Load":         func() { p.load() },
		"FirstChanges": func() { (&Bundle{contents: bundle.contents}).Changes(p.Repo) },
		"Changes":      func() { bundle.expires = time.Time{}; bundle.Changes(p.Repo) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				step()
			}
		})
	}
}
