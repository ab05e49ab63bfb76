package protocol

// Each test here holds a rule whose breach is known to break a real host, though MCP may allow it.
// The rules about errors, ids, notifications and the handshake are in the transcripts.

import (
	"encoding/json"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/jsonrpc"
	"cortexbuild.local/cortexbuild/tools"
)

func resultOf(t *testing.T, s *Server, method, params string) jsonrpc.Value {
	t.Helper()
	reply := pipe(t, s, request(1, method, params))
	if !json.Valid([]byte(reply)) || jsonrpc.Value(reply).Get("result") == nil {
		t.Fatalf("%s %s: got %s", method, params, reply)
	}
	return jsonrpc.Value(reply).Get("result")
}

func builtinServer(t *testing.T) (*Server, []jsonrpc.Value) {
	s := newServer(t, openRepo(t, "-- README.md --\n# Demo\n"), nil, io.Discard, tools.Builtin()...)
	listed := slices.Collect(resultOf(t, s, "tools/list", "").Get("tools").Elements())
	// Some hosts take only 40 tools from all their servers together.
	if len(listed) == 0 || len(listed) > 20 {
		t.Fatalf("%d tools are listed", len(listed))
	}
	return s, listed
}

func TestToolNamesSuitModelAPIs(t *testing.T) {
	_, listed := builtinServer(t)
	portable := regexp.MustCompile(`^"[a-zA-Z][a-zA-Z0-9_]{0,39}"$`)
	for _, tool := range listed {
		if !portable.Match(tool.Get("name")) {
			t.Errorf("%s is not a portable name", tool.Get("name"))
		}
	}
}

func TestSchemasSuitModelAPIs(t *testing.T) {
	var walk func(schema jsonrpc.Value)
	walk = func(schema jsonrpc.Value) {
		for key := range schema.Members() {
			if !slices.Contains([]string{"type", "description", "properties", "required", "items", "enum"}, string(key)) {
				t.Errorf("%q is not portable: %s", key, schema)
			}
		}
		kind, single := schema.Get("type").Text()
		if !single || schema.Get("enum") != nil && kind != "string" {
			t.Errorf("want one type, and an enum only of strings: %s", schema)
		}
		if kind == "array" {
			walk(schema.Get("items"))
		}
		for _, property := range schema.Get("properties").Members() {
			walk(property)
		}
	}
	_, listed := builtinServer(t)
	for _, tool := range listed {
		for _, key := range []string{"inputSchema", "outputSchema"} {
			if walk(tool.Get(key)); string(tool.Get(key).Get("type")) != `"object"` {
				t.Errorf("%s: the root of %s is not an object", tool.Get("name"), key)
			}
		}
	}
}

func TestEachFormHoldsTheWholeAnswerAndIsSmall(t *testing.T) {
	s, listed := builtinServer(t)
	for _, tool := range listed {
		if tool.Get("inputSchema").Get("required") != nil {
			continue
		}
		result := resultOf(t, s, "tools/call", `"name":`+string(tool.Get("name")))
		text, _ := slices.Collect(result.Get("content").Elements())[0].Get("text").Text()
		structured := result.Get("structuredContent")
		if text != string(structured) || len(text) > 16<<10 {
			t.Errorf("%s: got %s", tool.Get("name"), result)
		}
		for section := range tool.Get("outputSchema").Get("required").Elements() {
			if name, _ := section.Text(); !structured.Get(name).IsObject() {
				t.Errorf("%s lacks %s", tool.Get("name"), name)
			}
		}
	}
}

func TestEveryListIsAnsweredEvenWhenEmpty(t *testing.T) {
	s := newServer(t, nil, nil, io.Discard)
	for method, key := range map[string]string{
		"tools/list": "tools", "resources/list": "resources", "resources/templates/list": "resourceTemplates", "prompts/list": "prompts",
	} {
		result := resultOf(t, s, method, modern)
		if !result.Get(key).IsArray() || string(result.Get("ttlMs")) != "0" || result.Get("cacheScope") == nil ||
			result.Get("resultType") == nil || result.Get("nextCursor") != nil {
			t.Errorf("%s: got %s", method, result)
		}
	}
}

func TestToolThatUsesTheNetworkSaysSo(t *testing.T) {
	const want = `{"readOnlyHint":false,"destructiveHint":false,"idempotentHint":false,"openWorldHint":true}`
	if got := resultOf(t, newServer(t, nil, nil, io.Discard, actor("dial", tools.Network, nil)), "tools/list", ""); !strings.Contains(string(got), want) {
		t.Errorf("got %s", got)
	}
}

func TestWindowsInputGetsPlainOutput(t *testing.T) {
	ping := strings.TrimSpace(request(0, "ping", ""))
	got := pipe(t, newServer(t, nil, nil, io.Discard), "\uFEFF"+ping+"\r\n\r\n\uFEFF"+ping)
	if want := strings.Repeat(`{"jsonrpc":"2.0","id":0,"result":{}}`+"\n", 2); got != want {
		t.Errorf("got %q", got)
	}
}
