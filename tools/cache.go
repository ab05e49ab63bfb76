package tools

import "sync"

const (
	maxCacheBytes = 4 << 20 // over a hundred of the largest default answers
	entryOverhead = 512     // a generous charge for an entry's key and uses
)

// A cache holds encoded answers, so that a repeated call only checks its sources.
type cache struct {
	mu      sync.RWMutex
	answers map[question]answer
	bytes   int // put since the cache was last emptied, replaced answers included
}

type question struct {
	tool           *Tool
	revision, args string
	shared         bool
}

type answer struct {
	payload *Payload
	uses    []use
}

// get returns the kept answer, or nil if there is none or a source has changed.
func (c *cache) get(q question) *Payload {
	c.mu.RLock()
	a := c.answers[q]
	c.mu.RUnlock()
	for _, u := range a.uses {
		if !u.current() {
			return nil
		}
	}
	return a.payload
}

// put empties a full cache: an answer is cheap to make again, since its sources stay parsed.
func (c *cache) put(q question, a answer) {
	size := entryOverhead + len(q.args) + len(a.payload.JSON) + len(a.payload.Quoted)
	if size > maxCacheBytes {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.answers == nil || c.bytes+size > maxCacheBytes {
		c.answers, c.bytes = map[question]answer{}, 0
	}
	c.answers[q] = a
	c.bytes += size
}
