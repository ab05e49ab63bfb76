package git

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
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

func TestConflictsAndIntentToAdd(t *testing.T) {
	c := newClone(t)
	c.commit("base", "both", "base", "gone", "base")
	c.git("checkout", "-qb", "theirs")
	c.commit("theirs", "both", "theirs", "gone", "theirs")
	c.git("checkout", "-q", "main")
	c.git("rm", "-q", "gone")
	c.commit("ours", "both", "ours")
	if _, err := c.try("", "merge", "theirs"); err == nil {
		t.Fatal("the merge should conflict")
	}
	c.write("planned", "text")
	c.git("add", "-N", "planned")
	r := c.open()
	index, err := r.Index()
	check(t, err)
	equal(t, "paths", paths(index), "both gone planned")
	both, _ := index.Find("both")
	equal(t, "our side", both.ID, r.BlobID([]byte("ours")))
	equal(t, "flags", fmt.Sprint(both.Conflict, index[1].Conflict, index[2].Conflict, index[2].IntentToAdd), "true true false true")
}

func TestUnchangedTrustsOnlySettledStatData(t *testing.T) {
	c := newClone(t)
	name, earlier := c.in("file").dir, time.Now().Add(-time.Hour)
	unchanged := func() bool {
		index, err := c.open().Index()
		check(t, err)
		info, err := os.Lstat(name)
		check(t, err)
		return index[0].Unchanged(info)
	}
	c.write("file", "one")
	check(t, os.Chtimes(name, earlier, earlier))
	c.git("add", "file")
	equal(t, "as added", unchanged(), true)
	check(t, os.Chtimes(c.in(".git/index").dir, earlier, earlier))
	equal(t, "as old as the index", unchanged(), false)
	check(t, os.Chtimes(c.in(".git/index").dir, time.Now(), time.Now()))
	c.write("file", "two")
	equal(t, "edited", unchanged(), false)
}

func TestDamagedIndexIsAnError(t *testing.T) {
	c := newClone(t)
	c.commit("first", "aa/a", "", "bbbb", "")
	data, err := os.ReadFile(c.in(".git/index").dir)
	check(t, err)
	for _, edit := range [][2]string{{"aa/a", "../a"}, {"aa/a", ".GIT"}, {"aa/a", "zzzz"}, {"TREE", "tree"}, {"DIRC", "dirc"}, {string(data[90:]), ""}} {
		c.write(".git/index", strings.Replace(string(data), edit[0], edit[1], 1))
		if _, err := c.open().Index(); err == nil {
			t.Errorf("no error with %q", edit[1])
		}
	}
}
