package git

import (
	"fmt"
	"testing"
)

func TestIndexEqualsGitsInEveryFormat(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		c := newClone(t, "--object-format="+format)
		c.sameIndex()
		for i := range 200 {
			c.write(fmt.Sprintf("many/%03d", i), "")
		}
		c.commit("first", "a.txt", "a", "a/b/é.go", "b", "a/c d", "c", "z", "z")
		c.git("update-index", "--add", "--cacheinfo", "160000,"+c.git("rev-parse", "HEAD")+",module",
			"--cacheinfo", "120000,"+c.git("rev-parse", "HEAD:z")+",link", "--chmod=+x", "z")
		c.sameIndex()
		c.git("update-index", "--skip-worktree", "a.txt")
		c.sameIndex()
		c.git("update-index", "--index-version=4")
		c.sameIndex()
		c.git("config", "splitIndex.maxPercentChange", "100")
		c.git("update-index", "--split-index")
		c.sameIndex()
		c.write("z", "changed", "a/new", "new")
		c.git("add", "z", "a/new")
		c.git("rm", "-rq", "many")
		c.sameIndex()
		c.in("a").sameIndex()
	}
}
