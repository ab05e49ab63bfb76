package code

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

const (
	maxSource = 4 << 20 // the largest file that is indexed, in bytes
	// JavaScript of at least minifiedSize bytes is minified if its lines average over minifiedLine.
	minifiedSize = 1000
	minifiedLine = 250
)

// content is what a file holds. Exactly one field is set.
type content struct {
	Digest  string `json:"digest,omitempty"`  // of its decoded text
	Skipped string `json:"skipped,omitempty"` // a Skip.Reason
}

// sighting is a file's content, and a stamp that vouches for it.
type sighting struct {
	content
	Stamp string `json:"stamp,omitempty"` // "" if the file must be read to tell
}

// sight looks at a file, and reads it only if it may have changed since the last time.
func sight(repo *artefacts.Repo, name string, last sighting) sighting {
	stamp := settledStamp(repo, name) // before the read, so that a change during it is seen later
	if stamp != "" && stamp == last.Stamp {
		return last
	}
	text, skipped := readSource(repo, name)
	return sighting{contentOf(text, skipped), stamp}
}

func contentOf(text, skipped string) content {
	if skipped != "" {
		return content{Skipped: skipped}
	}
	return content{Digest: graph.Digest(text)}
}

// readSource returns a file's text, or why it is skipped.
func readSource(repo *artefacts.Repo, name string) (text, skipped string) {
	switch info, err := lstat(repo, name); {
	case err != nil:
		return "", "unreadable"
	case info.Mode()&fs.ModeSymlink != 0:
		return "", "link"
	case info.Size() > maxSource:
		return "", "oversize"
	}
	raw, err := repo.ReadFile(name)
	if err != nil {
		return "", "unreadable"
	}
	if text, err = artefacts.Decode(name, raw); err != nil {
		text, err = artefacts.Decode(name, fromLatin1(raw))
	}
	switch {
	case err != nil:
		return "", "binary"
	case minified(name, text):
		return "", "minified"
	}
	return text, ""
}

// fromLatin1 takes each byte that is not UTF-8 as Latin-1. In other encodings
// that garbles comments and strings, but keeps the code and its lines.
func fromLatin1(raw []byte) []byte {
	out := make([]byte, 0, len(raw))
	for len(raw) > 0 {
		c, size := utf8.DecodeRune(raw)
		if size == 1 {
			c = rune(raw[0])
		}
		out, raw = utf8.AppendRune(out, c), raw[size:]
	}
	return out
}

// minified judges only JavaScript: in other languages, long lines are data beside real declarations.
func minified(name, text string) bool {
	ext := path.Ext(name)
	if !slices.Contains([]string{".js", ".mjs", ".cjs"}, strings.ToLower(ext)) {
		return false
	}
	return strings.HasSuffix(name, ".min"+ext) || len(text) >= minifiedSize && len(text) > minifiedLine*(1+strings.Count(text, "\n"))
}

// lstat uses a plain path, since os.Root would cost a system call for each part of it. Nothing is opened.
func lstat(repo *artefacts.Repo, name string) (fs.FileInfo, error) {
	return os.Lstat(filepath.Join(repo.Dir(), name))
}

// stampOf returns what changes when a file does, and when that last was. It is "" for an absent file.
func stampOf(repo *artefacts.Repo, name string) (string, time.Time) {
	info, err := lstat(repo, name)
	if err != nil {
		return "", time.Time{}
	}
	return stampFrom(info)
}

func stampFrom(info fs.FileInfo) (string, time.Time) {
	// Tools can set the modification time back, but not the status time, which each system names differently.
	changed := info.ModTime()
	if sys := reflect.Indirect(reflect.ValueOf(info.Sys())); sys.Kind() == reflect.Struct {
		for _, name := range []string{"Ctim", "Ctimespec"} {
			if t := sys.FieldByName(name); t.IsValid() {
				changed = time.Unix(t.Field(0).Int(), t.Field(1).Int())
				break
			}
		}
	}
	return strconv.FormatInt(info.Size(), 36) + " " + strconv.FormatInt(info.ModTime().UnixNano(), 36) + " " + strconv.FormatInt(changed.UnixNano(), 36), changed
}

// settledStamp is "" for a file just written: file times advance in ticks, so its next write could share the stamp.
func settledStamp(repo *artefacts.Repo, name string) string {
	stamp, changed := stampOf(repo, name)
	tick := 50 * time.Millisecond
	if changed.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	if time.Since(changed).Abs() < tick {
		return ""
	}
	return stamp
}

// survey follows the files that the languages claim. It is for one goroutine at a time.
type survey struct {
	claimed artefacts.Memo[[]string]
	seen    map[string]sighting // replaced by each look, never changed
}

// look brings seen up to date, and returns its paths, sorted.
func (s *survey) look(repo *artefacts.Repo) ([]string, error) {
	paths, err := s.claimed.Get(repo, 0, claimedFiles)
	if err == nil {
		s.revisit(repo, paths)
	}
	return paths, err
}

func (s *survey) revisit(repo *artefacts.Repo, paths []string) {
	var mu sync.Mutex
	seen := make(map[string]sighting, len(paths))
	graph.Parallel(paths, func(name string) {
		now := sight(repo, name, s.seen[name])
		mu.Lock()
		defer mu.Unlock()
		seen[name] = now
	})
	s.seen = seen
}

func claimedFiles(repo *artefacts.Repo) ([]string, error) {
	tree, err := repo.Walk()
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(tree.Files, func(name string) bool {
		// An answer is JSON, and could not cite a name that is not UTF-8.
		return !utf8.ValidString(name) || !slices.ContainsFunc(languages, func(l language) bool { return l.Claims(name) != graph.None })
	}), nil
}

func isSource(name string) bool {
	return slices.ContainsFunc(languages, func(l language) bool { return l.Claims(name) == graph.Source })
}
