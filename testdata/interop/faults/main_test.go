//go:build linux

// Package faults runs the built binary on scratch repositories where things go wrong.
// It checks that nothing is lost, hangs, panics or leaves the root, that errors say where
// and what to do, and that the next run recovers.
//
// Begin with commands_test.go, the table of what is run. interrupt_test.go stops each writer
// part-way, and files_test.go puts odd things where files should be.
// A seeded sample of the cases runs by default, and all of them with CORTEXBUILD_FAULTS=1.
package faults

import (
	"bytes"
	"context"
	"crypto/sha256"
	"io/fs"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	hung   = time.Minute // far longer than any command needs on a busy machine
	nobody = 65534       // root would pass every permission check
)

var (
	binary string
	all    = os.Getenv("CORTEXBUILD_FAULTS") == "1"
	isRoot = os.Getuid() == 0
)

// init turns this program into the command in its arguments, under a restriction. Only init is sure of the first thread.
func init() {
	if len(os.Args) < 4 || os.Args[1] != "restrict" {
		return
	}
	size, err := strconv.ParseUint(os.Args[2], 10, 64)
	if err == nil {
		err = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: size})
	} else {
		err = stopAtChanges()
	}
	if err == nil {
		err = syscall.Exec(os.Args[3], os.Args[3:], os.Environ())
	}
	log.Panic(err)
}

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "faults")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	if err := os.Chmod(dir, 0o755); err != nil {
		log.Panic(err)
	}
	binary = filepath.Join(dir, "cortexbuild")
	if out, err := exec.Command("go", "build", "-C", "../../..", "-o", binary, ".").CombinedOutput(); err != nil {
		log.Panicf("building the binary: %v\n%s", err, out)
	}
	m.Run()
}

// sample returns n of the cases, or all of them with CORTEXBUILD_FAULTS=1.
func sample[T any](t *testing.T, cases []T, n int) []T {
	if all {
		return cases
	}
	return pick(t, cases, n)
}

// pick returns up to n of the cases at random, seeded by the test's name.
func pick[T any](t *testing.T, cases []T, n int) []T {
	var picked []T
	for _, i := range rand.New(rand.NewChaCha8(sha256.Sum256([]byte(t.Name())))).Perm(len(cases))[:min(n, len(cases))] {
		picked = append(picked, cases[i])
	}
	return picked
}

// files maps a slash path to its content.
type files map[string]string

// scratch is a repository, in a folder that is also the command's home and holds nothing else of use.
type scratch struct {
	*testing.T
	home, root string
}

func newScratch(t *testing.T, content files) scratch {
	// In memory, syncing costs nothing. A killed process leaves the same files either way.
	home, err := os.MkdirTemp("/dev/shm", "faults")
	if err != nil {
		home, err = os.MkdirTemp("", "faults")
	}
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(home) })
	must(t, os.Chmod(home, 0o755))
	s := scratch{t, home, filepath.Join(home, "repo")}
	s.write(content)
	return s
}

func (s scratch) path(name string) string { return filepath.Join(s.root, name) }

func (s scratch) write(content files) {
	for name, text := range content {
		must(s.T, os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
		must(s.T, os.WriteFile(s.path(name), []byte(text), 0o644))
	}
}

// read returns the regular files below dir, but for those too large to hold.
func read(t *testing.T, dir string) files {
	found := files{}
	must(t, filepath.WalkDir(dir, func(name string, d fs.DirEntry, err error) error {
		if err != nil || !d.Type().IsRegular() {
			return err
		}
		if info, err := d.Info(); err != nil || info.Size() >= huge {
			return err
		}
		text, err := os.ReadFile(name)
		if strings.Contains(name, "/local/packs/") { // it records a folder's full path
			text = bytes.ReplaceAll(text, []byte(dir), nil)
		}
		found[strings.TrimPrefix(name, dir+"/")] = string(text)
		return err
	}))
	return found
}

// command is not yet started. It has no environment but a home of its own.
func (s scratch) command(c command) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.Context(), hung)
	s.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, binary, append(strings.Split(c.line, " "), "--repo-root", s.root)...)
	cmd.Dir, cmd.Env, cmd.Stdin = s.root, []string{"HOME=" + s.home}, strings.NewReader(c.input)
	return cmd
}

// restricted is command under "stop-at-changes", or a limit on the size of files, in bytes.
func (s scratch) restricted(c command, restriction string) *exec.Cmd {
	self, err := os.Executable()
	must(s.T, err)
	cmd := s.command(c)
	cmd.Path, cmd.Args = self, append([]string{self, "restrict", restriction}, cmd.Args...)
	return cmd
}

// finish runs a command to its end, which must come, and not by a panic.
func (s scratch) finish(cmd *exec.Cmd) (output string, ok bool) {
	s.Helper()
	out, err := cmd.CombinedOutput()
	if code := cmd.ProcessState.ExitCode(); code != 0 && code != 1 || strings.Contains(string(out), "goroutine ") || strings.Contains(string(out), "-32603") {
		s.Fatalf("%q hung or crashed: %v\n%.2000s", cmd.Args[1:], err, out)
	}
	return string(out), err == nil
}

func (s scratch) run(c command) (output string, ok bool) {
	s.Helper()
	return s.finish(s.command(c))
}

func (s scratch) succeed(commands ...command) {
	s.Helper()
	for _, c := range commands {
		if out, ok := s.run(c); !ok {
			s.Fatalf("%s failed:\n%.2000s", c.line, out)
		}
	}
}

// disown gives the repository to the user that unprivileged commands run as.
func (s scratch) disown() {
	if isRoot {
		must(s.T, filepath.WalkDir(s.home, func(name string, _ fs.DirEntry, _ error) error { return os.Lchown(name, nobody, nobody) }))
	}
}

func unprivileged(cmd *exec.Cmd) *exec.Cmd {
	if isRoot {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
