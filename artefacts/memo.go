package artefacts

import (
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"
)

// Memo keeps what a function made of a repository until something that it read,
// or looked for, changes. The zero value is ready, and safe for concurrent use.
type Memo[T any] struct {
	loading sync.Mutex // one caller loads; the others wait and share the result
	last    atomic.Pointer[memoEntry[T]]
}

type memoEntry[T any] struct {
	value   T
	err     error
	dir     string
	sources []source
	checked atomic.Int64 // time since start, at the latest check
}

// start is the origin of a clock that never steps back.
var start = time.Now()

// Get returns load's value and error, calling it only if the disk has changed.
// It looks at most once every recheck; 0 means on each call. load must read
// through the *Repo it is handed, and may hand that to other Memos. With no
// repository there is nothing to watch, and load is called each time.
func (m *Memo[T]) Get(repo *Repo, recheck time.Duration, load func(*Repo) (T, error)) (T, error) {
	if repo == nil {
		return load(nil)
	}
	e := m.last.Load()
	if !e.holds(repo, recheck) {
		e = m.reload(repo, recheck, load)
	}
	if repo.watch != nil {
		repo.watch.add(e.sources...)
	}
	return e.value, e.err
}

func (m *Memo[T]) reload(repo *Repo, recheck time.Duration, load func(*Repo) (T, error)) *memoEntry[T] {
	m.loading.Lock()
	defer m.loading.Unlock()
	if e := m.last.Load(); e.holds(repo, recheck) {
		return e
	}
	w := &watch{index: map[probe]int{}}
	e := &memoEntry[T]{dir: repo.dir}
	e.value, e.err = load(&Repo{shared: repo.shared, dir: repo.dir, watch: w})
	e.sources = w.finish()
	e.checked.Store(int64(time.Since(start)))
	m.last.Store(e)
	return e
}

func (e *memoEntry[T]) holds(repo *Repo, recheck time.Duration) bool {
	if e == nil || e.dir != repo.dir {
		return false
	}
	now := time.Since(start)
	if recheck > 0 && now-time.Duration(e.checked.Load()) < recheck {
		return true
	}
	for i := range e.sources {
		if s := &e.sources[i]; s.unsure || s.look() != s.stamp {
			return false
		}
	}
	e.checked.Store(int64(now))
	return true
}

// probe is one question that was asked of the disk.
type probe struct {
	name     string
	link     bool // about a link itself, not its target
	kindOnly bool // only whether it is there, and as what
}

// source is a probe and its answer.
type source struct {
	probe
	abs    string
	stamp  stamp
	unsure bool // the file may since have changed without changing its stamp
}

// look uses a plain path, since os.Root would cost a system call for each part
// of it. Only the stamp's equality is used: nothing outside the root is opened.
func (s *source) look() stamp {
	st := stampOf(s.abs, s.link)
	if s.kindOnly && !st.isLink {
		return stamp{kind: st.kind}
	}
	return st
}

// watch gathers the sources of one load.
type watch struct {
	mu      sync.Mutex
	index   map[probe]int // nil once the load is over
	sources []source
}

// note is called before a read, so that a change during the read is seen later.
func (r *Repo) note(p probe) {
	if r.watch != nil {
		r.watch.note(source{probe: p, abs: filepath.Join(r.dir, p.name)})
	}
}

// noteAbs is note for one of git's own files, which may lie outside the root.
func (r *Repo) noteAbs(abs string) {
	if r.watch != nil {
		r.watch.note(source{probe: probe{name: abs}, abs: abs})
	}
}

func (w *watch) note(s source) {
	now := time.Now()
	s.stamp = s.look()
	s.unsure = s.stamp.tooFresh(now)
	w.add(s)
}

func (w *watch) add(sources ...source) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.index == nil {
		return
	}
	for _, s := range sources {
		if i, seen := w.index[s.probe]; !seen {
			w.index[s.probe] = len(w.sources)
			w.sources = append(w.sources, s)
		} else if s.unsure || s.stamp != w.sources[i].stamp {
			w.sources[i].unsure = true
		}
	}
}

func (w *watch) finish() []source {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.index = nil
	return w.sources
}
