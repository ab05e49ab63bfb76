package cli

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// inRepo runs a command line in dir, and returns its output if it fails.
func inRepo(t *testing.T, dir string, args ...string) error {
	var out bytes.Buffer
	if Run(t.Context(), append(args, "--repo-root", dir), func(string) string { return "" }, nil, &out, &out) != exitOK {
		return fmt.Errorf("cortexbuild %s:\n%s", strings.Join(args, " "), &out)
	}
	return nil
}

func TestOneRenderSettlesAMerge(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	rule := func(name, text string) string { return "-- .cortexbuild/rules/" + name + ".md --\n" + text + "\n" }
	for name, tt := range map[string]struct{ ours, theirs, resolved, want string }{
		"each added a rule": {rule("c", "C.") + rule("a", "A, ours."), rule("d", "D."), "", "A, ours.\n\nB.\n\nC.\n\nD.\n"},
		"both changed one":  {rule("b", "B, ours."), rule("b", "B, theirs."), rule("b", "B, agreed."), "A.\n\nB, agreed.\n"},
	} {
		for _, style := range []string{"merge", "diff3"} {
			t.Run(name+"/"+style, func(t *testing.T) {
				dir := fixture.Dir(t, rule("a", "A.")+rule("b", "B."))
				git := func(args ...string) error {
					cmd := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "merge.conflictStyle=" + style}, args...)...)
					cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
					return cmd.Run()
				}
				must := func(errs ...error) {
					t.Helper()
					for _, err := range errs {
						if err != nil {
							t.Fatal(err)
						}
					}
				}
				commit := func(files string) {
					fixture.Write(t, dir, files)
					must(inRepo(t, dir, "render"), git("add", "-A"), git("commit", "-m", "change"))
				}
				must(git("init", "-b", "main"))
				commit("")
				must(git("checkout", "-b", "theirs"))
				commit(tt.theirs)
				must(git("checkout", "main"))
				commit(tt.ours)
				if git("merge", "theirs") == nil {
					t.Fatal("the merge left no conflict to settle")
				}
				fixture.Write(t, dir, tt.resolved)
				must(inRepo(t, dir, "render"), inRepo(t, dir, "render", "--check"))
				if got := fixture.Snapshot(t, dir)["AGENTS.md"]; !strings.HasSuffix(got, "-->\n\n"+tt.want) {
					t.Errorf("AGENTS.md is\n%s", got)
				}
			})
		}
	}
}

func TestWritersAtOnceLeaveAWholeLock(t *testing.T) {
	dir := fixture.Dir(t, "-- .cortexbuild/config.json --\n{}\n-- .cortexbuild/rules/keep.txt --\n")
	var wg sync.WaitGroup
	for n := range 8 {
		wg.Go(func() {
			temp, name := filepath.Join(dir, fmt.Sprint(n)), filepath.Join(dir, ".cortexbuild", "rules", fmt.Sprint(n, ".md"))
			for _, err := range []error{
				os.WriteFile(temp, fmt.Appendf(nil, "Rule %d.\n", n), 0o666), os.Rename(temp, name),
				inRepo(t, dir, "render"), inRepo(t, dir, "import"),
			} {
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
	if err := inRepo(t, dir, "render", "--check"); err != nil || strings.Count(fixture.Snapshot(t, dir)["AGENTS.md"], "Rule ") != 8 {
		t.Errorf("%v\n%s", err, fixture.Snapshot(t, dir)["AGENTS.md"])
	}
}
