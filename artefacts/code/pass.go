package code

import (
	"sync"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// An index is what is known of each source and config. It is replaced, never changed.
type index struct {
	entries        map[string]*entry
	redo           bool // other front ends made its records, which serve only until a pass has replaced them
	changedMidRead bool // a file changed while it was made

	sessions map[string]graph.Session // by language; the next pass takes them over
}

// entry is what is remembered of one file.
type entry struct {
	fileState
	Shape string `json:"shape,omitempty"`
	Needs string `json:"needs,omitempty"` // parted by zero bytes; one string decodes faster than a list

	Language  string `json:"language,omitempty"`
	Symbols   int    `json:"symbols,omitempty"`
	Relations int    `json:"relations,omitempty"`
	Warning   string `json:"warning,omitempty"`

	source *Source // nil for a config, and for a source that waits
}

// A pass makes the next index, redoing only the records that may differ.
type pass struct {
	view
	repo     *artefacts.Repo
	progress Progress
	before   *index
	paths    []string             // the sources and configs, sorted
	gone     []string             // those that the index before had, and that are no longer there
	seen     map[string]fileState // as they were when the pass began
	jobs     []*job
	sessions map[string]graph.Session

	mu             sync.Mutex // guards the rest
	entries        map[string]*entry
	wanted         map[string]bool // true until the file's records arrive
	changedMidRead map[string]bool // files that changed during the pass
	done, total    int
}

func newPass(repo *artefacts.Repo, before *index, v view, progress Progress) *pass {
	p := &pass{
		view: v, repo: repo, progress: progress, before: before, seen: make(map[string]fileState, len(v.files)),
		entries: make(map[string]*entry, len(v.files)), wanted: map[string]bool{}, changedMidRead: map[string]bool{},
	}
	p.sessions, before.sessions = before.sessions, nil
	if p.sessions == nil {
		p.sessions = map[string]graph.Session{}
	}
	for _, t := range v.files {
		if !t.claimed() {
			continue
		}
		e := entry{}
		if was := before.entries[t.Path]; was != nil && was.content == t.content {
			e = *was
		}
		e.fileState = t.fileState
		p.paths, p.seen[t.Path], p.entries[t.Path] = append(p.paths, t.Path), t.fileState, &e
	}
	for name := range before.entries {
		if p.entries[name] == nil {
			p.gone = append(p.gone, name)
		}
	}
	for i, l := range languages {
		p.jobs = append(p.jobs, p.plan(l, 1<<i))
	}
	return p
}

func (p *pass) run() *index {
	// One language at a time, since each uses every core and has its own peak of memory.
	for _, j := range p.jobs {
		j.run()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for name := range p.changedMidRead {
		// What was made of it matches no known text, so the next pass must redo it and its dependants.
		p.entries[name].fileState, p.entries[name].Shape = fileState{}, ""
		clear(p.sessions)
	}
	return &index{entries: p.entries, changedMidRead: len(p.changedMidRead) > 0, sessions: p.sessions}
}

// bundle returns what the pass has so far.
func (p *pass) bundle() *Bundle {
	p.mu.Lock()
	defer p.mu.Unlock()
	b := &Bundle{Capped: p.capped}
	for _, t := range p.files {
		if t.searchable {
			b.Texts = append(b.Texts, t)
		}
		if p.wanted[t.Path] {
			b.Pending = append(b.Pending, t.Path)
		}
		switch e := p.entries[t.Path]; {
		case e == nil || e.source == nil:
		case e.source.Skipped != "":
			b.Skipped = append(b.Skipped, Skip{t.Path, e.source.Skipped})
		default:
			b.Sources = append(b.Sources, e.source)
		}
	}
	return b
}

// partial is bundle for a pass that is under way. That is nil while the files are still being listed.
func (p *pass) partial() (*Bundle, error) {
	if p == nil {
		return nil, errListing
	}
	b := p.bundle()
	b.Partial = true
	return b, nil
}

func (p *pass) counts() (done, total int) {
	if p == nil {
		return 0, 0
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.done, p.total
}
