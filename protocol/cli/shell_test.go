package cli

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// A shell is a real one, with an empty home and the test binary on its PATH as cortexbuild.
type shell struct {
	t    *testing.T
	path string
	env  []string
}

func newShell(t *testing.T, name string) *shell {
	path, err := exec.LookPath(name)
	if err != nil || runtime.GOOS == "windows" {
		t.Skipf("it needs %s and symbolic links", name)
	}
	bin := t.TempDir()
	self, err := os.Executable()
	if err := errors.Join(err, os.Symlink(self, filepath.Join(bin, "cortexbuild"))); err != nil {
		t.Fatal(err)
	}
	// A binary built with -race would otherwise sleep for a second at each exit.
	return &shell{t, path, []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GORACE=atexit_sleep_ms=0"}}
}

// run returns what a script printed, on both streams, and its exit code.
func (s *shell) run(dir, script string, args ...string) (string, int) {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), s.path, append([]string{"-c", script, s.path}, args...)...)
	cmd.Dir, cmd.Env = dir, s.env
	out, err := cmd.CombinedOutput()
	if err != nil && !errors.As(err, new(*exec.ExitError)) {
		s.t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}
