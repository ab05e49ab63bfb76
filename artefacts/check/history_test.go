package check

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/rules"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func TestRemovedNamesItsCommit(t *testing.T) {
	s := tellStory(t, "removed")
	head := strings.TrimSpace(fixture.Git(t, s.dir, "rev-parse HEAD"))
	for _, f := range s.check(t) {
		if f.Commit != head {
			t.Errorf("%s was removed by %q, want %s", f.Subject, f.Commit, head)
		}
	}
}

func TestSinceNamesTheRemedy(t *testing.T) {
	s := tellStory(t, "since")
	shallow := filepath.Join(t.TempDir(), "shallow")
	gitIn(t, s.dir, "clone -q --depth 1 --no-single-branch file://"+filepath.ToSlash(s.dir)+" "+shallow)
	for _, c := range []struct{ dir, revision, remedy string }{
		{s.dir, "origin/main", "git fetch"},
		{shallow, "origin/main", "git fetch --unshallow"},
		{t.TempDir(), "HEAD", "git clone"},
	} {
		repo, tree := walkDir(t, c.dir)
		if _, err := Since(repo, tree, c.revision, Options{}); err == nil || !strings.Contains(err.Error(), c.remedy) {
			t.Errorf("got %v, want the remedy %q", err, c.remedy)
		}
	}
}

func TestHistorySaysWhatTheScanLimitLeftOut(t *testing.T) {
	fixture.Slow(t)
	inline := func(name, content string) string {
		return fmt.Sprintf("M 644 inline %s\ndata %d\n%s\n", name, len(content), content)
	}
	// The function goes in the second commit. The last deletes so many copies of a file of 1 MiB.
	checkAfterDeleting := func(copies int) *Result {
		commits := make([]string, 210)
		commits[0] = inline("AGENTS.md", "Call `RunJob`.") + inline("job.go", "package p\n\nfunc RunJob() {}\n")
		commits[1] = inline("job.go", "package p\n")
		for i := range copies {
			commits[208] += fmt.Sprintf("M 644 :1 big/%d.go\n", i)
		}
		commits[209] = "D big\n"
		stream := fmt.Sprintf("blob\nmark :1\ndata %d\n%s\n", 1<<20, make([]byte, 1<<20))
		for i, changes := range commits {
			stream += fmt.Sprintf("commit refs/heads/main\ncommitter t <t@example.com> %d +0000\ndata 0\n%s", 1_600_000_000+i, changes)
		}
		dir := importedClone(t, stream)
		gitIn(t, dir, "reset -q --hard")
		repo, tree := walkDir(t, dir)
		return Run(repo, tree, Options{})
	}
	if got := checkAfterDeleting(1); got.History != "full" || got.Unread != "" || len(got.Findings) != 1 {
		t.Errorf("below the limit: %+v", got)
	}
	if got := checkAfterDeleting(256); got.History != "limited" || !strings.Contains(got.Unread, "newest 199 commits") || len(got.Findings) != 0 {
		t.Errorf("at the limit: %+v", got)
	}
}

// randomRepository commits instructions that name files in many ways, and then takes files away in three commits.
func randomRepository(t *testing.T, seed uint64) (dir string, files []string) {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	var archive, text strings.Builder
	for i := range 40 {
		name := fmt.Sprintf("%s/%s%d.go", pick("src", "src/store", "lib/pay", "cmd"), pick("cart", "tax"), i%12)
		if i%4 > 0 && !slices.Contains(files, name) {
			files = append(files, name)
			fmt.Fprintf(&archive, "-- %s --\npackage p\n\nfunc RunJob%d() {}\n", name, i)
		}
		form := pick("Read `%s`.", "See [this](%s).", "It is in %s now.", "Create `%s`.", "For example, `%s`.", "```sh\ngo run %s\n```")
		fmt.Fprintf(&text, form+"\n\nCall `RunJob%d`.\n\n", pick(name, name, filepath.Base(name)), i)
	}
	dir = fixture.Dir(t, archive.String()+"-- CLAUDE.md --\n"+text.String())
	gitIn(t, dir, "init -q", "commit")
	random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
	for range 3 {
		gitIn(t, dir, "rm -q "+files[0], "mv "+files[1]+" "+files[1]+"x", "commit -qm step")
		files = files[2:]
	}
	return dir, files
}

