package protocol

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"runtime"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/assess"
	"cortexbuild.local/cortexbuild/testdata/fixture"
	"cortexbuild.local/cortexbuild/tools"
)

// soakCall returns the lines of the nth call, and a part of its reply, which is empty if it is owed none.
func soakCall(n int) (lines, want string) {
	var id any = n
	if n%3 == 0 {
		id = fmt.Sprintf(`"call-%d"`, n)
	}
	tool := func(name, args string) string {
		return request(id, "tools/call", fmt.Sprintf(`"name":%q,"arguments":{%s}`, name, args))
	}
	cancel := fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%v}}`+"\n", id)
	switch n % 10 {
	case 0:
		return tool("act", `"do":"wait"`) + cancel, ""
	case 1: // arguments that never repeat
		return tool("conformance", fmt.Sprintf(`"offset":%d`, n)), `"isError":false`
	case 2:
		return tool("drift", fmt.Sprintf(`"wrong%d":1`, n)), `"isError":true`
	case 3:
		return tool("act", `"do":"fail"`), `"isError":true`
	case 4: // after a cancellation of nothing
		return cancel + request(id, fmt.Sprint("method", n), ""), `"error":`
	case 5:
		return fmt.Sprintf(`{"id":%v,`+"\n", id), `"error":`
	case 6:
		return request(id, "resources/read", `"uri":"cortexbuild://drift",`+modern), `"contents":`
	}
	return tool("conformance", ""), `"isError":false`
}

func TestSoak(t *testing.T) {
	if os.Getenv("CORTEXBUILD_SOAK") == "" {
		t.Skip("set CORTEXBUILD_SOAK=1 to make a million calls")
	}
	const (
		rounds, calls = 20, 50_000
		heapSlack     = 6 << 20 // the registry's kept answers fill to 4 MiB and empty again
	)
	repo := openRepo(t, "")
	s := newServer(t, repo, nil, io.Discard, append(tools.Builtin(), actor("act", tools.Read, nil))...)
	in, host := io.Pipe()
	peer, out := io.Pipe()
	done := make(chan error)
	go func() { done <- s.ServeStdio(t.Context(), in, out) }()
	replies := bufio.NewReaderSize(peer, 1<<20)

	var firstHeap uint64
	var firstGoroutines int
	for round := range rounds {
		fixture.Write(t, repo.Dir(), fmt.Sprintf("-- %s --\n{\"format\":1,\"score\":%d}\n-- .cortexbuild/rules/a.md --\nRule %[2]d.\n", assess.ConformancePath, round))
		var script bytes.Buffer
		owed, total := map[string]int{}, 0
		for n := round * calls; n < (round+1)*calls; n++ {
			lines, want := soakCall(n)
			script.WriteString(lines)
			if want != "" {
				owed[want]++
				total++
			}
		}
		owed[fmt.Sprintf(`"score":%d,`, round)] = owed[`"isError":false`]
		sent := make(chan struct{})
		go func() { script.WriteTo(host); close(sent) }()
		for range total {
			line, err := replies.ReadSlice('\n')
			check(t, err)
			for want := range owed {
				if bytes.Contains(line, []byte(want)) {
					owed[want]--
				}
			}
		}
		<-sent
		for want, n := range owed {
			if n != 0 {
				t.Fatalf("round %d: the replies with %s are %d short", round, want, n)
			}
		}

		script = bytes.Buffer{}
		runtime.GC()
		var mem runtime.MemStats
		runtime.ReadMemStats(&mem)
		goroutines := runtime.NumGoroutine()
		t.Logf("after %d calls: heap %d KiB, %d goroutines", (round+1)*calls, mem.HeapAlloc>>10, goroutines)
		if round == 0 {
			firstHeap, firstGoroutines = mem.HeapAlloc, goroutines
		}
		// The goroutine that sent the script may not have ended yet.
		if mem.HeapAlloc > firstHeap+heapSlack || goroutines > firstGoroutines+1 {
			t.Fatalf("grew from %d KiB and %d goroutines", firstHeap>>10, firstGoroutines)
		}
	}
	host.Close()
	check(t, <-done)
}
