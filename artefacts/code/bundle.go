// Package code is the code bundle on disk. Begin with Index, which writes it,
// and Load, which reads it. languages.go lists what can be indexed, source.go
// says which files are, pass.go and job.go what an index must redo, encode.go
// describes the stored text, and store.go how it is replaced.
//
// The sub-packages do the rest: graph defines the records, each language
// produces them, query answers questions, and claims guards what people review.
package code

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/parallel"
)

const (
	// Dir is the folder that holds the bundle.
	Dir = artefacts.Dir + "/code"
	// ManifestPath is the file that names the bundle's shards. It changes whenever the bundle does.
	ManifestPath = Dir + "/manifest.json"

	// Looking at more sources than this takes over a few milliseconds, so the result is reused for a while.
	manySources = 1000
	reuseFor    = time.Second
)

// ErrAbsent means that the repository has not been indexed.
var ErrAbsent = errors.New("there is no code bundle")

// Bundle is the records of every source file. It must not be changed, and is safe for concurrent use.
type Bundle struct {
	// Files is sorted by Path, and their Relations by Line. Each Doc is cut to
	// its first sentence, and Shape and Needs are empty.
	Files   []*graph.File
	Skipped []Skip // sorted by Path

	contents map[string]content // what each source held when it was indexed

	mu      sync.Mutex // guards the rest
	survey  survey
	changes []string
	expires time.Time
}

// Skip is a source file that was not indexed.
type Skip struct {
	Path   string `json:"path"`
	Reason string `json:"reason"` // binary, minified, oversize, link or unreadable
}

// Load reads the bundle. The error is ErrAbsent if there is none, and an
// *artefacts.Error if it is damaged or of a newer format.
func Load(repo *artefacts.Repo) (*Bundle, error) {
	for {
		before, _ := repo.Stamp(ManifestPath)
		m, err := readManifest(repo)
		if err != nil {
			return nil, err
		}
		b, err := loadShards(repo, m)
		if err == nil {
			return b, nil
		}
		// A failure is only damage if no indexer committed in the meantime.
		again, _ := readManifest(repo)
		if after, _ := repo.Stamp(ManifestPath); after == before && reflect.DeepEqual(again, m) {
			return nil, err
		}
	}
}

func loadShards(repo *artefacts.Repo, m *manifest) (*Bundle, error) {
	names := slices.Sorted(maps.Keys(m.Shards))
	parts, errs := make([][]record, len(names)), make([]error, len(names))
	parallel.Each(names, func(name string) {
		i, _ := slices.BinarySearch(names, name)
		var text string
		if text, errs[i] = m.read(repo, name); errs[i] == nil {
			parts[i], errs[i] = decode(shardPath(name), text)
		}
	})
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	records := slices.Concat(parts...)
	slices.SortFunc(records, func(a, b record) int { return strings.Compare(a.Path, b.Path) })
	b := &Bundle{contents: make(map[string]content, len(records))}
	for _, r := range records {
		if b.contents[r.Path] = r.content; r.Skipped != "" {
			b.Skipped = append(b.Skipped, Skip{r.Path, r.Skipped})
		} else {
			b.Files = append(b.Files, r.File)
		}
	}
	return b, nil
}

// Changes returns the source files that were added, changed or removed since
// indexing, sorted. It compares content, so undoing an edit undoes the change.
// With over 1,000 sources the answer may be a second old. It must not be changed.
func (b *Bundle) Changes(repo *artefacts.Repo) []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	if time.Now().Before(b.expires) {
		return b.changes
	}
	if b.survey.seen == nil {
		b.survey.seen = readCache(repo).fileStates()
	}
	if _, err := b.survey.look(repo); err != nil {
		// New files cannot be told without the ignore rules, but the known ones can still be compared.
		b.survey.revisit(repo, slices.Collect(maps.Keys(b.contents)))
	}
	b.changes = []string{}
	for path, now := range b.survey.seen {
		if was, known := b.contents[path]; was != now.content && (known || isSource(path)) {
			b.changes = append(b.changes, path)
		}
	}
	for path := range b.contents {
		if _, there := b.survey.seen[path]; !there {
			b.changes = append(b.changes, path)
		}
	}
	slices.Sort(b.changes)
	if len(b.survey.seen) > manySources {
		b.expires = time.Now().Add(reuseFor)
	}
	return b.changes
}

// Stale reports whether a file differs from the one that was indexed. It always looks afresh.
func (b *Bundle) Stale(repo *artefacts.Repo, path string) bool {
	was, known := b.contents[path]
	if !known {
		return true
	}
	b.mu.Lock()
	last := b.survey.seen[path]
	b.mu.Unlock()
	return readState(repo, path, last).content != was
}
