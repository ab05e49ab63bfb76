package cli

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// TestMain lets the test binary be the program: for the doctor's handshake, and for a shell that finds it by a link.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "mcp" || filepath.Base(os.Args[0]) == "cortexbuild" {
		os.Exit(Run(context.Background(), os.Args[1:], os.Getenv, os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

func TestDoctorReadsEachEntryAsItsHostWould(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the fixtures need links and an executable bit")
	}
	const (
		claude, vscode, cursor, gemini = ".mcp.json", ".vscode/mcp.json", ".cursor/mcp.json", ".gemini/settings.json"
		desktop                        = "home/.config/Claude/claude_desktop_config.json"
		serve                          = `"command": "cortexbuild", "args": ["mcp", "serve"`
	)
	for _, c := range []struct{ file, entry, want string }{
		{claude, serve + `]`, "ok    claude command: cortexbuild is this binary"},
		{claude, serve + `, "--repo-root", "${UNSET:-.}"]`, "ok    claude root"},
		{claude, serve + `, "--repo-root", "${workspaceFolder}"]`, "fail  claude root: --repo-root ${workspaceFolder} holds a variable"},
		{claude, serve + `, "--repo-root", "/${SECRET}"]`, "fail  claude root: --repo-root /${SECRET} does not exist"},
		{claude, serve + `, "--repo-root=bin"]`, "fail  claude root: --repo-root bin is not this repository"},
		{cursor, serve + `, "--repo-root", "${workspaceFolder}"]`, "ok    cursor root"},
		{cursor, serve + `, "--repo-root", "${userHome}/.."]`, "ok    cursor root"},
		{cursor, serve + `, "--repo-root", "."]`, "fail  cursor root: --repo-root . depends on where"},
		{desktop, serve + `]`, "fail  claude-desktop root: with no --repo-root"},
		{gemini, serve + `, "--repo-root", ".."], "cwd": "$HOME"`, "ok    gemini root"},
		{vscode, serve + `]`, `fail  vscode entry: .vscode/mcp.json has the entry under "mcpServers", but VS Code reads "servers"`},
		{claude, serve + `, "--tolsets", "repo"]`, "fail  claude arguments: unknown flag --tolsets"},
		{claude, serve + `, "--toolsets", "nonsense"]`, "fail  claude arguments"},
		{claude, `"command": "cortexbuild", "args": ["hunter2"]`, "fail  claude arguments: they do not start"},
		{claude, serve + `], "env": {"PATH": "/nowhere"}`, "fail  claude command: cortexbuild is not on PATH"},
		{claude, `"command": "cortexbuild mcp serve hunter2"`, "fail  claude command: the command holds its arguments"},
		{claude, `"command": "./plain"`, "fail  claude command: ./plain is not executable"},
		{cursor, `"command": "./bin/other"`, "fail  cursor command: ./bin/other is a relative path"},
		{claude, `"command": "other"`, "warn  claude command: other is another program"},
		{claude, `"args": []`, "fail  claude command: the entry has no command"},
		{claude, `"url": "http://localhost/hunter2"`, "skip  claude entry"},
		{claude, serve, "fail  claude entry: .mcp.json:1"},
		{claude, serve + `], "env": {"CORTEXBUILD_LICENSE_REQUIRED": "1"}`, "fail  claude license: license required"},
		{claude, serve + `], "env": {"CORTEXBUILD_MCP_TOKEN": "hunter2"}`, "fail  claude guard: unauthorized"},
		{claude, serve + `], "env": {"CORTEXBUILD_MCP_TOKEN": "hunter2", "CORTEXBUILD_MCP_AUTHORIZATION": "Bearer ${SECRET}"}`, "ok    claude guard: on"},
	} {
		if c.file == desktop && runtime.GOOS == "darwin" {
			c.file = strings.Replace(desktop, ".config", "Library/Application Support", 1)
		}
		dir := fixture.Dir(t, "-- .git/HEAD --\n-- plain --\n-- home/file --\n-- bin/other --\n#!/bin/sh\n: > \"$0.ran\"\n-- "+c.file+" --\n"+
			`{"mcpServers": {"cortexbuild": {`+c.entry+"}}}\n")
		self, _ := os.Executable()
		for _, err := range []error{os.Symlink(self, dir+"/bin/cortexbuild"), os.Chmod(dir+"/bin/other", 0o755)} {
			if err != nil {
				t.Fatal(err)
			}
		}
		env := map[string]string{"PATH": filepath.Join(dir, "bin"), "HOME": filepath.Join(dir, "home"), "SECRET": "hunter2"}
		var out strings.Builder
		code := Run(t.Context(), []string{"mcp", "doctor", "--repo-root", dir}, func(name string) string { return env[name] }, nil, &out, &out)
		_, notRun := os.Stat(dir + "/bin/other.ran")
		if got := out.String(); !strings.Contains(got, c.want) || (code == exitFailure) != strings.HasPrefix(c.want, "fail") || strings.Contains(got, "hunter2") || notRun == nil {
			t.Errorf("%s: want %q, got exit %d:\n%s", c.entry, c.want, code, got)
		}
	}
}
