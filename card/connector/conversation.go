//go:build !offline

package connector

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// A phase is where a conversation stands, as the tools name it.
type phase string

const (
	phaseIdle    phase = "idle"
	phaseWaiting phase = "waiting"
	phaseTurn    phase = "turn"
	phaseDone    phase = "done"
	phaseError   phase = "error"
)

// phaseAfter maps each state in which a task stops running to the phase that follows.
var phaseAfter = map[string]phase{
	"input-required": phaseTurn,
	"auth-required":  phaseTurn,
	"completed":      phaseDone,
	"canceled":       phaseError,
	"failed":         phaseError,
	"rejected":       phaseError,
}

func terminal(state string) bool {
	return phaseAfter[state] == phaseDone || phaseAfter[state] == phaseError
}

// timeouts holds a conversation's times.
type timeouts struct {
	firstPoll, lastPoll time.Duration // the pause between polls doubles from one to the other
	linger              time.Duration // for a stream to close by itself once the task has settled
	outage              time.Duration // for polls that all fail
	stale               time.Duration // for the agent to take up a reply
	lostReply           time.Duration // the same, when the reply may have been lost
	turn                time.Duration // for a next question or the end
	firstID, cancel     time.Duration // on leaving: for a new task's id, and then for its cancellation
}

var defaultTimeouts = timeouts{
	firstPoll: 50 * time.Millisecond, lastPoll: 2 * time.Second,
	linger: 250 * time.Millisecond,
	outage: 10 * time.Second,
	stale:  5 * time.Minute, lostReply: 15 * time.Second,
	turn:    time.Hour,
	firstID: time.Second, cancel: 5 * time.Second,
}

// A conversation is one task at one agent. After each message that we send, the task is followed in the
// background until it settles (conversation_follow.go); nothing runs while a person thinks.
type conversation struct {
	agent    *remote
	name     string      // the agent's, from its card
	revoked  func() bool // whether the caller has lost access; nil if they cannot
	timeouts timeouts
	ctx      context.Context
	stop     context.CancelFunc
	running  sync.WaitGroup

	mu       sync.Mutex // guards the rest, and is never held across a call to the agent
	task     task
	phase    phase
	turn     int  // counts the questions
	shown    bool // the caller has been given the pending question
	refused  bool // the last reply did not get through, so the question still stands
	problem  string
	warnings []string
	wake     chan struct{} // closed and replaced to end the wait that is under way
}

func newConversation(agent *remote, name string, revoked func() bool, p timeouts) *conversation {
	c := &conversation{agent: agent, name: name, revoked: revoked, timeouts: p, phase: phaseWaiting, wake: make(chan struct{})}
	c.ctx, c.stop = context.WithCancel(context.Background())
	return c
}

const defaultGreeting = "Hello. What do you need from me to begin?"

// open starts a new task, or takes up the one that taskID names.
func (c *conversation) open(text, taskID, contextID string) answer {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.task = task{id: taskID, contextID: contextID}
	if taskID == "" {
		c.deliver(cmp.Or(text, defaultGreeting))
	} else {
		c.start(func(ctx context.Context) error { return c.resume(ctx, text) })
	}
	return c.describe(false)
}

// reply answers the pending question.
func (c *conversation) reply(text string) (answer, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.refused, c.phase == phaseTurn && c.shown:
		c.deliver(text)
		return c.describe(false), nil
	case c.phase == phaseTurn:
		// Otherwise a repeated call would give the last question's answer to the next.
		return answer{}, errors.New("nothing was sent: there is a new question, which you have not seen; call a2a_wait_turn")
	case c.phase == phaseWaiting:
		return answer{}, errors.New("nothing was sent: no turn is pending, and the agent has the last message; call a2a_wait_turn")
	}
	return answer{}, errors.New("nothing was sent: no turn is pending, as the conversation has ended; a2a_status says how, and a2a_connect starts another")
}

// deliver sends text in the background. The caller holds mu.
func (c *conversation) deliver(text string) {
	out := c.compose(text)
	c.start(func(ctx context.Context) error { return c.exchange(ctx, out) })
}

// compose makes the next message, and marks the question that it answers. The caller holds mu.
func (c *conversation) compose(text string) outgoing {
	c.task.expect()
	return outgoing{id: rand.Text(), taskID: c.task.id, contextID: c.task.contextID, text: text}
}

