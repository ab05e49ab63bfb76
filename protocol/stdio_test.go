package protocol

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"

	"cortexbuild.local/cortexbuild/tools"
)

func waitingCalls(from, to int) string {
	var lines strings.Builder
	for id := from; id < to; id++ {
		lines.WriteString(request(id, "tools/call", `"name":"act","arguments":{"do":"wait"}`))
	}
	return lines.String()
}

func TestReaderStaysFreeUntilTheQueueIsFull(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		say := converse(t, newServer(t, nil, nil, io.Discard, actor("act", tools.Read, release)))
		const full = workers + queueSize
		cancelQueued := `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":500}}` + "\n"
		if got := say(waitingCalls(0, full) + cancelQueued + request(`"p"`, "ping", "")); got != `{"jsonrpc":"2.0","id":"p","result":{}}`+"\n" {
			t.Errorf("with a full queue: %s", got)
		}
		if got := say(waitingCalls(full, full+10)); got != "" {
			t.Errorf("past a full queue: %s", got)
		}
		close(release)
		got := say("")
		for id := range full + 10 {
			if answered := strings.Count(got, fmt.Sprintf(`"id":%d,"result"`, id)) == 1; answered != (id != 500) {
				t.Errorf("call %d: answered = %v", id, answered)
			}
		}
	})
}

func TestReaderWaitsWhenTheQueueHoldsTooManyBytes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		say := converse(t, newServer(t, nil, nil, io.Discard, actor("act", tools.Read, release)))
		const size, fit = 1 << 20, queueBytes>>20 - 1
		long := request(`"long"`, "tools/call", `"name":"act","arguments":{"do":"wait"},"pad":"`+strings.Repeat("x", size)+`"`)
		ping := request(`"p"`, "ping", "")
		if got := say(waitingCalls(0, workers) + strings.Repeat(long, fit) + ping); !strings.Contains(got, `"id":"p"`) {
			t.Errorf("with room left: %s", got)
		}
		if got := say(long + ping); got != "" {
			t.Errorf("with no room left: %s", got)
		}
		close(release)
		if got := say(""); strings.Count(got, `"id":"long","result"`) != fit+1 || !strings.Contains(got, `"id":"p"`) {
			t.Errorf("once there is room: %s", got)
		}
	})
}

func TestEndOfInputWaitsForCallsUnderWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release, out := make(chan struct{}), make(chan string)
		s := newServer(t, nil, nil, io.Discard, actor("act", tools.Read, release))
		go func() { out <- pipe(t, s, waitingCalls(0, 50)) }()
		synctest.Wait()
		close(release)
		if got := strings.Count(<-out, `"isError":false`); got != 50 {
			t.Errorf("answered %d of 50", got)
		}
	})
}

func TestLimits(t *testing.T) {
	batch := func(size int) string {
		ping := strings.TrimSpace(request(1, "ping", ""))
		return request(0, "initialize", `"protocolVersion":"2025-03-26"`) + "[" + strings.Repeat(ping+",", size-1) + ping + "]\n"
	}
	for _, c := range []struct{ input, want string }{
		{request(1, "ping", `"a":"`+strings.Repeat("x", 1<<20)+`"`), `"id":1,"result"`},
		{request(1, "ping", `"a":"`+strings.Repeat("x", 4<<20)+`"`), `longer than 4 MiB`},
		{request(1, "ping", `"a":`+strings.Repeat("[", 99)+strings.Repeat("]", 99)), `"id":1,"error":{"code":-32600`},
		{batch(maxBatch), `"result":{}}]`},
		{batch(maxBatch + 1), `at most 1024 messages`},
	} {
		got := pipe(t, newServer(t, nil, nil, io.Discard), c.input+request(2, "ping", ""))
		if !strings.Contains(got, c.want) || !strings.Contains(got, `"id":2,"result"`) {
			t.Errorf("want %s and the next reply, got %.300s", c.want, got)
		}
	}
}

// synctest fails each of these if a goroutine is left behind.
func TestServingStopsEarly(t *testing.T) {
	broken := errors.New("broken")
	for name, fail := range map[string]func(host *io.PipeWriter, peer *io.PipeReader, cancel func()) error{
		"output closes": func(host *io.PipeWriter, peer *io.PipeReader, _ func()) error {
			peer.CloseWithError(broken)
			io.WriteString(host, request(1, "ping", ""))
			return broken
		},
		"context ends": func(_ *io.PipeWriter, _ *io.PipeReader, cancel func()) error {
			cancel()
			return context.Canceled
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			in, host := io.Pipe()
			defer host.Close()
			peer, out := io.Pipe()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			s, done := newServer(t, nil, nil, io.Discard, actor("act", tools.Read, nil)), make(chan error)
			go func() { done <- s.ServeStdio(ctx, in, out) }()
			io.WriteString(host, waitingCalls(10, 20))
			if want, got := fail(host, peer, cancel), <-done; !errors.Is(got, want) {
				t.Errorf("%s: got %v", name, got)
			}
		})
	}
	if err := newServer(t, nil, nil, io.Discard).ServeStdio(t.Context(), iotest.ErrReader(broken), io.Discard); !errors.Is(err, broken) {
		t.Errorf("input fails: got %v", err)
	}
}
