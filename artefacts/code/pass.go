package code

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// A pass works out, in memory, the records that may differ from the stored ones.
type pass struct {
	repo        *artefacts.Repo
	progress    func(done, total int)
	incremental bool                // the stored records of other files are good
	before      map[string]*entry   // empty unless incremental
	paths       []string            // the sources and configs, sorted
	seen        map[string]sighting // as they were when the pass began

	mu          sync.Mutex // guards the rest while a language runs
	files       map[string]*entry
	fresh       map[string]map[string]string // encoded records, by shard and path; "" for a file that went
	torn        map[string]bool              // files that changed during the pass
	done, total int
}

func newPass(repo *artefacts.Repo, stored *manifest, options Options) (*pass, error) {
	defer curbMemory()()
	c := readCache(repo)
	s := survey{seen: c.sightings()}
	paths, err := claimedFiles(repo)
	if err != nil {
		return nil, err
	}
	s.revisit(repo, paths)
	p := &pass{
		repo: repo, progress: options.Progress, incremental: c.describes(repo, stored), paths: paths, seen: s.seen,
		files: map[string]*entry{}, fresh: map[string]map[string]string{}, torn: map[string]bool{},
	}
	if p.incremental {
		p.before = c.Files
	}
	for name, now := range p.seen {
		e := entry{}
		if was := p.before[name]; was != nil && was.content == now.content {
			e = *was
		}
		e.sighting, p.files[name] = now, &e
	}
	jobs := make([]*job, len(languages))
	for i, l := range languages {
		jobs[i] = p.plan(l)
	}
	// One language at a time, since each uses every core and has its own peak of memory.
	for _, j := range jobs {
		j.run()
	}
	for name := range p.torn {
		// What was made of it matches no known text, so the next pass must redo it and its dependants.
		p.files[name].sighting, p.files[name].Shape = sighting{}, ""
	}
	return p, nil
}

// learned reports whether the cache is worth writing. A few new stamps are not: an idle index changes no file.
func (p *pass) learned() bool {
	const worthStamping = 200
	restamped := 0
	for name, e := range p.files {
		was := p.before[name]
		if was == nil || was.content != e.content {
			return true
		}
		if was.Stamp != e.Stamp {
			restamped++
		}
	}
	return len(p.before) != len(p.files) || restamped > worthStamping
}

func (p *pass) store(name, text string) {
	shard := shardOf(name)
	if p.fresh[shard] == nil {
		p.fresh[shard] = map[string]string{}
	}
	p.fresh[shard][name] = text
}

// A job is one language's share of a pass, and the graph.Tree that the language sees.
type job struct {
	*pass
	language language
	claimed  []string
	sources  []string        // those that can be indexed
	edited   []string        // sources that were there before, with other text
	moved    []string        // files that appeared, went or changed shape
	wanted   map[string]bool // true until the file's records arrive
}

func (p *pass) plan(l language) *job {
	j := &job{pass: p, language: l, wanted: map[string]bool{}}
	all := !p.incremental
	for name := range p.before {
		if role := l.Claims(name); role != graph.None && p.files[name] == nil {
			j.moved, all = append(j.moved, name), all || role == graph.Config
			if role == graph.Source {
				p.store(name, "")
			}
		}
	}
	var changed []string
	for _, name := range p.paths {
		role, was, now := l.Claims(name), p.before[name], p.seen[name]
		if role == graph.None {
			continue
		}
		j.claimed = append(j.claimed, name)
		if role == graph.Source && now.Skipped == "" {
			j.sources = append(j.sources, name)
		}
		switch {
		case was != nil && was.content == now.content:
		case role == graph.Config:
			all = true
		case now.Skipped != "":
			j.moved = append(j.moved, name)
			p.store(name, encode(record{&graph.File{Path: name}, now.content}))
		case was == nil || was.Shape == "":
			j.moved, changed = append(j.moved, name), append(changed, name)
		default:
			j.edited, changed = append(j.edited, name), append(changed, name)
		}
	}
	if all {
		j.want(j.sources)
	} else {
		j.want(append(changed, j.dependants()...))
	}
	return j
}

