// Package parallel spreads work over the cores. It is one function, Each.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls do for each item, on every core. A panic is passed on to the caller, who can recover from it.
func Each[T any](items []T, do func(T)) {
	var next atomic.Int64
	var wg sync.WaitGroup
	var fault atomic.Pointer[any]
	for range min(len(items), runtime.GOMAXPROCS(0)) {
		wg.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					fault.Store(&cause)
				}
			}()
			for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
				do(items[i])
			}
		})
	}
	wg.Wait()
	if cause := fault.Load(); cause != nil {
		panic(*cause)
	}
}
