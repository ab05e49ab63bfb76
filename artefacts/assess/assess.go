// Package assess says how well a repository serves a coding agent, in four
// reports: conformance, context gaps, proposals and remediation plans.
//
// Begin at Run, which gathers the facts once and hands them to each report.
//
//	units.go         decides what the project is; reach.go what each host is given
//	mentions.go      reads what the instructions say; truth.go what package check finds untrue
//	checks.go        is the table of checks, which look for the files in signs.go through find.go
//	outcome.go       words a check's outcome, and score.go makes a score and a level of them
//	gaps.go          lists what the instructions leave out
//	proposals.go     makes tasks of all that; lessons.go and learnings.go of the stored lessons
//	remediations.go  plans the fixes that need no judgement, as the edits of edit.go
//	stored.go        says what is committed
//
// Nothing is executed, and only Reports.Write writes.
package assess

import (
	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check"
)

// Where the reports are stored.
const (
	ConformancePath  = artefacts.Dir + "/reports/conformance.json"
	GapsPath         = artefacts.Dir + "/reports/context-gaps.json"
	ProposalsPath    = artefacts.Dir + "/reports/proposals.json"
	RemediationsPath = artefacts.Dir + "/reports/remediations.json"
)

// format is the version of the stored reports.
const format = 1

// The statuses of a check.
const (
	Pass          = "pass"
	Fail          = "fail"
	NotApplicable = "n/a"
)

// Reports is one assessment.
type Reports struct {
	Conformance  Conformance  `json:"conformance"`
	Gaps         Gaps         `json:"context_gaps"`
	Proposals    Proposals    `json:"proposals"`
	Remediations Remediations `json:"remediations"`

	// What they were drawn from, for a page to show.
	Name    string        `json:"-"` // in the root's manifest; "" if there is none
	Checked *check.Result `json:"-"`
	Untrue  int           `json:"-"` // statements, each once in a file
	Reach   []Reach       `json:"-"`
}

// Conformance is the outcome of every check, and the score that follows.
type Conformance struct {
	Format    int    `json:"format"`
	Score     int    `json:"score"` // 0 to 100
	Level     int    `json:"level"` // 1 to 5
	LevelName string `json:"level_name"`
	Summary   string `json:"summary"` // what the project is, and what holds the level down
	// NextLevel lists the failed checks that stand before the next level.
	NextLevel  []string    `json:"next_level"`
	Dimensions []Dimension `json:"dimensions"`
}

// Dimension is a group of checks on one subject.
type Dimension struct {
	ID     string  `json:"id"`
	Score  int     `json:"score"`  // 0 to 100; 100 when no check applies
	Status string  `json:"status"` // n/a when no check applies, fail when any fails
	Checks []Check `json:"checks"`
}

// Check is the outcome of one check.
type Check struct {
	ID       string               `json:"id"`
	Status   string               `json:"status"`
	Weight   int                  `json:"weight,omitzero"`
	Level    int                  `json:"level,omitzero"` // the level that asks for it, 2 to 5
	Message  string               `json:"message,omitzero"`
	Evidence []artefacts.Evidence `json:"evidence,omitzero"`
	// LookedFor names the files that would have passed it, since what is absent has no line to cite.
	LookedFor []string `json:"looked_for,omitempty"`
	Fix       string   `json:"fix,omitzero"` // what to do when it fails
	// Undecided marks an n/a check that does apply, but that the files cannot answer.
	Undecided bool `json:"undecided,omitzero"`

	earned, possible float64 // shares of the weight
	hasErrors        bool    // it fails on errors of package check
	optional         bool    // it passes on files that a repository need not have, so it earns nothing
	minor            bool    // it fails, but is not worth a proposal
}

// Run assesses repo in memory.
func Run(repo *artefacts.Repo) (*Reports, error) {
	f, err := gather(repo)
	if err != nil {
		return nil, err
	}
	r := &Reports{Conformance: conform(f), Gaps: findGaps(f), Name: f.name(), Checked: f.checked, Untrue: f.untrueCount(), Reach: f.reach}
	r.Remediations = planRemediations(f, r.Gaps)
	r.Proposals = propose(f, r.Conformance, r.Gaps, r.Remediations)
	return r, nil
}

// Store assesses the repository and stores the reports.
func Store(w *artefacts.Writer) (*Reports, error) {
	// The reports describe the tree as this command leaves it.
	reports, err := Run(w.With(w.Setup()))
	if err != nil {
		return nil, err
	}
	return reports, reports.Write(w)
}

// Write stores all four reports or none, rebuilding any that a merge left conflicted.
func (r *Reports) Write(w *artefacts.Writer) error { return w.CommitJSON(r.Changes()) }
