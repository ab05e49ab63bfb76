package code

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/graphtest"
)

const chain = `
-- a.toy --
use b.toy
call f
-- b.toy --
use lib/
-- lib/c.toy --
def f
-- other.toy --
def g
`

func TestOnlyWhatChangedIsRedone(t *testing.T) {
	p := newProject(t, toy{}, chain)
	for _, step := range []struct {
		why, name, text string
		redone          int
	}{
		{"the first index", "notes.txt", "", 4},
		{"the same text", "lib/c.toy", "\uFEFFdef f\r\n", 0},
		{"a body", "lib/c.toy", "\ndef f\ncall f\n", 1},
		{"a shape", "lib/c.toy", "def h\n", 3},
		{"a new file in a needed folder", "lib/d.toy", "def f\n", 3},
		{"a config", "toy.config", "p", 5},
		{"a damaged cache", cachePath, "{", 5},
	} {
		p.write(step.name, step.text)
		if got := p.index().Indexed; got != step.redone {
			t.Errorf("%s: %d files were indexed, want %d", step.why, got, step.redone)
		}
	}
	p.want(graphtest.Lines(p.records()[0]), "a.toy calls lib/d.toy#f exact 2")
}

func TestIncrementalEqualsFull(t *testing.T) {
	names := []string{"a.toy", "b.toy", "x/c.toy", "x/d.toy", "x/y/e.toy", "z/f.toy", "z/g.toy", "toy.config"}
	lines := []string{"def f", "def g", "call f", "call g", "call f", "", "use a.toy", "use x/c.toy", "use z/g.toy", "use x/", "use x/y/", "use ./", "use z/", "use *", "\x00"}
	random := rand.New(rand.NewPCG(1, 2))
	p := newProject(t, toy{}, chain)
	p.index()
	for round := range 60 {
		for range 1 + random.IntN(2) {
			name, text := names[random.IntN(len(names))], ""
			for range random.IntN(5) {
				text += lines[random.IntN(len(lines))] + "\n"
			}
			if p.write(name, text); text == "" {
				p.remove(name)
			}
		}
		before := p.stored()
		outdated, err := Check(p.Repo, nil)
		must(t, err)
		p.index()
		after := p.stored()
		after["manifest.json"] = before["manifest.json"] // which also follows the configs
		if same := maps.Equal(before, after); same != (len(outdated) == 0) {
			t.Fatalf("round %d: Check said %q, and the bundle being the same is %v", round, outdated, same)
		}
		// Without the cache, Check indexes everything.
		outdated, err = Check(p.With([]artefacts.Change{{Path: cachePath, Remove: true}}), nil)
		if err != nil || len(outdated) > 0 {
			t.Fatalf("round %d: a full index differs in %q: %v", round, outdated, err)
		}
	}
	before, summary := p.stored(), p.index()
	p.remove(artefacts.Dir)
	full := p.index()
	if summary.Indexed = full.Indexed; !maps.Equal(before, p.stored()) || !reflect.DeepEqual(summary, full) {
		t.Errorf("a full index gives %+v and %q, not %+v and %q", full, p.stored(), summary, before)
	}
}

func TestAnEditChangesLittle(t *testing.T) {
	p := newProject(t, toy{}, chain)
	p.index()
	before := p.stored()
	p.write("lib/c.toy", "\n\ndef f\n")
	p.index()
	after := p.stored()
	maps.DeleteFunc(after, func(name, text string) bool { return before[name] == text })
	if len(after) != 2 || !strings.Contains(after[shardOf("lib/c.toy")+".tsv"], "function\t3-3\tf\n") {
		t.Errorf("changed: %q, want one shard and the manifest", after)
	}
	if elsewhere := newProject(t, toy{}, chain); elsewhere.index().Files != 4 || !maps.Equal(before, elsewhere.stored()) {
		t.Error("the same tree gives other bytes in another folder")
	}
}

func TestWhatIsSkipped(t *testing.T) {
	p := newProject(t, toy{}, "-- .gitignore --\nout/\n-- out/a.toy --\ndef ignored\n")
	p.write("big.toy", strings.Repeat("\n", maxSource+1))
	p.write("binary.toy", "\x7fELF\x00\x01\xff")
	p.write("latin.toy", "def a\n\xe9\n")
	p.write("wide.toy", "\xff\xfed\x00e\x00f\x00 \x00w\x00")
	want := []Skip{{"big.toy", "oversize"}, {"binary.toy", "binary"}}
	if os.Symlink("latin.toy", p.abs("link.toy")) == nil {
		want = append(want, Skip{"link.toy", "link"})
	}
	summary, b := p.index(), p.now(NewLive(p.Repo))
	if !reflect.DeepEqual(summary.Skipped, want) || !reflect.DeepEqual(b.Skipped, want) {
		t.Errorf("skipped %v, stored as %v, want %v", summary.Skipped, b.Skipped, want)
	}
	p.want(graphtest.Lines(p.records()...), "latin.toy#a function 1-1", "wide.toy#w function 1-1")
	p.want(p.outdated())

	long := strings.Repeat("f();", 500)
	if !minified("a.js", long) || !minified("a.min.js", "f()") || minified("a.go", long) || minified("a.js", long+strings.Repeat("f()\n", 20)) {
		t.Error("minified files are not told from others")
	}
}

