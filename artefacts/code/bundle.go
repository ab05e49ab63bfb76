// Package code indexes a repository's source. Begin with Live (live.go), which gives a
// Bundle of the files as they are now and writes nothing, and with Index (index.go), which
// stores a bundle as a head start for it. watch.go repeats Index after each change.
//
// languages.go lists what can be indexed. listing.go finds the files, survey.go what changed
// in them, and text.go reads one. pass.go and job.go redo what must be redone. encode.go and
// decode.go are the text of the records; store.go and cache.go keep them on disk.
// words.go searches the files for a name. alone.go and outline.go read one file with no index.
//
// The sub-packages do the rest: graph defines the records, each language produces them, query
// answers questions, find ranks for a task, change reads a diff, and claims guards what people review.
package code

import (
	"slices"
	"strings"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
)

// Bundle is the code at one moment. It must not be changed, and is safe for concurrent use.
// A Source or a Text that has not changed is the same pointer in the next Bundle. Each list is sorted by path.
type Bundle struct {
	Sources []*Source
	Texts   []*Text // the files whose text may be searched and shown, sources among them
	Skipped []Skip
	Capped  int // files that are in none of those lists, for being beyond maxFiles or maxBytes

	Partial bool     // the index is still being made
	Pending []string // if so, the sources that it has not reached: they are absent, or as last indexed
}

// Skip is a source file that was not indexed.
type Skip struct {
	Path   string `json:"path"`
	Reason string `json:"reason"` // binary, minified, oversize, link or unreadable
}

// Text returns the file at a path, or nil if its text may not be searched or shown.
func (b *Bundle) Text(path string) *Text {
	if i, ok := slices.BinarySearchFunc(b.Texts, path, func(t *Text, path string) int { return strings.Compare(t.Path, path) }); ok {
		return b.Texts[i]
	}
	return nil
}

// Source returns the records of the file at a path, or nil.
func (b *Bundle) Source(path string) *Source {
	if i, ok := slices.BinarySearchFunc(b.Sources, path, func(s *Source, path string) int { return strings.Compare(s.Path, path) }); ok {
		return b.Sources[i]
	}
	return nil
}

// Files yields the whole records of each source.
func (b *Bundle) Files(yield func(*graph.File) bool) {
	for _, s := range b.Sources {
		if !yield(s.Whole()) {
			return
		}
	}
}

// TextOnly returns the programming languages whose files have no records, and how many such files each has.
func (b *Bundle) TextOnly() map[string]int {
	files := map[string]int{}
	for _, t := range b.Texts {
		if language := filekind.Language(t.Path); language != "" && !t.claimed() {
			files[language]++
		}
	}
	return files
}

// A Source is the records of one source file. They stay encoded until they are
// asked for, since most questions need the relations of only a few files.
type Source struct {
	Path string
	content

	encoded    string
	outline    func() *graph.File
	unresolved func() string // its lines of unresolved calls
}

// NewSource returns the Source of what a language made of a text with that digest.
func NewSource(f *graph.File, digest string) *Source {
	c := content{Digest: digest}
	return encodedSource(f.Path, c, encode(record{f, c}))
}

func encodedSource(path string, c content, encoded string) *Source {
	s := &Source{Path: path, content: c, encoded: encoded}
	s.outline = sync.OnceValue(func() *graph.File { return s.decode(symbolsOnly) })
	s.unresolved = sync.OnceValue(func() string {
		return linesStarting(encoded, "\t"+string(graph.Calls)+statusMark(graph.Unresolved)+"\t")
	})
	return s
}

func (s *Source) decode(part part) *graph.File {
	records, err := decode(shardPath(shardOf(s.Path)), s.encoded, part)
	if err != nil || len(records) != 1 {
		return &graph.File{Path: s.Path, Warning: "line 1: its stored records are damaged; " + rebuild}
	}
	return records[0].File
}

// Outline returns the file with its symbols and, of its relations, only inherits_from. Each Doc is cut to its first sentence.
func (s *Source) Outline() *graph.File { return s.outline() }

// Whole is Outline with all the relations, sorted by line. It decodes them on each call.
func (s *Source) Whole() *graph.File { return s.decode(withRelations) }

// UnresolvedCalls counts those that end in a name, without decoding the records.
func (s *Source) UnresolvedCalls(name string) (n int) {
	for rest := s.unresolved(); name != ""; {
		before, after, found := strings.Cut(rest, name+" ")
		if !found {
			break
		}
		rest = after
		if before != "" && strings.ContainsAny(before[len(before)-1:], "\t.:") {
			n += 1 + strings.Count(after[:max(0, strings.IndexAny(after, "\t\n"))], ",")
		}
	}
	return n
}

// linesStarting returns the lines of a text, other than its first, that have a prefix.
func linesStarting(text, prefix string) string {
	var lines strings.Builder
	for {
		_, rest, found := strings.Cut(text, "\n"+prefix)
		if !found {
			return lines.String()
		}
		line, _, _ := strings.Cut(rest, "\n")
		lines.WriteString("\t" + line + "\n")
		text = rest[len(line):]
	}
}

// Uses returns the other files whose symbols the records name. A path that holds a "#" is cut there.
func (s *Source) Uses() []string {
	_, rest, _ := strings.Cut(s.encoded, "\n")
	if !strings.HasPrefix(rest, usesTag+"\t") {
		return nil
	}
	line, _, _ := strings.Cut(rest, "\n")
	return appendFields(nil, line)[1:]
}

// MayHold reports whether a key, a path or a name may be in the records. It decodes nothing.
func (s *Source) MayHold(text string) bool {
	return strings.Contains(s.encoded, text) || strings.ContainsAny(text, special)
}
