// Package assess says how well a repository serves a coding agent, in four
// reports: conformance, context gaps, proposals and remediation plans.
//
// Begin at Run, which gathers the facts once and hands them to each report.
// The conformance checks are one table, in checks.go; score.go weighs them.
// truth.go brings the findings of package check into all four.
// lessons.go and learnings.go make proposals and plans of the stored lessons.
// Nothing is executed, and only Reports.Write writes.
package assess

import (
	"encoding/json"

	"cortexbuild.local/cortexbuild/artefacts"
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

// Reports is one assessment. Each field is one stored file.
type Reports struct {
	Conformance  Conformance  `json:"conformance"`
	Gaps         Gaps         `json:"context_gaps"`
	Proposals    Proposals    `json:"proposals"`
	Remediations Remediations `json:"remediations"`
}

// Conformance is the outcome of every check, and the score that follows.
type Conformance struct {
	Format    int    `json:"format"`
	Inputs    string `json:"inputs"` // one digest over the files that were read
	Score     int    `json:"score"`  // 0 to 100
	Level     int    `json:"level"`  // 1 to 5
	LevelName string `json:"level_name"`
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
	Weight   int                  `json:"weight"` // 1 to 4
	Level    int                  `json:"level"`  // the level that asks for it, 2 to 5
	Message  string               `json:"message"`
	Evidence []artefacts.Evidence `json:"evidence"` // never nil
	// LookedFor names the files that would have passed it, since what is absent has no line to cite.
	LookedFor []string `json:"looked_for,omitempty"`
	Fix       string   `json:"fix"` // what to do when it fails
}

// Run assesses repo in memory.
func Run(repo *artefacts.Repo) (*Reports, error) {
	f, err := gather(repo)
	if err != nil {
		return nil, err
	}
	r := &Reports{Conformance: conform(f), Gaps: findGaps(f)}
	r.Remediations = planRemediations(f, r.Gaps)
	r.Proposals = propose(f, r.Conformance, r.Gaps, r.Remediations)

	// Only now is it known which files were read.
	inputs := f.inputs()
	r.Conformance.Format, r.Conformance.Inputs = format, inputs
	r.Gaps.Format, r.Gaps.Inputs = format, inputs
	r.Proposals.Format, r.Proposals.Inputs = format, inputs
	r.Remediations.Format, r.Remediations.Inputs = format, inputs
	return r, nil
}

// Store assesses the repository and stores the reports.
func Store(w *artefacts.Writer) (*Reports, error) {
	// First, so that the reports describe the tree as this command leaves it.
	if err := w.Prepare(); err != nil {
		return nil, err
	}
	reports, err := Run(w.Repo)
	if err != nil {
		return nil, err
	}
	return reports, reports.Write(w)
}

// Write stores the reports, rebuilding any that a merge left conflicted.
func (r *Reports) Write(w *artefacts.Writer) error {
	if err := w.Prepare(); err != nil {
		return err
	}
	for _, c := range r.Changes() {
		if err := w.WriteJSON(c.Path, json.RawMessage(c.Data)); err != nil {
			return err
		}
	}
	return nil
}

// Changes returns the reports as files.
func (r *Reports) Changes() []artefacts.Change {
	return []artefacts.Change{
		{Path: ConformancePath, Data: artefacts.EncodeJSON(r.Conformance)},
		{Path: GapsPath, Data: artefacts.EncodeJSON(r.Gaps)},
		{Path: ProposalsPath, Data: artefacts.EncodeJSON(r.Proposals)},
		{Path: RemediationsPath, Data: artefacts.EncodeJSON(r.Remediations)},
	}
}
