package artefacts

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// commitFixture opens a clone that tracks all of the archive's files, ignored or not.
func commitFixture(t *testing.T, txtar string) *Repo {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	r := openFixture(t, txtar)
	runGit(t, r, "init -q", "add -f .", "commit -qm first")
	return r
}

func runGit(t *testing.T, r *Repo, commands ...string) {
	t.Helper()
	for _, command := range commands {
		fixture.Git(t, r.dir, command)
	}
}

func openDir(t *testing.T, dir string) *Repo {
	t.Helper()
	r, err := Open(dir)
	must(t, err)
	t.Cleanup(func() { r.Close() })
	return r
}

func mustWalk(t *testing.T, r *Repo) *Tree {
	t.Helper()
	tree, err := r.Walk()
	must(t, err)
	return tree
}

func TestStaleDeclarationIsNoSubmodule(t *testing.T) {
	r := commitFixture(t, "-- .gitmodules --\npath = gone\n")
	if got := mustWalk(t, r).Submodules; len(got) > 0 {
		t.Errorf("got %q, want none", got)
	}
}

func TestFilesAreGits(t *testing.T) {
	r := commitFixture(t, emptyFiles(".env", "lib/kept.go", "lib/in/kept.go", "pkg/a.go", "was/sub.go")+
		"-- .gitignore --\n.env\nlib/\n/pkg/out\n*.TMP\n-- .gitmodules --\npath = was\n")
	global := fixture.Dir(t, "-- ignore --\n*.swp\n*.bak\n")
	runGit(t, r, "config core.excludesFile "+filepath.Join(global, "ignore"), "config core.ignoreCase true")
	worktree := filepath.Join(t.TempDir(), "linked")
	runGit(t, r, "worktree add -q "+worktree)
	fixture.Write(t, r.dir, "-- .git/info/exclude --\nmine*\n!*.bak\n")
	untracked := strings.Fields("new.go lib/new.go lib/in/new.go pkg/new.go pkg/out pkg/mine.py pkg/a.swp pkg/a.bak pkg/b.tmp")
	for _, top := range []string{r.dir, worktree} {
		fixture.Write(t, top, emptyFiles(untracked...))
		for _, dir := range []string{top, filepath.Join(top, "pkg"), filepath.Join(top, "lib")} {
			want := strings.Fields(fixture.Git(t, dir, "ls-files -co --exclude-standard"))
			slices.Sort(want)
			if got := mustWalk(t, openDir(t, dir)).Files; !slices.Equal(got, want) {
				t.Errorf("%s: got %q, want %q", dir, got, want)
			}
		}
	}
	tree := mustWalk(t, r)
	for _, name := range slices.Concat(untracked, tree.Files) {
		if r.Ignored(name, false) == tree.Has(name) {
			t.Errorf("Ignored and Walk disagree on %s", name)
		}
		if want := !slices.Contains(untracked, name); tree.Tracked(name) != want || r.Tracked(name) != want {
			t.Errorf("%s: tracked should be %v", name, want)
		}
	}
}

func TestFolderThatAnOuterCloneIgnoresIsWalked(t *testing.T) {
	home := commitFixture(t, "-- .gitignore --\n*\n")
	fixture.Write(t, home.dir, emptyFiles("project/a.go"))
	if tree := mustWalk(t, openDir(t, filepath.Join(home.dir, "project"))); !tree.Has("a.go") {
		t.Errorf("got %q", tree.Files)
	}
}

