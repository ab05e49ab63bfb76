package tools

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/code/find"
	"cortexbuild.local/cortexbuild/artefacts/code/query"
)

const (
	// indexTimeout is how long a host waits for an index. It leaves time to answer within 20 s.
	indexTimeout = 17 * time.Second
	// searchTimeout is when a call stops reading files for a search.
	searchTimeout = 19 * time.Second
	shownPending  = 20 // paths in unindexed_changes
)

// codeState is what a registry remembers of the code between calls.
type codeState struct {
	live    *code.Live
	tracked *code.Live // for a shared server, whose callers get only what git tracks
	timeout time.Duration
	text    find.Index

	mu    sync.Mutex
	graph *query.Graph
}

func (s *codeState) graphOf(bundle *code.Bundle) *query.Graph {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.graph = query.New(bundle, s.graph)
	return s.graph
}

// indexed is embedded in every answer about code.
type indexed struct {
	Present   bool      `json:"present"`
	Partial   bool      `json:"partial,omitempty" doc:"the index is still being made, so anything may be missing"`
	Unindexed unindexed `json:"unindexed_changes" usual:"{0 []}" doc:"the source files that a partial index has not reached"`
	Capped    int       `json:"capped_files,omitempty" doc:"files that were not read, as the repository is over the limits"`
}

// hasShortForm marks the answers that Registry.Call encodes as a shortForm.
func (indexed) hasShortForm() {}

type unindexed struct {
	Total int      `json:"total"`
	Paths []string `json:"paths" detail:"only" doc:"the first 20"`
}

// A lookup is one question put to the code as it is now.
type lookup struct {
	*query.Graph
	indexed
	bundle *code.Bundle
	req    *Request
	began  time.Time
	short  bool // the answer will be encoded as a shortForm
}

// fromIndex makes a handler of a function that answers from the index.
func fromIndex[A, R any](answer func(*lookup, A) (R, Guidance)) func(*Request, A) (R, Guidance, error) {
	return func(req *Request, args A) (result R, g Guidance, err error) {
		l, err := newLookup(req)
		if err != nil {
			return result, g, err
		}
		result, g = answer(l, args)
		return result, g, nil
	}
}

func newLookup(req *Request) (*lookup, error) {
	absent := Missing{Artefact: code.Dir, CreateWith: "cortexbuild init", Reason: noRepository}
	if req.Repo() == nil {
		return nil, absent
	}
	began := time.Now()
	state, timeout := &req.reg.code, time.Duration(0)
	if req.forHost {
		timeout = state.timeout
	}
	live := state.live
	if isShared(req.Context) {
		live = state.tracked
	}
	bundle, err := live.Bundle(req.Context, timeout, req.Progress())
	if errors.Is(err, code.ErrNotIndexed) {
		absent.Reason = err.Error() + giveRoot
		return nil, absent
	}
	if err != nil {
		return nil, err
	}
	pending := unindexed{len(bundle.Pending), orEmpty(bundle.Pending[:min(len(bundle.Pending), shownPending)])}
	return &lookup{state.graphOf(bundle), indexed{true, bundle.Partial, pending, bundle.Capped}, bundle, req, began, req.wantsShort()}, nil
}

// guide adds what every answer about code must say.
func (l *lookup) guide(summary string, next ...string) Guidance {
	if l.Partial {
		summary += ", but the index is not finished"
		next = append(next, "Call again shortly for the whole answer.")
	}
	if l.Capped > 0 {
		summary += fmt.Sprintf("; %s beyond the limits went unread", artefacts.Count(l.Capped, "file"))
	}
	return Guidance{Summary: summary + ".", Cite: "Cite path:line.", Next: next}
}

// text returns a file as the caller may be shown it: masked, and without the doc comments
// that review withholds. It is "" if the caller may not see the file.
func (l *lookup) text(path string) string {
	t := l.bundle.Text(path)
	if t == nil {
		return ""
	}
	text := t.Read(l.req.Repo())
	if source := l.bundle.Source(path); source != nil {
		return l.gate().Redact(l.req.Repo(), source.Outline(), text)
	}
	if _, pending := slices.BinarySearch(l.bundle.Pending, path); pending {
		return "" // without its records, a withheld doc comment cannot be found
	}
	return text
}

// scope is what the caller may search, and for how long.
func (l *lookup) scope() find.Scope {
	late := func() bool {
		return l.req.Context.Err() != nil || l.req.forHost && time.Since(l.began) > searchTimeout
	}
	return find.Scope{Repo: l.req.Repo(), Bundle: l.bundle, Late: late}
}
