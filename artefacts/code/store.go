package code

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/digest"
	"cortexbuild.local/cortexbuild/artefacts/internal/parallel"
)

const (
	// Dir is the folder that holds the stored bundle.
	Dir = artefacts.Dir + "/code"
	// manifestPath is the file that names the bundle's shards. It changes whenever the bundle does.
	manifestPath = Dir + "/manifest.json"

	format = 1
	// shardCount is fixed, so that a file's records never move. It is enough to
	// keep an edit's rewrite small, and few enough to sync one by one.
	shardCount = 64

	localDir = artefacts.Dir + "/local/code"
	rebuild  = `run "cortexbuild code index" to rebuild the bundle`
)

// ErrAbsent means that no bundle is stored.
var ErrAbsent = errors.New("there is no code bundle")

// manifest says which shards make up the bundle. Replacing it is what commits an index.
type manifest struct {
	Format  int               `json:"format"`
	Indexer string            `json:"indexer"`           // the release that wrote the records
	Edition int               `json:"edition"`           // of the front ends; 0 if absent
	Shards  map[string]string `json:"shards"`            // each one's digest, by name
	Configs map[string]string `json:"configs,omitempty"` // each one's digest, by path: the records hold only with these
}

// stored is the bundle on disk.
type stored struct {
	*manifest
	sources map[string]*Source // by path, skipped ones too
}

func shardName(n uint32) string  { return fmt.Sprintf("%02x", n%shardCount) }
func shardOf(path string) string { return shardName(crc32.ChecksumIEEE([]byte(path))) }

func shardPath(name string) string { return Dir + "/" + name + ".tsv" }

// keptPath is where a shard waits between being replaced and the commit.
func keptPath(name string) string { return localDir + "/" + name + ".tsv" }

func damaged(path string, line int, cause string) error {
	return &artefacts.Error{Path: path, Line: line, Cause: cause, Remedy: rebuild}
}

// load reads the stored bundle. With an error, it still returns as much of the manifest as could be read.
func load(repo *artefacts.Repo) (*stored, error) {
	for {
		before := repo.Stamp(manifestPath).Text
		m, err := readManifest(repo)
		if err != nil {
			return &stored{manifest: &manifest{}}, err
		}
		sources, err := m.readShards(repo)
		if err == nil {
			return &stored{m, sources}, nil
		}
		// A failure is only damage if no indexer committed in the meantime.
		again, _ := readManifest(repo)
		if again != nil && maps.Equal(again.Shards, m.Shards) && repo.Stamp(manifestPath).Text == before {
			return &stored{manifest: m}, err
		}
	}
}

func (m *manifest) readShards(repo *artefacts.Repo) (map[string]*Source, error) {
	names := slices.Sorted(maps.Keys(m.Shards))
	parts, errs := make([][]*Source, len(names)), make([]error, len(names))
	parallel.Range(len(names), func(i int) {
		var text string
		text, errs[i] = m.read(repo, names[i])
		parts[i] = split(text)
	})
	sources := map[string]*Source{}
	for _, s := range slices.Concat(parts...) {
		sources[s.Path] = s
	}
	return sources, cmp.Or(errs...)
}

func readManifest(repo *artefacts.Repo) (*manifest, error) {
	var m manifest
	switch err := repo.ReadJSON(manifestPath, rebuild, &m); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, ErrAbsent
	case err != nil:
		return nil, err
	case m.Shards == nil:
		return nil, damaged(manifestPath, 1, `has no "shards"`)
	}
	return &m, nil
}

// read returns the text that the manifest means by a shard, even while an indexer is replacing it.
func (m *manifest) read(repo *artefacts.Repo, name string) (string, error) {
	path := shardPath(name)
	text, err := repo.ReadText(path)
	if err == nil && digest.Of(text) == m.Shards[name] {
		return text, nil
	}
	if kept, err := repo.ReadText(keptPath(name)); err == nil && digest.Of(kept) == m.Shards[name] {
		return kept, nil
	}
	if fault := (*artefacts.Error)(nil); errors.As(err, &fault) {
		return "", damaged(path, fault.Line, fault.Cause)
	}
	if line := artefacts.ConflictLine(text); line > 0 {
		return "", damaged(path, line, "holds git conflict markers")
	}
	return "", damaged(path, 0, "does not match its digest in "+manifestPath)
}

// replace writes a shard, having first kept the one that readers still need.
func (m *manifest) replace(w *artefacts.Writer, name, text string) error {
	switch now, err := w.ReadText(shardPath(name)); {
	case err == nil && now == text:
		return nil
	case err == nil && digest.Of(now) == m.Shards[name]:
		if err := put(w, keptPath(name), []byte(now)); err != nil {
			return err
		}
	}
	return put(w, shardPath(name), []byte(text))
}

func put(w *artefacts.Writer, path string, text []byte) error {
	if err := unlink(w, path); err != nil {
		return err
	}
	return w.Replace(path, text)
}

// unlink removes a link, since writing through it would overwrite whichever file it was aimed at.
func unlink(w *artefacts.Writer, path string) error {
	if !w.Stamp(path).Link {
		return nil
	}
	return w.Commit([]artefacts.Change{{Path: path, Remove: true}})
}

// commit makes m the bundle, and then removes what only an earlier one needed.
func (m *manifest) commit(w *artefacts.Writer) error {
	if err := unlink(w, manifestPath); err != nil {
		return err
	}
	if err := w.WriteJSON(manifestPath, m); err != nil {
		return err
	}
	var spent []artefacts.Change
	for n := range uint32(shardCount) {
		name := shardName(n)
		for _, path := range []string{keptPath(name), shardPath(name)} {
			if w.Stamp(path).Text != "" && (path == keptPath(name) || m.Shards[name] == "") {
				spent = append(spent, artefacts.Change{Path: path, Remove: true})
			}
		}
	}
	return w.Commit(spent)
}
