package protocol

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/jsonrpc"
	"cortexbuild.local/cortexbuild/tools"
)

// A Sender is what a transport knows of whoever sent a message. The transport has already
// admitted the sender, so the Guard is not asked.
type Sender struct {
	Headers  *Headers // on Streamable HTTP
	Revision string   // on any other transport, what initialize negotiated, if anything
	ReadOnly bool     // may use only the tools that read
}

// A Fault is a way for a message to fail that a transport may have a status for.
type Fault int

// The zero Fault is none, though the reply may still be an error.
const (
	Malformed Fault = iota + 1 // not JSON-RPC, or wrong in its version, _meta or headers
	NoMethod                   // names a method that its stateless revision lacks
)

// An Exchange is one message, or one batch, that has been routed and waits for Answer.
type Exchange struct {
	Fault     Fault
	Forbidden bool // a ReadOnly sender calls a tool that needs more

	// Method and Tool hold the server's own names and never the sender's text, so they are safe to log.
	// Those of a batch are joined by commas.
	Method, Tool string

	Stateless  bool     // a dropped connection cancels it
	Negotiated string   // the revision that it chose, if it is initialize
	ID         string   // as JSON, if it is a single request
	Cancels    []string // the IDs of the requests that it cancels

	// Notify, if a transport sets it, sends a notification ahead of the reply. Answer calls it.
	Notify func(message []byte)

	server   *Server
	requests []*call
	batch    bool
	readOnly bool
}

// Route decides what text asks for. It runs no handler and never waits. The Exchange points into text.
func (s *Server) Route(text []byte, from Sender) *Exchange {
	named := from.Revision
	if from.Headers != nil {
		named = cmp.Or(from.Headers.Version, headerlessRevision)
	}
	rev := cmp.Or(findRevision(named), findRevision(DefaultRevision))
	calls, batch := routeText(text, peer{rev: rev, allowed: true, headers: from.Headers})

	e := &Exchange{server: s, batch: batch, readOnly: from.ReadOnly}
	if first := &calls[0]; !batch {
		if first.isNotification() && from.Headers != nil {
			if first.err = from.Headers.unknownVersion(); first.err != nil {
				first.fault = Malformed
			}
		}
		e.Fault, e.Stateless, e.ID = first.fault, first.rev.stateless, string(first.ID)
		if first.method != nil && first.method.handshake {
			e.Negotiated = first.rev.date
		}
	}
	var methodNames, toolNames []string
	for i := range calls {
		c := &calls[i]
		if c.isNotification() {
			if c.Method == cancelMethod {
				e.Cancels = append(e.Cancels, string(c.Params.Get("requestId")))
			}
			continue
		}
		c.readOnly = from.ReadOnly
		e.requests = append(e.requests, c)
		if methods[c.Method] != nil {
			methodNames = append(methodNames, c.Method)
		}
		if t := s.toolOf(c); t != nil {
			toolNames = append(toolNames, t.Name)
			e.Forbidden = e.Forbidden || from.ReadOnly && t.Needs() != tools.Read
		}
	}
	e.Method, e.Tool = joinDistinct(methodNames), joinDistinct(toolNames)
	return e
}

// toolOf returns the tool that answering c would run, or nil.
func (s *Server) toolOf(c *call) *tools.Tool {
	if c.method != methods["tools/call"] {
		return nil
	}
	name, _ := c.Params.Get("name").Text()
	t, _ := s.reg.Lookup(name) // the handler reports an unknown name
	return t
}

func joinDistinct(names []string) string {
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ",")
}

// Answer runs the requests, and returns their reply, which is empty if there were only notifications.
// The outcome is "ok", or the first failure: "tool_error" or "rpc_error". A Forbidden exchange runs nothing.
func (e *Exchange) Answer(ctx context.Context) (reply []byte, outcome string) {
	if e.readOnly {
		ctx = tools.ReadOnly(ctx)
	}
	if e.Forbidden {
		return e.failAll(errUnauthorized), "rpc_error"
	}
	reply = e.join(func(dst []byte, c *call) []byte {
		c.notify = e.Notify
		dst = e.server.answer(ctx, dst, c)
		outcome = cmp.Or(outcome, c.failed)
		return dst
	})
	return reply, cmp.Or(outcome, "ok")
}

// Fail returns a reply that fails every request, for a transport that gives up on an Answer still under way.
func (e *Exchange) Fail(why string) []byte {
	return e.failAll(jsonrpc.Errorf(jsonrpc.CodeInternalError, "%s", why))
}

func (e *Exchange) failAll(err *jsonrpc.Error) []byte {
	return e.join(func(dst []byte, c *call) []byte { return c.appendError(dst, err) })
}

// join returns the reply made of what one appends for each request.
func (e *Exchange) join(one func(dst []byte, c *call) []byte) (reply []byte) {
	for _, c := range e.requests {
		if !e.batch {
			return one(nil, c)
		}
		reply = one(append(reply, ','), c)
	}
	return closeBatch(reply)
}
