package code

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/digest"
)

const (
	format = 1
	// shardCount is fixed, so that a file's records never move. It is enough to
	// keep an edit's rewrite small, and few enough to sync one by one.
	shardCount = 64

	localDir = artefacts.Dir + "/local/code"
	rebuild  = `run "cortexbuild code index" to rebuild the bundle`
)

// manifest says which shards make up the bundle. Replacing it is what commits an index.
type manifest struct {
	Format  int               `json:"format"`
	Indexer string            `json:"indexer"` // the release that wrote the records
	Edition int               `json:"edition"` // of the front ends; 0 if absent
	Shards  map[string]string `json:"shards"`  // each one's digest, by name
}

func shardName(n uint32) string  { return fmt.Sprintf("%02x", n%shardCount) }
func shardOf(path string) string { return shardName(crc32.ChecksumIEEE([]byte(path))) }

func shardPath(name string) string { return Dir + "/" + name + ".tsv" }

// keptPath is where a shard waits between being replaced and the commit.
func keptPath(name string) string { return localDir + "/" + name + ".tsv" }

func damaged(path string, line int, cause string) error {
	return &artefacts.Error{Path: path, Line: line, Cause: cause, Remedy: rebuild}
}

func readManifest(repo *artefacts.Repo) (*manifest, error) {
	var m manifest
	switch err := repo.ReadJSON(ManifestPath, rebuild, &m); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, ErrAbsent
	case err != nil:
		return nil, err
	case m.Shards == nil:
		return nil, damaged(ManifestPath, 1, `has no "shards"`)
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
	return "", damaged(path, 0, "does not match its digest in "+ManifestPath)
}

// digestOnDisk is "" for a shard that cannot be read.
func digestOnDisk(repo *artefacts.Repo, name string) string {
	text, err := repo.ReadText(shardPath(name))
	if err != nil {
		return ""
	}
	return digest.Of(text)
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
	if info, err := lstat(w.Repo, path); err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return nil
	}
	return w.Commit([]artefacts.Change{{Path: path, Remove: true}})
}

// commit makes m the bundle, and then removes what only an earlier one needed.
func (m *manifest) commit(w *artefacts.Writer) error {
	if err := unlink(w, ManifestPath); err != nil {
		return err
	}
	if err := w.WriteJSON(ManifestPath, m); err != nil {
		return err
	}
	var spent []artefacts.Change
	for n := range uint32(shardCount) {
		name := shardName(n)
		for _, path := range []string{keptPath(name), shardPath(name)} {
			if _, err := lstat(w.Repo, path); err == nil && (path == keptPath(name) || m.Shards[name] == "") {
				spent = append(spent, artefacts.Change{Path: path, Remove: true})
			}
		}
	}
	return w.Commit(spent)
}
