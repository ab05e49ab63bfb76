// Package tools is the static registry: the tools, resources and prompts that
// MCP, the command line and the Agent Card all offer.
//
// Begin at Define, which makes a tool from a typed handler. repo.go, code.go and lessons.go each list
// one toolset; the files code_*.go and lessons_*.go hold the handlers of the last two.
//
// Registry.Run checks the arguments (arguments.go) and returns the handler's typed result, whose lists
// are paged (page.go). Registry.Call also cuts (cut.go), shortens (short.go) and encodes it (payload.go),
// for a host. Handlers read through sources (source.go), which lets the registry keep an encoded answer
// until a file behind it changes (cache.go). Those about code ask the live index instead (code_live.go).
// shared.go keeps untracked files from the callers of a server that several people share.
package tools

import (
	"cmp"
	"reflect"
	"slices"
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
	Aliases     []string // accepted by calls, never listed

	views  []Resource // further resources, served whenever the tool is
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

// Define completes t with its handler, whose two struct types are the tool's contract.
//
// Each field of A is an argument: a string, bool, int, float64 or []string, named by its
// json tag and described by its doc tag. The tags required:"true", enum:"a,b" (of a string), min and max
// (of a string, its characters) constrain it, default gives its value when absent, and alias a second name.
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

// readTools returns a maker of one toolset's Read entries.
func readTools(toolset string) func(name, title, description string) Tool {
	return func(name, title, description string) Tool {
		return Tool{Name: name, Title: title, Description: description, Toolset: toolset, Effect: Read}
	}
}

// Builtin returns the tools of this package, in the order that hosts list them.
func Builtin() []*Tool { return slices.Concat(repoTools(), codeTools(), lessonTools()) }
