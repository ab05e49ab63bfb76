//go:build !offline

package httpd

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/protocol"
)

var faultStatus = map[protocol.Fault]int{
	0:                  http.StatusOK,
	protocol.Malformed: http.StatusBadRequest,
	protocol.NoMethod:  http.StatusNotFound,
}

// postMCP is Streamable HTTP. It issues no session id and keeps nothing, so any replica can answer any request.
func (s *server) postMCP(r *request) {
	if !s.requests.take(r) {
		return
	}
	defer s.requests.release(r)
	e := s.receive(r, protocol.Sender{Headers: &protocol.Headers{
		Version: r.header("MCP-Protocol-Version"), Method: r.header("Mcp-Method"), Name: r.header("Mcp-Name"),
	}})
	if e == nil {
		return
	}
	ctx := r.in.Context()
	if !e.Stateless {
		ctx = context.WithoutCancel(ctx) // in these revisions a dropped connection does not cancel
	}
	// The first notification turns the response into a stream of events. A write fails only if the client has left.
	streaming := false
	notify := func(message []byte) {
		if !streaming && strings.Contains(r.header("Accept"), eventsType) {
			streaming = true
			startEvents(r)
		}
		if streaming {
			s.emit(r, messageEvent, message)
		}
	}
	s.answer(ctx, r, e, notify, func(reply []byte) {
		if streaming {
			s.emit(r, messageEvent, reply)
			return
		}
		if len(reply) == 0 {
			r.WriteHeader(http.StatusAccepted)
			return
		}
		status := faultStatus[e.Fault]
		if r.outcome == timedOut {
			status = http.StatusGatewayTimeout
			r.Header().Set("Connection", "close")
		}
		// With its length known, the reply is whole once flushed, even if an overdue call holds this handler.
		r.Header().Set("Content-Length", strconv.Itoa(len(reply)))
		r.Header().Set("Content-Type", jsonType)
		r.WriteHeader(status)
		r.Write(reply)
		http.NewResponseController(r.ResponseWriter).Flush()
	})
}
