package protocol

import (
	"encoding/base64"
	"strings"

	"cortexbuild.local/cortexbuild/jsonrpc"
)

// headerlessRevision is assumed of a request with no version header: it is the last that had none.
const headerlessRevision = "2025-03-26"

// Headers holds MCP-Protocol-Version, Mcp-Method and Mcp-Name, in which Streamable HTTP repeats parts of a message.
// A gateway may have acted on them, so they must agree with the body.
type Headers struct{ Version, Method, Name string }

// check returns a request's first fault, in this order: the fields of _meta, the version header, the version itself,
// the other headers. metaErr is what statelessRevision said of the request.
func (h *Headers) check(c *call, metaErr *jsonrpc.Error) *jsonrpc.Error {
	date, stateless := c.Params.Get("_meta").Get(metaVersion).Text()
	switch {
	case metaErr != nil && metaErr.Code != codeUnsupportedVersion:
		return metaErr
	case !stateless && c.rev.stateless:
		return invalidParams("MCP %s needs _meta[%q] in every request", c.rev.date, metaVersion)
	case !stateless:
		return h.unknownVersion()
	case h.Version != date:
		return mismatch("MCP-Protocol-Version", date)
	case metaErr != nil:
		return metaErr
	case h.Method != c.Method:
		return mismatch("Mcp-Method", c.Method)
	}
	if m := methods[c.Method]; m != nil && m.named != "" {
		want, _ := c.Params.Get(m.named).Text()
		switch got, ok := decodeHeader(h.Name); {
		case !ok:
			return jsonrpc.Errorf(codeHeaderMismatch, "header mismatch: Mcp-Name is malformed; send plain ASCII, or the padded base64 of the text between =?base64? and ?=")
		case want == "":
			return jsonrpc.Errorf(codeHeaderMismatch, "header mismatch: %s needs params.%s, and the same text in Mcp-Name", c.Method, m.named)
		case got != want:
			return mismatch("Mcp-Name", want)
		}
	}
	return nil
}

func (h *Headers) unknownVersion() *jsonrpc.Error {
	if h.Version != "" && findRevision(h.Version) == nil {
		return unsupported(h.Version)
	}
	return nil
}

func mismatch(header, want string) *jsonrpc.Error {
	return jsonrpc.Errorf(codeHeaderMismatch, "header mismatch: send one %s header, holding %.80q as the body does", header, want)
}

// decodeHeader undoes the wrapping that lets a header carry any text.
// Without it only ASCII is taken, since a gateway may read other bytes in another encoding.
func decodeHeader(value string) (string, bool) {
	rest, opened := strings.CutPrefix(value, "=?base64?")
	encoded, closed := strings.CutSuffix(rest, "?=")
	if !opened || !closed {
		return value, !strings.ContainsFunc(value, func(c rune) bool { return c > '~' })
	}
	text, err := base64.StdEncoding.Strict().DecodeString(encoded)
	return string(text), err == nil
}
