package tools

import (
	"context"
	"fmt"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/lessons"
)

// A Request is one run of a handler.
type Request struct {
	Context context.Context

	reg      *Registry
	writer   *lessons.Writer // only for a Write tool, and only if there is a store
	window   window
	uses     []use
	sources  []fileDigest
	volatile bool // the answer rests on something that uses does not record
	forHost  bool // the answer will be encoded for a model, and is awaited only so long
}

func (r *Request) wantsShort() bool { return r.forHost && r.window.form != long }

// Repo returns the repository, or nil if there is none. The registry cannot tell
// what a handler then reads, so it does not keep the answer.
func (r *Request) Repo() *artefacts.Repo {
	r.volatile = true
	return r.reg.repo
}

type readOnlyKey struct{}

// ReadOnly marks a caller who may not write, whatever the registry allows.
// A tool that Needs Write is then refused, and no other records anything.
func ReadOnly(ctx context.Context) context.Context {
	return context.WithValue(ctx, readOnlyKey{}, true)
}

// forCaller returns the form of t that the caller may run.
func (t *Tool) forCaller(ctx context.Context) (*Tool, error) {
	switch {
	case t.Effect != Write || ctx.Value(readOnlyKey{}) == nil:
		return t, nil
	case t.plain == nil:
		return nil, fmt.Errorf("%s writes, and this caller may only read", t.Name)
	}
	return t.plain, nil
}

type callerKey struct{}

// A Caller is one of the people who share a server.
type Caller struct {
	ID      string
	Revoked func() bool // for work that outlives the call; may be nil
}

// WithCaller names who is calling.
func WithCaller(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// Caller returns what WithCaller gave, or the zero Caller where there is only one.
func (r *Request) Caller() Caller {
	r.volatile = true // one caller's answer must not be kept for another
	caller, _ := r.Context.Value(callerKey{}).(Caller)
	return caller
}

// isShared reports whether a call came through a server that several people may share.
func isShared(ctx context.Context) bool { return ctx.Value(callerKey{}) != nil }

type progressKey struct{}

// WithProgress gives a call a function to call, from the handler's goroutine, every so often while it waits for an index.
func WithProgress(ctx context.Context, report func(done, total int)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// Progress returns the function that WithProgress gave, or nil.
func (r *Request) Progress() func(done, total int) {
	report, _ := r.Context.Value(progressKey{}).(func(done, total int))
	return report
}

type closingKey struct{}

// WithClosing gives calls a channel that is closed when the server takes no more requests.
func WithClosing(ctx context.Context, closing <-chan struct{}) context.Context {
	return context.WithValue(ctx, closingKey{}, closing)
}

// Closing returns the channel that WithClosing gave, or nil. Once it is closed,
// a handler that is only waiting should answer with what it has.
func (r *Request) Closing() <-chan struct{} {
	closing, _ := r.Context.Value(closingKey{}).(<-chan struct{})
	return closing
}
