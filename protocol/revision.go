package protocol

import (
	"slices"

	"cortexbuild.local/cortexbuild/jsonrpc"
)

// DefaultRevision is offered to a client that asks for an unknown revision, and serves one that makes no handshake.
const DefaultRevision = "2025-11-25"

// Error codes beyond those of JSON-RPC.
const (
	codeUnauthorized       = -32001
	codeResourceNotFound   = -32002
	codeHeaderMismatch     = -32020
	codeUnsupportedVersion = -32022
)

// revision records what one MCP revision lets a server send.
type revision struct {
	date          string
	batches       bool // JSON-RPC arrays are accepted
	annotations   bool // tools have annotations
	titles        bool // everything listed has a title
	structured    bool // outputSchema and structuredContent exist
	argumentsTool bool // wrong arguments are a tool error, which the model sees, and not a protocol error
	omitID        bool // an error for an unreadable id has no id, where JSON-RPC has null
	stateless     bool // no handshake; each request names its revision, and each result its type
	noResource    int  // the error code for an unknown resource
}

// revisions is in order, newest first.
var revisions = []*revision{
	{date: "2026-07-28", noResource: jsonrpc.CodeInvalidParams, annotations: true, titles: true, structured: true, argumentsTool: true, omitID: true, stateless: true},
	{date: "2025-11-25", noResource: codeResourceNotFound, annotations: true, titles: true, structured: true, argumentsTool: true, omitID: true},
	{date: "2025-06-18", noResource: codeResourceNotFound, annotations: true, titles: true, structured: true},
	{date: "2025-03-26", noResource: codeResourceNotFound, annotations: true, batches: true},
	{date: "2024-11-05", noResource: codeResourceNotFound},
}

// Revisions returns the MCP revisions that the server speaks, newest first.
func Revisions() []string {
	var dates []string
	for _, rev := range revisions {
		dates = append(dates, rev.date)
	}
	return dates
}

// findRevision returns nil for an unknown date.
func findRevision(date string) *revision {
	for _, rev := range revisions {
		if rev.date == date {
			return rev
		}
	}
	return nil
}

// negotiate chooses the revision with which to answer initialize.
func negotiate(params jsonrpc.Value) *revision {
	date, _ := params.Get("protocolVersion").Text()
	if rev := findRevision(date); rev != nil && !rev.stateless {
		return rev
	}
	return findRevision(DefaultRevision)
}

// The members of _meta that a stateless request must have.
const (
	metaVersion      = "io.modelcontextprotocol/protocolVersion"
	metaCapabilities = "io.modelcontextprotocol/clientCapabilities"
)

// statelessRevision returns the revision that a request names for itself, or nil if it names none.
// Having _meta proves nothing, since clients of every revision put a progress token there.
func statelessRevision(params jsonrpc.Value) (*revision, *jsonrpc.Error) {
	meta := params.Get("_meta")
	version := meta.Get(metaVersion)
	if version == nil {
		return nil, nil
	}
	date, ok := version.Text()
	if !ok {
		return nil, invalidParams("_meta[%q] must be a string", metaVersion)
	}
	rev := findRevision(date)
	if rev == nil || !rev.stateless {
		return nil, unsupported(date)
	}
	if !meta.Get(metaCapabilities).IsObject() {
		return nil, invalidParams("_meta[%q] must be an object", metaCapabilities)
	}
	return rev, nil
}

func unsupported(date string) *jsonrpc.Error {
	supported := Revisions()
	if findRevision(date) != nil {
		// The client knows of the older revisions, and would be refused again if it named another in _meta.
		supported = slices.DeleteFunc(supported, func(date string) bool { return !findRevision(date).stateless })
	}
	err := jsonrpc.Errorf(codeUnsupportedVersion,
		"unsupported protocol version %.40q; name %s in _meta, or open an older revision with initialize", date, revisions[0].date)
	err.Data = encode(struct {
		Supported []string `json:"supported"`
		Requested string   `json:"requested"`
	}{supported, date})
	return err
}

// title returns text if the revision has titles, and otherwise the empty string, which is left out.
func (rev *revision) title(text string) string {
	if rev.titles {
		return text
	}
	return ""
}
