package protocol

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"

	"cortexbuild.local/cortexbuild/jsonrpc"
	"cortexbuild.local/cortexbuild/tools"
)

const (
	// workers is few because calls are short, and more than one so that a slow call does not hold up the rest.
	workers = 4
	// A call that waits for the code index leaves its place to a new worker, unless this many already have.
	maxWaiting = 64

	// The reader stops reading while this many lines, or this many bytes of them, wait for a worker.
	// queueBytes is more than the longest line, so an empty queue always has room.
	queueSize  = 1024
	queueBytes = 16 << 20
)

// ServeStdio answers the messages on in, one a line, and writes nothing else to out. At the end of in it answers what
// it has read and returns nil. It returns early, with the cause, if ctx ends or a stream fails; a read or a write
// that is under way then finishes in the background.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	conn := &stdio{
		server:  s,
		out:     jsonrpc.NewWriter(),
		queue:   make(chan job, queueSize),
		waiting: make(chan struct{}, maxWaiting),
		from:    peer{rev: findRevision(DefaultRevision), allowed: true},
		running: map[string]*task{},
	}
	conn.room.L = &conn.mu
	defer conn.out.Close()

	read, written := make(chan error, 1), make(chan error, 1)
	go func() { written <- conn.out.CopyTo(out) }()
	go func() {
		for range workers {
			conn.pool.Go(conn.work)
		}
		closing := make(chan struct{})
		read <- conn.read(tools.WithClosing(ctx, closing), jsonrpc.NewReader(in))
		close(closing)
		close(conn.queue)
		conn.pool.Wait()
		conn.out.Close()
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-written:
		if err != nil {
			return fmt.Errorf("writing to the host: %w", err)
		}
		return <-read
	}
}

// stdio is one connection: a reader, which never runs a handler that could wait, and the workers that it feeds.
type stdio struct {
	server *Server
	out    *jsonrpc.Writer
	queue  chan job
	from   peer // belongs to the reader

	pool    sync.WaitGroup
	waiting chan struct{} // holds one for each worker that has been replaced

	mu      sync.Mutex
	running map[string]*task // queued or being served, by the bytes of their id
	queued  int              // bytes of the lines in queue
	room    sync.Cond        // tells the reader that queued has fallen
}

// job is the requests of one line, which get one line in reply.
type job struct {
	tasks []*task
	batch bool
	size  int // of the line, in bytes
}

// task is a call that can be cancelled.
type task struct {
	*call
	ctx    context.Context
	cancel context.CancelFunc
}

func (c *stdio) read(ctx context.Context, lines *jsonrpc.Reader) error {
	for ctx.Err() == nil {
		if !lines.Buffered() {
			// A blocking read would keep this thread, and the call just queued would wait for another to wake.
			// Letting it go first cuts the median latency by about a third.
			runtime.Gosched()
		}
		line, err := lines.Next()
		if err == nil {
			c.accept(ctx, line)
			continue
		}
		var skipped *jsonrpc.Error
		switch {
		case errors.As(err, &skipped):
			c.out.SendUrgent(c.server.answer(ctx, nil, &call{rev: c.from.rev, err: skipped}))
		case err == io.EOF:
			return nil
		default:
			return fmt.Errorf("reading from the host: %w", err)
		}
	}
	return ctx.Err()
}

// accept answers a line at once if that takes no work, and otherwise queues it.
func (c *stdio) accept(ctx context.Context, line []byte) {
	allowed := c.server.guard.Allows()
	if c.from.allowed && !allowed {
		c.server.log.Print("refusing every request: ", c.server.guard.Refusal())
	}
	c.from.allowed = allowed

	calls, batch := routeText(line, c.from)
	j := job{batch: batch, size: len(line)}
	for i := range calls {
		switch next := &calls[i]; {
		case next.isNotification():
			if next.Method == cancelMethod {
				c.cancel(next.Params.Get("requestId"))
			}
		case batch || next.err == nil && !next.method.immediate:
			j.tasks = append(j.tasks, c.start(ctx, next))
		default:
			if next.err == nil && next.method.handshake {
				c.from.rev = next.rev
			}
			c.out.SendUrgent(c.server.answer(ctx, nil, next))
		}
	}
	if len(j.tasks) > 0 {
		c.reserve(j.size)
		c.queue <- j
	}
}

// reserve waits until the queue has room for a line of that size.
func (c *stdio) reserve(size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.queued+size > queueBytes {
		c.room.Wait()
	}
	c.queued += size
}

func (c *stdio) release(size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.queued -= size
	c.room.Signal()
}

func (c *stdio) work() {
	var reply []byte
	replaced := false
	notify, makeWay := c.out.Send, func() { replaced = replaced || c.addWorker() }
	for j := range c.queue {
		c.release(j.size)
		for _, t := range j.tasks {
			t.notify, t.waiting = notify, makeWay
		}
		if reply = c.serve(reply[:0], j); len(reply) > 0 {
			c.out.Send(reply)
		}
		if replaced {
			<-c.waiting
			return
		}
	}
}

func (c *stdio) addWorker() bool {
	select {
	case c.waiting <- struct{}{}:
		c.pool.Go(c.work)
		return true
	default:
		return false
	}
}

// serve appends a job's reply to an empty buffer. A cancelled call gets none.
func (c *stdio) serve(reply []byte, j job) []byte {
	for _, t := range j.tasks {
		before := len(reply)
		if j.batch {
			reply = append(reply, ',')
		}
		if t.ctx.Err() == nil {
			reply = c.server.answer(t.ctx, reply, t.call)
		}
		if t.ctx.Err() != nil {
			reply = reply[:before]
		}
		c.finish(t)
	}
	if j.batch {
		return closeBatch(reply)
	}
	return reply
}

func (c *stdio) start(ctx context.Context, next *call) *task {
	t := &task{call: next}
	t.ctx, t.cancel = context.WithCancel(ctx)
	if t.ID != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.running[string(t.ID)] = t
	}
	return t
}

func (c *stdio) finish(t *task) {
	t.cancel()
	c.mu.Lock()
	defer c.mu.Unlock()
	// A careless client may have used the id again.
	if c.running[string(t.ID)] == t {
		delete(c.running, string(t.ID))
	}
}

func (c *stdio) cancel(id jsonrpc.Value) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if t := c.running[string(id)]; t != nil {
		t.cancel()
	}
}
