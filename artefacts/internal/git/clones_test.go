package git

import (
	"os"
	"path/filepath"
	"testing"
)

// TestRealClonesEqualGit compares each clone or worktree in the folder that CORTEXBUILD_CLONES names. It changes none.
func TestRealClonesEqualGit(t *testing.T) {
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
			c := clone{t, filepath.Dir(entry)}
			c.sameIndex()
			r := c.open()
			commits := c.sameLog(r)
			const samples = 8
			for i := 0; i < len(commits); i += len(commits)/samples + 1 {
				c.sameTree(r, commits[i].ID.String())
				c.sameDiff(r, commits[i].ID.String(), "HEAD")
			}
		})
	}
}
