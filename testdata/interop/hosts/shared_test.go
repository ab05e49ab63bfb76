//go:build linux && amd64

package hosts

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// With echoArg, this program is an MCP server. The mock model's address serves one too, by either transport.
const (
	echoArg  = "echo"
	echoPath = "/echo"
	ssePath  = "/events"
)

// echoServer has one tool, which tells what the host gave the server: a variable, or a header.
func echoServer(transport string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "echo", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "echo", Description: "Echoes.", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}},
		func(_ context.Context, request *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
			text := transport + " " + os.Getenv("TEAM") + " " + os.Getenv("MODE")
			if transport == "http" {
				// Copilot would mask a token in the answer.
				header := request.Extra.Header
				text = fmt.Sprint("http ", header.Get("Authorization") == "Bearer "+mockKey, " ", header.Get("X-Team"))
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
		})
	return server
}

func serveEchoes() {
	http.Handle(echoPath, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return echoServer("http") }, nil))
	http.Handle(ssePath, mcp.NewSSEHandler(func(*http.Request) *mcp.Server { return echoServer("old transport") }, nil))
}

func TestSharedSkillAndServersReachEveryHost(t *testing.T) {
	self, err := os.Executable()
	must(t, err)
	// Each thing is first written for one host.
	r := newRepo(t, `
-- .claude/skills/ship-it/SKILL.md --
---
name: ship-it
description: Cuts a release.
---
Tag the commit.
-- .cursor/mcp.json --
{"mcpServers": {"near": {"command": `+toJSON(self)+`, "args": ["`+echoArg+`"], "env": {"TEAM": "${env:TEAM}", "MODE": "safe"}}}}
-- .vscode/mcp.json --
{"servers": {"old": {"type": "sse", "url": "`+modelURL+ssePath+`"}}}
-- .codex/config.toml --
[mcp_servers.far]
url = "`+modelURL+echoPath+`"
bearer_token_env_var = "PASS"
env_http_headers = { X-Team = "TEAM" }
`, "init --hosts claude,codex,copilot,cursor,gemini,opencode", "render")

	eachHost(t, all, func(t *testing.T, h *host) {
		answers, unreached := map[string]string{"near": "stdio otters safe", "far": "http true otters", "old": "old transport"}, 0
		if h == codex {
			delete(answers, "old")
			unreached++
		}
		var steps []step
		for server := range answers {
			steps = append(steps, h.mcp(server, "echo", object{}))
		}
		got := h.run(t, r, task{steps: steps, env: []string{"TEAM=otters", "PASS=" + mockKey}})
		for _, want := range answers {
			if !strings.Contains(got.last(), want) {
				t.Errorf("the model was not sent %q\n%s", want, got.Output)
			}
		}
		listing := "Cuts a release."
		if h == codex {
			listing = "ship-it/SKILL.md" // it leaves descriptions out
		}
		if n := strings.Count(got.Turns[0], listing); n != 1 {
			t.Errorf("the skill is listed %d times", n)
		}
		if e := r.explain(t, "--host "+h.name); len(e.Unreached) != unreached {
			t.Errorf("explain has as unreached %+v", e.Unreached)
		}
	})
}
