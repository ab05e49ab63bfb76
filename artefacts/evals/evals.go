// Package evals keeps the history of test and eval runs. Begin with Parse, which
// turns a runner's results into a Run; trend.go stores runs and compares each
// with the one before. Every runner's format has a file of its own.
package evals

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/tidy"
)

const (
	// MaxResultBytes is the size of the largest results file that Parse reads.
	MaxResultBytes = 256 << 20
	// maxNameRunes bounds each part of a case's name, which can be a whole prompt.
	maxNameRunes = 160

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

type outcome int

// In rising order, so that the worst of several outcomes is their max.
const (
	skipped outcome = iota + 1
	passed
	failed
)

// Parse reads a results file in whichever format it has. The Run's suite is
// named after that format, and its time is unset. The name is only for errors.
func Parse(name string, content []byte) (*Run, error) {
	if len(content) > MaxResultBytes {
		return nil, &artefacts.Error{Path: name, Cause: fmt.Sprintf("is larger than %d MiB", MaxResultBytes>>20),
			Remedy: "record it in parts, each with its own --suite"}
	}
	text, err := artefacts.Decode(name, content)
	if err != nil {
		return nil, err
	}
	run := &Run{Failing: []string{}}
	fault := run.read(text)
	if fault == nil && run.Total == 0 {
		fault = &artefacts.Error{Cause: "holds no test cases", Remedy: "check that the runner found its tests"}
		if run.Skipped > 0 {
			fault.Cause = "holds only skipped cases"
		}
	}
	if fault != nil {
		fault.Path = name
		return nil, fault
	}
	slices.Sort(run.Failing)
	run.Failing = slices.Compact(run.Failing)
	run.Suite, run.Score = run.Source, score(run.Passed, run.Total)
	return run, nil
}

// read detects the format by content, since pipes have no file name.
func (r *Run) read(text string) *artefacts.Error {
	// A script runner's banner may come first, so any line can show the format.
	offset := 0
	for line := range strings.Lines(text) {
		switch start := strings.TrimSpace(line); {
		case strings.HasPrefix(start, "<?xml"), strings.HasPrefix(start, "<") && strings.Contains(start, "<testsuite"):
			return r.readJUnit(text, offset)
		case isGoEvent(start):
			return r.readGoTest(text)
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
		if rows := root.Get("results", "results"); rows != nil {
			return r.readPromptfoo(rows)
		}
		if r.readSWEBench(root) {
			return nil
		}
	}
	return &artefacts.Error{Cause: "is not in a known format", Remedy: knownFormats}
}

// add counts one case. Its name is given in parts, from the outside in.
func (r *Run) add(o outcome, name ...string) {
	switch o {
	case skipped:
		r.Skipped++
	case passed:
		r.Passed++
	case failed:
		r.Failed++
		r.Failing = append(r.Failing, caseName(name))
	}
	r.Total = r.Passed + r.Failed
}

func verdict(ok bool) outcome {
	if ok {
		return passed
	}
	return failed
}

func caseName(parts []string) string {
	var kept []string
	for _, part := range parts {
		part = tidy.OneLine(part)
		if runes := []rune(part); len(runes) > maxNameRunes {
			// The digest keeps apart two names that differ only after the cut.
			part = string(runes[:maxNameRunes]) + "…" + artefacts.Digest(part)[:8]
		}
		if part != "" {
			kept = append(kept, part)
		}
	}
	if kept == nil {
		return "(unnamed)"
	}
	// Many runners repeat the suite as the class, or the class as the name.
	return strings.Join(slices.Compact(kept), " > ")
}

// score rounds down, so that only a run with no failure gets 100.
func score(passed, total int) float64 {
	return math.Floor(10000*float64(passed)/float64(total)) / 100
}
