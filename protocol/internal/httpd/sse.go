//go:build !offline

package httpd

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"sync"
	"time"

	"cortexbuild.local/cortexbuild/protocol"
)

// A stream is one client of the 2024-11-05 transport, which POSTs its messages and reads the replies as events.
type stream struct {
	owner   string          // the caller's id
	ctx     context.Context // ends when the stream does
	replies chan []byte
	calls   sync.WaitGroup

	mu       sync.Mutex
	revision string                         // as negotiated
	running  map[string]*context.CancelFunc // by request id
	closing  bool                           // takes no more calls
}

// openStream sends events until the client leaves, its credential lapses, or the server has drained.
func (s *server) openStream(r *request) {
	if !s.streams.take(r) {
		return
	}
	defer s.streams.release(r)
	id := rand.Text()
	st := &stream{owner: r.caller.ID, ctx: r.in.Context(), replies: make(chan []byte), running: map[string]*context.CancelFunc{}}
	s.open.Store(id, st)
	defer s.open.Delete(id)

	startEvents(r)
	keepAlive, recheck := time.NewTicker(s.keepAlive), time.NewTicker(s.recheck)
	defer keepAlive.Stop()
	defer recheck.Stop()
	draining, drained := s.draining, make(chan struct{})

	for err := s.emit(r, "event: endpoint\ndata: /messages/?session_id=%s\n\n", id); err == nil; {
		var reply []byte
		select {
		case reply = <-st.replies:
		case <-recheck.C:
		case <-keepAlive.C:
			err = s.emit(r, ": keep-alive\n\n")
		case <-draining:
			draining = nil
			go st.drain(drained)
		case <-drained:
			return
		case <-st.ctx.Done():
			return
		}
		if !s.valid(r.caller) {
			r.outcome = "credential_lapsed"
			return
		}
		if reply != nil {
			err = s.emit(r, messageEvent, reply)
		}
	}
	r.outcome = "write_failed"
}

const (
	eventsType   = "text/event-stream"
	messageEvent = "event: message\ndata: %s\n\n"
)

func startEvents(r *request) {
	r.Header().Set("Content-Type", eventsType)
	r.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back
}

func (s *server) emit(r *request, format string, args ...any) error {
	control := http.NewResponseController(r.ResponseWriter)
	control.SetWriteDeadline(time.Now().Add(s.writeTime))
	fmt.Fprintf(r, format, args...) // Flush reports a failure
	return control.Flush()
}

// postMessage accepts a message for a stream. The reply is worked out after the response, and goes to the stream.
func (s *server) postMessage(r *request) {
	found, _ := s.open.Load(r.in.URL.Query().Get("session_id"))
	st, _ := found.(*stream)
	// Another caller's stream looks like none, so that a leaked id cannot even be confirmed.
	if st == nil || st.owner != r.caller.ID {
		r.refuse(http.StatusNotFound, "unknown session_id; open a stream with GET /sse, on the same replica and as the same caller")
		return
	}
	if !s.requests.take(r) {
		return
	}
	defer func() {
		if r.later == nil {
			s.requests.release(r)
		}
	}()
	st.mu.Lock()
	from := protocol.Sender{Revision: st.revision}
	st.mu.Unlock()
	e := s.receive(r, from)
	if e == nil {
		return
	}
	ctx, finish := st.start(e)
	if ctx == nil {
		r.refuse(http.StatusServiceUnavailable, "the server is stopping; open a new stream")
		return
	}
	r.WriteHeader(http.StatusAccepted)
	r.later = func() {
		defer finish()
		send := func(message []byte) {
			select {
			case st.replies <- message:
			case <-ctx.Done():
			}
		}
		s.answer(ctx, r, e, send, send)
		s.requests.release(r)
		r.log(s.log)
	}
}

// start applies what e does to the stream, and returns the context in which to answer it, or nil if the stream is closing.
func (st *stream) start(e *protocol.Exchange) (ctx context.Context, finish func()) {
	st.mu.Lock()
	defer st.mu.Unlock()
	for _, id := range e.Cancels {
		if cancel := st.running[id]; cancel != nil {
			(*cancel)()
		}
	}
	if st.closing {
		return nil, nil
	}
	ctx, cancel := context.WithCancel(st.ctx)
	if e.Negotiated != "" {
		st.revision = e.Negotiated
	} else if e.ID != "" {
		st.running[e.ID] = &cancel
	}
	st.calls.Add(1)
	return ctx, func() {
		cancel()
		st.mu.Lock()
		defer st.mu.Unlock()
		// A careless client may have used the id again.
		if st.running[e.ID] == &cancel {
			delete(st.running, e.ID)
		}
		st.calls.Done()
	}
}

// drain closes done once the calls in flight have handed over their replies.
func (st *stream) drain(done chan<- struct{}) {
	st.mu.Lock()
	st.closing = true
	st.mu.Unlock()
	st.calls.Wait()
	close(done)
}
