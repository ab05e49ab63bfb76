package artefacts

import (
	"encoding/binary"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func writeFixture(t *testing.T, txtar string) *Writer {
	t.Helper()
	w, err := OpenWriter(fixture.Dir(t, txtar))
	must(t, err)
	t.Cleanup(func() { w.Close() })
	return w
}

func wantFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	if got := fixture.Snapshot(t, dir); !maps.Equal(got, want) {
		t.Errorf("files are %q, want %q", got, want)
	}
}

func reopen(t *testing.T, dir string) {
	t.Helper()
	w, err := OpenWriter(dir)
	must(t, err)
	must(t, w.Close())
}

func TestOneWriterAtATime(t *testing.T) {
	w := writeFixture(t, "")
	_, err := openWriter(w.dir, 20*time.Millisecond)
	wantError(t, err, "another cortexbuild command")
	time.AfterFunc(20*time.Millisecond, func() { w.Close() })
	reopen(t, w.dir)
}

func TestReplace(t *testing.T) {
	w, outside := writeFixture(t, "-- .git/config --\n-- new/.file.cortexbuild-tmp --\nleftover"), t.TempDir()
	link(t, w.Repo, "l", "new/file")
	link(t, w.Repo, "git", ".git")
	link(t, w.Repo, "out", outside)
	before := fixture.Snapshot(t, w.dir)
	for name, want := range map[string]string{".GIT/x": ".git", "git/hooks/x": ".git", "out/d/x": "outside", "../x": "outside", "new": "not a regular file"} {
		wantError(t, w.Replace(name, nil), want)
		wantError(t, w.Append(name, nil), want)
		wantError(t, w.Commit([]Change{{Path: "fine"}, {Path: name}}), want)
	}
	wantFiles(t, w.dir, before)
	wantFiles(t, outside, nil)
	must(t, w.Replace("l", []byte("x")))
	delete(before, "new/.file.cortexbuild-tmp")
	before["new/file"] = "x"
	wantFiles(t, w.dir, before)
}

func TestAppend(t *testing.T) {
	w := writeFixture(t, "-- whole --\n1\n-- torn --\n1\n{")
	must(t, w.Replace("wide", toUTF16("\uFEFF1\r\n", binary.LittleEndian)))
	for _, name := range []string{"whole", "torn", "wide", "d/new"} {
		must(t, w.Append(name, []byte("2\n")))
	}
	wantFiles(t, w.dir, map[string]string{"whole": "1\n2\n", "torn": "1\n{\n2\n", "wide": "1\n2\n", "d/new": "2\n"})
}

func TestWriteJSONAndSetup(t *testing.T) {
	w := writeFixture(t, "-- same --\n{\"a\":\"<\",\r\n\"format\":1}\n-- newer --\n{\"format\":2}\n-- damaged --\n<<<<<<<\n-- .cortexbuild/.gitignore --\nlocal/\n")
	want, value := fixture.Snapshot(t, w.dir), map[string]any{"format": 1, "a": "<"}
	must(t, w.WriteJSON("same", value))
	must(t, w.WriteJSON("damaged", value))
	must(t, w.CommitJSON(nil))
	if err := w.WriteJSON("newer", value); !errors.Is(err, ErrNewerFormat) {
		t.Errorf("over a newer format: %v", err)
	}
	want["damaged"] = "{\n  \"a\": \"<\",\n  \"format\": 1\n}\n"
	want[Dir+"/.gitattributes"] = "* text=auto eol=lf\n*.jsonl merge=union\nrender.lock.json merge=union\n"
	wantFiles(t, w.dir, want)
}

const beforeCommit = "-- a --\nold\n-- b --\nold\n-- d/e/gone --\nold\n"

var someChanges = []Change{{Path: "a", Data: []byte("new")}, {Path: "d/e/gone", Remove: true}, {Path: "n/c", Data: []byte("new")}, {Path: "b", Data: []byte("new")}}

func TestCommit(t *testing.T) {
	w := writeFixture(t, beforeCommit)
	link(t, w.Repo, "l", "a")
	wantError(t, w.Commit([]Change{{Path: "a"}, {Path: "l", Data: []byte("x")}}), "the same file as a")
	must(t, w.Commit(append([]Change{{Path: "l", Remove: true}, {Path: "never", Remove: true}}, someChanges...)))
	wantFiles(t, w.dir, map[string]string{"a": "new", "b": "new", "n/c": "new"})
	if w.Exists("d") || w.Exists(Dir) {
		t.Error("an empty folder was left")
	}
}

