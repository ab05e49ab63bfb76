// Package parallel spreads work over the cores. Begin with Range.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each is Range over the items.
func Each[T any](items []T, do func(T)) { Range(len(items), func(i int) { do(items[i]) }) }

// Range calls do for each number below n, on every core. A panic is passed on to the caller, who can recover from it.
func Range(n int, do func(int)) {
	var next atomic.Int64
	var wg sync.WaitGroup
	var fault atomic.Pointer[any]
	for range min(n, runtime.GOMAXPROCS(0)) {
		wg.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					fault.Store(&cause)
				}
			}()
			for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
				do(int(i))
			}
		})
	}
	wg.Wait()
	if cause := fault.Load(); cause != nil {
		panic(*cause)
	}
}
