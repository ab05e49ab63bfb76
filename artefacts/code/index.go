package code

import (
	"errors"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/digest"
)

// Progress is called as files are indexed, by one goroutine at a time. The total may grow. It may be nil.
type Progress func(done, total int)

// Summary describes the bundle after an index.
type Summary struct {
	Files     int            `json:"files"`
	Indexed   int            `json:"indexed"` // the files that this run had to redo
	Symbols   int            `json:"symbols"`
	Relations int            `json:"relations"`
	Languages map[string]int `json:"languages"`           // how many files each has
	TextOnly  map[string]int `json:"text_only_languages"` // likewise, of those that are only searched as text
	Warnings  []Warning      `json:"warnings"`
	Skipped   []Skip         `json:"skipped"`
	Capped    int            `json:"capped_files,omitempty"`
}

// Warning is a file of which only a part could be read.
type Warning struct {
	Path    string `json:"path"`
	Message string `json:"message"`
}

// Index brings the stored bundle up to date, redoing only what may have changed. It
// rebuilds a damaged bundle, and refuses one of a newer format.
func Index(w *artefacts.Writer, progress Progress) (*Summary, error) {
	old, err := load(w.Repo)
	if errors.Is(err, artefacts.ErrNewerFormat) {
		return nil, err
	}
	c := readCache(w.Repo)
	if err != nil {
		c.Shards = nil // it describes a bundle that is not there
	}
	p, err := runPass(w.Repo, old, c, progress)
	if err != nil {
		return nil, err
	}
	if err := w.AllOrNothing(func() error { return p.save(w, old.manifest, c) }); err != nil {
		return nil, err
	}
	return p.summary(), nil
}

// runPass runs a pass that keeps only those stored records which this build made in this clone.
func runPass(repo *artefacts.Repo, old *stored, c *cache, progress Progress) (*pass, error) {
	limitMemory()
	before := &index{}
	if c.goesWith(old.manifest) && c.Build == build() {
		before = c.index(old)
	}
	s := c.survey()
	if _, err := s.look(repo); err != nil {
		return nil, err
	}
	p := newPass(repo, before, s.view, progress)
	p.run()
	return p, nil
}

// save writes the shards that changed, then the manifest that makes them the bundle.
func (p *pass) save(w *artefacts.Writer, old *manifest, c *cache) error {
	next := &manifest{Format: format, Indexer: artefacts.Version, Edition: edition, Shards: map[string]string{}, Configs: map[string]string{}}
	shards := map[string][]string{}
	for _, path := range p.paths {
		if e := p.entries[path]; e.source != nil {
			shards[shardOf(path)] = append(shards[shardOf(path)], e.source.encoded)
		} else {
			next.Configs[path] = e.Digest
		}
	}
	for name, records := range shards {
		text := strings.Join(records, "")
		next.Shards[name] = digest.Of(text)
		if err := old.replace(w, name, text); err != nil {
			return err
		}
	}
	learnt := &cache{Format: format, Build: build(), Shards: next.Shards, Files: p.entries}
	if err := next.commit(w); err != nil || !c.lacks(learnt) {
		return err
	}
	return learnt.write(w)
}

func (p *pass) summary() *Summary {
	b := p.bundle()
	s := &Summary{Indexed: p.done, Languages: map[string]int{}, TextOnly: b.TextOnly(), Warnings: []Warning{}, Skipped: append([]Skip{}, b.Skipped...), Capped: b.Capped}
	for _, source := range b.Sources {
		e := p.entries[source.Path]
		if e.Warning != "" {
			s.Warnings = append(s.Warnings, Warning{source.Path, e.Warning})
		}
		s.Files, s.Symbols, s.Relations = s.Files+1, s.Symbols+e.Symbols, s.Relations+e.Relations
		s.Languages[e.Language]++
	}
	return s
}

// Check returns the source files whose records Index would add, change or remove, sorted. It writes nothing.
// The error is ErrAbsent if no bundle is stored, and an *artefacts.Error if it is damaged or of a newer format.
func Check(repo *artefacts.Repo, progress Progress) ([]string, error) {
	old, err := load(repo)
	if err != nil {
		return nil, err
	}
	p, err := runPass(repo, old, readCache(repo), progress)
	if err != nil {
		return nil, err
	}
	outdated := []string{}
	for path, e := range p.entries {
		if was := old.sources[path]; e.source != nil && (was == nil || was.encoded != e.source.encoded) {
			outdated = append(outdated, path)
		}
	}
	for path := range old.sources {
		if e := p.entries[path]; e == nil || e.source == nil {
			outdated = append(outdated, path)
		}
	}
	slices.Sort(outdated)
	return outdated, nil
}
