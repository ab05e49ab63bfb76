package protocol

import (
	"encoding/json"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/tools"
)

const (
	payloadType  = "application/json"
	taskArgument = "task"
)

// canned holds the JSON that never changes for one revision, each part encoded on its first use.
type canned struct{ serverInfo, tools, readTools, resources func() []byte }

func newCanned(reg *tools.Registry, rev *revision) *canned {
	return &canned{
		serverInfo: sync.OnceValue(func() []byte {
			return encode(implementation{Name: "cortexbuild", Title: rev.title("CortexBuild"), Version: artefacts.Version})
		}),
		tools:     sync.OnceValue(func() []byte { return encodeTools(reg.Tools(), rev, false) }),
		readTools: sync.OnceValue(func() []byte { return encodeTools(reg.Tools(), rev, true) }),
		resources: sync.OnceValue(func() []byte { return encodeResources(reg.Resources(), rev) }),
	}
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
	tool struct {
		listed
		InputSchema  json.RawMessage  `json:"inputSchema"`
		OutputSchema json.RawMessage  `json:"outputSchema,omitempty"`
		Annotations  *toolAnnotations `json:"annotations,omitempty"`
	}
	// An absent hint means the risky answer, so a false one is sent too.
	toolAnnotations struct {
		Title       string `json:"title,omitempty"`
		ReadOnly    bool   `json:"readOnlyHint"`
		Destructive bool   `json:"destructiveHint"`
		Idempotent  bool   `json:"idempotentHint"`
		OpenWorld   bool   `json:"openWorldHint"`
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

func encodeTools(all []*tools.Tool, rev *revision, readOnly bool) []byte {
	list := []tool{}
	for _, t := range all {
		if readOnly && t.Needs() != tools.Read {
			continue
		}
		entry := tool{listed: listed{t.Name, rev.title(t.Title), t.Description}, InputSchema: t.InputSchema()}
		if rev.structured {
			entry.OutputSchema = json.RawMessage(tools.OutputSchema)
		}
		if rev.annotations {
			reads := readOnly || t.Effect == tools.Read
			entry.Annotations = &toolAnnotations{ReadOnly: reads, Idempotent: reads, OpenWorld: t.Effect == tools.Network}
			if !rev.titles {
				entry.Annotations.Title = t.Title
			}
		}
		list = append(list, entry)
	}
	return encode(list)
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

// encode panics if it fails, which only a tool with a malformed schema can cause.
func encode(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}
