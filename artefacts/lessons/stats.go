package lessons

import (
	"slices"
	"time"
)

// Summary is the default view: how many records there are.
type Summary struct {
	Misses      int `json:"misses"`
	Decisions   int `json:"decisions"`
	Rejections  int `json:"rejections"`
	Preventions int `json:"preventions"`
	Core        int `json:"core"` // not retired
	Total       int `json:"total"`
	Retired     int `json:"retired"` // not in Total
}

// Summary counts the records. The rejections and preventions views are Search
// with a Type.
func (l *Log) Summary() Summary {
	count := func(kind string) int { return len(l.byType[kind]) }
	s := Summary{Misses: count(Miss), Decisions: count(Decision), Rejections: count(Rejection),
		Preventions: count(Prevention), Core: count(Core), Retired: l.retired}
	s.Total = s.Misses + s.Decisions + s.Rejections + s.Preventions + s.Core
	return s
}

// Recurrence is the view of failures that repeat.
type Recurrence struct {
	WindowDays int    `json:"window_days,omitempty"` // 0 for all time
	Misses     int    `json:"misses"`
	Recurring  []Pair `json:"recurring"`
}

// Recurrence looks at the misses of the last days, or of all time for 0.
func (l *Log) Recurrence(now time.Time, days int) Recurrence {
	misses := l.within(Miss, now, days)
	return Recurrence{WindowDays: days, Misses: len(misses), Recurring: l.recurring(misses)}
}

// Behavior is the view of misses that say what was intended or done instead.
type Behavior struct {
	Misses      int     `json:"misses"`
	WithTexture int     `json:"with_texture"` // those that say so
	Groups      []Pivot `json:"groups"`
}

// Pivot is one pair's newest change of course.
type Pivot struct {
	Surface   string `json:"surface"`
	FM        string `json:"fm"`
	Count     int    `json:"count"`
	Intended  string `json:"intended,omitempty"`
	Corrected string `json:"corrected,omitempty"`
}

// Behavior groups those misses by pair, the biggest group first.
func (l *Log) Behavior() Behavior {
	textured := slices.DeleteFunc(slices.Clone(l.byType[Miss]), func(m *Record) bool { return m.Intended == "" && m.Corrected == "" })
	b := Behavior{Misses: len(l.byType[Miss]), WithTexture: len(textured), Groups: []Pivot{}}
	for _, g := range groups(textured) {
		m := g[len(g)-1]
		b.Groups = append(b.Groups, Pivot{m.Surface, m.FM, len(g), m.Intended, m.Corrected})
	}
	return b
}
