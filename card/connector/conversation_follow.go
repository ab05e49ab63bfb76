//go:build !offline

package connector

import (
	"context"
	"errors"
	"fmt"
	"time"

	"cortexbuild.local/cortexbuild/jsonrpc"
)

// errNotTaken marks a message that the agent refused or never got: the only kind that may be sent again.
var errNotTaken = errors.New("the agent did not take the message")

// codeTaskNotFound is A2A's, in both versions.
const codeTaskNotFound = -32001

// observe takes in one reply or event, and reports whether the task has settled.
func (c *conversation) observe(s snapshot) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if was := c.task.id; c.task.apply(s) {
		c.warn(fmt.Sprintf("the agent changed the task id from %s to %s; the new one is followed",
			c.quote(was, maxLabel/2), c.quote(c.task.id, maxLabel/2)))
	}
	return c.task.phase() != phaseWaiting
}

// resume looks at an existing task, and then sends text if there is any.
func (c *conversation) resume(ctx context.Context, text string) error {
	_, t := c.now()
	s, err := c.agent.get(ctx, t.id)
	if err != nil {
		return fmt.Errorf("cannot resume the task: %w", err)
	}
	stopped := c.observe(s)
	c.mu.Lock()
	switch {
	case text == "":
	case !stopped:
		c.warn("the message was not sent, because the task was still running")
	default:
		if terminal(c.task.state) {
			c.warn("that task had ended, so the message opened a new one in the same context")
			c.task = task{contextID: c.task.contextID}
		}
		out := c.compose(text)
		c.mu.Unlock()
		return c.exchange(ctx, out)
	}
	c.mu.Unlock()
	if stopped {
		return nil
	}
	return c.poll(ctx, c.timeouts.stale)
}

// exchange sends one message, once, and follows the task until it settles.
// Whatever the reply or the stream leaves open is found out by polling.
func (c *conversation) exchange(ctx context.Context, out outgoing) error {
	err := c.listen(ctx, out)
	_, t := c.now()
	var refusal *rpcError
	switch {
	case t.phase() != phaseWaiting:
		return nil
	case errors.As(err, &refusal), err != nil && !t.heard && !errors.Is(err, errMaybeSent):
		return c.explain(ctx, t, err)
	case t.id == "" && err != nil:
		return fmt.Errorf("the agent named no task to follow, and the message is not sent twice: %w", err)
	case t.id == "":
		return errors.New("the agent's reply held neither a task nor a message")
	case err != nil && !t.heard:
		return c.poll(ctx, c.timeouts.lostReply)
	}
	return c.poll(ctx, c.timeouts.stale)
}

// listen sends out, and takes in what comes back until the task settles or the reply ends.
// Some servers leave a stream open after a question; others refuse an answer until they have closed it.
func (c *conversation) listen(ctx context.Context, out outgoing) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var linger *time.Timer
	err := c.agent.send(ctx, out, func(s snapshot) {
		if c.observe(s) && linger == nil {
			linger = time.AfterFunc(c.timeouts.linger, stop)
		}
	})
	if linger != nil {
		linger.Stop()
	}
	return err
}

// explain looks at the task after a failed send. Servers have three codes for a task that
// ended while a person was thinking, so only its state tells that case from the others.
func (c *conversation) explain(ctx context.Context, t task, cause error) error {
	if t.id != "" {
		if s, err := c.agent.get(ctx, t.id); err == nil && c.observe(s) {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.warn("the task moved on, although the message met an error: " + cause.Error())
			return nil
		}
	}
	if t.heard {
		return cause
	}
	return fmt.Errorf("%w: %w", errNotTaken, cause)
}

// poll asks for the task until it settles. It gives up if the answered question still stands after staleFor.
func (c *conversation) poll(ctx context.Context, staleFor time.Duration) error {
	began, reached := time.Now(), time.Now()
	for pause := c.timeouts.firstPoll; ; pause = min(2*pause, c.timeouts.lastPoll) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
		_, t := c.now()
		s, err := c.agent.get(ctx, t.id)
		var refusal *rpcError
		switch {
		case err == nil:
			reached = time.Now()
			if c.observe(s) {
				return nil
			}
			if _, t = c.now(); t.stale() && time.Since(began) > staleFor {
				return fmt.Errorf("after %v the agent still asks the question that was answered; the reply may be lost, and is not sent twice", staleFor)
			}
		case errors.As(err, &refusal) && refusal.Code == codeTaskNotFound && t.aside != "":
			// The agent answered with a message, and kept no task.
			c.observe(snapshot{State: "completed"})
			return nil
		// An internal error is the one refusal that may pass.
		case errors.As(err, &refusal) && refusal.Code != jsonrpc.CodeInternalError, time.Since(reached) > c.timeouts.outage:
			return fmt.Errorf("cannot follow the task: %w", err)
		}
	}
}
