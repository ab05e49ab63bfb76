package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/evals"
)

// maxRegressionsShown keeps a broken build from filling the screen. JSON has them all.
const maxRegressionsShown = 20

var evalCommands = &command{
	name:    "eval",
	summary: "Keep the history of test and eval runs",
	sub: []*command{{
		name:    "record",
		summary: "Add a run's results to the history",
		details: `FILE is JUnit XML, the output of "go test -json", or promptfoo or SWE-bench
JSON; the format is detected. Give - to read standard input. The run is
compared with the last of its suite. Failing cases do not fail this command.`,
		args:     "FILE",
		options:  []option{{"suite", "NAME", "the series that this run belongs to (default: the format's name)"}, jsonOption},
		examples: []string{"cortexbuild eval record junit.xml --suite unit", "cortexbuild eval record -  # reads a pipe"},
		run:      recordEval,
	}, {
		name:     "trend",
		summary:  "Show the recorded runs, and the cases that newly fail",
		options:  []option{{"suite", "NAME", "show only this suite"}, jsonOption},
		examples: []string{"cortexbuild eval trend", "cortexbuild eval trend --suite unit --json"},
		run:      with((*call).repo, evalTrend),
	}},
}

func recordEval(c *call) error {
	// A pipe can stay open for a whole test run: find the repository first, but lock it only afterwards.
	if _, err := c.repo(); err != nil {
		return err
	}
	run, err := c.readResults(c.args[0])
	if err != nil {
		return err
	}
	run.Suite = cmp.Or(c.flag("suite"), run.Suite)
	w, err := c.writer()
	if err != nil {
		return err
	}
	s, err := evals.Record(w, *run, time.Now())
	if err != nil {
		return err
	}
	if c.on("json") {
		return c.printJSON(s)
	}
	c.printf("Recorded %s in %s\nScore %g (%s): %d passed, %d failed, %d skipped\n",
		s.Suite, evals.TrendPath, s.Score, scoreChange(s), s.Passed, s.Failed, s.Skipped)
	c.printRegressions(s)
	return nil
}

func (c *call) readResults(name string) (*evals.Run, error) {
	in := c.stdin
	if name == "-" {
		name = "standard input"
	} else {
		file, err := os.Open(name)
		if err != nil {
			return nil, unreadableResults(name, err)
		}
		defer file.Close()
		in = file
	}
	if file, ok := in.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > evals.MaxResultBytes {
			return nil, evals.TooLarge(name)
		}
	}
	content, err := io.ReadAll(io.LimitReader(in, evals.MaxResultBytes+1))
	if err != nil {
		return nil, unreadableResults(name, err)
	}
	return evals.Parse(name, content)
}

func unreadableResults(name string, err error) error {
	if path := new(fs.PathError); errors.As(err, &path) {
		err = path.Err
	}
	return fmt.Errorf("%s: %w; name a results file, or - for standard input", name, err)
}

func evalTrend(c *call, repo *artefacts.Repo) error {
	history, err := evals.History(repo)
	if err != nil {
		return err
	}
	suites := evals.BySuite(history)
	if only := c.flag("suite"); only != "" && len(history) > 0 {
		var names []string
		for _, runs := range suites {
			names = append(names, runs[0].Suite)
		}
		i := slices.Index(names, only)
		if i < 0 {
			return fmt.Errorf("no run of suite %q is recorded; the suites are %s", only, strings.Join(names, ", "))
		}
		suites, history = suites[i:i+1], suites[i]
	}
	if c.on("json") {
		return c.printJSON(struct {
			Runs []evals.Summary `json:"runs"`
		}{history})
	}
	if len(history) == 0 {
		c.printf("No runs are recorded. Add one with \"cortexbuild eval record FILE\".\n")
	}
	for i, runs := range suites {
		if i > 0 {
			c.printf("\n")
		}
		c.printSuite(runs)
	}
	return nil
}

func (c *call) printSuite(runs []evals.Summary) {
	c.printf("%s\n", runs[0].Suite)
	table := newTable(c.stdout)
	fmt.Fprintln(table, "  RECORDED (UTC)\tSCORE\tCHANGE\tPASSED\tFAILED\tSKIPPED\tNEWLY FAILING")
	for _, s := range runs {
		fmt.Fprintf(table, "  %s\t%g\t%s\t%d\t%d\t%d\t%d\n", s.RecordedAt.UTC().Format(time.DateTime),
			s.Score, scoreChange(s), s.Passed, s.Failed, s.Skipped, len(s.Regressions))
	}
	table.Flush()
	c.printRegressions(runs[len(runs)-1])
}

func scoreChange(s evals.Summary) string {
	if s.Delta == nil {
		return "first run"
	}
	return fmt.Sprintf("%+g", *s.Delta)
}

func (c *call) printRegressions(s evals.Summary) {
	if len(s.Regressions) == 0 {
		return
	}
	shown := s.Regressions[:min(len(s.Regressions), maxRegressionsShown)]
	c.printf("Newly failing in the latest run:\n")
	for _, name := range shown {
		c.printf("  %s\n", name)
	}
	if more := len(s.Regressions) - len(shown); more > 0 {
		c.printf("  and %d more, which \"cortexbuild eval trend --json\" lists\n", more)
	}
}
