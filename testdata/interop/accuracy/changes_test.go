package accuracy

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// The figures of TestChanges.
const (
	failGate    = "changes that fail the gate"
	giveNewName = "renames that come with the new name"
)

// minPercentFailingGate is the project's goal.
const minPercentFailingGate = 95

// A change is one way to take a file from its place. An uncommitted one is not staged either.
type change struct {
	name           string
	rename, commit bool
}

var changes = []change{
	{"deleted", false, false},
	{"deleted and committed", false, true},
	{"renamed", true, false},
	{"renamed and committed", true, true},
}

// TestChanges makes each change to a sample of the files that each repository's instructions name, one at a time, in a copy.
func TestChanges(t *testing.T) {
	s := setUp(t)
	limit, err := strconv.Atoi(cmp.Or(os.Getenv("CORTEXBUILD_FILES"), "5"))
	if err != nil || limit < 1 {
		t.Fatal("CORTEXBUILD_FILES must be a number, 1 or more")
	}
	figures := shares{}
	for _, r := range s.repositories {
		t.Run(r.name, func(t *testing.T) {
			dir := t.TempDir()
			must(t, os.CopyFS(dir, os.DirFS(s.clone(t, r))))
			git(t, dir, "update-index", "-q", "--refresh")
			tracked := strings.Split(git(t, dir, "ls-files", "-z"), "\x00")
			mentions := namedFiles(t, os.DirFS(dir), tracked)
			slices.SortFunc(mentions, func(a, b mention) int { return cmp.Compare(digest(a.file), digest(b.file)) })
			printList(t, "Missed", s.tryChanges(t, dir, mentions[:min(limit, len(mentions))], figures))
		})
	}
	printList(t, fmt.Sprintf("Figures for up to %d files in each repository", limit), figures.lines())
	if n := figures[failGate]; n.of == 0 || 100*n.yes < minPercentFailingGate*n.of {
		t.Errorf("%d of %d changes fail the gate; want %d%%", n.yes, n.of, minPercentFailingGate)
	}
}

// tryChanges counts each change to each file in figures, and describes those that check missed.
func (s setup) tryChanges(t *testing.T, dir string, mentions []mention, figures shares) (missed []string) {
	before, _ := s.check(t, dir)
	for _, m := range mentions {
		// The new name is nothing like the old one, so that a guess from spelling cannot find it.
		newName := digest(m.file) + path.Ext(m.file)
		for _, c := range changes {
			undo := c.apply(t, dir, m.file, newName)
			after, failed := s.check(t, dir)
			undo()
			added := newErrors(before, after)
			caught := failed && len(added) > 0
			named := slices.ContainsFunc(added, func(f finding) bool {
				return strings.Contains(f.Message+f.Suggestion+f.Replacement, newName)
			})
			figures.count(failGate, caught, c.name, m.form)
			if c.rename {
				figures.count(giveNewName, named, c.name, m.form)
			}
			if !caught {
				missed = append(missed, fmt.Sprintf("%s (%s), %s: no new error", m.file, m.place, c.name))
			} else if c.rename && !named {
				missed = append(missed, fmt.Sprintf("%s (%s), %s: no new name", m.file, m.place, c.name))
			}
		}
	}
	return missed
}

func (c change) apply(t *testing.T, dir, file, newName string) (undo func()) {
	from, to := filepath.Join(dir, file), filepath.Join(t.TempDir(), newName)
	renamed := path.Join(path.Dir(file), newName)
	if c.rename {
		to = filepath.Join(dir, renamed)
	}
	must(t, os.Rename(from, to))
	if !c.commit {
		return func() { must(t, os.Rename(to, from)) }
	}
	// These low-level commands run no hooks, and work in a clone that lacks its largest files.
	git(t, dir, "update-index", "--add", "--remove", "--", file, renamed)
	tree := git(t, dir, "write-tree", "--missing-ok")
	git(t, dir, "update-ref", "HEAD", git(t, dir, "commit-tree", "-p", "HEAD", "-m", "Tidy up", tree))
	return func() {
		must(t, os.Rename(to, from))
		git(t, dir, "update-ref", "HEAD", "HEAD^")
		git(t, dir, "update-index", "--add", "--remove", "--", file, renamed)
	}
}

// newErrors returns the errors of after that were not errors before. A change of wording does not make one new.
func newErrors(before, after []finding) []finding {
	identity := func(f finding) finding {
		return finding{Rule: f.Rule, Severity: f.Severity, Path: f.Path, Line: f.Line, Subject: f.Subject}
	}
	old := map[finding]bool{}
	for _, f := range before {
		old[identity(f)] = true
	}
	return slices.DeleteFunc(after, func(f finding) bool { return f.Severity != "error" || old[identity(f)] })
}

func digest(text string) string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(text)))
}

func TestChangesAreMadeAndUndone(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "a.go"), []byte("package a\n"), 0o666))
	git(t, dir, "init")
	git(t, dir, "add", ".")
	git(t, dir, "update-ref", "HEAD", git(t, dir, "commit-tree", "-m", "Start", git(t, dir, "write-tree")))
	state := func() string {
		return git(t, dir, "ls-tree", "--name-only", "HEAD") + "|" + git(t, dir, "status", "--porcelain")
	}
	for i, want := range []string{"a.go|D a.go", "|", "a.go|D a.go\n?? b.go", "b.go|"} {
		undo := changes[i].apply(t, dir, "a.go", "b.go")
		if got := state(); got != want {
			t.Errorf("%s: got %q, want %q", changes[i].name, got, want)
		}
		undo()
		if got := state(); got != "a.go|" {
			t.Fatalf("%s, then undone: got %q", changes[i].name, got)
		}
	}
}

func TestOnlyNewErrorsCount(t *testing.T) {
	raised := finding{Severity: "error", Line: 2}
	got := newErrors(
		[]finding{{Severity: "error", Line: 1}, {Severity: "warning", Line: 2}},
		[]finding{{Severity: "error", Line: 1, Message: "reworded"}, raised, {Severity: "warning", Line: 3}},
	)
	if !slices.Equal(got, []finding{raised}) {
		t.Errorf("got %v, want only the warning that became an error", got)
	}
}
