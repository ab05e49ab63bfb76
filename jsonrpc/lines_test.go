package jsonrpc

import (
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
)

// readAll gives "skipped" for a line that was refused.
func readAll(t *testing.T, in io.Reader) (lines []string) {
	for r := NewReader(in); ; {
		line, err := r.Next()
		var skipped *Error
		switch {
		case err == io.EOF:
			return lines
		case errors.As(err, &skipped):
			line = []byte("skipped")
		case err != nil:
			t.Fatal(err)
		}
		lines = append(lines, string(line))
	}
}

func TestReaderAcceptsLinesAsHostsWriteThem(t *testing.T) {
	got := readAll(t, iotest.OneByteReader(strings.NewReader("\uFEFFa\r\n\r\n \t\n\uFEFF\n\uFEFFb\n\nc")))
	if !slices.Equal(got, []string{"a", "b", "c"}) {
		t.Errorf("got %q", got)
	}
}

func TestLineLimit(t *testing.T) {
	full := strings.Repeat("x", maxLine)
	for _, end := range []string{"\n", "\r\n"} {
		got := readAll(t, strings.NewReader(full+end+full+"x"+end+"a"+end+full+full))
		if !slices.Equal(got, []string{full, "skipped", "a", "skipped"}) {
			t.Errorf("with %q: got %.10q", end, got)
		}
	}
}

func TestLongLineIsNotHeld(t *testing.T) {
	const mebibytes = 128
	chunk := strings.Repeat("x", 1<<20)
	var parts []io.Reader
	for range mebibytes {
		parts = append(parts, strings.NewReader(chunk))
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := readAll(t, io.MultiReader(append(parts, strings.NewReader("\na"))...))
	runtime.ReadMemStats(&after)
	if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > mebibytes/2 || !slices.Equal(got, []string{"skipped", "a"}) {
		t.Errorf("allocated %d MiB and got %.10q", used, got)
	}
}

type writes []string

func (w *writes) Write(p []byte) (int, error) {
	*w = append(*w, string(p))
	return len(p), nil
}

func TestWriterJoinsWaitingLines(t *testing.T) {
	w := NewWriter()
	w.Send([]byte("a"))
	w.SendUrgent([]byte("b"))
	w.Close()
	w.Send([]byte("late"))
	var got writes
	if err := w.CopyTo(&got); err != nil || !slices.Equal(got, writes{"a\nb\n"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestSendWaitsForASlowPeerUntilItLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := NewWriter()
		w.Send(make([]byte, sendBacklog))
		w.SendUrgent([]byte("does not wait"))
		sent := make(chan bool, 1)
		go func() { w.Send([]byte("waits")); sent <- true }()
		if synctest.Wait(); len(sent) > 0 {
			t.Error("Send went past the backlog")
		}
		peer, out := io.Pipe()
		peer.Close()
		if err := w.CopyTo(out); err != io.ErrClosedPipe {
			t.Errorf("got %v", err)
		}
		<-sent
	})
}
