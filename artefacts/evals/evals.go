// Package evals keeps the history of test and eval runs. Begin with Parse, which
// turns a runner's results into a Run; trend.go stores runs and compares each
// with the one before. Every runner's format has a file of its own.
package evals

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
)

const (
	// MaxResultBytes is the size of the largest results file that Parse reads.
	MaxResultBytes = 256 << 20

	knownFormats = `give JUnit XML, the output of "go test -json", or promptfoo or SWE-bench JSON`
	runAgain     = "let the run finish, and record its whole output"
)

// Run is the outcome of one run of a suite.
type Run struct {
	Suite      string    `json:"suite"`
	RecordedAt time.Time `json:"recorded_at"`
	Source     string    `json:"source"` // junit, go-test, promptfoo or swe-bench
	Score      float64   `json:"score"`  // Passed as a percentage of Total, to two decimals
	Passed     int       `json:"passed"`
	Failed     int       `json:"failed"`
	Skipped    int       `json:"skipped"`
	Total      int       `json:"total"`   // Passed plus Failed
	Failing    []string  `json:"failing"` // the failed cases' names, sorted
}

// Parse reads a results file in whichever format it has. The Run's suite is
// named after that format, and its time is unset. The name is only for errors.
func Parse(name string, content []byte) (*Run, error) {
	if len(content) > MaxResultBytes {
		return nil, TooLarge(name)
	}
	found := cases{byID: map[caseID]outcome{}}
	if fault := found.read(artefacts.Text(content)); fault != nil {
		fault.Path = name
		return nil, fault
	}
	run := found.run()
	if run.Total == 0 {
		cause := "holds no test cases"
		if run.Skipped > 0 {
			cause = "holds only skipped cases"
		}
		return nil, &artefacts.Error{Path: name, Cause: cause, Remedy: "check that the runner found its tests"}
	}
	run.Score = score(run.Passed, run.Total)
	return run, nil
}

// read detects the format by content, since pipes have no file name.
func (c *cases) read(text string) *artefacts.Error {
	// A script runner's banner may come first, so any line can show the format.
	offset := 0
	for line := range strings.Lines(text) {
		switch start := strings.TrimSpace(line); {
		case strings.HasPrefix(start, "<?xml"), strings.HasPrefix(start, "<") && strings.Contains(start, "<testsuite"):
			return c.readJUnit(text, offset)
		case isGoEvent(start):
			return c.readGoTest(text)
		}
		offset += len(line)
	}
	if strings.TrimSpace(text) == "" {
		return &artefacts.Error{Cause: "is empty", Remedy: knownFormats}
	}
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		root, err := data.ParseJSON(text)
		if syntax := new(data.SyntaxError); errors.As(err, &syntax) {
			return &artefacts.Error{Line: syntax.Line, Cause: "is not valid JSON: " + syntax.Cause, Remedy: runAgain}
		}
		if root.Get("results", "results") != nil {
			return c.readPromptfoo(text, root.Get("results"))
		}
		if c.readSWEBench(root) {
			return nil
		}
	}
	return &artefacts.Error{Cause: "is not in a known format", Remedy: knownFormats}
}

// score rounds down, so that only a run with no failure gets 100.
func score(passed, total int) float64 {
	return math.Floor(10000*float64(passed)/float64(total)) / 100
}

// TooLarge is the refusal of results over MaxResultBytes.
func TooLarge(name string) error {
	return &artefacts.Error{Path: name, Cause: fmt.Sprintf("is larger than %d MiB", MaxResultBytes>>20),
		Remedy: "record it in parts, each with its own --suite"}
}