// gravities returns 1 for a warning and 2 for an error, by what is found and how often it was before.
func gravities(t *testing.T, dir string) map[string]int {
	found := map[string]int{}
	for _, f := range (&story{dir: dir}).check(t) {
		id := f.Rule + " " + f.Subject
		found[id] = max(found[id], 1+slices.Index([]string{Warning, Error}, f.Severity))
	}
	return found
}

func wantNoneLowered(t *testing.T, change string, before, after map[string]int) {
	t.Helper()
	for id, gravity := range before {
		if after[id] < gravity {
			t.Errorf("%s lowers %s from %d to %d", change, id, gravity, after[id])
		}
	}
}

func TestNothingLowersAFinding(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			dir, files := randomRepository(t, seed)
			found := gravities(t, dir)
			if len(found) < 10 {
				t.Fatalf("only %d findings", len(found))
			}
			for depth := 1; depth <= 2; depth++ {
				shallow := filepath.Join(t.TempDir(), "shallow")
				gitIn(t, dir, fmt.Sprintf("clone -q --depth %d file://%s %s", depth, filepath.ToSlash(dir), shallow))
				wantNoneLowered(t, "more history", gravities(t, shallow), found)
			}
			then := func(change string, err error) {
				if err != nil {
					t.Fatal(err)
				}
				after := gravities(t, dir)
				wantNoneLowered(t, change, found, after)
				found = after
			}
			text := "# Été\n\n" + fixture.Snapshot(t, dir)["CLAUDE.md"] + strings.Repeat("If it was removed, create a new `example/gone.md`.\n\n", 40)
			then("unrelated text", os.WriteFile(filepath.Join(dir, "CLAUDE.md"), []byte(text), 0o666))
			then("init", adopt(dir))
			for _, name := range files[:12] {
				then("deleting "+name, os.Remove(filepath.Join(dir, name)))
			}
		})
	}
}

// adopt does what init does.
func adopt(dir string) error {
	w, err := artefacts.OpenWriter(dir)
	if err != nil {
		return err
	}
	defer w.Close()
	job, err := rules.Init(w.Repo, nil, nil)
	if err != nil {
		return err
	}
	return job.Apply(w)
}

func TestBaselineFollowsItsText(t *testing.T) {
	const debt = "Queries live in `src/gone.c`.\n"
	for name, c := range map[string]struct {
		change func(dir string) error
		fresh  int
	}{
		"init": {adopt, 0},
		"rename": {func(dir string) error {
			return os.Rename(filepath.Join(dir, "AGENTS.md"), filepath.Join(dir, "GEMINI.md"))
		}, 0},
		"reworded": {func(dir string) error {
			return os.WriteFile(filepath.Join(dir, "AGENTS.md"), []byte("\nSee `src/gone.c`."), 0o666)
		}, 0},
		"copy": {func(dir string) error { return os.WriteFile(filepath.Join(dir, "GEMINI.md"), []byte(debt), 0o666) }, 1},
	} {
		s := &story{dir: fixture.Dir(t, "-- src/a.c --\n-- AGENTS.md --\n"+debt)}
		baseline := NewBaseline(s.check(t))
		if err := c.change(s.dir); err != nil {
			t.Fatal(err)
		}
		repo, _ := walkDir(t, s.dir)
		if fresh, unused := baseline.Filter(repo, s.check(t)); len(baseline.Findings) != 1 || len(fresh) != c.fresh || unused != 0 {
			t.Errorf("%s: %v leaves %v, and %d unused", name, baseline, fresh, unused)
		}
	}
}

func TestPolicySetsSeverities(t *testing.T) {
	const files = "-- AGENTS.md --\n[a](gone.md) and `src/gone.c`\n-- src/a.c --\n-- .cortexbuild/config.json --\n"
	for rules, want := range map[string]string{
		`"link": "warning", "path": "off"`: "warning gone.md",
		`"links": "off"`:                   "error gone.md; error src/gone.c; error .cortexbuild/config.json",
	} {
		if got := briefly(runIn(t, fixture.Dir(t, files+`{"format": 1, "check": {"rules": {`+rules+`}}}`), Options{})); got != want {
			t.Errorf("%s: got %q, want %q", rules, got, want)
		}
	}
}
