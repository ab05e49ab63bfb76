// Package interop tests the built binary against other people's MCP clients and the published schemas.
// It is a module of its own, so that the product depends on none of them.
//
// Begin with clients_test.go. Each client starts the server through the tap in this file,
// and schema_test.go then validates all that the tap recorded. http_test.go takes the same clients over HTTP,
// and a2a_test.go talks to the agents of a2a_agents_test.go, which are built on the official A2A SDKs.
package interop

import (
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const stateless = "2026-07-28"

var revisions = []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", stateless}

// binary is the path of the product, built for this run.
var binary string

func TestMain(m *testing.M) {
	if len(os.Args) > 3 && os.Args[1] == "tap" {
		if err := tap(os.Args[2], os.Args[3:]); err != nil {
			log.Fatal(err)
		}
		return
	}
	dir, err := os.MkdirTemp("", "interop")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "cortexbuild.exe") // Windows needs the suffix, and no other system minds it
	if out, err := exec.Command("go", "build", "-C", "../..", "-o", binary, ".").CombinedOutput(); err != nil {
		log.Panicf("building the binary: %v\n%s", err, out)
	}
	m.Run()
}

// tap runs a server and records both directions in dir. The files are named
// by process, because one client starts a second server just to probe it.
func tap(dir string, command []string) error {
	name := filepath.Join(dir, fmt.Sprint(os.Getpid()))
	requests, err := os.Create(name + ".in")
	if err != nil {
		return err
	}
	replies, err := os.Create(name + ".out")
	if err != nil {
		return err
	}
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir // as hosts do, start it far from the repository
	cmd.Stdin, cmd.Stdout, cmd.Stderr = io.TeeReader(os.Stdin, requests), io.MultiWriter(replies, os.Stdout), os.Stderr
	return cmd.Run()
}

// tapped returns a command line that serves root, and the folder in which its traffic is recorded.
func tapped(t *testing.T, root string) (command []string, records string) {
	self, err := os.Executable()
	check(t, err)
	records = t.TempDir()
	return []string{self, "tap", records, binary, "mcp", "serve", "--repo-root", root}, records
}

// example returns a freshly assessed copy of the example repository.
func example(t *testing.T) string {
	root := t.TempDir()
	check(t, os.CopyFS(root, os.DirFS("../example")))
	pipe(t, []string{binary, "assess", "--repo-root", root}, nil)
	return root
}

// pipe runs a command on the given lines and returns all that it printed.
func pipe(t *testing.T, command []string, lines []string, env ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Env, cmd.Stdin, cmd.Stderr = append(os.Environ(), env...), strings.NewReader(strings.Join(lines, "\n")+"\n"), t.Output()
	out, err := cmd.Output()
	check(t, err)
	return string(out)
}

// missing skips a test that lacks something, except in CI, where a skip would pass unnoticed.
func missing(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(what)
	}
	t.Skip(what)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
