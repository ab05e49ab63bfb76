package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/guidance"
	"cortexbuild.local/cortexbuild/artefacts/lessons"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// Options chooses which tools are served.
type Options struct {
	Toolsets []string // empty means all
	Allow    []Effect // Read is always allowed

	LessonsDir string // a store of lessons to use instead of the repository's
}

// A Registry is a fixed set of tools over one repository. It is safe for concurrent use.
type Registry struct {
	repo      *artefacts.Repo
	lessons   *lessons.Store // nil with neither a repository nor Options.LessonsDir
	opts      Options
	served    []*Tool
	byName    map[string]*Tool // those not served too, and aliases
	resources []Resource

	memos   sync.Map // from *source[T] to its *artefacts.Memo
	answers cache
	code    codeState
	memory  guidance.Memory
}

// New returns a registry that serves those of all that opts chooses. It reads nothing.
// With a nil repo, answers say how to name one.
func New(repo *artefacts.Repo, opts Options, all []*Tool) (*Registry, error) {
	r := &Registry{repo: repo, opts: opts, byName: map[string]*Tool{}}
	r.code.live, r.code.tracked, r.code.timeout = code.NewLive(repo), code.NewTracked(repo), indexTimeout
	if repo != nil || opts.LessonsDir != "" {
		r.lessons = lessons.For(repo, opts.LessonsDir)
	}
	for _, t := range all {
		if t.recording != nil && slices.Contains(opts.Allow, Write) {
			t = t.recording
		}
		for _, name := range append([]string{t.Name}, t.Aliases...) {
			if r.byName[name] != nil {
				return nil, fmt.Errorf("two tools are named %q", name)
			}
			r.byName[name] = t
		}
		if r.flagsFor(t) == "" {
			r.served = append(r.served, t)
			r.resources = append(r.resources, cmp.Or(t.plain, t).resources()...)
		}
	}
	if err := r.checkOptions(all); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Registry) checkOptions(all []*Tool) error {
	for _, e := range r.opts.Allow {
		if e != Read && e != Write && e != Network {
			return fmt.Errorf("--allow: unknown effect %q; choose from %s, %s", e, Write, Network)
		}
	}
	var toolsets []string
	for _, t := range all {
		toolsets = appendNew(toolsets, t.Toolset)
	}
	for _, name := range r.opts.Toolsets {
		in := func(t *Tool) bool { return t.Toolset == name }
		first := slices.IndexFunc(all, in)
		if first < 0 {
			return fmt.Errorf("--toolsets: unknown toolset %s; choose from %s", unknown(name, toolsets), strings.Join(toolsets, ", "))
		}
		if !slices.ContainsFunc(r.served, in) {
			return fmt.Errorf("--toolsets: %s serves nothing without %s", name, r.flagsFor(all[first]))
		}
	}
	return nil
}

// flagsFor returns the flags that would serve t, or "" if it is served.
func (r *Registry) flagsFor(t *Tool) string {
	var flags []string
	if sets := r.opts.Toolsets; len(sets) > 0 && !slices.Contains(sets, t.Toolset) {
		flags = append(flags, "--toolsets "+strings.Join(sets, ",")+","+t.Toolset)
	}
	if t.Effect != Read && !slices.Contains(r.opts.Allow, t.Effect) {
		flags = append(flags, "--allow "+string(t.Effect))
	}
	return strings.Join(flags, " ")
}

// Tools returns the served tools. The caller must not change the slice.
func (r *Registry) Tools() []*Tool { return r.served }

// Lookup finds a served tool by its name or an alias, with dots standing for underscores.
// The error names the flag that would serve the tool, or else the nearest name.
func (r *Registry) Lookup(name string) (*Tool, error) {
	t := r.byName[strings.ReplaceAll(name, ".", "_")]
	if t == nil {
		var names []string
		for _, t := range r.served {
			names = append(names, t.Name)
		}
		return nil, fmt.Errorf("unknown tool %s; the tools are %s", unknown(name, names), strings.Join(names, ", "))
	}
	if flags := r.flagsFor(t); flags != "" {
		return nil, fmt.Errorf("unknown tool %q: it is served only with %s", name, flags)
	}
	return t, nil
}

// Run runs t with args, a JSON object that may be empty or null, and returns its answer with no string cut.
// Wrong arguments give an *ArgumentError and an absent artefact a Missing; any other error is the tool's own.
// Calls share what the result refers to, so the caller must not change it.
func (r *Registry) Run(ctx context.Context, t *Tool, args []byte) (Result, error) {
	t, err := t.forCaller(ctx)
	if err != nil {
		return Result{}, err
	}
	analysis, guidance, err := t.run(r.newRequest(ctx, t), args)
	return Result{Analysis: analysis, Guidance: guidance}, err
}

// Call is Run for a host: a Missing is an answer, the revision goes into the provenance, and the
// result is masked, cut to size and encoded. The payload is shared, so the caller must not change it.
func (r *Registry) Call(ctx context.Context, t *Tool, revision string, args []byte) (*Payload, error) {
	t, err := t.forCaller(ctx)
	if err != nil {
		return nil, err
	}
	q := question{t, revision, string(args), isShared(ctx)}
	if p := r.answers.get(q); p != nil {
		return p, nil
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if r.repo != nil {
		if err := r.repo.Present(); err != nil {
			return nil, err
		}
	}
	req := r.newRequest(ctx, t)
	req.forHost = true
	analysis, guidance, err := missingAsResult(t.run(req, args))
	if err != nil {
		return nil, maskedError{err}
	}
	if t.Needs() != Read {
		req.window.form = long // only a read can be repeated for the text that was cut
	}
	// An agent reads the guidance as text, in which a name must not start a line.
	guidance.Next = orEmpty(guidance.Next)
	guidance = artefacts.MapStrings(guidance, artefacts.Printable)
	origin := provenance{artefacts.Version, revision, "Apache-2.0", 0, orEmpty(req.sources)}
	p, err := newPayload(artefacts.MapStrings(Result{analysis, guidance, origin}, secret.Mask), req.window, req.wantsShort())
	if err == nil && t.Effect == Read && !req.volatile {
		r.answers.put(q, answer{p, req.uses})
	}
	return p, err
}

// A maskedError is an error for a caller. It may quote a file.
type maskedError struct{ error }

func (e maskedError) Error() string { return secret.Mask(e.error.Error()) }
func (e maskedError) Unwrap() error { return e.error }

func (r *Registry) newRequest(ctx context.Context, t *Tool) *Request {
	req := &Request{Context: ctx, reg: r}
	if t.Effect == Write && r.lessons != nil {
		req.writer = r.lessons.Writer()
	}
	return req
}
