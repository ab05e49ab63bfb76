package git

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The real git is the oracle of these tests. It must not see the settings of whoever runs them.
func TestMain(m *testing.M) {
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "GIT_") {
			os.Unsetenv(name)
		}
	}
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		os.Setenv("GIT_"+role+"_NAME", "test")
		os.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
	}
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	os.Setenv("XDG_CONFIG_HOME", os.DevNull)
	os.Exit(m.Run())
}

// A clone is a folder in which a test runs git.
type clone struct {
	t   testing.TB
	dir string
}

func newClone(t testing.TB, initFlags ...string) clone {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	c := clone{t, t.TempDir()}
	c.git(append([]string{"init", "-q", "--template=", "-b", "main"}, initFlags...)...)
	return c
}

func (c clone) in(name string) clone { return clone{c.t, filepath.Join(c.dir, name)} }

func (c clone) try(input string, args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-c", "protocol.file.allow=always", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}, args...)...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stdin, cmd.Stderr = c.dir, strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("git %v: %w: %s", args, err, &stderr)
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

func (c clone) git(args ...string) string {
	c.t.Helper()
	out, err := c.try("", args...)
	check(c.t, err)
	return out
}

// write takes pairs of a name and a text.
func (c clone) write(files ...string) {
	c.t.Helper()
	for i := 0; i < len(files); i += 2 {
		name := filepath.Join(c.dir, files[i])
		check(c.t, os.MkdirAll(filepath.Dir(name), 0o777))
		check(c.t, os.WriteFile(name, []byte(files[i+1]), 0o666))
	}
}

func (c clone) commit(subject string, files ...string) {
	c.t.Helper()
	c.write(files...)
	c.git("add", "-A")
	c.git("commit", "-q", "--allow-empty", "-m", subject)
}

func (c clone) open() *Repo {
	c.t.Helper()
	r, err := Open(c.dir, nil)
	check(c.t, err)
	c.t.Cleanup(r.Close)
	return r
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %.2000q\nwant %.2000q", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

// sameIndex compares the index with git's own listing.
func (c clone) sameIndex() {
	c.t.Helper()
	index, err := c.open().Index()
	check(c.t, err)
	var got strings.Builder
	for _, e := range index {
		tag := "H"
		if e.SkipWorktree {
			tag = "S"
		}
		fmt.Fprintf(&got, "%s %06o %s 0\t%s\x00", tag, e.Mode, e.ID, e.Path)
	}
	equal(c.t, "index of "+c.dir, got.String(), c.git("ls-files", "-t", "-s", "-z"))
}
