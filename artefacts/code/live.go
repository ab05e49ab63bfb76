package code

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
)

const (
	progressEvery = 250 * time.Millisecond
	// After a pass over more files than this, the memory that the languages used goes back to the system.
	manyFiles = 1000
)

// ErrNotIndexed is the cause when a folder may hold anything, and so is not read.
var ErrNotIndexed = errors.New("nothing is indexed in a home folder, or in one that is no repository")

// errListing stands in for a Partial bundle that would hold no file, and so read as an empty repository.
var errListing = errors.New("the repository's files are still being listed; call again shortly")

// Live is an index in memory. It reads nothing before its first use, and is safe for concurrent use.
type Live struct {
	repo        *artefacts.Repo
	trackedOnly bool

	mu            sync.Mutex
	running, next *refresh // next starts when running ends

	// These belong to the running refresh.
	survey *survey
	index  *index
	bundle *Bundle
}

// A refresh is one look at the disk, and the pass that follows if anything changed.
type refresh struct {
	began time.Time
	pass  atomic.Pointer[pass]

	done   chan struct{} // closed once the next two are set
	bundle *Bundle
	err    error
}

// NewLive returns the live index of a repository.
func NewLive(repo *artefacts.Repo) *Live { return &Live{repo: repo} }

// NewTracked is NewLive for only the files that git tracks.
func NewTracked(repo *artefacts.Repo) *Live { return &Live{repo: repo, trackedOnly: true} }

// Bundle returns the code as it is now. If timeout is not zero and a refresh has taken that long,
// it returns a Partial bundle instead, or an error if not even the files are known.
// The refresh goes on then, as it does when ctx ends.
func (l *Live) Bundle(ctx context.Context, timeout time.Duration, progress Progress) (*Bundle, error) {
	wanted, running := l.ask()
	// Time counts from the start of the refresh, so that calls which queue up do not each wait their full share.
	since := running.began
	tick := time.NewTimer(progressEvery - time.Since(since))
	defer tick.Stop()
	var p *pass // the latest that has begun
	for {
		select {
		case <-wanted.done:
			return wanted.bundle, wanted.err
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-tick.C:
			tick.Reset(progressEvery)
		}
		p = cmp.Or(running.pass.Load(), p)
		if timeout > 0 && time.Since(since) >= timeout {
			return p.partial()
		}
		if progress != nil {
			progress(p.counts())
		}
		select {
		case <-running.done:
			running = wanted
		default:
		}
	}
}

// ask returns a refresh that starts after the call, as an earlier one may have missed an edit, and the one that runs now.
func (l *Live) ask() (wanted, running *refresh) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.next == nil {
		l.next = &refresh{done: make(chan struct{})}
	}
	wanted = l.next
	if l.running == nil {
		l.startNext()
	}
	return wanted, l.running
}

// startNext is called with mu held.
func (l *Live) startNext() {
	r := l.next
	if l.running, l.next = r, nil; r == nil {
		return
	}
	r.began = time.Now()
	go func() {
		r.bundle, r.err = l.refresh(r)
		l.mu.Lock()
		defer l.mu.Unlock()
		l.startNext()
		close(r.done)
	}()
}

func (l *Live) refresh(r *refresh) (b *Bundle, err error) {
	defer func() {
		if cause := recover(); cause != nil { // no caller could catch it on this goroutine
			err = fmt.Errorf("indexing failed (%v); please report it", cause)
		}
	}()
	if l.index == nil {
		if !isRepository(l.repo) {
			return nil, ErrNotIndexed
		}
		limitMemory()
		l.index, l.survey = loadIndex(l.repo)
		l.survey.trackedOnly = l.trackedOnly
	}
	changed, err := l.survey.look(l.repo)
	if err != nil {
		return nil, err
	}
	if changed || l.bundle == nil || l.index.changedMidRead {
		l.bundle = nil // in case the pass fails
		p := newPass(l.repo, l.index, l.survey.view, nil)
		r.pass.Store(p)
		l.index = p.run()
		l.bundle = p.bundle()
		if p.done > manyFiles {
			debug.FreeOSMemory()
		}
	}
	return l.bundle, nil
}

// isRepository reports whether the root is a project's, in a clone or adopted, and neither a home folder nor above one.
func isRepository(repo *artefacts.Repo) bool {
	root, err := os.Stat(repo.Dir())
	if err != nil {
		return false
	}
	home, _ := os.UserHomeDir()
	for below := ""; home != below; below, home = home, filepath.Dir(home) {
		if info, err := os.Stat(home); err == nil && os.SameFile(info, root) {
			return false
		}
	}
	return repo.Exists(artefacts.Dir) || repo.Exists(".git") || hasGit(repo)
}

func hasGit(repo *artefacts.Repo) bool {
	clone, _, _ := repo.Git()
	if clone != nil {
		clone.Close()
	}
	return clone != nil
}
