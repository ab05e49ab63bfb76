package tools

import (
	"bytes"
	"encoding/json"

	"cortexbuild.local/cortexbuild/jsonrpc"
)

// A Payload is a tool's answer, encoded once for both of the places that MCP puts it.
type Payload struct {
	JSON   []byte // one object on one line
	Quoted []byte // the same, as a JSON string
}

// A Result is a tool's answer, as values.
type Result struct {
	Analysis   any        `json:"analysis"` // of the handler's result type
	Guidance   Guidance   `json:"agent_guidance"`
	Provenance provenance `json:"provenance"` // only in a payload
}

// Guidance tells an agent what to do with an answer.
type Guidance struct {
	Summary string   `json:"summary"` // one sentence to tell the user
	Cite    string   `json:"cite"`    // how to cite the answer
	Next    []string `json:"next"`    // what to call or run

	Clauses []string `json:"-"` // of a lessons tool: the parts of Summary, the main one first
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

// newPayload encodes r. Unless w asks for the long form, it cuts strings to maxString and,
// if the caller set no limit, further until the whole is under maxAnswer.
func newPayload(r Result, w window, short bool) (*Payload, error) {
	most := maxString
	if w.wholeStrings {
		most = maxAnswer
	}
	for ; ; most /= 2 {
		shown := r
		if w.form != long {
			shown = cutStrings(r, most)
		}
		if _, has := r.Analysis.(interface{ hasShortForm() }); has && short {
			shown.Analysis = shortForm{shown.Analysis}
		}
		text, err := tryEncode(shown)
		if err != nil {
			return nil, err
		}
		sizeChosen := w.form == long || w.limit > 0
		if sizeChosen || len(text) < maxAnswer || most/2 < minString {
			return &Payload{JSON: text, Quoted: encode(string(text))}, nil
		}
	}
}

// tryEncode writes v on one line, leaving <, > and & readable.
func tryEncode(v any) ([]byte, error) {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	err := enc.Encode(v)
	return jsonrpc.EscapeC1(bytes.TrimSuffix(b.Bytes(), []byte("\n"))), err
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
