package code

import (
	"sync"

	"cortexbuild.local/cortexbuild/artefacts"
)

// A pass works out, in memory, the records that may differ from the stored ones.
type pass struct {
	repo        *artefacts.Repo
	progress    func(done, total int)
	incremental bool                 // the stored records of other files are good
	before      map[string]*entry    // empty unless incremental
	paths       []string             // the sources and configs, sorted
	seen        map[string]fileState // as they were when the pass began

	mu          sync.Mutex // guards the rest while a language runs
	files       map[string]*entry
	fresh       map[string]map[string]string // encoded records, by shard and path; "" for a file that went
	torn        map[string]bool              // files that changed during the pass
	done, total int
}

func newPass(repo *artefacts.Repo, stored *manifest, options Options) (*pass, error) {
	defer curbMemory()()
	c := readCache(repo)
	s := survey{seen: c.fileStates()}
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
		e.fileState, p.files[name] = now, &e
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
		p.files[name].fileState, p.files[name].Shape = fileState{}, ""
	}
	return p, nil
}

// learned reports whether the cache is worth writing. A few new stamps are not: an idle index changes no file.
func (p *pass) learned() bool {
	const worthStamping = 200 // files; reading fewer again costs less than writing the cache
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
