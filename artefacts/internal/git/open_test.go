package git

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestEveryLayoutIsRead(t *testing.T) {
	base := renamedTwice(t)
	base.git("gc", "-q")
	out := clone{t, t.TempDir()}
	url := "file://" + base.dir
	base.git("worktree", "add", "-q", out.in("linked").dir, "HEAD~1")
	out.git("clone", "-q", "--shared", base.dir, "shared")
	out.git("clone", "-q", "--shared", "shared", "shared twice")
	out.git("clone", "-q", "--separate-git-dir=elsewhere", url, "separate")
	out.git("clone", "-q", "--depth=2", url, "shallow")
	out.git("clone", "-q", "--bare", url, "bare.git")
	out.in("bare.git").git("worktree", "add", "-q", "--detach", "../of bare")
	out.git("clone", "-q", url, "sparse")
	out.in("sparse").git("sparse-checkout", "set", "--sparse-index", "none")
	out.git("clone", "-q", url, "super")
	out.in("super").git("submodule", "add", "-q", url, "module")
	out.in("super").commit("add a module")
	for _, name := range []string{"linked", "linked/pkg", "shared twice", "separate", "shallow", "of bare", "sparse", "super", "super/module"} {
		c := out.in(name)
		c.sameIndex()
		c.sameTree(c.open(), "HEAD")
		c.sameLog(c.open())
	}
	out.in("separate").write("other", "edited", "pkg/c", "edited")
	if runtime.GOOS != "windows" {
		out.in("separate").sameIndex()
	}
	out.write(".git", "gitdir: bare.git")
	_, err := Open(out.dir, nil)
	wantError(t, err, ErrNoRepository)
	out.git("init", "-q", "--separate-git-dir=unused", "new")
	out.in("new").sameIndex()
}

func TestForgedGitFileOpensNoOtherClone(t *testing.T) {
	victim := renamedTwice(t)
	out := clone{t, t.TempDir()}
	victim.git("worktree", "add", "-q", out.in("linked").dir)
	out.git("clone", "-q", "--separate-git-dir=elsewhere", victim.dir, "separate")
	victim.git("submodule", "add", "-q", victim.dir, "module")
	gitDir := victim.in(".git").dir
	for name, files := range map[string][]string{
		"a plain clone":     {".git", "gitdir: " + gitDir},
		"a linked worktree": {".git", "gitdir: " + gitDir + "/worktrees/linked"},
		"a submodule":       {".git", "gitdir: " + gitDir + "/modules/module"},
		"a separate folder": {".git", "gitdir: " + out.in("elsewhere").dir, "other", "2"},
		"own admin folder":  {".git", "gitdir: admin", "admin/HEAD", "ref: refs/heads/main", "admin/gitdir", "../.git", "admin/commondir", gitDir},
		"own .git folder":   {".git/HEAD", "ref: refs/heads/main", ".git/gitdir", ".", ".git/commondir", gitDir},
		"nothing":           {".git", "gitdir: absent"},
		"no pointer":        {".git", "text"},
	} {
		forged := clone{t, t.TempDir()}
		forged.write(files...)
		if _, err := Open(forged.dir, nil); err == nil || !strings.Contains(err.Error(), ".git ") {
			t.Errorf("pointing to %s: got %v, want a refusal", name, err)
		}
	}
}

func TestFoldersOutsideAnyClone(t *testing.T) {
	c := newClone(t)
	c.write("inner/project/.git/not-a-clone", "")
	equal(t, "prefix", c.in("inner/project").open().Prefix, "inner/project/")
	t.Setenv("GIT_CEILING_DIRECTORIES", c.dir)
	_, err := Open(c.in("inner/project").dir, nil)
	wantError(t, err, ErrNoRepository)
}

func TestLaterFormatsAreRefused(t *testing.T) {
	for _, text := range []string{"[core]\nrepositoryFormatVersion = 2", "[extensions]\nobjectFormat = md5", "[extensions]\nrefStorage = sql"} {
		c := clone{t, t.TempDir()}
		c.write(".git/HEAD", "", ".git/config", text)
		if _, err := Open(c.dir, nil); err == nil || !strings.Contains(err.Error(), "upgrade") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestWatchesWhatAnAnswerDependsOn(t *testing.T) {
	c := renamedTwice(t)
	top, err := filepath.EvalSymlinks(c.dir)
	check(t, err)
	var watched []string
	r, err := Open(c.in("pkg").dir, func(abs string) { watched = append(watched, abs) })
	check(t, err)
	defer r.Close()
	_, err = r.Index()
	check(t, err)
	_, err = r.Settings()
	check(t, err)
	treeAt(t, r, "HEAD")
	for name := range strings.FieldsSeq("pkg/.git .gitignore .git/HEAD .git/index .git/config .git/info/exclude .git/refs/heads/main .git/shallow") {
		equal(t, name+" is watched", slices.Contains(watched, filepath.Join(top, name)), true)
	}
	equal(t, "the folder is watched", slices.Contains(watched, filepath.Join(top, ".git")), false)
}

func TestMissingObjectIsAnError(t *testing.T) {
	c := renamedTwice(t)
	id := c.git("rev-parse", "HEAD~1:pkg")
	check(t, os.Remove(c.in(".git/objects/"+id[:2]+"/"+id[2:]).dir))
	_, _, err := treeAt(t, c.open(), "HEAD~1").Find("pkg/b")
	wantError(t, err, errDamaged)
	r := c.open()
	_, err = r.Diff(treeAt(t, r, "HEAD~1"), treeAt(t, r, "HEAD"))
	wantError(t, err, errDamaged)
}
