package code

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
	"cortexbuild.local/cortexbuild/testdata/graphtest"
)

func TestTheBundleOfEveryReleaseLoadsWhole(t *testing.T) {
	releases, _ := filepath.Glob("../../testdata/releases/*.txtar")
	if len(releases) == 0 {
		t.Fatal("found no release")
	}
	for _, name := range releases {
		archive, err := os.ReadFile(name)
		must(t, err)
		repo, err := artefacts.Open(fixture.Dir(t, string(archive)))
		must(t, err)
		defer repo.Close()
		s, err := load(repo)
		if err != nil || len(s.sources) == 0 {
			t.Fatalf("%s: %d files, and %v", name, len(s.sources), err)
		}
		for path, source := range s.sources {
			if again := encode(record{source.Whole(), source.content}); again != source.encoded {
				t.Errorf("%s: the records of %s read as %s", name, path, again)
			}
		}
	}
}

func TestACheckoutWithCRLFLoads(t *testing.T) {
	p := newProject(t, toy{}, chain)
	p.index()
	want := graphtest.Lines(p.records()...)
	for name, text := range p.stored() {
		p.write(Dir+"/"+name, strings.ReplaceAll(text, "\n", "\r\n"))
	}
	p.want(graphtest.Lines(p.records()...), want...)
}

func TestAKilledIndexLeavesTheLastOne(t *testing.T) {
	p := newProject(t, toy{}, chain)
	p.index()
	want := graphtest.Lines(p.records()...)
	m, err := readManifest(p.Repo)
	must(t, err)
	w, err := artefacts.OpenWriter(p.Dir())
	must(t, err)
	for _, text := range []string{"killed once\n", "and again\n"} {
		for name := range m.Shards {
			must(t, m.replace(w, name, text))
			p.want(graphtest.Lines(p.records()...), want...)
		}
	}
	w.Close()
	p.index()
	p.want(graphtest.Lines(p.records()...), want...)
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
			b, err := load(p.Repo)
			if err != nil || len(b.sources) != 4 {
				t.Errorf("got %v, %v", b, err)
				return
			}
			for _, s := range b.sources {
				if got, want := s.Outline().Package, b.sources["a.toy"].Outline().Package; got != want {
					t.Errorf("index %s is mixed with %s", got, want)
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