// start runs work in the background, and then publishes where it left the task. The caller holds mu.
func (c *conversation) start(work func(context.Context) error) {
	c.phase, c.refused, c.problem = phaseWaiting, false, ""
	ctx, stop := context.WithCancelCause(c.ctx)
	c.running.Go(func() { stop(c.watch(ctx)) })
	c.running.Go(func() {
		defer stop(nil)
		err := work(ctx)
		if err != nil {
			err = cmp.Or(context.Cause(ctx), err)
		}
		c.publish(err)
	})
}

// watch returns the reason to stop following the task, or nil once ctx has ended.
func (c *conversation) watch(ctx context.Context) error {
	overdue, recheck := time.After(c.timeouts.turn), time.Tick(c.timeouts.lastPoll)
	for c.revoked == nil || !c.revoked() {
		select {
		case <-ctx.Done():
			return nil
		case <-overdue:
			return fmt.Errorf("the agent neither asked nor finished within %v", c.timeouts.turn)
		case <-recheck:
		}
	}
	return errors.New("the key that opened the conversation is no longer valid")
}

func (c *conversation) publish(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx.Err() != nil {
		return
	}
	switch c.phase = c.task.phase(); {
	case err != nil:
		c.phase, c.problem = phaseError, err.Error()
		if c.turn == 0 && !c.task.heard && len(c.agent.obstacles) > 0 {
			c.problem = "the likely cause is in the card: " + strings.Join(c.agent.obstacles, ". ") + ". The error was: " + c.problem
		}
		c.refused = errors.Is(err, errNotTaken) && phaseAfter[c.task.state] == phaseTurn
	case c.phase == phaseError:
		c.problem = "the task ended as " + c.task.state
		if reason := c.task.latestText(); reason != "" {
			c.problem += ": " + reason
		}
	case c.phase == phaseTurn:
		c.turn, c.shown = c.turn+1, false
	}
	c.wakeWaiter()
}

// wakeWaiter ends the wait that is under way. The caller holds mu.
func (c *conversation) wakeWaiter() {
	close(c.wake)
	c.wake = make(chan struct{})
}

// warn keeps the latest few things that the caller should know. The caller holds mu.
func (c *conversation) warn(text string) {
	if !slices.Contains(c.warnings, text) {
		c.warnings = append(c.warnings[max(0, len(c.warnings)+1-maxWarnings):], text)
	}
}

// wait returns when the task settles, or ctx ends. A second wait ends the first,
// so that one caller's waits never hold more than one of the server's workers.
func (c *conversation) wait(ctx context.Context, closing <-chan struct{}) {
	c.mu.Lock()
	c.wakeWaiter()
	wake, waiting := c.wake, c.phase == phaseWaiting
	c.mu.Unlock()
	if waiting {
		select {
		case <-wake:
		case <-ctx.Done():
		case <-closing:
		}
	}
}

// status describes the conversation, which counts as showing its question.
func (c *conversation) status(whole bool) answer {
	c.mu.Lock()
	defer c.mu.Unlock()
	a := c.describe(whole)
	c.shown = c.phase == phaseTurn
	return a
}

// now returns the phase, and a copy of the task.
func (c *conversation) now() (phase, task) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.phase, c.task
}

// halt returns once every goroutine has ended. It leaves the agent's task as it is.
func (c *conversation) halt() {
	c.mu.Lock()
	c.stop()
	c.phase, c.refused = phaseIdle, false // so that no reply starts another goroutine
	c.wakeWaiter()
	c.mu.Unlock()
	c.running.Wait()
}

func (c *conversation) close() {
	c.halt()
	c.agent.close()
}

// leave closes the conversation and cancels its task, if that is unfinished. It takes no context:
// a caller who gives up on leaving still wants the task cancelled.
func (c *conversation) leave() leaveResult {
	defer c.agent.close()
	// A task that was only just opened cannot be cancelled until the agent has named it.
	for end := time.Now().Add(c.timeouts.firstID); time.Now().Before(end); time.Sleep(c.timeouts.firstPoll) {
		if phase, t := c.now(); phase != phaseWaiting || t.id != "" {
			break
		}
	}
	was, _ := c.now()
	c.halt()
	_, t := c.now()
	f := leaveResult{Present: true, State: phaseIdle, TaskID: c.quote(t.id, maxLabel)}
	switch {
	case t.id == "" && was == phaseWaiting:
		f.Warnings = []string{"the agent had not named a task, so none could be cancelled"}
	case t.id != "" && !terminal(t.state):
		ctx, stop := context.WithTimeout(context.Background(), c.timeouts.cancel)
		defer stop()
		err := c.agent.cancel(ctx, t.id)
		f.Canceled = err == nil
		if !f.Canceled {
			f.Warnings = []string{c.quote("the task was not cancelled: "+err.Error(), maxError)}
		}
	}
	return f
}
