package git

import (
	"os"
	"path/filepath"
	"testing"
)

// EachRealClone tests each clone or worktree in the folder that CORTEXBUILD_CLONES names.
func EachRealClone(t *testing.T, test func(t *testing.T, dir string)) {
	dir := os.Getenv("CORTEXBUILD_CLONES")
	if dir == "" {
		t.Skip("set CORTEXBUILD_CLONES to a folder of clones")
	}
	entries, _ := filepath.Glob(filepath.Join(dir, "*", ".git"))
	if len(entries) == 0 {
		t.Fatalf("%s holds no clone", dir)
	}
	for _, entry := range entries {
		clone := filepath.Dir(entry)
		t.Run(filepath.Base(clone), func(t *testing.T) { test(t, clone) })
	}
}

func TestRealClonesEqualGit(t *testing.T) {
	EachRealClone(t, func(t *testing.T, dir string) {
		c := clone{t, dir}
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
