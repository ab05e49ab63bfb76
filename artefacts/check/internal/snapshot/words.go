package snapshot

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// wordBytes marks the bytes of an identifier.
var wordBytes = func() (marks [256]bool) {
	for _, c := range []byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_") {
		marks[c] = true
	}
	return marks
}()

// Words yields the identifiers of a text, and each run of them that hyphens join, such as dry-run.
func Words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		run := -1 // where the run starts, once a hyphen has been met
		for i := 0; i < len(text); i++ {
			start := i
			for i < len(text) && wordBytes[text[i]] {
				i++
			}
			if i == start {
				continue
			}
			joined := i+1 < len(text) && wordBytes[text[i+1]] && text[i] == '-'
			if !yield(text[start:i]) {
				return
			}
			if joined && run < 0 {
				run = start
			} else if !joined && run >= 0 {
				if !yield(text[run:i]) {
					return
				}
				run = -1
			}
		}
	}
}

// A WordSet finds a few words in much text. The zero value is empty.
type WordSet struct {
	words   map[string]string
	lengths [256]uint64 // by first byte; this spares most words a lookup
}

// Add puts a word in the set.
func (w *WordSet) Add(word string) {
	if w.words == nil {
		w.words = map[string]string{}
	}
	if word != "" {
		w.words[word] = word
		w.lengths[word[0]] |= 1 << (len(word) % 64)
	}
}

// In returns how often a text holds each word of the set. A binary file holds none, and nor does a line of comment,
// which often outlives the name that it is about.
func (w *WordSet) In(text string) map[string]int {
	if strings.Contains(text, "\x00") {
		return nil
	}
	found := map[string]int{}
	for line := range strings.Lines(text) {
		if line = strings.TrimLeft(line, " \t"); strings.HasPrefix(line, "// ") || strings.HasPrefix(line, "# ") {
			continue
		}
		for word := range Words(line) {
			if w.lengths[word[0]]&(1<<(len(word)%64)) != 0 && w.words[word] != "" {
				found[w.words[word]]++
			}
		}
	}
	return found
}

// Count returns how often a text holds word, other than as part of a longer identifier.
func Count(text, word string) (n int) {
	for from := 0; word != ""; from++ {
		i := strings.Index(text[from:], word)
		if i < 0 {
			break
		}
		from += i
		end := from + len(word)
		starts, ends := from == 0 || !wordBytes[text[from-1]], end == len(text) || !wordBytes[text[end]]
		if starts && ends {
			n++
		}
	}
	return n
}

// HasWord reports whether Count is more than zero.
func HasWord(text, word string) bool { return Count(text, word) > 0 }

// aboutCode matches the files that only speak of code, besides Markdown: a host's rules, pages of a manual,
// and baselines and reports, which would hold the very names that are gone.
var aboutCode = lazy.Compile(`(^|/)\.\w+rules$|(^|/)docs?/.*\.html$|baseline.*\.json$|^\.cortexbuild/`)

// HoldsCode reports whether a name in this file shows that the name is still in use. Prose and stored data do not.
func HoldsCode(name string) bool {
	if filekind.Language(name) != "" {
		return true
	}
	isProse := filekind.IsDocument(name) && path.Base(name) != "CMakeLists.txt" || aboutCode.MatchString(name)
	return !isProse && (!filekind.IsData(name) || path.Ext(name) == ".txt")
}

// IsOwn reports whether what a file declares is the project's, and not a dependency's, a fixture's or a sample's.
func IsOwn(name string) bool {
	return !filekind.In(path.Dir(name), filekind.Vendored|filekind.Fixture|filekind.Sample)
}

// Search finds the files that hold each of the words, reading every file once for all of them.
func (s *Snapshot) Search(words []string) {
	var wanted WordSet
	for _, word := range words {
		if _, known := s.holders[word]; !known {
			s.holders[word] = nil
			wanted.Add(word)
		}
	}
	if len(wanted.words) == 0 {
		return
	}
	files := Memo(s, codeFiles{}, func() []string {
		return slices.DeleteFunc(slices.Clone(s.Listed.Files), func(name string) bool { return !HoldsCode(name) })
	})
	found, errs := make([][]string, len(files)), make([]error, len(files))
	s.store.ReadEach(files, func(i int, text string, err error) {
		found[i], errs[i] = slices.Collect(maps.Keys(wanted.In(text))), err
	})
	for i, name := range files {
		s.note(errs[i])
		for _, word := range found[i] {
			s.holders[word] = append(s.holders[word], name)
		}
	}
}

type codeFiles struct{}

// Holding returns the listed sources, scripts and settings that hold a word. Search first, if there are many words.
func (s *Snapshot) Holding(word string) []string {
	s.Search([]string{word})
	return s.holders[word]
}
