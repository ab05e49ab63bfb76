package code

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"

	"cortexbuild.local/cortexbuild/artefacts"
)

const cachePath = localDir + "/cache.json"

// cache is what lets the next index redo only what changed. It belongs to one
// clone and one build of the program; without it, everything is indexed.
type cache struct {
	Format int               `json:"format"`
	Build  string            `json:"build"`
	Shards map[string]string `json:"shards"` // the manifest that it goes with
	Stamps map[string]string `json:"stamps"` // of the shards
	Files  map[string]*entry `json:"files"`  // sources and configs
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

func (c *cache) fileStates() map[string]fileState {
	seen := make(map[string]fileState, len(c.Files))
	for path, e := range c.Files {
		seen[path] = e.fileState
	}
	return seen
}

// describes reports whether the bundle on disk is still the one that the cache was made with.
func (c *cache) describes(repo *artefacts.Repo, m *manifest) bool {
	if c.Build != build() || m.Indexer != artefacts.Version || m.Edition != edition || !maps.Equal(c.Shards, m.Shards) {
		return false
	}
	for name, want := range m.Shards {
		stamp := settledStamp(repo, shardPath(name))
		if (stamp == "" || stamp != c.Stamps[name]) && digestOnDisk(repo, name) != want {
			return false
		}
	}
	return true
}

func writeCache(w *artefacts.Writer, m *manifest, files map[string]*entry) error {
	c := cache{Format: format, Build: build(), Shards: m.Shards, Stamps: map[string]string{}, Files: files}
	for name := range m.Shards {
		c.Stamps[name] = settledStamp(w.Repo, shardPath(name))
	}
	raw, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return put(w, cachePath, raw)
}
