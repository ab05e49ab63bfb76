package git_test

import (
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/git"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// TestRealClonesAreWalkedAsGitLists completes TestRealClonesEqualGit. It stands apart because package artefacts imports this one.
func TestRealClonesAreWalkedAsGitLists(t *testing.T) {
	git.EachRealClone(t, func(t *testing.T, dir string) {
		repo, err := artefacts.Open(dir)
		if err != nil {
			t.Fatal(err)
		}
		defer repo.Close()
		tree, err := repo.Walk()
		if err != nil {
			t.Fatal(err)
		}
		listed := map[string]bool{}
		for name := range strings.SplitSeq(fixture.Git(t, repo.Dir(), "ls-files -z -co --exclude-standard"), "\x00") {
			listed[strings.TrimSuffix(name, "/")] = true
		}
		delete(listed, "")
		for _, name := range slices.Concat(tree.Files, tree.Submodules) {
			if !listed[name] {
				t.Errorf("git does not list %s", name)
			}
			delete(listed, name)
		}
		for name := range listed {
			t.Errorf("the walk lacks %s", name)
		}
	})
}
