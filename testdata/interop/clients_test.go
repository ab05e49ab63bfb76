package interop

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// tour is what a client got from using everything that the server lists.
type tour struct {
	Tools     map[string]toolCall
	Resources map[string]string
	Prompts   map[string]string
}

// toolCall is a call with no arguments.
type toolCall struct {
	Required []string // the arguments that the tool's schema demands
	Text     string   // of the result or the error
	Failed   bool
	Value    any // structuredContent
}

const task = "Rename <b>Store</b> & its \"tests\""

func (got tour) verify(t *testing.T, revision string) {
	if len(got.Tools) < 7 || len(got.Resources) < 7 || len(got.Prompts) < 6 {
		t.Fatalf("only %d tools, %d resources and %d prompts", len(got.Tools), len(got.Resources), len(got.Prompts))
	}
	for name, call := range got.Tools {
		if len(call.Required) > 0 {
			named := slices.ContainsFunc(call.Required, func(arg string) bool { return strings.Contains(call.Text, arg) })
			if !call.Failed || !named {
				t.Errorf("%s without %v: %.200s", name, call.Required, call.Text)
			}
			continue
		}
		var payload map[string]map[string]any
		if err := json.Unmarshal([]byte(call.Text), &payload); err != nil || call.Failed || len(payload) != 3 {
			t.Errorf("%s: %v: %.200s", name, err, call.Text)
		}
		if payload["provenance"]["protocol_version"] != revision {
			t.Errorf("%s: provenance is %v", name, payload["provenance"])
		}
		var want any
		if revision >= "2025-06-18" {
			check(t, json.Unmarshal([]byte(call.Text), &want))
		}
		if !reflect.DeepEqual(call.Value, want) {
			t.Errorf("%s: structuredContent is %v, want %v", name, call.Value, want)
		}
		if got.Resources["cortexbuild://"+name] != call.Text {
			t.Errorf("%s: the resource differs from the call", name)
		}
	}
	if text := got.Tools["conformance"].Text; !strings.Contains(text, `"present":true`) {
		t.Errorf("the example's report was not served: %.200s", text)
	}
	for name, text := range got.Prompts {
		if !strings.Contains(text, task) {
			t.Errorf("prompt %s lacks the task: %s", name, text)
		}
	}
}

func TestGoSDK(t *testing.T) {
	for _, revision := range revisions {
		t.Run(revision, func(t *testing.T) {
			command, records := tapped(t, example(t))
			cmd := exec.Command(command[0], command[1:]...)
			cmd.Stderr = t.Output()
			useGoSDK(t, &mcp.CommandTransport{Command: cmd}, revision)
			validateRecords(t, revision, records)
		})
	}
}

func useGoSDK(t *testing.T, transport mcp.Transport, revision string) {
	client := mcp.NewClient(&mcp.Implementation{Name: "interop", Version: "0"}, nil)
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	check(t, err)
	defer session.Close()
	if got := session.InitializeResult(); got.ProtocolVersion != revision || got.Instructions == "" {
		t.Errorf("opened with %+v", got)
	}
	goTour(t, session).verify(t, revision)
	check(t, session.Close()) // on stdio, fails unless the server exits 0
}

func goTour(t *testing.T, session *mcp.ClientSession) tour {
	ctx := t.Context()
	got := tour{map[string]toolCall{}, map[string]string{}, map[string]string{}}
	for tool, err := range session.Tools(ctx, nil) {
		check(t, err)
		var call toolCall
		required, _ := tool.InputSchema.(map[string]any)["required"].([]any)
		for _, name := range required {
			call.Required = append(call.Required, name.(string))
		}
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool.Name})
		var refusal *jsonrpc.Error
		if errors.As(err, &refusal) {
			call.Text, call.Failed = refusal.Message, true
		} else {
			check(t, err)
			call.Text, call.Failed, call.Value = result.Content[0].(*mcp.TextContent).Text, result.IsError, result.StructuredContent
		}
		got.Tools[tool.Name] = call
	}
	for resource, err := range session.Resources(ctx, nil) {
		check(t, err)
		result, err := session.ReadResource(ctx, &mcp.ReadResourceParams{URI: resource.URI})
		check(t, err)
		got.Resources[resource.URI] = result.Contents[0].Text
	}
	_, err := session.ListResourceTemplates(ctx, nil)
	check(t, err)
	for prompt, err := range session.Prompts(ctx, nil) {
		check(t, err)
		result, err := session.GetPrompt(ctx, &mcp.GetPromptParams{Name: prompt.Name, Arguments: map[string]string{"task": task}})
		check(t, err)
		got.Prompts[prompt.Name] = result.Messages[0].Content.(*mcp.TextContent).Text
	}
	return got
}

// typeScriptClients are the clients in tour.js, and the revision that each should settle on.
var typeScriptClients = []struct{ client, revision string }{
	{"sdk", "2025-11-25"},
	{"client", "2025-11-25"},
	{"client-auto", stateless},
	{"client-pinned", stateless},
}

func TestTypeScriptClients(t *testing.T) {
	for _, c := range typeScriptClients {
		t.Run(c.client, func(t *testing.T) {
			command, records := tapped(t, example(t))
			typeScriptTour(t, c.client, "stdio", command...).verify(t, c.revision)
			validateRecords(t, c.revision, records)
		})
	}
}

func typeScriptTour(t *testing.T, client, transport string, target ...string) (got tour) {
	needNode(t, 20)
	out := pipe(t, append([]string{"node", "tour.js", client, task, transport}, target...), nil)
	check(t, json.Unmarshal([]byte(out), &got))
	return got
}

// needNode requires Node.js of at least the given major version, and the npm packages.
func needNode(t *testing.T, major int) {
	t.Helper()
	version, noNode := exec.Command("node", "--version").Output()
	_, noModules := os.Stat("node_modules/@modelcontextprotocol")
	if err := errors.Join(noNode, noModules); err != nil {
		missing(t, err.Error()+`; install Node.js and run "npm ci --ignore-scripts"`)
	}
	var got int
	if _, err := fmt.Sscanf(string(version), "v%d", &got); err != nil || got < major {
		missing(t, fmt.Sprintf("this needs Node.js %d or later, and PATH has %s", major, version))
	}
}