func TestNotCheckedOutIsNotMissing(t *testing.T) {
	r := commitFixture(t, emptyFiles("in/a", "out/b", "out/c/d", "outer"))
	for _, mode := range []string{"--no-sparse-index", "--sparse-index"} {
		runGit(t, r, "sparse-checkout set "+mode+" in")
		tree := mustWalk(t, r)
		if !slices.Equal(tree.NotCheckedOut, []string{"out/b", "out/c/d"}) || tree.Has("out/b") || !tree.Whole().HasDir("out/c") {
			t.Errorf("%s: %q on disk, %q not", mode, tree.Files, tree.NotCheckedOut)
		}
		for name, want := range map[string]bool{"out/b": true, "out/c": true, "out/x": false, "ou": false, "in/a": false} {
			if r.NotCheckedOut(name) != want {
				t.Errorf("%s: NotCheckedOut(%s) should be %v", mode, name, want)
			}
		}
	}
	runGit(t, r, "sparse-checkout disable") // which leaves its patterns behind
	must(t, os.Remove(filepath.Join(r.dir, "out/b")))
	if tree := mustWalk(t, r); tree.Whole().Has("out/b") || r.NotCheckedOut("out/b") {
		t.Error("a deleted file passes for one that is not checked out")
	}
}

func TestEmptySubmodule(t *testing.T) {
	r := commitFixture(t, emptyFiles("a"))
	runGit(t, r, "update-index --add --cacheinfo 160000,"+strings.Repeat("1", 40)+",vendor/rules")
	if got := r.EmptySubmodule("vendor/rules/x.md"); got != "vendor/rules" || !slices.Equal(mustWalk(t, r).Submodules, []string{got}) {
		t.Errorf("got %q", got)
	}
	fixture.Write(t, r.dir, emptyFiles("vendor/rules/.git"))
	if r.EmptySubmodule("vendor/rules") != "" || r.EmptySubmodule("vendor") != "" {
		t.Error("an initialised submodule is not empty")
	}
}

func TestMemoSeesWhatGitKnows(t *testing.T) {
	r := commitFixture(t, emptyFiles("a"))
	fixture.Write(t, r.dir, emptyFiles("b"))
	var memo Memo[*Tree]
	listsB := func() bool {
		settle()
		tree, err := memo.Get(r, 0, (*Repo).Walk)
		must(t, err)
		if again, _ := memo.Get(r, 0, (*Repo).Walk); again != tree {
			t.Error("walked again, though nothing changed")
		}
		return tree.Has("b")
	}
	untracked := listsB()
	fixture.Write(t, r.dir, "-- .git/info/exclude --\nb\n")
	excluded := listsB()
	runGit(t, r, "add -f b")
	if tracked := listsB(); !untracked || excluded || !tracked {
		t.Errorf("listed when untracked: %v, excluded: %v, tracked: %v", untracked, excluded, tracked)
	}
}

func TestDamagedIndexIsAnError(t *testing.T) {
	r := commitFixture(t, emptyFiles("a"))
	fixture.Write(t, r.dir, emptyFiles(".git/index", LocalDir+"/keys.json"))
	if _, err := r.Walk(); err == nil {
		t.Error("Walk passed blind")
	}
	_, err := r.ReadFile(LocalDir + "/keys.json")
	wantError(t, err, "cannot be trusted")
}

func TestCloneThatCannotBeReadIsAnErrorUnlessItIsNotThere(t *testing.T) {
	r := commitFixture(t, emptyFiles("a"))
	runGit(t, r, "config core.repositoryFormatVersion 9")
	if _, err := r.Walk(); err == nil {
		t.Error("Walk passed blind")
	}
	if copied := openFixture(t, "-- .git --\ngitdir: ../gone\n-- a --\n"); !mustWalk(t, copied).Has("a") {
		t.Error("a worktree that was copied alone has no files")
	}
}

