package evals

import (
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
)

// TrendPath is the log of runs, one a line. It is only ever appended to.
const TrendPath = artefacts.Dir + "/eval/trend.jsonl"

const mendLine = "restore the line from git, or delete it"

// stored is one line of the log.
type stored struct {
	Format int `json:"format"`
	Run
}

// Summary is a run, compared with the run of its suite before it.
type Summary struct {
	Run
	Delta       *float64 `json:"delta"`       // the change in Score; nil for a suite's first run
	Regressions []string `json:"regressions"` // cases that fail now and did not then; never nil
	Line        int      `json:"-"`           // in TrendPath
}

// Record appends run to the log, as of now. It leaves a log that it cannot read untouched.
func Record(w *artefacts.Writer, run Run, now time.Time) (Summary, error) {
	run.Suite, run.RecordedAt = storable(run.Suite), now.UTC()
	if !run.valid() {
		return Summary{}, errors.New("a run needs a suite name and at least one case")
	}
	history, err := History(w.Repo)
	if err != nil {
		return Summary{}, err
	}
	summary := Summary{Run: run, Regressions: []string{}}
	for _, earlier := range slices.Backward(history) {
		if earlier.Suite == run.Suite && !earlier.RecordedAt.After(now) {
			summary.compare(earlier.Run)
			break
		}
	}
	return summary, w.AppendLog(TrendPath, stored{1, run})
}

// History returns every run, oldest first, and none if there is no log. A merge
// may have shuffled or repeated lines, so their order in the file does not count.
func History(repo *artefacts.Repo) ([]Summary, error) {
	history := []Summary{}
	_, err := artefacts.ReadLog(repo, TrendPath, mendLine, func(s *stored, line int) string {
		s.tidy()
		if !s.valid() {
			return "this run lacks its suite or time, or its counts do not add up"
		}
		s.Score = score(s.Passed, s.Total)
		history = append(history, Summary{Run: s.Run, Regressions: []string{}, Line: line})
		return ""
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(history, func(a, b Summary) int { return a.RecordedAt.Compare(b.RecordedAt) })
	previous := map[string]Run{}
	for i, s := range history {
		if before, ok := previous[s.Suite]; ok {
			history[i].compare(before)
		}
		previous[s.Suite] = s.Run
	}
	return history, nil
}

// BySuite parts a history into the runs of each suite, ordered by the suite's name.
func BySuite(history []Summary) (suites [][]Summary) {
	runs := map[string][]Summary{}
	for _, run := range history {
		runs[run.Suite] = append(runs[run.Suite], run)
	}
	for _, name := range slices.Sorted(maps.Keys(runs)) {
		suites = append(suites, runs[name])
	}
	return suites
}

// Status returns the latest run of each suite, ordered by the suite's name.
func Status(repo *artefacts.Repo) (latest []Summary, err error) {
	history, err := History(repo)
	for _, runs := range BySuite(history) {
		latest = append(latest, runs[len(runs)-1])
	}
	return latest, err
}

// tidy gives a stored run, which anyone may have edited, the form of a parsed one.
func (r *Run) tidy() {
	r.Suite = artefacts.OneLine(r.Suite)
	failing := []string{}
	for _, name := range r.Failing {
		failing = append(failing, artefacts.OneLine(name))
	}
	slices.Sort(failing)
	r.Failing = failing
}

func (r *Run) valid() bool {
	addsUp := min(r.Passed, r.Failed, r.Skipped) >= 0 && r.Total == r.Passed+r.Failed
	return r.Suite != "" && !r.RecordedAt.IsZero() && r.Total > 0 && addsUp
}

func (s *Summary) compare(before Run) {
	delta := math.Round(100*(s.Score-before.Score)) / 100
	s.Delta = &delta
	for _, name := range s.Failing {
		if _, known := slices.BinarySearch(before.Failing, name); !known {
			s.Regressions = append(s.Regressions, name)
		}
	}
}
