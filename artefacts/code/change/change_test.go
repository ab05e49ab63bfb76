package change

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func describe(edits []Edit) string {
	var parts []string
	for _, e := range edits {
		parts = append(parts, e.Change+" "+e.ID)
	}
	return strings.Join(parts, "; ")
}

func TestEditsAreTheSymbolsWhoseOwnLinesDiffer(t *testing.T) {
	const till, pay = "class Till:\n    def open(self):\n        return 1\n", "def pay():\n    return 2\n"
	for now, want := range map[string]string{
		pay + "\n\n" + till:                      "edited a.py",
		"import os\n" + till + pay:               "edited a.py",
		strings.Replace(till, "1", "3", 1) + pay: "edited a.py#Till.open",
		till + "@cached\n" + pay:                 "edited a.py#pay",
		till + "def refund():\n    return 2\n":   "added a.py#refund; removed a.py#pay",
	} {
		if got := describe(file{path: "a.py", before: till + pay, now: now}.edits()); got != want {
			t.Errorf("%q: got %q, want %q", now, got, want)
		}
	}
}

func since(t *testing.T, dir, ref string) (*Diff, error) {
	t.Helper()
	repo, err := artefacts.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	tree, walkErr := repo.Walk()
	bundle, err := code.NewLive(repo).Bundle(t.Context(), 0, nil)
	if err := errors.Join(walkErr, err); err != nil {
		t.Fatal(err)
	}
	return Since(repo, tree, bundle, ref)
}

func TestSinceComparesWithTheMergeBase(t *testing.T) {
	dir := fixture.Dir(t, "-- .cortexbuild/rules/a.md --\n-- old.py --\ndef old(): pass\n-- pay.py --\ndef pay(): return 1\n")
	if _, err := since(t, dir, Head); !errors.Is(err, ErrNoGit) {
		t.Errorf("with no git: %v", err)
	}
	git := func(commands ...string) {
		for _, command := range commands {
			fixture.Git(t, dir, command)
		}
	}
	git("init -q -b main", "add -A", "commit -q -m start", "branch work")
	fixture.Write(t, dir, "-- later.py --\ndef later(): pass\n")
	git("add -A", "commit -q -m later", "checkout -q work", "rm -q old.py", "commit -q -m drop")
	fixture.Write(t, dir, `
-- pay.py --
def pay(): return 2
-- a_test.py --
def test_pay(): pass
-- notes.txt --
Untracked, and no source.
-- .cortexbuild/rules/a.md --
Edited.
`)
	diff, err := since(t, dir, "main")
	if err != nil {
		t.Fatal(err)
	}
	const want = "removed old.py; removed old.py#old; edited pay.py#pay; added a_test.py; added a_test.py#test_pay"
	if got := describe(diff.Edits); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if removed, added := diff.Names(Removed), diff.Names(Added); !slices.Equal(removed, []string{"old.py", "old"}) || added != nil {
		t.Errorf("the names are %q removed, and %q added", removed, added)
	}
	if _, err := since(t, dir, "nowhere"); err == nil || !strings.Contains(err.Error(), `"nowhere"`) {
		t.Errorf("with an unknown ref: %v", err)
	}
}
