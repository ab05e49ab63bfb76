package tools

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"unicode/utf8"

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

const noRepository = "no repository was found; start the server with --repo-root and the repository's absolute path"

// missing is the answer for an artefact that does not exist. Handlers return it
// as an error, but it reaches the caller as a normal result.
type missing struct {
	Present    bool   `json:"present"`
	Artefact   string `json:"artefact"`
	CreateWith string `json:"create_with"`
	Reason     string `json:"reason,omitempty"`

	subject string // the summary, without its full stop
	instead string // a way to an answer that writes nothing, if there is one
}

func (m missing) Error() string { return m.Artefact + " does not exist" }

// settle turns a handler's missing into its result.
func settle(result any, g Guidance, err error) (any, Guidance, error) {
	var m missing
	if !errors.As(err, &m) {
		return result, g, err
	}
	g = Guidance{Summary: m.subject + ".", Cite: "There is nothing to cite; do not guess the answer."}
	if m.Reason != "" {
		g.Summary = "No repository was found, so the server needs --repo-root."
		g.Next = []string{"Ask the user to add --repo-root and the repository's absolute path to the server's arguments."}
		return m, g, nil
	}
	if m.instead != "" {
		g.Next = append(g.Next, m.instead)
	}
	g.Next = append(g.Next, askToRun(m.CreateWith, "create "+path.Dir(m.Artefact)+"/"))
	return m, g, nil
}

// askToRun words every suggestion of a command that writes.
func askToRun(command, purpose string) string {
	return fmt.Sprintf("Ask the user before running `%s` to %s; it writes files.", command, purpose)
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

// fit cuts the strings in a payload to maxString, and further until the whole is under maxAnswer.
// Lists are the handler's to cut, since it must say so.
func fit(payload []byte) []byte {
	for most := maxString; ; most /= 2 {
		if cut := cutStrings(payload, most); len(cut) < maxAnswer || most/2 < minString {
			return cut
		}
	}
}

const cutMark = "… [cut; detail: true gives it whole]"

// cutStrings shortens each string in encoded JSON that is longer than most bytes, and marks it.
// It works on the encoding because escapes can make a string six times its own length.
func cutStrings(text []byte, most int) []byte {
	var out []byte
	for {
		open := bytes.IndexByte(text, '"') + 1
		if open == 0 {
			return append(out, text...)
		}
		out, text = append(out, text[:open]...), text[open:]
		end, keep := 0, 0
		for text[end] != '"' {
			if end+len(cutMark) <= most {
				keep = end
			}
			end += charLen(text[end:])
		}
		if end > most {
			out = append(append(out, text[:keep]...), cutMark+`"`...)
		} else {
			out = append(out, text[:end+1]...)
		}
		text = text[end+1:]
	}
}

// charLen returns the length of the first character or escape in an encoded string.
func charLen(s []byte) int {
	switch {
	case s[0] != '\\':
		_, n := utf8.DecodeRune(s)
		return n
	case s[1] == 'u':
		return len(`\u0000`)
	}
	return len(`\n`)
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