func TestNoLinkLeadsToWhatBelongsToTheClone(t *testing.T) {
	r := commitFixture(t, emptyFiles("docs/a.md", "build/tracked.md", Dir+"/rules/a.md")+"-- .gitignore --\n.env\nbuild/\n*.local.md\n"+Dir+"/rules/*\n")
	fixture.Write(t, r.dir, emptyFiles(".env", "build/x.md", "docs/my.local.md", "docs/new.md", LocalDir+"/keys.json"))
	for name, target := range map[string]string{
		"env": ".env", "chain": "env", "absolute": filepath.Join(r.dir, ".env"), "git": ".git", "upper": ".GIT./config", "own": LocalDir,
		"here": ".", "out": "build", "folder": "docs", "build/mine": "x.md", "via": "build/mine", Dir + "/rules/b.md": "../../.env",
	} {
		link(t, r, name, target)
	}
	w, err := OpenWriter(r.dir)
	must(t, err)
	defer w.Close()
	for name, want := range map[string]string{
		"env": "ignores", "chain": "ignores", "absolute": "ignores", "here/.env": "ignores", "via": "ignores", Dir + "/rules/b.md": "ignores",
		"out/x.md": "ignores", "out/absent.md": "ignores", "folder/my.local.md": "ignores",
		".git/config": ".git", "git/config": ".git", "upper": ".git", "here/.git/HEAD": ".git", "own/keys.json": LocalDir, "here/.cortexbuild/LOCAL/keys.json": LocalDir,
	} {
		_, err := r.ReadFile(name)
		wantError(t, err, want)
		wantError(t, w.Replace(name, nil), want)
		wantError(t, w.Append(name, nil), want)
		wantError(t, w.Commit([]Change{{Path: name}}), want)
		if r.Quotable(name) {
			t.Errorf("%s is quotable", name)
		}
	}
	wantError(t, w.Commit([]Change{{Path: "out/x.md", Remove: true}}), "ignores")
	_, err = r.ReadDir("git")
	wantError(t, err, ".git")
	for name, quotable := range map[string]bool{"out/tracked.md": true, "folder/a.md": true, "folder/new.md": true, "build/mine": false, "docs/my.local.md": false} {
		if _, err := r.ReadFile(name); err != nil || r.Quotable(name) != quotable {
			t.Errorf("%s: %v; quotable should be %v", name, err, quotable)
		}
	}
}

func TestTrackedLocalFilesAreNotTrusted(t *testing.T) {
	const mine, theirs = LocalDir + "/undo/1.json", LocalDir + "/undo/2.json"
	r := commitFixture(t, emptyFiles(theirs))
	fixture.Write(t, r.dir, emptyFiles(mine))
	_, err := r.ReadFile(theirs)
	wantError(t, err, "is tracked by git")
	if entries, _ := r.ReadDir(LocalDir + "/undo"); len(entries) != 1 || entries[0].Name() != "1.json" {
		t.Errorf("listed %v", entries)
	}
	_, err = r.ReadFile(mine)
	must(t, err)
	runGit(t, r, "add -f "+mine)
	_, err = r.ReadFile(mine)
	wantError(t, err, "is tracked by git")
}

func TestLocalIsNotTrustedBehindALinkOrInASubmodule(t *testing.T) {
	const keys = LocalDir + "/keys.json"
	for _, c := range []struct{ link, target, want string }{
		{LocalDir, "../shared/local", "through a link"},
		{keys, "../../shared/local/keys.json", "through a link"},
		{Dir, "shared", "is tracked by git"},
	} {
		r := commitFixture(t, emptyFiles("shared/local/keys.json"))
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(r.dir, c.link)), 0o777))
		link(t, r, c.link, c.target)
		_, err := r.ReadFile(keys)
		wantError(t, err, c.want)
	}
	r := commitFixture(t, emptyFiles("a"))
	fixture.Write(t, r.dir, emptyFiles(keys))
	runGit(t, r, "-C "+Dir+" init -q", "-C "+Dir+" add .")
	_, err := r.ReadFile(keys)
	wantError(t, err, "is tracked by git")
}

func TestReplacedFolderIsReadAnew(t *testing.T) {
	top := fixture.Dir(t, "-- r/a --\nold\n-- next/a --\nnew\n")
	r := openDir(t, filepath.Join(top, "r"))
	var memo Memo[string]
	read := func() (string, error) {
		return memo.Get(r, 0, func(r *Repo) (string, error) { return r.ReadText("a") })
	}
	settle()
	read()
	if err := os.Rename(r.dir, filepath.Join(top, "old")); err != nil {
		t.Skip("an open folder cannot be moved:", err)
	}
	_, err := read()
	wantError(t, err, "folder is gone")
	must(t, os.Rename(filepath.Join(top, "next"), r.dir))
	if got, err := read(); got != "new\n" {
		t.Errorf("got %q, %v", got, err)
	}
}
