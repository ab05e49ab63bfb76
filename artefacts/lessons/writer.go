package lessons

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Writer adds to a store. It takes no lock, and any number of goroutines and
// processes may use one store at once. A record is on disk when its call returns.
type Writer struct{ store *Store }

// Writer returns the store's writer. The folder is made by the first write.
func (s *Store) Writer() *Writer { return &Writer{s} }

// Repeat says how a capture repeats earlier ones. It is zero for a first.
type Repeat struct {
	Count    int      `json:"count"`    // with this one, so 2 or more
	Previous []string `json:"previous"` // the ids of the latest five, newest first
}

// maxPrevious keeps a Repeat short, however often a failure recurs.
const maxPrevious = 5

// Capture stores a record of r's Type, and returns it with its id, time and Path.
func (w *Writer) Capture(r Record, now time.Time) (Record, Repeat, error) {
	name, ok := fileOf[r.Type]
	if !ok {
		return Record{}, Repeat{}, fmt.Errorf("%q is not a type of lesson; use miss, decision, rejection, prevention or core", r.Type)
	}
	if strings.TrimSpace(r.Description) == "" {
		return Record{}, Repeat{}, errors.New("the description is empty; say what happened")
	}
	log, err := w.store.Load()
	if err != nil {
		return Record{}, Repeat{}, err
	}
	r.SchemaVersion, r.Path = schemaVersion, w.store.pathOf(name)
	r.ID, r.Timestamp = stamp(now)
	if err := w.put(name, r); err != nil {
		return Record{}, Repeat{}, err
	}
	return r, log.repeatOf(&r), nil
}

// repeatOf finds the records of r's type with the same description and surface
// and, for a miss that has either, those with the same surface and failure mode.
func (l *Log) repeatOf(r *Record) Repeat {
	var repeat Repeat
	tagged := r.Type == Miss && r.pair() != pair{}
	for _, old := range slices.Backward(l.byType[r.Type]) {
		if tagged && old.pair() == r.pair() ||
			old.Surface == r.Surface && strings.EqualFold(strings.TrimSpace(old.Description), strings.TrimSpace(r.Description)) {
			repeat.Count = max(repeat.Count, 1) + 1
			if len(repeat.Previous) < maxPrevious {
				repeat.Previous = append(repeat.Previous, old.ID)
			}
		}
	}
	return repeat
}

// Retire retires each learning whose description holds pattern, in the same
// case, or whose id is pattern. It returns those learnings.
func (w *Writer) Retire(pattern string, now time.Time) ([]Record, error) {
	if strings.TrimSpace(pattern) == "" {
		return nil, errors.New("the pattern is empty; give words from the learning to retire, or its id")
	}
	log, err := w.store.Load()
	if err != nil {
		return nil, err
	}
	retired := slices.DeleteFunc(log.Learnings(), func(r Record) bool {
		return r.ID != pattern && !strings.Contains(r.Description, pattern)
	})
	if len(retired) == 0 {
		return retired, nil
	}
	records := make([]Record, len(retired))
	for i, learning := range retired {
		records[i] = Record{SchemaVersion: schemaVersion, Type: retirement, Retires: learning.ID, Pattern: pattern}
		records[i].ID, records[i].Timestamp = stamp(now)
	}
	if err := w.put(fileOf[Core], records...); err != nil {
		return nil, err
	}
	return retired, nil
}

// LogSurface records what a filter showed, for the evidence and leaks views.
func (w *Writer) LogSurface(f Filter, matched []Record, now time.Time) error {
	return w.append(eventsFile, SurfaceEvent(f, matched, now))
}

// SurfaceEvent returns the line that LogSurface writes.
func SurfaceEvent(f Filter, matched []Record, now time.Time) string {
	entries := make([]string, len(matched))
	for i, r := range matched {
		entries[i] = fmt.Sprintf(`{"id": %s, "type": %s, "surface": %s, "fm": %s}`, quote(r.ID), quote(r.Type), quote(r.Surface), quote(r.FM))
	}
	// The query is left out: it is free text that nobody meant to commit.
	id, timestamp := stamp(now)
	return fmt.Sprintf(`{"schema_version": %q, "type": "surface_event", "id": %q, "timestamp": %q, `+
		`"filter_surface": %s, "filter_file": %s, "filter_type": %s, "filter_limit": %d, "matched": [%s]}`,
		schemaVersion, id, timestamp, quote(f.Surface), quote(f.File), quote(f.Type), f.limit(), strings.Join(entries, ", "))
}

// put stores the records in one write.
func (w *Writer) put(name string, records ...Record) error {
	lines := make([]string, len(records))
	for i, r := range records {
		line, _ := r.MarshalJSON() // it never fails
		lines[i] = string(line)
	}
	return w.append(name, strings.Join(lines, "\n"))
}

func stamp(now time.Time) (id, timestamp string) {
	var random [4]byte
	rand.Read(random[:])
	return fmt.Sprintf("%s-%x", now.UTC().Format("20060102-150405"), random), now.UTC().Format(timeLayout)
}
