package lessons

import (
	"slices"
	"sync"
	"time"
)

// listingLimit is the most records in a Listing.
const listingLimit = 30

// listingDays is how far back a Listing looks. For another type it is all time.
var listingDays = map[string]int{Decision: 180, Rejection: 30}

// Log is a store's lessons at one moment. It is safe for concurrent use.
type Log struct {
	// Damaged counts the lines that were skipped, outside the surface events.
	Damaged int

	store   *Store
	newest  []*Record            // all that may surface, newest first
	byType  map[string][]*Record // the same, oldest first
	retired int
	index   func() *index // built by the first query
}

func newLog(s *Store, files []*file) *Log {
	l := &Log{store: s, byType: map[string][]*Record{}}
	var all []*Record
	retired := map[string]bool{}
	for _, f := range files {
		l.Damaged += f.damaged
		all = append(all, f.records...)
	}
	for _, r := range all {
		if r.Type == retirement {
			retired[r.Retires] = true
		}
	}
	// A merge leaves lines in no order.
	slices.SortStableFunc(all, byTime)
	for _, r := range all {
		if r.Type == Core && retired[r.ID] {
			l.retired++
		} else if r.Type != retirement {
			l.newest = append(l.newest, r)
			l.byType[r.Type] = append(l.byType[r.Type], r)
		}
	}
	slices.SortStableFunc(l.newest, func(a, b *Record) int { return byTime(b, a) })
	l.index = sync.OnceValue(func() *index { return newIndex(l.newest) })
	return l
}

// Empty reports whether there is no lesson to surface.
func (l *Log) Empty() bool { return len(l.newest) == 0 }

// Learnings returns the learnings that are not retired, oldest first.
func (l *Log) Learnings() []Record { return copies(l.byType[Core]) }

// Listing is the newest 30 records of one type.
type Listing struct {
	Records      []Record `json:"records"`
	Total        int      `json:"total"`                   // before the cut to Limit
	Limit        int      `json:"limit"`                   // the most that Records holds
	LookbackDays int      `json:"lookback_days,omitempty"` // 0 for all time
	Retired      int      `json:"retired,omitempty"`       // learnings left out
}

// Listing lists the recent records of a type.
func (l *Log) Listing(kind string, now time.Time) Listing {
	all := l.within(kind, now, listingDays[kind])
	list := Listing{Records: copies(all[max(0, len(all)-listingLimit):]), Total: len(all), Limit: listingLimit, LookbackDays: listingDays[kind]}
	slices.Reverse(list.Records)
	if kind == Core {
		list.Retired = l.retired
	}
	return list
}

// within returns a type's records of the last days, or all for 0, oldest first.
func (l *Log) within(kind string, now time.Time, days int) []*Record {
	all := l.byType[kind]
	if days <= 0 {
		return all
	}
	first, _ := slices.BinarySearchFunc(all, &Record{at: now.UTC().AddDate(0, 0, -days)}, byTime)
	return all[first:]
}

// copies never returns nil, which JSON would show as null.
func copies(records []*Record) []Record {
	out := make([]Record, len(records))
	for i, r := range records {
		out[i] = *r
	}
	return out
}
