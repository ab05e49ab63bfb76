package code

import (
	"errors"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
	"cortexbuild.local/cortexbuild/testdata/graphtest"
)

func TestLiveRedoesOnlyWhatChangedAndWritesNothing(t *testing.T) {
	var read []string
	p := newProject(t, toy{beforeRead: func(name string) { read = append(read, name) }}, chain)
	time.Sleep(60 * time.Millisecond) // so that stamps are trusted
	p.index()
	stored, l := fixture.Snapshot(t, p.abs(artefacts.Dir)), NewLive(p.Repo)
	read = nil
	first := p.now(l)
	if p.now(l) != first {
		t.Error("an unchanged tree gives another bundle")
	}
	p.want(read)

	// An edit that keeps the size and the time of the file.
	info, err := p.Stat("other.toy")
	must(t, err)
	p.write("other.toy", "def h\n")
	must(t, os.Chtimes(p.abs("other.toy"), info.ModTime(), info.ModTime()))
	next := p.now(l)
	p.want(read, "other.toy")
	p.want(graphtest.Lines(next.Source("other.toy").Whole()), "other.toy#h function 1-1")
	if next.Source("a.toy") != first.Source("a.toy") || next.Text("a.toy") != first.Text("a.toy") {
		t.Error("an unchanged file is not the same pointer")
	}
	for name, text := range fixture.Snapshot(t, p.abs(artefacts.Dir)) {
		if stored[name] != text {
			t.Errorf("%s was written", name)
		}
	}
}

func TestASlowIndexAnswersWithWhatItHas(t *testing.T) {
	release := make(chan struct{})
	p := newProject(t, toy{beforeRead: func(name string) {
		if name == "lib/c.toy" {
			<-release
		}
	}}, chain)
	l := NewLive(p.Repo)
	var reports atomic.Int32
	var b *Bundle
	for b == nil || len(b.Sources) < 2 { // on a slow machine, it may not yet have come to the file that holds it up
		var err error
		b, err = l.Bundle(t.Context(), 2*progressEvery, func(int, int) { reports.Add(1) })
		if !errors.Is(err, errListing) {
			must(t, err)
		}
	}
	if !b.Partial || len(b.Sources) != 2 || reports.Load() == 0 {
		t.Errorf("got %+v, after %d reports", b, reports.Load())
	}
	p.want(b.Pending, "lib/c.toy", "other.toy")
	close(release)
	if b := p.now(l); b.Partial || len(b.Sources) != 4 {
		t.Errorf("in the end: %+v", b)
	}
}

func TestNoBundleIsGivenBeforeTheFilesAreListed(t *testing.T) {
	l := NewLive(newProject(t, toy{}, chain).Repo)
	l.running = &refresh{began: time.Now().Add(-time.Minute)}
	if b, err := l.Bundle(t.Context(), time.Second, nil); b != nil || !errors.Is(err, errListing) {
		t.Errorf("got %+v and %v", b, err)
	}
}

func TestAHomeFolderOrAStrayOneIsNotIndexed(t *testing.T) {
	p := newProject(t, toy{}, chain)
	refused := func() bool {
		_, err := NewLive(p.Repo).Bundle(t.Context(), 0, nil)
		return errors.Is(err, ErrNotIndexed)
	}
	for home, want := range map[string]bool{p.Dir(): true, p.abs("lib"): true, t.TempDir(): false} {
		t.Setenv("HOME", home)
		t.Setenv("USERPROFILE", home)
		if refused() != want {
			t.Errorf("with the home %s, want a refusal: %v", home, want)
		}
	}
	if p.remove(artefacts.Dir); !refused() {
		t.Error("a folder that is no repository is indexed")
	}
}

func TestWhatMayBeSearched(t *testing.T) {
	p := newProject(t, toy{}, "-- a.toy --\n-- docs/a.md --\n-- .env.local --\n-- certs/site.KEY --\n-- id_rsa.sh --\n-- .gitignore --\nout\n-- out/b.md --\n")
	var got []string
	b := p.now(NewLive(p.Repo))
	for _, text := range b.Texts {
		got = append(got, text.Path)
	}
	p.want(got, ".gitignore", "a.toy", "docs/a.md", "id_rsa.sh")
	if only := b.TextOnly(); len(only) != 1 || only["shell"] != 1 {
		t.Errorf("only searched as text: %v", only)
	}
}

func TestOverTheCapsTheProjectsOwnCodeIsKept(t *testing.T) {
	files := []*Text{{listed: listed{Path: "a.md"}, size: maxSource}, {listed: listed{Path: "vendor/v.toy", languages: 1}, size: maxSource}}
	for range maxBytes/maxSource - 1 {
		files = append(files, &Text{listed: listed{Path: "z.toy", languages: 1}, size: maxSource})
	}
	if kept, capped := withinCaps(files); capped != 1 || kept[0].Path != "a.md" || kept[1].Path != "z.toy" {
		t.Errorf("dropped %d, and kept %s and %s", capped, kept[0].Path, kept[1].Path)
	}
}

func TestFindGivesWholeWordsWithAndWithoutItsFilter(t *testing.T) {
	p := newProject(t, toy{}, "-- a.md --\nget getter\nforget _get\n// get\n// more\nx.get(get)\n“get”\n")
	text := p.now(NewLive(p.Repo)).Text("a.md")
	for range 3 {
		if len(Holding(p.Repo, []*Text{text}, []string{"get"})) != 1 || len(Holding(p.Repo, []*Text{text}, []string{"absent.get.nowhere"})) != 0 {
			t.Error("Holding is wrong")
		}
		if got, want := text.Find(p.Repo, []string{"get"}), []Hit{{"get", 1, 1}, {"get", 3, 5}, {"get", 5, 5}, {"get", 6, 6}}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func FuzzWordFilter(f *testing.F) {
	f.Add("this.#x = valid?(größe)\n", "#x")
	f.Add("a operator+ b", "operator+")
	f.Fuzz(func(t *testing.T, text, name string) {
		hits := appendHits(nil, text, name)
		var words []uint64
		eachWord([]byte(name), func(hash uint64) { words = append(words, hash) })
		if len(hits) > 0 && !strings.Contains(text, "\x00") && !newWordFilter([]byte(text)).mayHold(words) {
			t.Error("the filter hides a hit")
		}
		if len(hits) > 0 && hits[len(hits)-1].Line > 1+strings.Count(text, "\n") {
			t.Errorf("%v is past the end", hits)
		}
	})
}
