package code

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/digest"
)

// Options are the choices of one index.
type Options struct {
	// Progress, if set, is called as files are indexed, by one goroutine at a time. The total may grow.
	Progress func(done, total int)
}

// Summary describes the bundle after an index.
type Summary struct {
	Files     int            `json:"files"`
	Indexed   int            `json:"indexed"` // the files that this run had to redo
	Symbols   int            `json:"symbols"`
	Relations int            `json:"relations"`
	Languages map[string]int `json:"languages"` // how many files each has
	Warnings  []Warning      `json:"warnings"`
	Skipped   []Skip         `json:"skipped"`
}

// Warning is a file of which only a part could be read.
type Warning struct {
	Path    string `json:"path"`
	Message string `json:"message"`
}

// Index brings the bundle up to date, redoing only what may have changed. It
// rebuilds a damaged bundle, and refuses one of a newer format.
func Index(w *artefacts.Writer, options Options) (*Summary, error) {
	old, err := readManifest(w.Repo)
	if errors.Is(err, artefacts.ErrNewerFormat) {
		return nil, err
	} else if err != nil {
		old = &manifest{}
	}
	p, err := newPass(w.Repo, old, options)
	if err != nil {
		return nil, err
	}
	if err := w.AllOrNothing(func() error { return p.save(w, old) }); err != nil {
		return nil, err
	}
	return p.summary(), nil
}

// save writes the shards that changed, then the manifest that makes them the bundle.
func (p *pass) save(w *artefacts.Writer, old *manifest) error {
	next := &manifest{Format: format, Indexer: artefacts.Version, Edition: edition, Shards: map[string]string{}}
	if p.incremental {
		maps.Copy(next.Shards, old.Shards)
	}
	for name, fresh := range p.fresh {
		text, err := p.merge(old, name, fresh)
		if delete(next.Shards, name); err == nil && text != "" {
			next.Shards[name], err = digest.Of(text), old.replace(w, name, text)
		}
		if err != nil {
			return err
		}
	}
	if err := next.commit(w); err != nil || !p.learned() {
		return err
	}
	return writeCache(w, next, p.files)
}

// merge returns a shard's next text, given its records that were redone; an empty one is a removal.
func (p *pass) merge(old *manifest, name string, fresh map[string]string) (string, error) {
	texts := map[string]string{}
	if p.incremental && old.Shards[name] != "" {
		text, err := old.read(p.repo, name)
		if err != nil {
			return "", err
		}
		texts = split(text)
	}
	maps.Copy(texts, fresh)
	var parts []string
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		parts = append(parts, texts[path])
	}
	return strings.Join(parts, ""), nil
}

func (p *pass) summary() *Summary {
	s := &Summary{Indexed: p.done, Languages: map[string]int{}, Warnings: []Warning{}, Skipped: []Skip{}}
	for _, path := range p.paths {
		e := p.files[path]
		if e.Skipped != "" && isSource(path) {
			s.Skipped = append(s.Skipped, Skip{path, e.Skipped})
		}
		if e.Warning != "" {
			s.Warnings = append(s.Warnings, Warning{path, e.Warning})
		}
		if e.Language != "" {
			s.Files, s.Symbols, s.Relations = s.Files+1, s.Symbols+e.Symbols, s.Relations+e.Relations
			s.Languages[e.Language]++
		}
	}
	return s
}

// Check returns the source files whose records Index would add, change or
// remove, sorted. It writes nothing, and fails as Load does.
func Check(repo *artefacts.Repo, options Options) ([]string, error) {
	old, err := readManifest(repo)
	if err != nil {
		return nil, err
	}
	p, err := newPass(repo, old, options)
	if err != nil {
		return nil, err
	}
	stored := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(old.Shards)) {
		if !p.incremental || p.fresh[name] != nil {
			text, err := old.read(repo, name)
			if err != nil {
				return nil, err
			}
			maps.Copy(stored, split(text))
		}
	}
	outdated := []string{}
	for _, fresh := range p.fresh {
		for path, text := range fresh {
			if text != stored[path] {
				outdated = append(outdated, path)
			}
			delete(stored, path)
		}
	}
	if !p.incremental {
		outdated = slices.AppendSeq(outdated, maps.Keys(stored))
	}
	slices.Sort(outdated)
	return outdated, nil
}
