package interop

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// results names the schema's definition of each method's result.
var results = map[string]string{
	"initialize":               "InitializeResult",
	"ping":                     "EmptyResult",
	"server/discover":          "DiscoverResult",
	"tools/list":               "ListToolsResult",
	"tools/call":               "CallToolResult",
	"resources/list":           "ListResourcesResult",
	"resources/templates/list": "ListResourceTemplatesResult",
	"resources/read":           "ReadResourceResult",
	"prompts/list":             "ListPromptsResult",
	"prompts/get":              "GetPromptResult",
}

// spec is one revision's published schema.
type spec struct {
	compiler *jsonschema.Compiler
	prefix   string
}

// loadSpec closes every definition that lists its properties. As published they accept
// any other, and so would let a field of a later revision through.
func loadSpec(t *testing.T, revision string) *spec {
	text, err := os.ReadFile(filepath.Join(os.Getenv("CORTEXBUILD_SPEC_DIR"), "mcp-"+revision+".schema.json"))
	if err != nil {
		missing(t, fmt.Sprintf("%v; set CORTEXBUILD_SPEC_DIR to the folder of the MCP schemas", err))
	}
	var doc map[string]any
	check(t, json.Unmarshal(text, &doc))
	section := "$defs"
	if doc[section] == nil {
		section = "definitions"
	}
	for _, each := range doc[section].(map[string]any) {
		if def := each.(map[string]any); def["properties"] != nil && def["additionalProperties"] == nil {
			def["additionalProperties"] = false
		}
	}
	s := &spec{jsonschema.NewCompiler(), "urn:mcp#/" + section + "/"}
	check(t, s.compiler.AddResource("urn:mcp", doc))
	return s
}

func (s *spec) validate(definition, text string) error {
	schema, err := s.compiler.Compile(s.prefix + definition)
	if err != nil {
		return err
	}
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		return err
	}
	return schema.Validate(value)
}

type message struct {
	ID     json.RawMessage
	Method string
	Result json.RawMessage
	Error  *struct{ Code int }
}

// messages reads lines that each hold a message or a batch.
func messages(t *testing.T, lines string) (all []message) {
	for line := range strings.Lines(lines) {
		if line[0] != '[' {
			line = "[" + line + "]"
		}
		var batch []message
		check(t, json.Unmarshal([]byte(line), &batch))
		all = append(all, batch...)
	}
	return all
}

// validateRecords validates every reply that the tap recorded, and that every request got one.
func validateRecords(t *testing.T, revision, records string) {
	t.Helper()
	s := loadSpec(t, revision)
	files, _ := filepath.Glob(filepath.Join(records, "*.in"))
	validated := 0
	for _, file := range files {
		requests, err := os.ReadFile(file)
		check(t, err)
		replies, err := os.ReadFile(strings.TrimSuffix(file, ".in") + ".out")
		check(t, err)
		waiting := map[string]string{}
		for _, m := range messages(t, string(requests)) {
			if m.ID != nil {
				waiting[string(m.ID)] = m.Method
			}
		}
		for line := range strings.Lines(string(replies)) {
			check(t, s.validate("JSONRPCMessage", line))
			for _, m := range messages(t, line) {
				method, asked := waiting[string(m.ID)]
				if !asked {
					t.Fatalf("nothing asked for %.200s", line)
				}
				if m.Error == nil {
					check(t, s.validate(results[method], string(m.Result)))
				}
				delete(waiting, string(m.ID))
				validated++
			}
		}
		if len(waiting) > 0 {
			t.Errorf("never answered: %v", waiting)
		}
	}
	if validated == 0 {
		t.Fatal("no reply was recorded")
	}
	t.Logf("%d replies are valid", validated)
}

func TestValidationRefusesAnotherRevisionsFields(t *testing.T) {
	const result = `{"content":[],"structuredContent":{}}`
	for revision, valid := range map[string]bool{"2025-03-26": false, "2025-06-18": true, stateless: false} {
		if err := loadSpec(t, revision).validate("CallToolResult", result); (err == nil) != valid {
			t.Errorf("%s: got %v, want valid = %v", revision, err, valid)
		}
	}
}

// conversation returns requests, many of which no SDK would send, in one revision.
func conversation(revision string) []string {
	var lines []string
	meta := `"_meta":{"progressToken":1}`
	if revision == stateless {
		meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"` + revision + `","io.modelcontextprotocol/clientCapabilities":{}}`
	}
	for id, r := range [][2]string{
		{"initialize", `"protocolVersion":"` + revision + `",`},
		{"ping"}, {"server/discover"}, {"unknown"},
		{"tools/list"}, {"tools/list", `"cursor":"x",`},
		{"tools/call"}, {"tools/call", `"name":"surface",`}, {"tools/call", `"name":"conformance",`},
		{"tools/call", `"name":"unknown",`}, {"tools/call", `"name":"drift","arguments":{"unknown":1},`},
		{"resources/read", `"uri":"cortexbuild://conformance",`}, {"resources/read", `"uri":"cortexbuild://unknown",`},
		{"prompts/get", `"name":"unknown",`}, {"prompts/get", `"name":"critic","arguments":{"task":1},`},
	} {
		lines = append(lines, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s%s}}`, id, r[0], r[1], meta))
	}
	if revision == "2025-03-26" {
		lines = append(lines, `[{"jsonrpc":"2.0","id":"a","method":"ping"},{"jsonrpc":"2.0","id":"b","method":"prompts/list"}]`)
	}
	return append(lines, `{"jsonrpc":"2.0","id":"v","method":"tools/list","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2099-01-01"}}}`)
}

func TestRepliesAreValidWhateverTheRepository(t *testing.T) {
	damaged := example(t)
	check(t, os.WriteFile(filepath.Join(damaged, ".cortexbuild/reports/conformance.json"), []byte("<<<<<<< HEAD\n"), 0o644))
	for _, revision := range revisions {
		for name, root := range map[string]string{"example": example(t), "empty": t.TempDir(), "damaged": damaged} {
			t.Run(revision+"/"+name, func(t *testing.T) {
				command, records := tapped(t, root)
				pipe(t, command, conversation(revision))
				validateRecords(t, revision, records)
			})
		}
	}
}

func TestGuardRefusesEveryRequest(t *testing.T) {
	for _, revision := range revisions {
		t.Run(revision, func(t *testing.T) {
			command, records := tapped(t, t.TempDir())
			for _, m := range messages(t, pipe(t, command, conversation(revision), "CORTEXBUILD_MCP_TOKEN=example")) {
				if m.Error == nil || m.Error.Code != -32001 {
					t.Errorf("request %s got %s %v", m.ID, m.Result, m.Error)
				}
			}
			validateRecords(t, revision, records)
		})
	}
}
