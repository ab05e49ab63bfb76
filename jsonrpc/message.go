// Package jsonrpc reads JSON-RPC 2.0 requests and writes their replies, one message a line. It knows nothing of MCP.
//
// Begin with Parse in message.go. It rests on scan.go, which checks JSON text, and value.go, which finds the parts
// of checked text without copying them. lines.go frames messages on a stream.
//
// The envelope is not read with encoding/json, which matches keys in any case and so would let "Method" stand in
// for "method".
package jsonrpc

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
)

// The error codes that JSON-RPC 2.0 defines.
const (
	codeParseError     = -32700
	CodeInvalidRequest = -32600
	CodeMethodNotFound = -32601
	CodeInvalidParams  = -32602
	CodeInternalError  = -32603
)

// Error is the error member of a reply.
type Error struct {
	Code    int
	Message string
	Data    Value // optional
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an Error with a formatted message.
func Errorf(code int, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Request is a request or, without an ID, a notification. Its values point into the parsed text.
type Request struct {
	ID     Value // a string or a number, exactly as it was written
	Method string
	Params Value // an object, an array or nil
}

// Parse reads one message from text that Check accepted. An error is owed a reply, and comes with the
// message's ID if that was readable. A peer's own response is owed none, and gives the zero Request.
func Parse(message Value) (Request, *Error) {
	if !message.IsObject() {
		return Request{}, invalid("a message must be a JSON object")
	}
	var version, id, method, params Value
	var response, repeated bool
	for key, value := range message.Members() {
		var field *Value
		switch string(key) {
		case "jsonrpc":
			field = &version
		case "id":
			field = &id
		case "method":
			field = &method
		case "params":
			field = &params
		default:
			response = response || string(key) == "result" || string(key) == "error"
			continue
		}
		repeated = repeated || *field != nil
		*field = value
	}
	if response && method == nil {
		return Request{}, nil
	}
	if id != nil && !id.isID() {
		return Request{}, invalid(`"id" must be a string or a number`)
	}
	req := Request{ID: id}
	name, named := method.Text()
	switch {
	case repeated:
		return req, invalid(`"jsonrpc", "id", "method" and "params" may each appear only once`)
	case string(version.unquote()) != "2.0":
		return req, invalid(`"jsonrpc" must be "2.0"`)
	case !named:
		return req, invalid(`"method" must be a string`)
	}
	req.Method = name
	if params.IsObject() || params.IsArray() {
		req.Params = params
	} else if !params.IsNull() && id != nil {
		// Hosts disconnect when a notification is answered, so only a request is told.
		return req, invalid(`"params" must be an object or an array`)
	}
	return req, nil
}

func invalid(cause string) *Error { return Errorf(CodeInvalidRequest, "invalid request: %s", cause) }

// OpenResult appends a reply up to its result. The caller appends the result, then a closing brace.
func OpenResult(dst []byte, id Value) []byte {
	return append(open(dst, id), `,"result":`...)
}

// AppendError appends a whole error reply. A nil id is left out.
func AppendError(dst []byte, id Value, e *Error) []byte {
	dst = append(open(dst, id), `,"error":{"code":`...)
	dst = strconv.AppendInt(dst, int64(e.Code), 10)
	dst = AppendString(append(dst, `,"message":`...), e.Message)
	if e.Data != nil {
		dst = append(append(dst, `,"data":`...), e.Data...)
	}
	return append(dst, "}}"...)
}

func open(dst []byte, id Value) []byte {
	dst = append(dst, `{"jsonrpc":"2.0"`...)
	if id != nil {
		dst = append(append(dst, `,"id":`...), id...)
	}
	return dst
}

// AppendString appends s as a JSON string.
func AppendString(dst []byte, s string) []byte {
	quoted, _ := json.Marshal(s) // every string can be encoded
	return append(dst, EscapeC1(quoted)...)
}

// EscapeC1 escapes U+0080 to U+009F in JSON text, which encoding/json leaves as they are.
// Some clients end a line at U+0085, and terminals obey U+009B.
func EscapeC1(text []byte) []byte {
	const lead = 0xc2 // the first of each one's two bytes; the second is its number
	if bytes.IndexByte(text, lead) < 0 {
		return text
	}
	for r := byte(0x80); r <= 0x9f; r++ {
		if control := []byte{lead, r}; bytes.Contains(text, control) {
			text = bytes.ReplaceAll(text, control, fmt.Appendf(nil, `\u%04x`, r))
		}
	}
	return text
}
