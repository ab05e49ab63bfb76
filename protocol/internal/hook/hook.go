// Package hook answers a host's hook: it tells the agent what the repository knows about the files that it has
// just touched, and which instructions its changes have broken. It runs nothing, and writes only under local/.
//
// Begin with Run. event.go reads what the host sends, notes.go finds what there is to say, reply.go fits that
// into the host's reply, and state.go remembers what each conversation was told.
package hook

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/guidance"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/lessons"
	"cortexbuild.local/cortexbuild/artefacts/wiring"
)

// The agent waits for the hook, so it ends within two seconds, whatever is still running.
var (
	searchTime = 1600 * time.Millisecond // then it says what it has found
	runTime    = 1850 * time.Millisecond // then it only notes the failure
	totalTime  = 1950 * time.Millisecond
)

// Options is one run of the hook.
type Options struct {
	Host, Event string
	Input       io.Reader
	Getenv      func(string) string
	LessonsDir  string // a store to use instead of the repository's

	// Open returns the repository that holds a folder, which may be "". Nil, with no error, means that there is none.
	Open func(dir string) (*artefacts.Repo, error)
	// Admit returns why the product may not be used in a repository.
	Admit func(*artefacts.Repo) error
}

// A run is the hook at work.
type run struct {
	Options
	event
	start time.Time
	host  *hosts.Host
	guide guidance.Guide
	state *state
}

// Run returns the reply to one event, which is empty if there is nothing to say. It cannot fail:
// what goes wrong is kept for LastFailure.
func Run(opts Options) []byte {
	start := time.Now()
	var dir atomic.Pointer[string] // the agent's folder, once it is known
	dir.Store(new(string))
	reply, err := within(start.Add(runTime), func() ([]byte, error) {
		e, err := readEvent(opts.Input)
		if err != nil {
			return nil, err
		}
		dir.Store(&e.dir)
		return (&run{Options: opts, event: e, start: start}).answer()
	})
	if err != nil {
		within(start.Add(totalTime), func() (bool, error) {
			if repo, _ := opts.Open(*dir.Load()); repo != nil {
				defer repo.Close()
				keepFailure(repo, Failure{start, opts.Host, opts.Event, artefacts.ErrorText(err)})
			}
			return true, nil
		})
	}
	return reply
}

var errLate = errors.New("it gave up, as it has only two seconds")

// within runs work, but waits for it only until the deadline. A panic is an error.
func within[T any](deadline time.Time, work func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		var r result
		defer func() {
			if fault := recover(); fault != nil {
				r.err = fmt.Errorf("a fault in cortexbuild: %v", fault)
			}
			done <- r
		}()
		r.value, r.err = work()
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-time.After(time.Until(deadline)):
		return *new(T), errLate
	}
}

// answer may return both a reply and an error, if only a part failed.
func (r *run) answer() ([]byte, error) {
	r.host = hosts.Get(strings.ToLower(r.Host))
	finishing := strings.EqualFold(r.Event, r.host.Events.Finish)
	i := slices.IndexFunc(r.host.Events.AfterTool, func(name string) bool { return strings.EqualFold(name, r.Event) })
	if r.host.Events.File == "" || i < 0 && !finishing {
		return nil, errors.New("its command names a host or an event that has no hook")
	}
	repo, err := r.Open(r.dir)
	if repo == nil {
		return nil, err
	}
	defer repo.Close()
	if err := r.Admit(repo); err != nil {
		return nil, err
	}
	form := formOf(r.host, r.host.Events.AfterTool[max(i, 0)], finishing)
	if guest := r.guest(); guest != nil {
		if (wiring.Hook{Host: guest}).Installed(repo) {
			return nil, nil // it has a hook of its own
		}
		r.host, form = guest, formOf(guest, "", finishing)
	}
	if finishing && r.continued {
		return nil, nil
	}
	if !filepath.IsAbs(r.dir) {
		r.dir = repo.Dir()
	}
	r.state = newState(repo, cmp.Or(r.conversation, r.start.Format(time.DateOnly)))
	defer r.state.close()
	r.guide = guidance.Guide{Repo: repo, Store: lessons.For(repo, r.LessonsDir), Memory: r.state.memory}

	notes, searchErr := r.gather(r.searches(finishing))
	reply, err := r.tell(notes, form, finishing)
	return reply, errors.Join(searchErr, err)
}

// guest returns the host that is running another host's hook, or nil.
func (r *run) guest() *hosts.Host {
	for _, h := range hosts.All {
		if h.Events.Runs == r.host.Name && r.Getenv(h.Events.Marker) != "" {
			return h
		}
	}
	return nil
}

// gather runs the searches side by side, and returns what was found in time, the most important first.
func (r *run) gather(searches []search) ([]note, error) {
	found, errs := make([][]note, len(searches)), make([]error, len(searches))
	var running sync.WaitGroup
	for i, s := range searches {
		running.Go(func() { found[i], errs[i] = within(r.start.Add(searchTime), s) })
	}
	running.Wait()
	notes := slices.Concat(found...)
	slices.SortStableFunc(notes, func(a, b note) int { return cmp.Compare(a.rank, b.rank) })
	return notes, errors.Join(errs...)
}

// tell returns the reply for those notes that the conversation has not had, and records them.
func (r *run) tell(notes []note, form form, finishing bool) ([]byte, error) {
	notes = r.state.untold(notes)
	shown, left := form.fit(notes)
	handled := slices.Concat(shown, slices.DeleteFunc(slices.Clone(notes), func(n note) bool { return n.text != "" }))
	if finishing {
		handled = notes // the rest of the list must not hold the agent back again
	}
	won, err := r.state.claim(handled)
	if err != nil && finishing {
		return nil, err
	} else if err == nil { // otherwise a warning matters more than its repeating
		shown = slices.DeleteFunc(shown, func(n note) bool { return !won[n.key] })
	}
	return form.encode(shown, left), errors.Join(err, r.state.logSurfaced(shown), r.state.saveMemory())
}
