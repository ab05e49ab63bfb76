package artefacts

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// emptyFiles returns txtar text for empty files of these names.
func emptyFiles(names ...string) string { return "-- " + strings.Join(names, " --\n-- ") + " --\n" }

func TestWalk(t *testing.T) {
	kept := strings.Fields("a/keep.log a/top a/x.tmp a/build a-b a.go b/c/doc/x b/.git.x .cortexbuild/rules/r.md")
	ignored := strings.Fields("x.log a/y.log top build/keep.log doc/x x.tmp #hash gen/a.x gen/a.y .git/HEAD .cortexbuild/local/k .cortexbuild/reports/r")
	r := openFixture(t, emptyFiles(slices.Concat(kept, ignored, []string{"clone/.git/HEAD", "clone/f", "sub/f"})...)+
		"-- .gitignore --\n\uFEFF*.log\r\n!keep.log\n/top  \nbuild/\ndoc/x\n*.tmp\n\\#hash\n!gen/a.x\n-- a/.gitignore --\n!*.tmp\n"+
		"-- .gitmodules --\n[submodule \"s\"]\n\tpath = sub\n-- "+ConfigPath+" --\n{\"ignore\": [\"gen/*.{x,y}\"]}")
	link(t, r, "link", "a")
	tree, err := r.Walk()
	must(t, err)
	want := append(kept, ".gitignore", "a/.gitignore", ".gitmodules", ConfigPath, "link")
	if slices.Sort(want); !slices.Equal(tree.Files, want) || !slices.Equal(tree.Submodules, []string{"clone", "sub"}) {
		t.Errorf("got %q and %q, want %q", tree.Files, tree.Submodules, want)
	}
	for _, name := range slices.Concat(want, ignored) {
		if r.Ignored(name, false) == tree.Has(name) {
			t.Errorf("Ignored and Walk disagree on %s", name)
		}
	}
	if got := tree.Under("a/"); len(got) != 5 || tree.HasDir("a.go") || !tree.HasDir("b/c") {
		t.Errorf("Under(a) = %q", got)
	}
}

func TestWalkAgreesWithGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "b", "c", "a", "b", "*", "/", "/", "/**/", "?", "[ab]", "[!a]", ".c", " ", `\`, "[", "{a,b}", "[[:alpha:]]"}
	var archive strings.Builder
	for i := range 120 {
		dir := fmt.Sprint("t", i, "/")
		for _, name := range []string{"c", "ab", "b.c", "a/a", "a/c", "a/b/a", "a/b/b.c", "b/a/b", "b/a b"} {
			archive.WriteString(emptyFiles(dir + name))
		}
		for _, sub := range []string{"", "a/"} {
			archive.WriteString(emptyFiles(dir + sub + ".gitignore"))
			for range 5 {
				archive.WriteString([]string{"", "", "!", "**/"}[random.IntN(4)])
				for range 1 + random.IntN(3) {
					archive.WriteString(pieces[random.IntN(len(pieces))])
				}
				archive.WriteString("\n")
			}
		}
	}
	r := openFixture(t, archive.String())
	git := func(args ...string) string {
		cmd := exec.Command("git", append([]string{"-C", r.dir}, args...)...)
		cmd.Env = []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
		out, err := cmd.Output()
		must(t, err)
		return string(out)
	}
	git("init", "-q")
	listed := strings.Split(git("ls-files", "-zo", "--exclude-per-directory=.gitignore"), "\x00")
	tree, err := r.Walk()
	must(t, err)
	_, files := fixture.Parse(archive.String())
	for _, f := range files {
		if want := slices.Contains(listed, f.Name); tree.Has(f.Name) != want {
			top, _, _ := strings.Cut(f.Name, "/")
			outer, _ := r.ReadText(top + "/.gitignore")
			inner, _ := r.ReadText(top + "/a/.gitignore")
			t.Errorf("git lists %s: %v, under %q and %q", f.Name, want, outer, inner)
		}
	}
}

func BenchmarkWalk20000(b *testing.B) {
	var archive strings.Builder
	archive.WriteString("-- .gitignore --\n")
	for i := range 50 {
		fmt.Fprintf(&archive, "*.x%d\n/build%d/\n", i, i)
	}
	for i := range 20000 {
		archive.WriteString(emptyFiles(fmt.Sprintf("p%d/q%d/f%d.go", i/400, i/20, i)))
	}
	r := openFixture(b, archive.String())
	for b.Loop() {
		_, err := r.Walk()
		must(b, err)
	}
}

func TestWalkStopsAtItsDepth(t *testing.T) {
	deepest := strings.Repeat("d/", maxDepth)
	tree, err := openFixture(t, emptyFiles(deepest+"a", deepest+"d/a")).Walk()
	if err != nil || !slices.Equal(tree.Files, []string{deepest + "a"}) {
		t.Errorf("Walk = %v, %v", tree, err)
	}
}

func TestIgnoredSeesChangedRules(t *testing.T) {
	r := openFixture(t, "-- .gitignore --\na\n")
	settle()
	if !r.Ignored("a", false) || r.With([]Change{{Path: ".gitignore"}}).Ignored("a", false) {
		t.Error("a is ignored on disk, and not after the change")
	}
	fixture.Write(t, r.dir, "-- "+ConfigPath+" --\n{\"ignore\": [\"b\"]}")
	if !r.Ignored("b", false) {
		t.Error("the new configuration was not seen")
	}
}
