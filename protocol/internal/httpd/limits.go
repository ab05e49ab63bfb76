//go:build !offline

package httpd

import (
	"fmt"
	"net/http"
	"sync"
	"time"
)

// limits bounds what clients can make the server hold or wait for. docs/limits.md states those that a client can meet.
type limits struct {
	maxHeader, maxBody           int // bytes
	maxRequests, maxRequestsEach int // in flight: in all, and for one caller
	maxStreams, maxStreamsEach   int

	headerTime, readTime time.Duration // to send the headers, and the whole request
	callTime             time.Duration // to work out a reply
	writeTime            time.Duration // to take a reply or an event
	idleTime             time.Duration // between the requests of a connection
	keepAlive            time.Duration // between a stream's comments
	recheck              time.Duration // between looks at a stream's credential
}

var defaultLimits = limits{
	maxHeader: 32 << 10, // twice the longest JWT
	maxBody:   1 << 20,  // several times the longest argument of any tool

	// One caller gets half, so that some places are always left for the rest.
	maxRequests: 512, maxRequestsEach: 256,
	maxStreams: 512, maxStreamsEach: 256,

	headerTime: 10 * time.Second,       // short, since no credential has been seen yet
	readTime:   30 * time.Second,       // the largest body, on a slow link
	callTime:   2 * time.Minute,        // longer than the longest a2a_wait_turn
	writeTime:  30 * time.Second,       // as long as the client had to send
	idleTime:   2 * time.Minute,        // so that a proxy, which often waits one, hangs up first
	keepAlive:  15 * time.Second,       // well within that minute
	recheck:    500 * time.Millisecond, // so that a revoked key loses its streams within a second
}

// A quota shares places among callers, so that no one caller can take them all. Nothing waits for a place.
type quota struct {
	what        string
	total, each int

	mu   sync.Mutex
	used int
	held map[string]int
}

// take gives the caller a place, to be handed back with release, or else refuses the request.
func (q *quota) take(r *request) bool {
	status, limit := q.count(r.caller.ID)
	if status != 0 {
		r.Header().Set("Retry-After", "1")
		r.refuseUnread(status, fmt.Sprintf("too many %s: the limit is %s; try again shortly", q.what, limit))
	}
	return status == 0
}

func (q *quota) count(caller string) (status int, limit string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.held[caller] == q.each:
		return http.StatusTooManyRequests, fmt.Sprint(q.each, " for one caller")
	case q.used == q.total:
		return http.StatusServiceUnavailable, fmt.Sprint(q.total, " for the server")
	case q.held == nil:
		q.held = map[string]int{}
	}
	q.used++
	q.held[caller]++
	return 0, ""
}

func (q *quota) release(r *request) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.used--
	if q.held[r.caller.ID]--; q.held[r.caller.ID] == 0 {
		delete(q.held, r.caller.ID)
	}
}
