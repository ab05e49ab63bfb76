package git

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func resolve(t testing.TB, r *Repo, name string) ID {
	t.Helper()
	id, err := r.Resolve(name)
	check(t, err)
	return id
}

func treeAt(t testing.TB, r *Repo, name string) Tree {
	t.Helper()
	tree, err := r.Tree(resolve(t, r, name))
	check(t, err)
	return tree
}

// sameTree compares a commit's files with git's own listing.
func (c clone) sameTree(r *Repo, commit string) Index {
	c.t.Helper()
	files, err := treeAt(c.t, r, commit).Files(".")
	check(c.t, err)
	var got strings.Builder
	for _, e := range files {
		kind := "blob"
		if e.Mode == Submodule {
			kind = "commit"
		}
		fmt.Fprintf(&got, "%06o %s %s\t%s\x00", e.Mode, kind, e.ID, e.Path)
	}
	equal(c.t, "tree of "+commit, got.String(), c.git("ls-tree", "-r", "-z", commit))
	return files
}

func (c clone) sameLog(r *Repo) (commits []Commit) {
	c.t.Helper()
	var got []string
	for commit, err := range r.Log(resolve(c.t, r, "HEAD")) {
		if errors.Is(err, ErrShallow) {
			break
		}
		check(c.t, err)
		commits = append(commits, commit)
		got = append(got, fmt.Sprint(commit.ID, " ", commit.Parents, " ", commit.Time.Unix(), " ", commit.Subject))
	}
	equal(c.t, "log", strings.Join(got, "\n"), c.git("log", "--format=%H [%P] %ct %s"))
	return commits
}

// status writes changes as git diff --name-status does.
func status(changes ...Change) string {
	var lines []string
	for _, c := range changes {
		letter := "M"
		switch {
		case c.Added():
			letter = "A"
		case c.Deleted():
			letter = "D"
		case c.Renamed():
			letter = "R " + c.Old.Path
		}
		lines = append(lines, letter+" "+c.Path())
	}
	return strings.Join(lines, ", ")
}

func diff(t testing.TB, r *Repo, before, after string) []Change {
	t.Helper()
	changes, err := r.Diff(treeAt(t, r, before), treeAt(t, r, after))
	check(t, err)
	return changes
}

func (c clone) sameDiff(r *Repo, before, after string) {
	c.t.Helper()
	var got strings.Builder
	for _, change := range diff(c.t, r, before, after) {
		got.WriteString(change.Path() + "\x00")
	}
	equal(c.t, "diff to "+after, got.String(), c.git("diff-tree", "-r", "-z", "--relative", "--name-only", before, after))
}

// prose returns twenty lines that no other topic shares.
func prose(topic string) (text string) {
	for i := range 20 {
		text += fmt.Sprintf("line %d about %s\n", i, topic)
	}
	return text
}

// randomHistory makes commits with merges and wrong clocks, on paths that test git's order and that turn from file to folder.
func randomHistory(t testing.TB, seed uint64, flags ...string) clone {
	random := rand.New(rand.NewPCG(seed, 0))
	paths := []string{"a", "a.b", "a-", "a0", "a/b", "a/b/c", "a/b.c", "pkg/x", "pkg/y/z", "pkg/é"}
	var script strings.Builder
	for i := 1; i <= 40; i++ {
		fmt.Fprintf(&script, "commit refs/heads/main\nmark :%d\ncommitter t <t@example.com> %d +0100\ndata <<END\nstep\n%d\n\nbody\nEND\n", i, 1e9+10*i+random.IntN(25), i)
		if i > 1 {
			fmt.Fprintf(&script, "from :%d\n", max(1, i-1-random.IntN(3)))
		}
		if i > 5 && random.IntN(2) == 0 {
			fmt.Fprintf(&script, "merge :%d\n", i-4-random.IntN(2))
		}
		fmt.Fprintf(&script, "D %s\n", paths[random.IntN(len(paths))])
		for _, name := range []string{"pkg/always", paths[random.IntN(len(paths))]} {
			fmt.Fprintf(&script, "M 644 inline %s\ndata <<END\n%s%d\nEND\n", name, prose(name), i)
		}
		fmt.Fprintf(&script, "reset refs/tags/c%d\nfrom :%d\n", i, i)
	}
	c := newClone(t, flags...)
	_, err := c.try(script.String(), "fast-import", "--quiet")
	check(t, err)
	c.git("reset", "-q", "--hard")
	return c
}

func TestRandomHistoriesEqualGits(t *testing.T) {
	storage := [][]string{
		{"gc", "-q", "--aggressive"},
		{"-c", "repack.useDeltaBaseOffset=false", "repack", "-adfq"},
		{"status"}, // small imports stay as they are
	}
	for seed, store := range storage {
		c := randomHistory(t, uint64(seed), "--object-format="+[]string{"sha1", "sha256"}[seed%2])
		c.git(store...)
		r := c.open()
		c.sameLog(r)
		for i := 4; i <= 40; i += 3 {
			this, other := fmt.Sprint("c", i), fmt.Sprint("c", i-1-i%3)
			for _, e := range c.sameTree(r, this) {
				content, err := r.Blob(e.ID)
				check(t, err)
				equal(t, "id of "+e.Path, r.BlobID(content), e.ID)
				found, _, _ := treeAt(t, r, this).Find(e.Path)
				equal(t, "found", found, e)
			}
			c.sameDiff(r, other, this)
			base, err := r.MergeBase(resolve(t, r, this), resolve(t, r, other))
			check(t, err)
			if want := c.git("merge-base", "--all", this, other); !strings.Contains(want, base.String()) {
				t.Errorf("merge base of %s and %s: got %s, want %s", this, other, base, want)
			}
		}
		sub := c.in("pkg")
		sub.sameTree(sub.open(), "HEAD")
		sub.sameDiff(sub.open(), "c1", "HEAD")
	}
}

