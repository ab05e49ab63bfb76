package lessons

import (
	"cmp"
	"slices"
	"time"
)

const evidenceDays = 30 // the evidence view's window, unless one is given

// shown is a record as a surface event lists it.
type shown struct {
	ID      string `json:"id"`
	Surface string `json:"surface"`
	FM      string `json:"fm"`
}

// warning is one record shown by one event.
type warning struct {
	event *Record
	id    string
}

// warnings says when things were surfaced.
type warnings struct {
	events, damaged int
	byPair          map[pair]warning       // the first
	bySurface       map[string]warning     // the first
	times           map[string][]time.Time // by record id, oldest first
}

func (l *Log) warnings() (*warnings, error) {
	events, damaged, err := l.store.loadEvents()
	w := &warnings{len(events), damaged, map[pair]warning{}, map[string]warning{}, map[string][]time.Time{}}
	for _, e := range events {
		for _, s := range e.shown {
			w.times[s.ID] = append(w.times[s.ID], e.at)
			if p := (pair{s.Surface, s.FM}); s.Surface != "" {
				w.byPair[p] = cmp.Or(w.byPair[p], warning{e, s.ID})
				w.bySurface[s.Surface] = cmp.Or(w.bySurface[s.Surface], warning{e, s.ID})
			}
		}
	}
	return w, err
}

func (w warning) precedes(miss *Record) bool { return w.event != nil && w.event.at.Before(miss.at) }

// between reports whether a miss surfaced after its capture and before a prevention.
func (w *warnings) between(miss, prevention *Record) bool {
	times := w.times[miss.ID]
	i, _ := slices.BinarySearchFunc(times, miss.at, time.Time.Compare)
	return !miss.at.IsZero() && i < len(times) && times[i].Before(prevention.at)
}

// Evidence is the view of whether warnings work, under cma's own keys.
type Evidence struct {
	SchemaVersion   string      `json:"schema_version"`
	WindowDays      int         `json:"window_days"`
	GeneratedAt     string      `json:"generated_at"`
	Preventions     int         `json:"preventions"`
	Linked          int         `json:"preventions_linked_to_miss"`
	Evidenced       int         `json:"preventions_evidenced"` // their miss had surfaced
	Leaks           int         `json:"leaks"`
	LoopClosureRate *float64    `json:"loop_closure_rate"` // Evidenced / (Evidenced + Leaks), if there are any
	Recurring       []PairCount `json:"recurring"`
	Damaged         int         `json:"-"` // lines skipped among the surface events
}

// PairCount is a Pair as the evidence view gives it.
type PairCount struct {
	Surface string `json:"surface"`
	FM      string `json:"fm"`
	Count   int    `json:"count"`
}

// Evidence looks at the last days, or the last 30 for 0.
func (l *Log) Evidence(now time.Time, days int) (Evidence, error) {
	w, err := l.warnings()
	if err != nil {
		return Evidence{}, err
	}
	days = cmp.Or(days, evidenceDays)
	e := Evidence{SchemaVersion: schemaVersion, WindowDays: days, GeneratedAt: now.UTC().Format(time.RFC3339),
		Recurring: []PairCount{}, Damaged: w.damaged}
	known := byID(l.byType[Miss])
	for _, p := range l.within(Prevention, now, days) {
		e.Preventions++
		if p.MissID != "" {
			e.Linked++
		}
		if m := known[p.MissID]; m != nil && w.between(m, p) {
			e.Evidenced++
		}
	}
	for _, g := range groups(l.within(Miss, now, days)) {
		if len(g) > 1 {
			e.Recurring = append(e.Recurring, PairCount{g[0].Surface, g[0].FM, len(g)})
		}
		for _, m := range g {
			// As in cma, two absent failure modes are equal here, and not in Leaks.
			if w.byPair[m.pair()].precedes(m) {
				e.Leaks++
			}
		}
	}
	if sum := e.Evidenced + e.Leaks; sum > 0 {
		rate := float64(e.Evidenced) / float64(sum)
		e.LoopClosureRate = &rate
	}
	return e, nil
}

// Leaks is the view of misses that happened despite a warning, oldest first.
type Leaks struct {
	Misses  int    `json:"misses"`
	Events  int    `json:"surface_events"`
	Leaks   []Leak `json:"leaks"`        // the same surface and failure mode
	Weak    []Leak `json:"weak_signals"` // the same surface, and no failure mode on one side
	Damaged int    `json:"-"`            // lines skipped among the surface events
}

// Leak is a miss and the first warning that should have stopped it.
type Leak struct {
	MissID      string `json:"miss_id"`
	Description string `json:"description"`
	Surface     string `json:"surface"`
	FM          string `json:"fm"`
	EventID     string `json:"event_id"`
	SurfacedAt  string `json:"surfaced_at"`
	WarningID   string `json:"warning_id"` // the record that was shown
	Caught      int    `json:"caught"`     // preventions on this pair
}

// Leaks looks at all time.
func (l *Log) Leaks() (Leaks, error) {
	w, err := l.warnings()
	if err != nil {
		return Leaks{}, err
	}
	misses := l.byType[Miss]
	caught := l.caught(misses)
	view := Leaks{Misses: len(misses), Events: w.events, Leaks: []Leak{}, Weak: []Leak{}, Damaged: w.damaged}
	for _, m := range misses {
		list, hit := &view.Leaks, w.byPair[m.pair()]
		if m.FM == "" {
			list, hit = &view.Weak, w.bySurface[m.Surface]
		} else if !hit.precedes(m) {
			list, hit = &view.Weak, w.byPair[pair{m.Surface, ""}]
		}
		if hit.precedes(m) {
			*list = append(*list, Leak{m.ID, m.Description, m.Surface, m.FM, hit.event.ID, hit.event.Timestamp, hit.id, caught[m.pair()]})
		}
	}
	return view, nil
}
