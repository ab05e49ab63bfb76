package code

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

const cachePath = localDir + "/cache.json"

// cache is what one clone knows beyond the stored bundle: which files need not be read again, and what each one needs.
type cache struct {
	Format int               `json:"format"`
	Build  string            `json:"build"`
	Shards map[string]string `json:"shards"` // the manifest that it goes with
	Files  map[string]*entry `json:"files"`  // sources and configs
}

// build tells one build of the program from another, whose scanners may give other records.
func build() string {
	program, _ := os.Executable()
	info, err := os.Stat(program)
	if err != nil {
		return artefacts.Version
	}
	return fmt.Sprintf("%s %x %x", artefacts.Version, info.Size(), info.ModTime().UnixNano())
}

// readCache returns an empty cache in place of one that cannot be used.
func readCache(repo *artefacts.Repo) *cache {
	var c cache
	raw, _ := repo.ReadFile(cachePath)
	if json.Unmarshal(raw, &c) != nil || c.Format != format {
		return &cache{}
	}
	maps.DeleteFunc(c.Files, func(_ string, e *entry) bool { return e == nil })
	return &c
}

// survey returns one that knows the cache's stamps.
func (c *cache) survey() *survey {
	s := &survey{known: make(map[string]*Text, len(c.Files))}
	for path, e := range c.Files {
		s.known[path] = &Text{fileState: e.fileState}
	}
	return s
}

func (c *cache) goesWith(m *manifest) bool { return c.Shards != nil && maps.Equal(c.Shards, m.Shards) }

// index returns the stored bundle with what the cache adds. Without that, the records
// still hold until a file changes, but each is then taken to need every other.
func (c *cache) index(s *stored) *index {
	x := &index{entries: map[string]*entry{}, redo: s.Indexer != artefacts.Version || s.Edition != edition}
	if c.goesWith(s.manifest) {
		maps.Copy(x.entries, c.Files)
	} else {
		for path, digest := range s.Configs {
			x.entries[path] = &entry{fileState: fileState{content: content{Digest: digest}}}
		}
	}
	for path, source := range s.sources {
		e := entry{fileState: fileState{content: source.content}, Needs: graph.Everything}
		if cached := x.entries[path]; cached != nil {
			e = *cached
		}
		e.source, x.entries[path] = source, &e
	}
	return x
}

// loadIndex returns what the disk has to begin from. A bundle that is absent, damaged or too new gives an empty index.
func loadIndex(repo *artefacts.Repo) (*index, *survey) {
	var c *cache
	var reading sync.WaitGroup
	reading.Go(func() { c = readCache(repo) })
	s, err := load(repo)
	reading.Wait()
	if err != nil {
		return &index{}, c.survey()
	}
	return c.index(s), c.survey()
}

// lacks reports whether the cache is worth writing again. A few new stamps are not: an idle index changes no file.
func (c *cache) lacks(next *cache) bool {
	const worthStamping = 200 // files; reading fewer again costs less than writing the cache
	restamped := 0
	for name, e := range next.Files {
		was := c.Files[name]
		if was == nil || was.content != e.content {
			return true
		}
		if was.Stamp != e.Stamp {
			restamped++
		}
	}
	sameRun := c.Build == next.Build && maps.Equal(c.Shards, next.Shards)
	return !sameRun || len(c.Files) != len(next.Files) || restamped > worthStamping
}

func (c *cache) write(w *artefacts.Writer) error {
	raw, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return put(w, cachePath, raw)
}
