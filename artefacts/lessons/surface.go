package lessons

import (
	"cmp"
	"slices"
	"strings"
)

// DefaultLimit is how many records surface when a Filter does not say.
const DefaultLimit = 10

// Filter chooses records. Every part that is set must hold, except that a
// decision also surfaces when Surface or File holds a word of its AppliesWhen.
type Filter struct {
	Surface string   // equal to the record's
	File    string   // a substring of the record's Files
	Former  []string // File's earlier names, each of which will do in its place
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
	names := func(file string) bool { return strings.Contains(r.Files, file) }
	namesFile := names(f.File) || slices.ContainsFunc(f.Former, names)
	return (f.Surface == "" || r.Surface == f.Surface) && namesFile ||
		slices.ContainsFunc(r.keywords, func(k string) bool { return strings.Contains(context, k) })
}
