package check

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
)

// What verifying symbols may read, so that its cost does not grow with the repository.
const (
	smallLanguage = 400      // up to this many files, a type is looked for in all of them
	mostNamesakes = 40       // files read for a type because of their names
	mostSampled   = 3000     // files of one language read to confirm a fault
	sampleBytes   = 8 << 20  // likewise
	mostSource    = 48 << 20 // bytes in all; after that nothing is called absent
)

// sources reads source files as text, on demand. The code bundle plays no part,
// so that a check gives the same result with or without one.
type sources struct {
	repo       *artefacts.Repo
	tree       *artefacts.Tree
	unreadable func(error)
	files      map[*dialect][]string
	named      map[string][]string // by their folded stem, and by that of their folder
	sampled    map[*dialect][]string
	texts      map[string]string
	read       int // bytes
	declared   map[declarationKey][]declaration
	packages   map[string]*goPackageScope // by folder
}

func (r *run) sources() *sources {
	if r.source != nil {
		return r.source
	}
	s := &sources{repo: r.repo, tree: r.tree, unreadable: r.unreadable, files: map[*dialect][]string{}, named: map[string][]string{}, sampled: map[*dialect][]string{},
		texts: map[string]string{}, declared: map[declarationKey][]declaration{}, packages: map[string]*goPackageScope{}}
	for _, name := range r.tree.Files {
		if l := dialectOf(name); l != nil && !filekind.In(path.Dir(name), filekind.Vendored|filekind.Fixture) {
			s.files[l] = append(s.files[l], name)
			for _, key := range slices.Compact([]string{fold(stem(name)), fold(path.Base(path.Dir(name)))}) {
				s.named[key] = append(s.named[key], name)
			}
		}
	}
	r.source = s
	return s
}

// text returns a file without its comment lines, where old names linger; "" if it cannot be read.
func (s *sources) text(name string) string {
	text, known := s.texts[name]
	if known || s.read > mostSource {
		return text
	}
	whole, err := s.repo.ReadText(name)
	s.unreadable(err)
	s.read += len(whole)
	marks := []string{"//", "/**", "* "}
	if strings.HasPrefix(path.Ext(name), ".py") {
		marks = []string{"#"}
	}
	var code strings.Builder
	code.Grow(len(whole))
	for line := range strings.Lines(whole) {
		start := strings.TrimLeft(line, " \t")
		if !slices.ContainsFunc(marks, func(mark string) bool { return strings.HasPrefix(start, mark) }) ||
			containsAny(start, "*/", "go:generate", "Code generated") {
			code.WriteString(line)
		}
	}
	s.texts[name] = code.String()
	return s.texts[name]
}

// sample returns a language's files or, if they are too many, a spread of them that is the same each time.
func (s *sources) sample(l *dialect) []string {
	if s.sampled[l] == nil {
		const stride = 1_000_003 // a prime, so that each file has one turn
		files := s.files[l]
		for i, at, size := 0, 0, 0; i < min(len(files), mostSampled) && size < sampleBytes; i++ {
			s.sampled[l] = append(s.sampled[l], files[at])
			size, at = size+len(s.text(files[at])), (at+stride)%len(files)
		}
	}
	return s.sampled[l]
}

// skimmed reports whether a sample that was taken left files out.
func (s *sources) skimmed() bool {
	for l, sample := range s.sampled {
		if len(sample) < len(s.files[l]) {
			return true
		}
	}
	return false
}

// crates returns the Rust files that may hold impl blocks for the declared types.
func (s *sources) crates(l *dialect, found []declaration) (files []string) {
	for _, d := range found {
		root := d.file[:strings.LastIndex("/"+d.file, "/src/")+1]
		for _, name := range s.files[l] {
			if strings.HasPrefix(name, root) {
				files = append(files, name)
			}
		}
	}
	return files
}

// likely returns the files that may declare a type: those named after it, or after its first or last words.
func (s *sources) likely(l *dialect, name string) []string {
	if len(s.files[l]) <= smallLanguage {
		return s.files[l]
	}
	var found []string
	parts := nameParts.FindAllString(name, -1)
	keys := []string{fold(name)}
	for i := 1; i < len(parts); i++ {
		keys = append(keys, fold(strings.Join(parts[i:], "")), fold(strings.Join(parts[:len(parts)-i], "")))
	}
	for _, key := range keys {
		for _, file := range s.named[key] {
			if len(found) < mostNamesakes && dialectOf(file) == l && !slices.Contains(found, file) {
				found = append(found, file)
			}
		}
	}
	return found
}

// fold makes RowCache, row_cache and row-cache one name.
func fold(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(name), "_", ""), "-", "")
}

func notInName(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func words(text string) []string { return strings.FieldsFunc(text, notInName) }

// declaredWords returns the names that a text's lines seem to declare.
func declaredWords(text string) (names []string) {
	for line := range strings.Lines(text) {
		if end := strings.IndexAny(line, "(:={."); end > 0 && line[end] != '.' {
			lead := words(line[:end])
			names = append(names, lead[max(0, len(lead)-1):]...)
		}
	}
	return names
}

func hasWord(text, word string) bool { return len(wordOffsets(text, word)) > 0 }

// wordOffsets returns where a word stands in a text, other than as part of a longer one.
func wordOffsets(text, word string) (offsets []int) {
	for from := 0; ; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			return offsets
		}
		at := from + i
		from = at + len(word)
		if (at == 0 || notInName(rune(text[at-1]))) && (from == len(text) || notInName(rune(text[from]))) {
			offsets = append(offsets, at)
		}
	}
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// speaks reports whether a folder's instructions may mean a language: it holds
// code in that one or in none, and not more in those that are not read.
func (s *sources) speaks(l *dialect, dir string) bool {
	var own, others, unread int
	for _, name := range s.tree.Under(dir) {
		switch d := dialectOf(name); {
		case d == l:
			own++
		case d != nil:
			others++
		case !slices.Contains([]string{"", "shell", "terraform"}, filekind.Language(name)):
			unread++
		}
	}
	return own >= unread && (own > 0 || others == 0)
}
