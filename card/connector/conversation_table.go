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

// A switchboard holds each caller's conversation.
type switchboard struct {
	allowHosts []string
	patience   patience
	fetches    chan struct{} // holds an element for each card being fetched for the host on stdio

	mu     sync.Mutex // taken before a conversation's own
	lines  map[string]*line
	closed bool
}

func newSwitchboard(allowHosts []string, p patience) *switchboard {
	return &switchboard{allowHosts: allowHosts, patience: p, fetches: make(chan struct{}, maxFetches), lines: map[string]*line{}}
}

// beginFetch keeps stalled agents from holding up the other tools. Only the host
// on stdio has no name, and only its calls share a few workers.
func (b *switchboard) beginFetch(caller string) (end func(), err error) {
	if caller != "" {
		return func() {}, nil
	}
	select {
	case b.fetches <- struct{}{}:
		return func() { <-b.fetches }, nil
	case <-time.After(fetchWait):
		return nil, fmt.Errorf("nothing was sent: %d cards are still being fetched, which is the limit; call again when one of those calls has returned", maxFetches)
	}
}

type line struct {
	*conversation
	peer [32]byte // a digest of the URL and the bearer
	used time.Time
}

func (l *line) active() bool {
	phase, _ := l.now()
	return phase == phaseWaiting || phase == phaseTurn
}

// find returns the caller's line, or nil.
func (b *switchboard) find(caller string) *line {
	b.mu.Lock()
	defer b.mu.Unlock()
	l := b.lines[caller]
	if l != nil {
		l.used = time.Now()
	}
	return l
}

// take is find, and removes the line.
func (b *switchboard) take(caller string) *line {
	b.mu.Lock()
	defer b.mu.Unlock()
	l := b.lines[caller]
	delete(b.lines, caller)
	return l
}

// open starts l as the caller's conversation, in place of one that has ended.
func (b *switchboard) open(caller string, l *line, text, taskID string) (answer, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	var contextID string
	switch old := b.lines[caller]; {
	case b.closed:
		return answer{}, errors.New("the server is stopping")
	case old != nil && old.active():
		return answer{}, errOpen
	case old != nil:
		// A finished task's id must not be used again, but its context lets the agent remember.
		if _, t := old.now(); old.peer == l.peer && terminal(t.state) && taskID == "" {
			contextID = old.agent.realID(t.contextID) // an alias means nothing to the new connection
		}
		old.close()
	case len(b.lines) >= maxConversations && !b.evict():
		return answer{}, fmt.Errorf("this server holds %d conversations, which is its limit; try again when one has ended", maxConversations)
	}
	l.used, b.lines[caller] = time.Now(), l
	return l.open(text, taskID, contextID), nil
}

// evict closes the least recently used line that has ended or been abandoned, if there is one. The caller holds mu.
func (b *switchboard) evict() bool {
	var oldest *line
	var owner string
	for caller, l := range b.lines {
		if (!l.active() || time.Since(l.used) > abandonedAfter) && (oldest == nil || l.used.Before(oldest.used)) {
			oldest, owner = l, caller
		}
	}
	if oldest != nil {
		oldest.close()
		delete(b.lines, owner)
	}
	return oldest != nil
}

// shutdown cancels no task, so that a host which restarts its server can resume by task_id.
func (b *switchboard) shutdown() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	for _, l := range b.lines {
		l.close()
	}
	clear(b.lines)
}
