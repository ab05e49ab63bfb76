package protocol

import "cortexbuild.local/cortexbuild/jsonrpc"

// maxBatch bounds the messages in a batch, whose replies must all be held until the last is ready.
const maxBatch = 1024

const cancelMethod = "notifications/cancelled"

var errUnauthorized = jsonrpc.Errorf(codeUnauthorized, "unauthorized")

// call is a routed message. It has an error or a method, unless it is a notification.
type call struct {
	jsonrpc.Request
	rev    *revision
	method *method
	err    *jsonrpc.Error

	// A transport may set these. They are called on the goroutine that answers.
	notify  func(message []byte) // sends a notification ahead of the reply
	waiting func()               // the answer will take long

	readOnly bool   // the sender may use only the tools that read
	fault    Fault  // what kind of error err is
	failed   string // once answered: "rpc_error", "tool_error" or nothing
}

func (c *call) isNotification() bool { return c.ID == nil && c.err == nil }

// peer is what a transport knows of a message's sender.
type peer struct {
	rev     *revision // as negotiated by initialize
	allowed bool
	headers *Headers // nil if the transport has none
}

// routeText routes the message, or the batch of them, in text. It runs no handler and never waits.
func routeText(text []byte, from peer) (calls []call, batch bool) {
	message, id, err := jsonrpc.Check(text)
	if err != nil {
		return []call{{Request: jsonrpc.Request{ID: id}, rev: from.rev, err: err, fault: Malformed}}, false
	}
	if !message.IsArray() {
		return []call{route(message, from)}, false
	}
	refuse := func(format string, args ...any) ([]call, bool) {
		return []call{{rev: from.rev, fault: Malformed, err: jsonrpc.Errorf(jsonrpc.CodeInvalidRequest, "invalid request: "+format, args...)}}, false
	}
	// A peer that is not allowed could not negotiate batches, and each of its requests is owed the true reason.
	if !from.rev.batches && from.allowed {
		return refuse("MCP %s has no batches; send one message at a time", from.rev.date)
	}
	for element := range message.Elements() {
		if len(calls) == maxBatch {
			return refuse("a batch may hold at most %d messages", maxBatch)
		}
		c := route(element, from)
		if c.method != nil && (c.method.handshake || !c.rev.batches) {
			c.method, c.err = nil, jsonrpc.Errorf(jsonrpc.CodeInvalidRequest, "invalid request: this %s may not be part of a batch", c.Method)
		}
		calls = append(calls, c)
	}
	if len(calls) == 0 {
		return refuse("the batch is empty")
	}
	return calls, true
}

func route(message jsonrpc.Value, from peer) call {
	c := call{rev: from.rev}
	c.Request, c.err = jsonrpc.Parse(message)
	switch {
	case c.err != nil:
		c.fault = Malformed
	case c.ID == nil:
	case !from.allowed:
		// Before anything else, so that a stranger learns nothing, not even which methods exist.
		c.err = errUnauthorized
	default:
		c.err = c.resolve(from.headers)
	}
	return c
}

// resolve sets the revision and the method of a well-formed request.
func (c *call) resolve(headers *Headers) *jsonrpc.Error {
	rev, err := statelessRevision(c.Params)
	if headers != nil {
		err = headers.check(c, err)
	}
	if err != nil {
		c.fault = Malformed
		return err
	}
	if rev != nil {
		c.rev = rev
	}
	m := methods[c.Method]
	if c.rev.stateless && (m == nil || m.statefulOnly) {
		c.fault = NoMethod
	}
	switch {
	case m == nil:
		return jsonrpc.Errorf(jsonrpc.CodeMethodNotFound, "method not found: %.80q", c.Method)
	case m.statefulOnly && c.rev.stateless:
		return jsonrpc.Errorf(jsonrpc.CodeMethodNotFound, "method not found: MCP %s has no %s", c.rev.date, c.Method)
	case m.statelessOnly && !c.rev.stateless:
		c.fault = Malformed
		return invalidParams("%s needs _meta[%q]", c.Method, metaVersion)
	case c.Params.IsArray():
		return invalidParams(`"params" must be an object`)
	case m.paged && hasCursor(c):
		return invalidParams(`unknown "cursor"; every list has one page, so leave it out`)
	case m.handshake:
		c.rev = negotiate(c.Params)
	}
	c.method = m
	return nil
}

func hasCursor(c *call) bool {
	cursor := c.Params.Get("cursor")
	// Only the stateless revision says that an empty cursor is a cursor.
	return !cursor.IsNull() && (c.rev.stateless || string(cursor) != `""`)
}

func invalidParams(format string, args ...any) *jsonrpc.Error {
	return jsonrpc.Errorf(jsonrpc.CodeInvalidParams, "invalid params: "+format, args...)
}