func TestFindAndFiles(t *testing.T) {
	c := newClone(t)
	c.commit("first", "a/b/c", "", "a/b.c", "", "z", "")
	tree := treeAt(t, c.open(), "HEAD")
	for name, want := range map[string]Mode{".": Folder, "a/b": Folder, "a/b.c": File, "z/x": 0, "a/b/": 0, "A": 0, "../z": 0, "a\x00": 0} {
		e, found, err := tree.Find(name)
		check(t, err)
		equal(t, name, fmt.Sprint(e.Mode, found), fmt.Sprint(want, want != 0))
	}
	files, err := tree.Files("a/b")
	check(t, err)
	none, err := Tree{}.Files(".")
	check(t, err)
	equal(t, "paths", paths(slices.Concat(files, none)), "a/b/c")
}

func paths(entries []Entry) string {
	var names []string
	for _, e := range entries {
		names = append(names, e.Path)
	}
	return strings.Join(names, " ")
}

func TestRenames(t *testing.T) {
	c := newClone(t)
	c.commit("first", "old/same", prose("1"), "old/edited", prose("2"), "old/rewritten", prose("3"), "old/crlf", prose("4"),
		"old/twin1", prose("5"), "old/twin2", prose("5"), "old/empty1", "", "old/empty2", "", "old/kept", prose("6"))
	c.git("rm", "-rq", "old")
	c.commit("second", "a", prose("1"), "b", prose("2")+"more\n", "c/rewritten", prose("other"), "d", strings.ReplaceAll(prose("4"), "\n", "\r\n"),
		"e/twin2", prose("5"), "f/twin1", prose("5"), "g", "", "h/kept", prose("6")+"more\n")
	r := c.open()
	changes, err := r.Renames(diff(t, r, "HEAD~", "HEAD"), nil)
	check(t, err)
	equal(t, "changes", status(changes...), "R old/same a, R old/edited b, A c/rewritten, R old/crlf d, R old/twin2 e/twin2, "+
		"R old/twin1 f/twin1, A g, R old/kept h/kept, D old/empty1, D old/empty2, D old/rewritten")

	uncommitted := []Change{{Old: Entry{Path: "x", ID: "1", Mode: File}}, {New: Entry{Path: "y", ID: "2", Mode: File}}}
	changes, err = r.Renames(uncommitted, func(e Entry) ([]byte, error) { return []byte(prose("7") + e.Path), nil })
	check(t, err)
	equal(t, "uncommitted", status(changes...), "R x y")
}

func renamedTwice(t testing.TB) clone {
	c := newClone(t)
	c.commit("add", "pkg/a", prose("a"), "other", "1")
	c.git("mv", "pkg/a", "pkg/b")
	c.commit("reword", "pkg/b", prose("a")+"more\n")
	c.commit("unrelated", "other", "2")
	c.git("mv", "pkg/b", "pkg/c")
	c.commit("move")
	return c
}

func TestShallowAndPartialClonesSaySo(t *testing.T) {
	origin := renamedTwice(t)
	origin.git("config", "uploadpack.allowFilter", "true")
	origin.git("branch", "early", "HEAD~3")
	cloned := func(flags ...string) *Repo {
		c := clone{t, t.TempDir()}
		c.git(append([]string{"clone", "-q", "file://" + origin.dir, "."}, flags...)...)
		return c.open()
	}
	shallow, blobless, treeless := cloned("--depth=2", "--no-single-branch"), cloned("--filter=blob:none"), cloned("--filter=tree:0")

	var err error
	for _, err = range shallow.Log(resolve(t, shallow, "HEAD")) { // the error comes last
	}
	wantError(t, err, ErrShallow)
	_, err = shallow.Resolve("HEAD~2")
	wantError(t, err, ErrShallow)
	_, err = shallow.MergeBase(resolve(t, shallow, "HEAD"), resolve(t, shallow, "origin/early"))
	wantError(t, err, ErrShallow)

	_, err = blobless.Renames(diff(t, blobless, "HEAD~3", "HEAD~2"), nil)
	wantError(t, err, ErrPartial)
	_, err = treeAt(t, treeless, "HEAD~2").Files(".")
	wantError(t, err, ErrPartial)

	origin.git("checkout", "-q", "--orphan", "apart")
	origin.commit("apart")
	r := origin.open()
	_, err = r.MergeBase(resolve(t, r, "apart"), resolve(t, r, "main"))
	wantError(t, err, ErrUnrelated)
}

func wantError(t testing.TB, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got error %v, want %v", got, want)
	}
}

func TestReadsOnAfterGitRepacks(t *testing.T) {
	c := renamedTwice(t)
	r := c.open()
	c.sameTree(r, "HEAD")
	c.commit("later", "new", "new")
	c.git("gc", "-q", "--prune=now")
	c.sameTree(r, "HEAD")
	c.sameTree(r, "HEAD~4")
}
