package report

import (
	"fmt"

	"cortexbuild.local/cortexbuild/artefacts/evals"
)

const (
	maxRuns        = 40 // the latest runs of a suite that are plotted
	maxRegressions = 5  // named under a plot
)

// A trend is the plot of one suite. Places are percentages of the plot's box,
// so that it fits any width while its labels keep their size.
type trend struct {
	First, Latest evals.Summary
	Runs          int // recorded, whether plotted or not
	Points        []point
	Ticks         []tick
	Change        string // since the run before, with its sign; "" if there is none
	Regressions   []string
	Unnamed       int // further regressions
}

// A point is a run, with the place of the one before it.
type point struct {
	evals.Summary
	X, Y, FromX, FromY string
}

type tick struct {
	Score float64
	Y     string
}

// trends returns a plot for each suite, by name.
func trends(history []evals.Summary) (all []trend) {
	for _, runs := range evals.BySuite(history) {
		all = append(all, plot(runs))
	}
	return all
}

func plot(runs []evals.Summary) trend {
	t := trend{Runs: len(runs), Latest: runs[len(runs)-1]}
	runs = runs[max(0, len(runs)-maxRuns):]
	t.First = runs[0]
	if delta := t.Latest.Delta; delta != nil && *delta != 0 {
		t.Change = fmt.Sprintf("%+g", *delta)
	}
	named := min(len(t.Latest.Regressions), maxRegressions)
	t.Regressions, t.Unnamed = t.Latest.Regressions[:named], len(t.Latest.Regressions)-named

	// The axis ends at 100 and starts below the worst run, since suites mostly move by a few points.
	worst, reach := 100.0, 100.0
	for _, run := range runs {
		worst = min(worst, run.Score)
	}
	for _, r := range []float64{60, 40, 20, 8} {
		if 100-r < worst {
			reach = r
		}
	}
	y := func(score float64) string { return percent((100 - score) / reach) }
	for score := 100.0; score >= 100-reach; score -= reach / 4 {
		t.Ticks = append(t.Ticks, tick{score, y(score)})
	}
	// Runs are evenly spaced: by the clock, a burst of them would be one blot.
	x := func(i int) string {
		if len(runs) == 1 {
			return percent(0.5)
		}
		return percent(0.03 + 0.94*float64(i)/float64(len(runs)-1))
	}
	for i, run := range runs {
		from := max(i-1, 0)
		t.Points = append(t.Points, point{run, x(i), y(run.Score), x(from), y(runs[from].Score)})
	}
	return t
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