func TestAPanicIsOneFilesWarning(t *testing.T) {
	p := newProject(t, toy{}, chain+"-- bad.toy --\npanic\n")
	s := p.index()
	if s.Files != 5 || s.Symbols != 2 || len(s.Warnings) != 1 || s.Warnings[0].Path != "bad.toy" || !strings.Contains(s.Warnings[0].Message, "as asked") {
		t.Errorf("got %+v", s)
	}
}

func TestAnEditUndoneDuringIndexingIsRedone(t *testing.T) {
	var p project
	text := "def brief\n"
	p = newProject(t, toy{beforeRead: func(string) { p.write("a.toy", text) }}, "-- a.toy --\ndef f\n")
	p.index()
	text = "def f\n"
	p.write("a.toy", text)
	p.index()
	p.want(graphtest.Lines(p.records()...), "a.toy#f function 1-1")
}

func TestAFileThatGoesDuringIndexingIsNoFaultOfTheScanner(t *testing.T) {
	var p project
	p = newProject(t, toy{beforeRead: func(name string) { p.remove(name) }}, "-- a.toy --\ndef f\n")
	if got := p.index().Warnings; len(got) != 1 || !strings.Contains(got[0].Message, "changed while it was read") {
		t.Errorf("got %v", got)
	}
	p.want(p.outdated(), "a.toy")
}

func TestDamageIsNamedAndRebuilt(t *testing.T) {
	shard, conflict := shardPath(shardOf("a.toy")), "x\n<<<<<<< ours\n=======\n>>>>>>> theirs\n"
	p := newProject(t, toy{}, chain)
	p.index()
	good := p.stored()
	for _, c := range []struct{ path, text, want string }{
		{shard, conflict, ":2: holds git conflict markers"},
		{shard, "file\ta.toy\n", ": does not match its digest"},
		{shard, "\x00\x01\x02", ": does not match its digest"},
		{shard, "", ": file does not exist"},
		{manifestPath, conflict, ":2: holds git conflict markers"},
		{manifestPath, `{"format": 1}`, `:1: has no "shards"`},
	} {
		if p.write(c.path, c.text); c.text == "" {
			p.remove(c.path)
		}
		_, loadErr := load(p.Repo)
		_, checkErr := Check(p.Repo, nil)
		for _, err := range []error{loadErr, checkErr} {
			if text := fmt.Sprint(err); !strings.HasPrefix(text, c.path+c.want) || !strings.HasSuffix(text, rebuild) {
				t.Errorf("got %v, want %s", err, c.want)
			}
		}
		if p.index(); !maps.Equal(good, p.stored()) {
			t.Errorf("after %s: the bundle was not rebuilt", c.want)
		}
	}
}

func TestANewerFormatIsKept(t *testing.T) {
	p := newProject(t, toy{}, chain)
	if _, err := load(p.Repo); !errors.Is(err, ErrAbsent) {
		t.Errorf("with no bundle: %v", err)
	}
	p.write(manifestPath, `{"format": 2}`)
	if _, err := lockAndIndex(p.Dir(), nil); !errors.Is(err, artefacts.ErrNewerFormat) || len(p.stored()) != 1 {
		t.Errorf("got %v and %q", err, p.stored())
	}
}

func TestALinkedShardIsNotWrittenThrough(t *testing.T) {
	p := newProject(t, toy{}, chain)
	p.write(Dir+"/x", "")
	for _, name := range []string{manifestPath, shardPath(shardOf("a.toy"))} {
		if err := os.Symlink("../../other.toy", p.abs(name)); err != nil {
			t.Skip(err)
		}
	}
	p.index()
	p.want(p.outdated())
}

func TestWatch(t *testing.T) {
	p := newProject(t, toy{}, chain)
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	var got []string
	steps := []func(){
		func() { p.index(); p.write("new.toy", "def n\n") }, // the lock is free
		func() { p.write(artefacts.ConfigPath, "{") },
		func() { p.remove(artefacts.ConfigPath); p.remove("a.toy") },
		stop,
	}
	must(t, Watch(ctx, p.Repo, nil, func(s *Summary, err error) {
		if err != nil {
			got = append(got, "error")
		} else {
			got = append(got, fmt.Sprint(s.Indexed, " of ", s.Files))
		}
		steps[len(got)-1]()
	}))
	p.want(got, "4 of 4", "1 of 5", "error", "0 of 4")
}

// BenchmarkIndex indexes, without writing, the repository that CORTEXBUILD_CORPUS names.
func BenchmarkIndex(b *testing.B) {
	p := corpus(b)
	for b.Loop() {
		_, err := runPass(p.Repo, &stored{manifest: &manifest{}}, &cache{}, nil)
		must(b, err)
	}
}
