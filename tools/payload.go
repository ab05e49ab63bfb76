package tools

import (
	"bytes"
	"encoding/json"

	"cortexbuild.local/cortexbuild/artefacts"
)

// A Payload is a tool's answer, encoded once for both of the places that MCP puts it.
type Payload struct {
	JSON   []byte // one object on one line
	Quoted []byte // the same, as a JSON string
}

type envelope struct {
	Analysis   any        `json:"analysis"`
	Guidance   Guidance   `json:"agent_guidance"`
	Provenance provenance `json:"provenance"`
}

// Guidance tells an agent what to do with an answer.
type Guidance struct {
	Summary string   `json:"summary"` // one sentence to tell the user
	Cite    string   `json:"cite"`    // how to cite the answer
	Next    []string `json:"next"`    // what to call or run
}

type provenance struct {
	ServerVersion   string       `json:"server_version"`
	ProtocolVersion string       `json:"protocol_version"`
	License         string       `json:"license"`
	CostUSD         int          `json:"cost_usd"`
	Sources         []fileDigest `json:"sources"`
}

type fileDigest struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

func newPayload(analysis any, g Guidance, revision string, req *Request) (*Payload, error) {
	g.Next = orEmpty(g.Next)
	e := envelope{analysis, g, provenance{artefacts.Version, revision, "Apache-2.0", 0, orEmpty(req.sources)}}
	text, err := tryEncode(e)
	if err != nil {
		return nil, err
	}
	switch {
	case req.window.form == long:
	case req.window.limit > 0: // the caller chose the size
		text = cutStrings(text, maxString)
	default:
		text = fit(text)
	}
	return &Payload{JSON: text, Quoted: encode(string(text))}, nil
}

// tryEncode writes v on one line, leaving <, > and & readable.
func tryEncode(v any) ([]byte, error) {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	err := enc.Encode(v)
	return bytes.TrimSuffix(b.Bytes(), []byte("\n")), err
}

// encode is tryEncode for a value that cannot fail, or whose failure newPayload will report.
func encode(v any) []byte {
	text, _ := tryEncode(v)
	return text
}

// orEmpty keeps a list from being written as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
