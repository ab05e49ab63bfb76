package interop

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// TestFirstStepsInACloneAndAWorktree uses the example, or the repository that CLONE_FROM names.
func TestFirstStepsInACloneAndAWorktree(t *testing.T) {
	origin := os.Getenv("CLONE_FROM")
	if origin == "" {
		origin = example(t)
		for _, command := range []string{"init -q", "add .", "commit -qm first"} {
			fixture.Git(t, origin, command)
		}
	}
	top := t.TempDir()
	fixture.Git(t, top, "clone -q "+origin+" clone")
	fixture.Git(t, top, "-C clone worktree add -q ../linked")
	var findings []string
	for _, name := range []string{"clone", "linked"} {
		root := filepath.Join(top, name)
		command := func(words ...string) []string { return append([]string{binary}, append(words, "--repo-root", root)...) }
		pipe(t, command("init"), nil)
		pipe(t, command("render"), nil)
		out, _ := exec.Command(binary, command("check")[1:]...).Output() // a finding is exit 1
		findings = append(findings, string(out))

		client := mcp.NewClient(&mcp.Implementation{Name: "interop", Version: "0"}, nil)
		session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: exec.Command(binary, command("mcp", "serve")[1:]...)}, nil)
		check(t, err)
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "surface"})
		check(t, err)
		if text := result.Content[0].(*mcp.TextContent).Text; result.IsError || !strings.Contains(text, `"conformance":{"present":true`) {
			t.Errorf("%s: surface answered %s", name, text)
		}
		check(t, session.Close())
	}
	t.Log(findings[0])
	if findings[0] != findings[1] || !strings.Contains(findings[0], "checked") {
		t.Errorf("in the worktree, check printed\n%s", findings[1])
	}
}
