// Package protocol serves a tool registry over the Model Context Protocol.
//
// Begin with route.go, which decides what a message asks for and under which revision; server.go then appends
// the reply. Neither keeps state or knows a transport. They read two tables, in revision.go and methods.go.
// lists.go encodes what is listed, and progress.go tells a client of a long wait.
// stdio.go is one transport, and guard.go decides whom it serves. exchange.go is the way in for any other.
package protocol

import (
	"context"
	"errors"
	"io"
	"log"
	"runtime/debug"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/jsonrpc"
	"cortexbuild.local/cortexbuild/tools"
)

// Server answers MCP requests from one registry. It is safe for concurrent use.
type Server struct {
	reg       *tools.Registry
	guard     *Guard
	log       *log.Logger
	fixedJSON map[*revision]*fixedJSON
}

// NewServer returns a server of reg. Faults that no reply can carry are written to logTo.
func NewServer(reg *tools.Registry, guard *Guard, logTo io.Writer) *Server {
	s := &Server{reg: reg, guard: guard, log: log.New(logTo, "cortexbuild: ", 0), fixedJSON: map[*revision]*fixedJSON{}}
	for _, rev := range revisions {
		s.fixedJSON[rev] = newFixedJSON(reg, rev)
	}
	return s
}

// answer appends the reply to c, which is not a notification.
func (s *Server) answer(ctx context.Context, dst []byte, c *call) []byte {
	failure := c.err
	if failure == nil {
		reply, err := s.result(ctx, dst, c)
		if err == nil {
			return reply
		}
		failure = asError(err)
	}
	c.failed = "rpc_error"
	return c.appendError(dst, failure)
}

func (c *call) appendError(dst []byte, failure *jsonrpc.Error) []byte {
	id := c.ID
	if id == nil && !c.rev.omitID {
		id = jsonrpc.Value("null")
	}
	return jsonrpc.AppendError(dst, id, failure)
}

// closeBatch makes an array of replies that each follow a comma. No replies make nothing.
func closeBatch(replies []byte) []byte {
	if len(replies) == 0 {
		return replies
	}
	replies[0] = '['
	return append(replies, ']')
}

func asError(err error) *jsonrpc.Error {
	var known *jsonrpc.Error
	if errors.As(err, &known) {
		return known
	}
	return withCode(jsonrpc.CodeInternalError, err)
}

func withCode(code int, err error) *jsonrpc.Error {
	return jsonrpc.Errorf(code, "%s", artefacts.ErrorText(err))
}

// logLines gives each line of text an entry of its own.
func (s *Server) logLines(text string) {
	for line := range strings.Lines(text) {
		s.log.Print(line)
	}
}

// result runs the handler. The members that a stateless result needs are added here and nowhere else.
func (s *Server) result(ctx context.Context, dst []byte, c *call) (reply []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			s.log.Printf("panic in %s: %v", c.Method, cause)
			s.logLines(string(debug.Stack()))
			err = errors.New("internal error; the server's log has the details")
		}
	}()
	dst = append(jsonrpc.OpenResult(dst, c.ID), '{')
	if dst, err = c.method.handle(s, ctx, dst, c); err != nil {
		return nil, err
	}
	if c.rev.stateless {
		if c.method.cacheable {
			// Files can change at any moment, and a guarded answer must not reach a shared cache.
			dst = append(dst, `,"ttlMs":0,"cacheScope":"private"`...)
		}
		dst = append(dst, `,"resultType":"complete","_meta":{"io.modelcontextprotocol/serverInfo":`...)
		dst = append(append(dst, s.fixedJSON[c.rev].serverInfo()...), '}')
	}
	return append(dst, "}}"...), nil
}
