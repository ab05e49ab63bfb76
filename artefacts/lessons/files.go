package lessons

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
	"cortexbuild.local/cortexbuild/artefacts/internal/search"
)

// closeness is why a lesson applies to a file, the weakest reason first.
type closeness int

const (
	unrelated closeness = iota
	byWord              // its surface, or a word of its AppliesWhen, is a word of the path
	byFolder            // or by a glob
	byName
)

// For returns the lessons that apply to the files, the closest and then the newest first, and how many there
// are before the limit. A learning also applies if it shares its surface with a lesson that names a file.
// Nobody asked for these, so a bare substring is not enough.
func (k *Skim) For(paths []string, limit int) (records []Record, total int) {
	// An area is a name, and "auth" is not that of author.go. A keyword is prose.
	isArea, isKeyword := wordsOf(paths, singular), wordsOf(paths, search.Stem)
	ranks, surfaces := make([]closeness, len(k.entries)), map[string]bool{}
	for i, e := range k.entries {
		for _, name := range e.names {
			ranks[i] = max(ranks[i], k.closenessOf(name, paths))
		}
		if isArea(e.surface) || slices.ContainsFunc(keywordsOf(e.appliesWhen), isKeyword) {
			ranks[i] = max(ranks[i], byWord)
		}
		if ranks[i] != unrelated && e.surface != "" {
			surfaces[e.surface] = true
		}
	}
	type match struct {
		line string
		rank closeness
		at   time.Time
	}
	var matches []match
	seen := map[string]bool{} // a merge can repeat a line
	for i, e := range k.entries {
		applies := ranks[i] != unrelated || e.kind == Core && surfaces[e.surface]
		if applies && !seen[e.line] && !k.isRetired(e) {
			seen[e.line], matches = true, append(matches, match{e.line, max(ranks[i], byWord), parseTime(valueOf(e.line, "timestamp"))})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Or(cmp.Compare(b.rank, a.rank), b.at.Compare(a.at)) })
	total = len(matches)
	for _, m := range matches {
		if len(records) == limit {
			break
		}
		if r := parseRecord([]byte(m.line)); r != nil && !r.isNewer() {
			records = append(records, *r)
		} else {
			total--
		}
	}
	return records, total
}

func (k *Skim) isRetired(e entry) bool { return e.kind == Core && k.retired[valueOf(e.line, "id")] }

// closenessOf compares one of a lesson's names with the paths.
func (k *Skim) closenessOf(name string, paths []string) (closest closeness) {
	for _, p := range paths {
		switch {
		case endsIn(p, name):
			return byName
		case path.IsAbs(name):
			// It was recorded in another clone. A file at the root is known by the folder's name.
			if endsIn(name, path.Base(k.root)+"/"+p) || endsIn(name, p) && strings.Contains(p, "/") {
				return byName
			}
		case strings.HasPrefix(p, name) && p[len(name)] == '/', isGlob(name) && glob.Match(name, p):
			closest = byFolder
		}
	}
	return closest
}

// endsIn reports whether the last names of a path are those of tail.
func endsIn(name, tail string) bool {
	head, ok := strings.CutSuffix(name, tail)
	return ok && (head == "" || strings.HasSuffix(head, "/"))
}

// wordsOf returns a test of whether a text's words stand together in one of the paths.
func wordsOf(paths []string, term func(string) string) func(string) bool {
	var spaced string
	for _, p := range paths {
		spaced += phrase(p, term) + "/"
	}
	known := map[string]bool{}
	return func(text string) bool {
		found, ok := known[text]
		if !ok {
			words := phrase(text, term)
			found = strings.TrimSpace(words) != "" && !search.IsFiller(text) && strings.Contains(spaced, words)
			known[text] = found
		}
		return found
	}
}

func singular(word string) string { return strings.TrimSuffix(strings.ToLower(word), "s") }

// phrase gives text's terms with a space on each side of every one, so that a
// substring test matches whole words.
func phrase(text string, term func(string) string) string {
	var stems []string
	for word := range search.Words(text) {
		stems = append(stems, term(word))
	}
	return " " + strings.Join(stems, " ") + " "
}
