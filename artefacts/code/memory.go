package code

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// leastMemoryLimit is how much the process may take before the collector is made to work harder.
const leastMemoryLimit = 800 << 20

// limitMemory stops a large heap from doubling between collections. A user's GOMEMLIMIT is left to rule.
var limitMemory = sync.OnceFunc(func() {
	if debug.SetMemoryLimit(-1) == math.MaxInt64 {
		followHeap()
	}
})

// followHeap sets the limit, now and after each collection. It stays a third above what is
// in use, since a fixed one would leave a larger repository doing little but collecting.
func followHeap() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(leastMemoryLimit, int64(live[0].Value.Uint64())/3*4))
	runtime.AddCleanup(new(*int), func(struct{}) { followHeap() }, struct{}{})
}
