package rules

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// LockPath records what each host file meant when it was last rendered or imported.
const LockPath = artefacts.Dir + "/render.lock.json"

const (
	attributesPath = artefacts.Dir + "/.gitattributes"
	lockMergeRule  = "render.lock.json merge=union"
	lockRemedy     = `run "cortexbuild render" to rebuild it`
)

// A lockEntry is one stretch of a host file. A file that several rules make
// has an entry for each, so that branches that edit different rules change different lines.
type lockEntry struct {
	Path    string   `json:"path"`
	Sources []string `json:"sources"`
	SHA256  string   `json:"sha256"` // of what a file that held only this stretch would mean
}

// A lock has the entries of each host file, in the order of its text.
type lock map[string][]lockEntry

// knows reports whether the lock describes a file with this meaning.
func (l lock) knows(name, meaning string) bool {
	entries := l[name]
	if len(entries) == 0 {
		return false
	}
	last := len(entries) - 1
	for _, e := range entries[:last] {
		var found bool
		if meaning, found = cutStretch(meaning, e.SHA256); !found {
			return false
		}
	}
	return artefacts.Digest(meaning) == entries[last].SHA256
}

// cutStretch returns what follows the paragraphs that open meaning and have the digest.
func cutStretch(meaning, digest string) (rest string, found bool) {
	hash, size := sha256.New(), 0
	for text := range strings.SplitSeq(meaning, "\n\n") {
		hash.Write([]byte(text))
		size += len(text)
		if size < len(meaning) && hex.EncodeToString(hash.Sum(nil)) == digest {
			return meaning[size+1:], true // a meaning starts with a line break
		}
		hash.Write([]byte("\n\n"))
		size += len("\n\n")
	}
	return "", false
}

// sources returns what a file was made from.
func (l lock) sources(name string) []string {
	var paths []string
	for _, e := range l[name] {
		paths = append(paths, e.Sources...)
	}
	if len(paths) == 0 {
		return []string{artefacts.ConfigPath}
	}
	return slices.Compact(paths)
}

// entries describes an output for the lock.
func (o *output) entries() []lockEntry {
	if !o.layout.plain() || joinParts(o.parts) != o.doc.body {
		return []lockEntry{{o.name, o.sourcePaths(), artefacts.Digest(o.layout.meaning(o.doc))}}
	}
	var entries []lockEntry
	add := func(text string, sources []string) {
		entries = append(entries, lockEntry{o.name, sources, artefacts.Digest(o.layout.meaning(&document{body: text}))})
	}
	listed := o.listed
	for _, p := range o.parts {
		if p.source != nil {
			add(p.text, []string{p.source.Path})
			continue
		}
		for text := range strings.SplitSeq(p.text, "\n\n") {
			sources := []string{}
			for len(listed) > 0 && strings.Contains(text, listed[0].Path) {
				sources, listed = append(sources, listed[0].Path), listed[1:]
			}
			add(text, sources)
		}
	}
	return entries
}

// readLock returns the lock, which is empty if there is none. If it is
// damaged, that is the error, and the lock is what could be saved.
func readLock(repo *artefacts.Repo) (lock, error) {
	text, err := repo.ReadText(LockPath)
	if errors.Is(err, fs.ErrNotExist) {
		return lock{}, nil
	}
	if err != nil {
		return nil, err
	}
	return parseLock(text)
}

// lostComma is where a union merge has put one last entry after another.
var lostComma = lazy.Compile(`\}\n *\{"path"`)

func parseLock(text string) (lock, error) {
	var stored struct {
		Files []lockEntry `json:"files"`
	}
	err := artefacts.DecodeJSON(LockPath, text, lockRemedy, &stored)
	if err != nil {
		err = artefacts.DecodeJSON(LockPath, lostComma.ReplaceAllString(text, "},\n{\"path\""), lockRemedy, &stored)
	}
	if err != nil {
		artefacts.DecodeJSON(LockPath, conflictSides(text)[0], "", &stored) // what it cannot save, the history may know
	}
	l := lock{}
	for _, e := range stored.Files {
		if outputLayout(e.Path) != nil || isEntry(e.Path) {
			l[e.Path] = append(l[e.Path], e)
		}
	}
	return l, err
}

// conflictSides returns a text as each branch of a merge had its conflicted lines.
func conflictSides(text string) [2]string {
	var ours, theirs strings.Builder
	section := ""
	for line := range strings.Lines(text) {
		marker, _, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		divides := marker == "|||||||" || marker == "======="
		switch {
		case marker == "<<<<<<<", section != "" && divides:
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

// encode gives each entry one line, so that a union merge keeps it whole, and
// sets the lines apart, because git takes changes to adjacent lines for a conflict.
func (l lock) encode() []byte {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(l)) {
		for _, e := range l[name] {
			line, _ := json.Marshal(e) // strings always encode
			lines = append(lines, "\n    "+string(line))
		}
	}
	return fmt.Appendf(nil, "{\n  \"format\": 1,\n  \"files\": [%s\n  ]\n}\n", strings.Join(lines, ",\n"))
}

// saveLock plans to store the lock, unless it already says that. It goes last, and describes every file of the job.
func (j *Job) saveLock(repo *artefacts.Repo, l lock) {
	old, err := readLock(repo)
	if err == nil && repo.Exists(LockPath) && reflect.DeepEqual(old, l) {
		return
	}
	attributes, err := repo.ReadToRewrite(attributesPath)
	if err == nil && !strings.Contains(attributes, "render.lock.json") {
		text := strings.TrimSuffix(attributes, "\n") + "\n" + lockMergeRule + "\n"
		j.changes = append(j.changes, artefacts.Change{Path: attributesPath, Data: []byte(text)})
	}
	j.changes = append(j.changes, artefacts.Change{Path: LockPath, Data: l.encode(), Needs: j.paths()})
}

// Rendered returns the sources of each file that the lock records.
func Rendered(repo *artefacts.Repo) map[string][]string {
	l, _ := readLock(repo) // drift reports a damaged lock
	sources := map[string][]string{}
	for name := range l {
		if !isEntry(name) {
			sources[name] = l.sources(name)
		}
	}
	return sources
}

// IsBookkeeping reports whether a job writes the file only for the program's own use.
func IsBookkeeping(name string) bool {
	return name == LockPath || name == attributesPath || strings.HasPrefix(name, backupsDir+"/") || strings.HasPrefix(name, recordsDir+"/")
}
