package code

import (
	"math"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// roomyMemory is how much the process may take before the collector is made to work harder.
const roomyMemory = 800 << 20

// curbMemory stops a large heap from doubling between collections, until release is called.
// The limit stays a third above what is in use, since a fixed one would leave a larger
// repository doing little but collecting. A user's GOMEMLIMIT is left to rule.
func curbMemory() (release func()) {
	if debug.SetMemoryLimit(-1) != math.MaxInt64 {
		return func() {}
	}
	debug.SetMemoryLimit(roomyMemory)
	stop := make(chan struct{})
	go func() {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for {
			metrics.Read(live)
			debug.SetMemoryLimit(max(roomyMemory, int64(live[0].Value.Uint64())/3*4))
			select {
			case <-stop:
				debug.SetMemoryLimit(math.MaxInt64)
				stop <- struct{}{}
				return
			case <-time.After(100 * time.Millisecond):
			}
		}
	}()
	return func() { stop <- struct{}{}; <-stop }
}
