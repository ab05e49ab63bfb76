package git

import "sync"

// cacheBytes is the size of one generation of a cache.
const cacheBytes = 16 << 20

// A cache keeps recent values in two generations, and drops the older when the newer is full.
// The zero value is ready, and safe for concurrent use.
type cache[K comparable, V any] struct {
	mu           sync.Mutex
	newer, older map[K]V
	bytes        int
}

func (c *cache[K, V]) get(key K) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	value, ok := c.newer[key]
	if !ok {
		value, ok = c.older[key]
	}
	return value, ok
}

func (c *cache[K, V]) put(key K, value V, bytes int) {
	const overhead = 128
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.newer == nil || c.bytes > cacheBytes {
		c.older, c.newer, c.bytes = c.newer, map[K]V{}, 0
	}
	c.newer[key] = value
	c.bytes += bytes + overhead
}
