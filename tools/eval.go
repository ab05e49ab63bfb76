package tools

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/evals"
)

// trendRuns is how many runs of a suite the long form lists.
const trendRuns = 20

// evalLog is every recorded run, newest first.
var evalLog = &source[[]evals.Summary]{
	cites: []string{evals.TrendPath},
	load: func(repo *artefacts.Repo) ([]evals.Summary, error) {
		runs, err := evals.History(repo)
		if err == nil && len(runs) == 0 {
			err = errAbsent
		}
		slices.Reverse(runs)
		return runs, err
	},
}

type evalArgs struct {
	Suite string `json:"suite" doc:"Default: the suite recorded last"`
	paging
}

type evalResult struct {
	Present     bool     `json:"present"`
	Latest      evalRun  `json:"latest"`
	Delta       *float64 `json:"delta" doc:"the change in score; null on a suite's first run"`
	Regressions []string `json:"regressions" doc:"cases that fail now and did not in the run before; the paged list"`
	page
	Others      []evalSuite `json:"other_suites" doc:"those with most regressions first"`
	OthersTotal int         `json:"other_suites_total,omitempty" doc:"only when other_suites was cut"`
	Trend       []float64   `json:"trend,omitempty" doc:"with detail: the suite's last 20 scores, newest first"`
}

type evalRun struct {
	Suite      string               `json:"suite"`
	Score      float64              `json:"score" doc:"0 to 100"`
	Passed     int                  `json:"passed"`
	Failed     int                  `json:"failed"`
	Skipped    int                  `json:"skipped"`
	Total      int                  `json:"total" doc:"passed plus failed"`
	RecordedAt string               `json:"recorded_at" doc:"RFC 3339"`
	Evidence   []artefacts.Evidence `json:"evidence"`
}

type evalSuite struct {
	Suite       string  `json:"suite"`
	Score       float64 `json:"score"`
	Regressions int     `json:"regressions" doc:"how many"`
}

func eval(req *Request, args evalArgs) (evalResult, Guidance, error) {
	runs, err := evalLog.require(req, Missing{Artefact: evals.TrendPath, CreateWith: "cortexbuild eval record FILE",
		subject: "No eval run has been recorded"})
	if err != nil {
		return evalResult{}, Guidance{}, err
	}
	suites := latestOfEach(runs)
	at := slices.IndexFunc(runs, func(s evals.Summary) bool { return args.Suite == "" || s.Suite == args.Suite })
	if at < 0 {
		var names []string
		for _, s := range suites {
			names = append(names, s.Suite)
		}
		return evalResult{}, Guidance{}, &ArgumentError{fmt.Sprintf(`eval: argument "suite": no run of %s is recorded; the suites are %s`,
			unknown(args.Suite, names), strings.Join(names, ", "))}
	}
	run := runs[at]
	result := evalResult{Present: true, Delta: run.Delta, Latest: evalRun{run.Suite, run.Score, run.Passed, run.Failed, run.Skipped,
		run.Total, run.RecordedAt.Format(time.RFC3339), []artefacts.Evidence{{Path: evals.TrendPath, Line: run.Line}}}}
	result.Regressions, result.page = paginate(req.window, run.Regressions, same)
	others := slices.DeleteFunc(suites, func(s evalSuite) bool { return s.Suite == run.Suite })
	result.Others, result.OthersTotal = nested(req.window.form, others)
	for _, earlier := range runs {
		if req.window.form == long && earlier.Suite == run.Suite && len(result.Trend) < trendRuns {
			result.Trend = append(result.Trend, earlier.Score)
		}
	}

	next := result.more("eval")
	if len(others) > 0 && others[0].Regressions > 0 {
		next = append(next, fmt.Sprintf("Call eval with suite: %q, which has %s.", others[0].Suite, artefacts.Count(others[0].Regressions, "regression")))
	}
	summary := fmt.Sprintf("The latest run of %s passed %d of %s, with %s.", run.Suite, run.Passed, artefacts.Count(run.Total, "case"), artefacts.Count(result.Total, "regression"))
	return result, Guidance{Summary: summary, Cite: "Cite the suite and recorded_at: the code may have changed since that run.", Next: next}, nil
}

// latestOfEach sums up each suite by its first run in runs, those with most regressions first.
func latestOfEach(runs []evals.Summary) []evalSuite {
	var suites []evalSuite
	seen := map[string]bool{}
	for _, run := range runs {
		if !seen[run.Suite] {
			seen[run.Suite] = true
			suites = append(suites, evalSuite{run.Suite, run.Score, len(run.Regressions)})
		}
	}
	slices.SortStableFunc(suites, func(a, b evalSuite) int { return b.Regressions - a.Regressions })
	return suites
}