func TestFailedCommitChangesNothing(t *testing.T) {
	w := writeFixture(t, beforeCommit)
	before := fixture.Snapshot(t, w.dir)
	// Each path is fine alone, but x cannot be both a file and a folder.
	err := w.Commit(append(someChanges[:4:4], Change{Path: "x"}, Change{Path: "x/y"}))
	wantError(t, err, "x: ")
	wantFiles(t, w.dir, before)
}

func TestKilledCommitIsFinished(t *testing.T) {
	for done := range len(someChanges) + 1 {
		w := writeFixture(t, beforeCommit)
		steps, err := w.plan(someChanges)
		must(t, err)
		must(t, w.begin(steps))
		_, err = w.apply(steps[:done])
		must(t, errors.Join(err, w.Close()))
		fixture.Write(t, w.dir, "-- b --\nedited")
		reopen(t, w.dir)
		wantFiles(t, w.dir, map[string]string{"a": "new", "b": "edited", "n/c": "new"})
	}
}

func TestAnotherClonesJournalIsIgnored(t *testing.T) {
	w, clone := writeFixture(t, beforeCommit), t.TempDir()
	steps, err := w.plan(someChanges)
	must(t, err)
	must(t, w.begin(steps))
	settle()
	files := fixture.Snapshot(t, w.dir)
	for name, text := range files {
		fixture.Write(t, clone, emptyFiles(name)+text)
	}
	reopen(t, clone)
	wantFiles(t, clone, files)
}

func TestWhatCouldNotBeReadBackIsNotWritten(t *testing.T) {
	w := writeFixture(t, "-- log --\n")
	wantError(t, w.Replace("a", make([]byte, MaxFileSize+1)), "a: would be larger than the limit")
	wantError(t, w.Commit([]Change{{Path: "a\xff"}}), "not UTF-8")
	wantFiles(t, w.dir, map[string]string{"log": ""})
	must(t, os.Truncate(filepath.Join(w.dir, "log"), MaxFileSize-1))
	wantError(t, w.Append("log", []byte("1\n")), "log: would be larger than the limit")
}

func TestLongestNamesAreWritten(t *testing.T) {
	w, stem := writeFixture(t, ""), strings.Repeat("n", 254)
	must(t, w.Commit([]Change{{Path: stem + "1", Data: []byte("1")}, {Path: stem + "2", Data: []byte("2")}}))
	wantFiles(t, w.dir, map[string]string{stem + "1": "1", stem + "2": "2"})
}

func TestASealWithoutAJournalIsClearedAway(t *testing.T) {
	dir := fixture.Dir(t, emptyFiles(sealPath, tempName(journalPath)))
	reopen(t, dir)
	wantFiles(t, dir, map[string]string{})
}

func TestAllOrNothingTakesBackEveryWrite(t *testing.T) {
	w := writeFixture(t, beforeCommit+"-- log --\n1\n")
	before := fixture.Snapshot(t, w.dir)
	err := w.AllOrNothing(func() error {
		must(t, w.Commit(someChanges))
		must(t, w.Replace("a", []byte("again")))
		must(t, w.Append("log", []byte("2\n")))
		must(t, w.ReplacePrivate(LocalDir+"/key", []byte("x")))
		return w.Replace("n", nil)
	})
	wantError(t, err, "not a regular file")
	wantFiles(t, w.dir, before)
}

func TestRetryOutlastsAFaultThatPasses(t *testing.T) {
	busy, broken := errors.New("busy"), errors.New("broken")
	for _, c := range []struct {
		errs []error
		wait time.Duration
		want error
	}{
		{[]error{busy, busy, nil}, time.Minute, nil},
		{[]error{busy, broken, nil}, time.Minute, broken},
		{[]error{busy, nil}, 0, busy},
	} {
		tries := 0
		got := retry(c.wait, func(err error) bool { return err == busy }, func() error {
			tries++
			return c.errs[tries-1]
		})
		if got != c.want {
			t.Errorf("%v: got %v after %d tries", c.errs, got, tries)
		}
	}
}

// Only Windows makes a rename wait.
func TestReplaceWaitsForAReader(t *testing.T) {
	dir := t.TempDir()
	w, err := OpenWriter(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	reader, err := os.Create(filepath.Join(dir, "a.md"))
	if err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(50*time.Millisecond, func() { reader.Close() })
	if err := w.Replace("a.md", []byte("new")); err != nil {
		t.Error(err)
	}
}

func TestLockHoldsWhateverTheTemporaryFolder(t *testing.T) {
	dir := t.TempDir()
	w, err := OpenWriter(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	other := t.TempDir()
	t.Setenv("TMP", other)
	t.Setenv("TMPDIR", other)
	if _, err := openWriter(dir, 0); !errors.Is(err, errLocked) {
		t.Errorf("a second writer got %v", err)
	}
}