// run takes two rounds, since only indexing an edited file shows whether its shape changed.
func (j *job) run() {
	j.index(j.waiting(j.sources))
	for _, name := range j.edited {
		if j.files[name].Shape != j.before[name].Shape {
			j.moved = append(j.moved, name)
		}
	}
	j.want(j.dependants())
	j.index(j.waiting(j.sources))
}

func (j *job) want(names []string) {
	for _, name := range names {
		if _, already := j.wanted[name]; !already {
			j.wanted[name] = true
			j.total++
		}
	}
}

func (j *job) waiting(names []string) []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !j.wanted[name] })
}

// dependants returns the sources that need a moved file, by any route.
func (j *job) dependants() []string {
	if len(j.moved) == 0 || len(j.wanted) == len(j.sources) {
		return nil
	}
	neededBy := map[string][]string{}
	for _, name := range j.sources {
		for need := range strings.SplitSeq(j.files[name].Needs, "\x00") {
			neededBy[need] = append(neededBy[need], name)
		}
	}
	found := map[string]bool{}
	for todo := slices.Clone(j.moved); len(todo) > 0; todo = todo[1:] {
		folder, _ := path.Split(todo[0])
		needs := []string{todo[0], cmp.Or(folder, "./"), cmp.Or(folder, "/"), graph.Everything}
		for _, need := range needs {
			for _, name := range neededBy[need] {
				if !found[name] {
					found[name], todo = true, append(todo, name)
				}
			}
			delete(neededBy, need)
		}
	}
	return slices.Collect(maps.Keys(found))
}

// index gets records for each of names. If the language fails, it halves the rest until the file at fault stands alone.
func (j *job) index(names []string) {
	if len(names) == 0 {
		return
	}
	fault := j.try(names)
	if rest := j.waiting(names); len(names) > 1 {
		j.index(rest[:len(rest)/2])
		j.index(rest[len(rest)/2:])
	} else if len(rest) == 1 {
		j.emit(&graph.File{
			Path: rest[0], Language: j.language.name, Needs: []string{graph.Everything},
			Warning: fmt.Sprintf("line 1: the scanner failed (%v); please report it", fault),
		})
	}
}

func (j *job) try(names []string) (fault any) {
	defer func() {
		if fault = recover(); fault == nil {
			fault = "no records"
		}
	}()
	j.language.Index(j, slices.Clone(names), j.emit)
	return nil
}

// emit encodes the records at once, so that only their text stays in memory.
func (j *job) emit(f *graph.File) {
	text := encode(record{f, j.seen[f.Path].content})
	needs := strings.Join(f.Needs, "\x00")
	j.mu.Lock()
	defer j.mu.Unlock()
	if !j.wanted[f.Path] {
		return
	}
	j.wanted[f.Path] = false
	j.store(f.Path, text)
	j.files[f.Path] = &entry{j.seen[f.Path], f.Shape, needs, f.Language, len(f.Symbols), len(f.Relations), f.Warning}
	if j.done++; j.progress != nil {
		j.progress(j.done, j.total)
	}
}

// Files is part of graph.Tree.
func (j *job) Files() []string { return slices.Clone(j.claimed) }

// Read is part of graph.Tree.
func (j *job) Read(name string) (string, error) {
	if _, ours := slices.BinarySearch(j.claimed, name); !ours {
		return "", fs.ErrNotExist
	}
	was := j.seen[name]
	if was.Skipped != "" {
		return "", errors.New(was.Skipped)
	}
	text, skipped := readSource(j.repo, name)
	if stamp, _ := stampOf(j.repo, name); (stamp == "" || stamp != was.Stamp) && contentOf(text, skipped) != was.content {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.torn[name] = true
	}
	if skipped != "" {
		return "", errors.New(skipped)
	}
	return text, nil
}
