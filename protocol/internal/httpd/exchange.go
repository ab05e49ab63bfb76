//go:build !offline

package httpd

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"

	"cortexbuild.local/cortexbuild/artefacts/auth"
	"cortexbuild.local/cortexbuild/protocol"
	"cortexbuild.local/cortexbuild/tools"
)

const jsonType = "application/json"

// Outcomes of a call that gave no reply.
const (
	timedOut  = "timeout"
	cancelled = "cancelled"
)

// receive reads and routes a POST's message. If it returns nil, it has refused the request.
func (s *server) receive(r *request, from protocol.Sender) *protocol.Exchange {
	// A web page can send any other type without asking first.
	if kind, _, _ := mime.ParseMediaType(r.header("Content-Type")); kind != jsonType {
		r.refuse(http.StatusUnsupportedMediaType, "send the header Content-Type: "+jsonType)
		return nil
	}
	var body []byte
	var err error
	if r.in.ContentLength <= int64(s.maxBody) {
		body, err = io.ReadAll(io.LimitReader(r.in.Body, int64(s.maxBody)+1))
	}
	switch {
	case max(r.in.ContentLength, int64(len(body))) > int64(s.maxBody):
		r.refuseUnread(http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is too large: the limit is %d bytes", s.maxBody))
		return nil
	case errors.Is(err, os.ErrDeadlineExceeded):
		r.refuseUnread(http.StatusRequestTimeout, fmt.Sprintf("the body came too slowly: the limit is %v", s.readTime))
		return nil
	case err != nil:
		r.refuseUnread(http.StatusBadRequest, "the body was cut short; send it again")
		return nil
	}
	from.ReadOnly = r.caller.Role < auth.Editor
	e := s.MCP.Route(bytes.TrimPrefix(body, []byte("\uFEFF")), from)
	r.method, r.tool = e.Method, e.Tool
	if e.Forbidden {
		s.Access.Forbid(r, r.in, auth.Editor)
		return nil
	}
	return e
}

// answer runs an exchange, sets the request's outcome and passes the reply to send, unless ctx ends first.
// Notifications go to notify before that, on the caller's goroutine. An overdue call is answered with an error at once. But answer returns only when the call does,
// so that work which cannot be interrupted still counts against the limits.
func (s *server) answer(ctx context.Context, r *request, e *protocol.Exchange, notify, send func(message []byte)) {
	who := r.caller
	caller := tools.Caller{ID: who.ID, Revoked: func() bool { return s.Access.Revoked(who) }}
	timed, stop := context.WithTimeout(tools.WithCaller(tools.WithClosing(ctx, s.draining), caller), s.callTime)
	defer stop()
	var reply []byte
	var outcome string
	done, notifications := make(chan struct{}), make(chan []byte)
	e.Notify = func(message []byte) {
		select {
		case notifications <- message:
		case <-timed.Done():
		}
	}
	go func() {
		defer close(done)
		reply, outcome = e.Answer(timed)
	}()
	for waiting := true; waiting; {
		select {
		case message := <-notifications:
			notify(message)
		case <-done:
			waiting = false
		case <-timed.Done():
			waiting = false
		}
	}
	switch {
	case ctx.Err() != nil:
		r.outcome = cancelled
	case timed.Err() != nil:
		r.outcome = timedOut
		send(e.Fail(fmt.Sprintf("the call took too long: the limit is %v", s.callTime)))
	default:
		r.outcome = outcome
		send(reply)
	}
	<-done
}
