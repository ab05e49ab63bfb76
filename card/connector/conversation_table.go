//go:build !offline

package connector

import (
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	maxConversations = 64        // each may hold a connection, a reply and its artifacts
	abandonedAfter   = time.Hour // without a call; such a conversation may give up its place

	// The host on stdio has four workers, and a wait may hold one. With maxFetches, one more is left for other tools.
	maxFetches = 2
	fetchWait  = time.Second // for a place; an agent that answers at all has usually sent its card by then
)

var errOpen = errors.New("a conversation is already open; go on with a2a_wait_turn, or end it with a2a_leave")

// conversations holds each caller's conversation.
type conversations struct {
	allowHosts []string
	timeouts   timeouts
	fetches    chan struct{} // holds an element for each card being fetched for the host on stdio

	mu       sync.Mutex // taken before a conversation's own
	byCaller map[string]*slot
	closed   bool
}

func newConversations(allowHosts []string, p timeouts) *conversations {
	return &conversations{allowHosts: allowHosts, timeouts: p, fetches: make(chan struct{}, maxFetches), byCaller: map[string]*slot{}}
}

// beginFetch keeps stalled agents from holding up the other tools. Only the host
// on stdio has no name, and only its calls share a few workers.
func (all *conversations) beginFetch(caller string) (end func(), err error) {
	if caller != "" {
		return func() {}, nil
	}
	select {
	case all.fetches <- struct{}{}:
		return func() { <-all.fetches }, nil
	case <-time.After(fetchWait):
		return nil, fmt.Errorf("nothing was sent: %d cards are still being fetched, which is the limit; call again when one of those calls has returned", maxFetches)
	}
}

// A slot is one caller's place in the table.
type slot struct {
	*conversation
	peer [32]byte // a digest of the URL and the bearer
	used time.Time
}

func (s *slot) active() bool {
	phase, _ := s.now()
	return phase == phaseWaiting || phase == phaseTurn
}

// find returns the caller's slot, or nil.
func (all *conversations) find(caller string) *slot {
	all.mu.Lock()
	defer all.mu.Unlock()
	s := all.byCaller[caller]
	if s != nil {
		s.used = time.Now()
	}
	return s
}

// take is find, and removes the slot.
func (all *conversations) take(caller string) *slot {
	all.mu.Lock()
	defer all.mu.Unlock()
	s := all.byCaller[caller]
	delete(all.byCaller, caller)
	return s
}

// open starts s as the caller's conversation, in place of one that has ended.
func (all *conversations) open(caller string, s *slot, text, taskID string) (answer, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	var contextID string
	switch old := all.byCaller[caller]; {
	case all.closed:
		return answer{}, errors.New("the server is stopping")
	case old != nil && old.active():
		return answer{}, errOpen
	case old != nil:
		// A finished task's id must not be used again, but its context lets the agent remember.
		if _, t := old.now(); old.peer == s.peer && terminal(t.state) && taskID == "" {
			contextID = old.agent.realID(t.contextID) // an alias means nothing to the new connection
		}
		old.close()
	case len(all.byCaller) >= maxConversations && !all.evict():
		return answer{}, fmt.Errorf("this server holds %d conversations, which is its limit; try again when one has ended", maxConversations)
	}
	s.used, all.byCaller[caller] = time.Now(), s
	return s.open(text, taskID, contextID), nil
}

// evict closes the least recently used slot that has ended or been abandoned, if there is one. The caller holds mu.
func (all *conversations) evict() bool {
	var oldest *slot
	var owner string
	for caller, s := range all.byCaller {
		evictable := !s.active() || time.Since(s.used) > abandonedAfter
		if evictable && (oldest == nil || s.used.Before(oldest.used)) {
			oldest, owner = s, caller
		}
	}
	if oldest != nil {
		oldest.close()
		delete(all.byCaller, owner)
	}
	return oldest != nil
}

// shutdown cancels no task, so that a host which restarts its server can resume by task_id.
func (all *conversations) shutdown() {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.closed = true
	for _, s := range all.byCaller {
		s.close()
	}
	clear(all.byCaller)
}
