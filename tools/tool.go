// Package tools is the static registry: the tools, resources and prompts that
// MCP, the command line and the Agent Card all offer.
//
// Begin at Define, which makes a tool from a typed handler, and at repo.go,
// which lists the tools of one toolset. Registry.Call checks the arguments
// (arguments.go), runs the handler and wraps its result (payload.go). Handlers
// read through sources (source.go), which lets the registry keep an encoded
// answer until a file behind it changes (cache.go).
package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"reflect"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/lessons"
)

// Effect is the most that a tool may do.
type Effect string

// Only Read tools are served unless Options.Allow names another effect.
const (
	Read    Effect = "read"
	Write   Effect = "write"
	Network Effect = "network"
)

// A Tool is one registry entry. Make it with Define, and do not change it afterwards.
type Tool struct {
	Name        string // letters, digits and underscores: model APIs refuse dots
	Title       string
	Description string
	Toolset     string
	Effect      Effect
	Aliases     []string   // accepted by calls, never listed
	Views       []Resource // resources that call the tool with fixed arguments

	params []param
	result reflect.Type
	run    func(req *Request, args []byte) (any, Guidance, error)

	// A read that is worth recording has two forms, so that the one which only reads never holds a writer.
	recording *Tool // of the Read form: what is served instead where writing is allowed
	plain     *Tool // of the Write form: what runs instead for a ReadOnly caller
}

// Needs returns the effect that a caller must be allowed. It is less than Effect
// for a tool that can answer a ReadOnly caller without writing.
func (t *Tool) Needs() Effect { return cmp.Or(t.plain, t).Effect }

type readOnlyKey struct{}

// ReadOnly marks a caller who may not write, whatever the registry allows.
// A tool that Needs Write is then refused, and no other records anything.
func ReadOnly(ctx context.Context) context.Context {
	return context.WithValue(ctx, readOnlyKey{}, true)
}

type callerKey struct{}

// WithCaller names who is calling, on a server that several people share.
func WithCaller(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, callerKey{}, id)
}

// Caller returns the id that WithCaller gave, or "" where there is only one caller.
func (r *Request) Caller() string {
	r.volatile = true // one caller's answer must not be kept for another
	id, _ := r.Context.Value(callerKey{}).(string)
	return id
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

// Define completes t with its handler, whose two struct types are the tool's contract.
//
// Each field of A is an argument: a string, bool, int, float64 or []string, named by its
// json tag and described by its doc tag. The tags required:"true", enum:"a,b", min and max
// (of a string, its characters) constrain it, and default gives its value when absent.
// R becomes the payload's analysis, and must have a "present" field.
func Define[A, R any](t Tool, handler func(*Request, A) (R, Guidance, error)) *Tool {
	t.params, t.result = paramsOf(reflect.TypeFor[A]()), reflect.TypeFor[R]()
	t.run = func(req *Request, raw []byte) (any, Guidance, error) {
		var args A
		if err := t.decode(raw, reflect.ValueOf(&args).Elem()); err != nil {
			return nil, Guidance{}, err
		}
		if a, ok := any(args).(interface{ window() window }); ok {
			req.window = a.window()
		}
		return handler(req, args)
	}
	return &t
}

// Builtin returns the tools of this package, in the order that hosts list them.
func Builtin() []*Tool { return slices.Concat(repoTools(), codeTools(), lessonTools()) }

// OutputSchema describes every tool's result. It is only the envelope, because
// a host sends each listed schema to the model; docs/tools.md has the full shapes.
var OutputSchema = json.RawMessage(`{"type":"object","properties":{"analysis":{"type":"object"},` +
	`"agent_guidance":{"type":"object"},"provenance":{"type":"object"}},"required":["analysis","agent_guidance","provenance"]}`)

// A Request is one run of a handler.
type Request struct {
	Context context.Context

	reg      *Registry
	writer   *lessons.Writer // only for a Write tool, and only if there is a store
	window   window
	uses     []use
	sources  []fileDigest
	volatile bool // the answer rests on something that uses does not record
}

// Repo returns the repository, or nil if there is none. The registry cannot tell
// what a handler then reads, so it does not keep the answer.
func (r *Request) Repo() *artefacts.Repo {
	r.volatile = true
	return r.reg.repo
}
