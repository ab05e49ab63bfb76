package protocol

import (
	"encoding/json"
	"fmt"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/jsonrpc"
	"cortexbuild.local/cortexbuild/tools"
)

const (
	payloadType  = "application/json"
	taskArgument = "task"
)

// fixedJSON holds the JSON that never changes for one revision, each part encoded on its first use.
type fixedJSON struct{ serverInfo, tools, readTools, resources func() []byte }

func newFixedJSON(reg *tools.Registry, rev *revision) *fixedJSON {
	return &fixedJSON{
		serverInfo: sync.OnceValue(func() []byte {
			return encode(implementation{Name: "cortexbuild", Title: rev.title("CortexBuild"), Version: artefacts.Version})
		}),
		tools:     sync.OnceValue(func() []byte { return encodeTools(reg.Tools(), rev, false) }),
		readTools: sync.OnceValue(func() []byte { return encodeTools(reg.Tools(), rev, true) }),
		resources: sync.OnceValue(func() []byte { return encodeResources(reg.Resources(), rev) }),
	}
}

// ListTools returns the result of tools/list under the default revision.
func ListTools(reg *tools.Registry) json.RawMessage {
	return fmt.Appendf(nil, `{"tools":%s}`, encodeTools(reg.Tools(), findRevision(DefaultRevision), false))
}

// ListPrompts returns the result of prompts/list under the default revision.
func ListPrompts(prompts []tools.Prompt) json.RawMessage {
	return fmt.Appendf(nil, `{"prompts":%s}`, encodePrompts(prompts, findRevision(DefaultRevision)))
}

// These types are named as the specification names them.
type (
	implementation struct {
		Name    string `json:"name"`
		Title   string `json:"title,omitempty"`
		Version string `json:"version"`
	}
	listed struct {
		Name        string `json:"name"`
		Title       string `json:"title,omitempty"`
		Description string `json:"description,omitempty"`
	}
	resource struct {
		URI string `json:"uri"`
		listed
		MimeType string `json:"mimeType"`
	}
	prompt struct {
		listed
		Arguments []promptArgument `json:"arguments"`
	}
	promptArgument struct {
		listed
		Required bool `json:"required"`
	}
)

// encodeTools appends by hand because every start waits for it. encoding/json would check
// each schema again, which took an eighth of the instructions of a start.
func encodeTools(all []*tools.Tool, rev *revision, readOnly bool) []byte {
	list := []byte{'['}
	for _, t := range all {
		if readOnly && t.Needs() != tools.Read {
			continue
		}
		if len(list) > 1 {
			list = append(list, ',')
		}
		list = jsonrpc.AppendString(append(list, `{"name":`...), t.Name)
		if rev.titles {
			list = jsonrpc.AppendString(append(list, `,"title":`...), t.Title)
		}
		list = jsonrpc.AppendString(append(list, `,"description":`...), t.Description)
		list = appendMember(list, `,"inputSchema":`, t.InputSchema())
		if rev.structured {
			list = append(list, `,"outputSchema":`+tools.OutputSchema...)
		}
		if rev.annotations {
			list = append(list, `,"annotations":{`...)
			if !rev.titles {
				list = append(jsonrpc.AppendString(append(list, `"title":`...), t.Title), ',')
			}
			// An absent hint means the risky answer, so a false one is sent too.
			reads := readOnly || t.Effect == tools.Read
			list = fmt.Appendf(list, `"readOnlyHint":%t,"destructiveHint":false,"idempotentHint":%[1]t,"openWorldHint":%t}`, reads, t.Effect == tools.Network)
		}
		list = append(list, '}')
	}
	return append(list, ']')
}

func encodeResources(all []tools.Resource, rev *revision) []byte {
	list := []resource{}
	for _, r := range all {
		list = append(list, resource{r.URI, listed{r.Name, rev.title(r.Title), r.Description}, payloadType})
	}
	return encode(list)
}

func encodePrompts(all []tools.Prompt, rev *revision) []byte {
	arguments := []promptArgument{{listed: listed{taskArgument, rev.title("Task"), "What the persona is to work on."}}}
	list := []prompt{}
	for _, p := range all {
		list = append(list, prompt{listed{p.Name, rev.title(p.Title), p.Description}, arguments})
	}
	return encode(list)
}

// encode is for values made of strings and bools, which cannot fail.
func encode(v any) []byte {
	data, _ := json.Marshal(v)
	return jsonrpc.EscapeC1(data)
}
