package jsonrpc

import (
	"bufio"
	"bytes"
	"io"
	"sync"
)

const (
	// maxLine bounds the memory that one message can take. The line's end does not count.
	maxLine = 4 << 20

	// readSize is what a pipe holds, so that one read can empty it.
	readSize = 64 << 10

	// sendBacklog is how much unwritten output makes Send wait: enough to fill a pipe in one write.
	sendBacklog = 64 << 10

	// urgentBacklog is the same for SendUrgent: room for some 100,000 replies to ping.
	urgentBacklog = 4 << 20
)

// Reader splits a stream into lines.
type Reader struct{ in *bufio.Reader }

// NewReader returns a Reader of in.
func NewReader(in io.Reader) *Reader { return &Reader{bufio.NewReaderSize(in, readSize)} }

// Buffered reports whether any input has been read and not yet returned.
func (r *Reader) Buffered() bool { return r.in.Buffered() > 0 }

// Next returns the next line that is not blank, without a byte order mark or line end. The caller owns the bytes.
// A line that is too long is skipped and gives an *Error, after which reading can go on. Any other error is final.
func (r *Reader) Next() ([]byte, error) {
	for {
		line, err := r.line()
		if err != nil {
			return nil, err
		}
		line = bytes.TrimPrefix(line, []byte("\uFEFF"))
		if len(bytes.TrimSpace(line)) > 0 {
			return line, nil
		}
	}
}

func (r *Reader) line() ([]byte, error) {
	var line []byte
	size := 0
	for {
		part, err := r.in.ReadSlice('\n')
		if size <= maxLine+len("\r\n") {
			size += len(part)
			line = append(line, part...)
		} else {
			line = nil
		}
		if err == bufio.ErrBufferFull {
			continue
		}
		// A last line needs no line end.
		if err != nil && (err != io.EOF || size == 0) {
			return nil, err
		}
		line = bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
		if size > maxLine+len("\r\n") || len(line) > maxLine {
			return nil, Errorf(CodeInvalidRequest, "invalid request: the line is longer than %d MiB", maxLine>>20)
		}
		return line, nil
	}
}

// Writer sends whole lines from any number of goroutines. Lines that arrive
// while a write is under way go out together in the next one.
type Writer struct {
	mu      sync.Mutex
	filled  sync.Cond // pending has grown, or closed is set
	drained sync.Cond // pending is empty, or closed is set
	pending []byte
	closed  bool
}

// NewWriter returns a Writer, which holds its lines until CopyTo is called.
func NewWriter() *Writer {
	w := &Writer{}
	w.filled.L, w.drained.L = &w.mu, &w.mu
	return w
}

// Send queues a copy of message, and waits first if the peer is not keeping up.
func (w *Writer) Send(message []byte) { w.send(message, sendBacklog) }

// SendUrgent is Send with room of its own, for the goroutine that reads. If that one waited
// behind the others, a peer that writes all its requests before it reads would deadlock.
func (w *Writer) SendUrgent(message []byte) { w.send(message, urgentBacklog) }

func (w *Writer) send(message []byte, backlog int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.pending) >= backlog && !w.closed {
		w.drained.Wait()
	}
	if !w.closed {
		w.pending = append(append(w.pending, message...), '\n')
		w.filled.Signal()
	}
}

// Close makes CopyTo return once it has written what is queued. Later lines are dropped.
func (w *Writer) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	w.filled.Signal()
	w.drained.Broadcast()
}

// CopyTo writes lines to out until the Writer is closed or a write fails. Only one goroutine may call it.
func (w *Writer) CopyTo(out io.Writer) error {
	defer w.Close()
	var lines []byte
	for {
		w.mu.Lock()
		for len(w.pending) == 0 && !w.closed {
			w.filled.Wait()
		}
		lines, w.pending = w.pending, lines[:0]
		w.drained.Broadcast()
		w.mu.Unlock()
		if len(lines) == 0 {
			return nil
		}
		if _, err := out.Write(lines); err != nil {
			return err
		}
	}
}
