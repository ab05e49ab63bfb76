package git_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// TestRealClonesAreWalkedAsGitLists completes TestRealClonesEqualGit. It stands apart because package artefacts imports this one.
func TestRealClonesAreWalkedAsGitLists(t *testing.T) {
	dir := os.Getenv("CORTEXBUILD_CLONES")
	if dir == "" {
		t.Skip("set CORTEXBUILD_CLONES to a folder of clones")
	}
	entries, _ := filepath.Glob(filepath.Join(dir, "*", ".git"))
	if len(entries) == 0 {
		t.Fatalf("%s holds no clone", dir)
	}
	for _, entry := range entries {
		t.Run(filepath.Base(filepath.Dir(entry)), func(t *testing.T) {
			repo, err := artefacts.Open(filepath.Dir(entry))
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
}
