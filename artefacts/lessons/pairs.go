package lessons

import (
	"slices"
	"time"
)

// pair is what makes two misses the same failure.
type pair struct{ surface, fm string }

func (r *Record) pair() pair { return pair{r.Surface, r.FM} }

// Pair is a surface and failure mode that two or more misses share.
type Pair struct {
	Surface   string  `json:"surface"`
	FM        string  `json:"fm"`
	Count     int     `json:"count"`
	Caught    int     `json:"caught"`     // preventions that name one of the misses
	CatchRate float64 `json:"catch_rate"` // Caught / (Count + Caught)
	// Covered holds if a learning on this surface, not retired, was distilled
	// once the pair had recurred.
	Covered bool     `json:"covered"`
	Misses  []Record `json:"-"` // oldest first; each has its Path and Line
}

// Recurring returns the pairs of all time, the most frequent first. As in cma,
// misses with neither a surface nor a failure mode make a pair too.
func (l *Log) Recurring() []Pair { return l.recurring(l.byType[Miss]) }

func (l *Log) recurring(misses []*Record) []Pair {
	caught := l.caught(misses)
	learned := map[string]time.Time{}
	for _, r := range l.byType[Core] {
		learned[r.Surface] = r.at
	}
	pairs := []Pair{}
	for _, g := range groups(misses) {
		if len(g) < 2 {
			break
		}
		n := caught[g[0].pair()]
		at, ok := learned[g[0].Surface]
		pairs = append(pairs, Pair{Surface: g[0].Surface, FM: g[0].FM, Count: len(g), Caught: n,
			CatchRate: float64(n) / float64(len(g)+n), Covered: ok && !at.Before(g[1].at), Misses: copies(g)})
	}
	return pairs
}

// groups gathers misses by pair: the biggest group first, then the oldest.
func groups(misses []*Record) [][]*Record {
	var all [][]*Record
	place := map[pair]int{}
	for _, m := range misses {
		i, ok := place[m.pair()]
		if !ok {
			i, place[m.pair()] = len(all), len(all)
			all = append(all, nil)
		}
		all[i] = append(all[i], m)
	}
	slices.SortStableFunc(all, func(a, b []*Record) int { return len(b) - len(a) })
	return all
}

// caught counts, by pair, the preventions that name one of misses.
func (l *Log) caught(misses []*Record) map[pair]int {
	known, counts := byID(misses), map[pair]int{}
	for _, p := range l.byType[Prevention] {
		if m := known[p.MissID]; m != nil {
			counts[m.pair()]++
		}
	}
	return counts
}

func byID(records []*Record) map[string]*Record {
	known := make(map[string]*Record, len(records))
	for _, r := range records {
		known[r.ID] = r
	}
	delete(known, "")
	return known
}
