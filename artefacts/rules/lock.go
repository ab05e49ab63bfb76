package rules

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

// LockPath records what each host file meant when it was last rendered or imported.
const LockPath = artefacts.Dir + "/render.lock.json"

const (
	lockFormat = 1
	lockRemedy = `run "cortexbuild render" to rebuild it`
)

type lock struct {
	Format int         `json:"format"`
	Files  []lockEntry `json:"files"`
}

type lockEntry struct {
	Path    string   `json:"path"`
	Sources []string `json:"sources"`
	SHA256  string   `json:"sha256"` // of the file's meaning
}

// A memory is the lock by path. After a merge a path may have an entry from each side.
type memory map[string][]lockEntry

func (m memory) knows(name, digest string) bool {
	return slices.ContainsFunc(m[name], func(e lockEntry) bool { return e.SHA256 == digest })
}

// readLock returns the lock. If it is damaged, that is the error, and the memory is what could be saved.
func readLock(repo *artefacts.Repo) (memory, error) {
	var stored lock
	err := repo.ReadJSON(LockPath, lockRemedy, &stored)
	if errors.Is(err, fs.ErrNotExist) {
		return memory{}, nil
	}
	if err != nil {
		text, _ := repo.ReadText(LockPath)
		stored.Files = salvage(text)
	}
	m := memory{}
	for _, e := range stored.Files {
		if layoutOf(e.Path) != nil {
			m[e.Path] = append(m[e.Path], e)
		}
	}
	return m, err
}

// salvage pairs each digest in a conflicted lock with the path before it, on each side of the conflict.
func salvage(text string) []lockEntry {
	var entries []lockEntry
	for _, side := range conflictSides(text) {
		var e lockEntry
		for line := range strings.Lines(side) {
			// Lines that hold no whole member fail to decode, and leave e as it is.
			if json.Unmarshal([]byte("{"+strings.TrimRight(line, ", \n")+"}"), &e) == nil && e.SHA256 != "" {
				entries, e = append(entries, e), lockEntry{}
			}
		}
	}
	return entries
}

// conflictSides returns a text as each branch of a merge had its conflicted lines.
func conflictSides(text string) [2]string {
	var ours, theirs strings.Builder
	section := ""
	for line := range strings.Lines(text) {
		marker, _, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		switch {
		case marker == "<<<<<<<", section != "" && (marker == "|||||||" || marker == "======="):
			section = marker
		case section != "" && marker == ">>>>>>>":
			section = ""
		default:
			if section == "" || section == "<<<<<<<" {
				ours.WriteString(line)
			}
			if section == "" || section == "=======" {
				theirs.WriteString(line)
			}
		}
	}
	return [2]string{ours.String(), theirs.String()}
}

// lockChange returns the change that stores entries, or none if the lock already says that.
func lockChange(repo *artefacts.Repo, entries []lockEntry) []artefacts.Change {
	slices.SortFunc(entries, func(a, b lockEntry) int { return cmp.Compare(a.Path, b.Path) })
	data := artefacts.EncodeJSON(lock{lockFormat, append([]lockEntry{}, entries...)})
	if text, _ := repo.ReadText(LockPath); text == string(data) {
		return nil
	}
	var old lock // a formatter may have laid it out otherwise
	if repo.ReadJSON(LockPath, lockRemedy, &old) == nil && slices.Equal(artefacts.EncodeJSON(old), data) {
		return nil
	}
	return []artefacts.Change{{Path: LockPath, Data: data}}
}

// Rendered returns the sources of each file that the lock records.
func Rendered(repo *artefacts.Repo) map[string][]string {
	m, _ := readLock(repo) // drift reports a damaged lock
	sources := map[string][]string{}
	for name, entries := range m {
		sources[name] = entries[0].Sources
	}
	return sources
}
