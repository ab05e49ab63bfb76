package lessons

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
	"cortexbuild.local/cortexbuild/artefacts/internal/search"
)

// DefaultLimit is how many records surface when a Filter does not say.
const DefaultLimit = 10

// Filter chooses records. Every part that is set must hold, except that a
// decision also surfaces when Surface or File holds a word of its AppliesWhen.
type Filter struct {
	Surface string // equal to the record's
	File    string // a substring of the record's Files
	Type    string
	Query   string // plain words, of which the record must have one
	Limit   int    // 0 means DefaultLimit
}

func (f Filter) limit() int { return cmp.Or(max(f.Limit, 0), DefaultLimit) }

// Search returns the records that match, the newest first or, given a query,
// the most relevant; and how many matched before the limit.
func (l *Log) Search(f Filter) (records []Record, total int) {
	var scores []float32
	if strings.TrimSpace(f.Query) != "" {
		scores = l.index().scores(f.Query)
	}
	context := strings.ToLower(f.Surface + " " + f.File)
	found := make([]int, 0, len(l.newest))
	for i, r := range l.newest {
		if (scores == nil || scores[i] > 0) && f.matches(r, context) {
			found = append(found, i)
		}
	}
	total = len(found)
	if scores != nil {
		found = best(found, scores, f.limit())
	}
	records = make([]Record, min(total, f.limit()))
	for i := range records {
		records[i] = *l.newest[found[i]]
	}
	return records, total
}

func (f *Filter) matches(r *Record, context string) bool {
	if f.Type != "" && r.Type != f.Type {
		return false
	}
	return (f.Surface == "" || r.Surface == f.Surface) && strings.Contains(r.Files, f.File) ||
		slices.ContainsFunc(r.keywords, func(k string) bool { return strings.Contains(context, k) })
}

// ForFiles returns, newest first, the records that name one of the files, a
// folder above it or a glob for it; the decisions with a keyword that is a word
// of its path; and the learnings on the surface of any of those. Nobody asked
// for these, so a bare substring is not enough.
func (l *Log) ForFiles(paths []string) []Record {
	var spaced string
	for _, p := range paths {
		spaced += phrase(p) + "/"
	}
	applies := func(keyword string) bool { return strings.Contains(spaced, phrase(keyword)) }
	direct, surfaces := map[*Record]bool{}, map[string]bool{}
	for _, r := range l.newest {
		if namesAny(r.Files, paths) || slices.ContainsFunc(r.keywords, applies) {
			direct[r], surfaces[r.Surface] = true, r.Surface != ""
		}
	}
	var found []*Record
	for _, r := range l.newest {
		if direct[r] || r.Type == Core && surfaces[r.Surface] {
			found = append(found, r)
		}
	}
	return copies(found)
}

// phrase gives text's terms with a space on each side of every one, so that a
// substring test matches whole words.
func phrase(text string) string {
	var stems []string
	for word := range search.Words(text) {
		stems = append(stems, search.Stem(word))
	}
	return " " + strings.Join(stems, " ") + " "
}

func namesAny(files string, paths []string) bool {
	for _, name := range glob.Split(files) {
		name, _, _ = strings.Cut(strings.TrimSpace(name), ":") // a line number may follow
		name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
		isGlob := strings.ContainsAny(name, "*?{")
		for _, p := range paths {
			if strings.HasSuffix("/"+p, "/"+name) || strings.HasPrefix(p, name+"/") || isGlob && glob.Match(name, p) {
				return true
			}
		}
	}
	return false
}
