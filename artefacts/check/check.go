// Package check finds what is wrong in a repository's instruction files and host configuration.
//
// Begin with Run (run.go). It checks each file's form (lint.go), and then what each text says (references.go),
// in three stages that know nothing of the next:
//
//  1. Extract. A package under internal finds each kind of reference, from the text alone.
//  2. Resolve. A reference is looked for in a snapshot: today's files, or by the same code an earlier
//     commit's. internal/history finds the commit after which it no longer resolved.
//  3. Decide. One table (verdict.go) turns that evidence into an error, a warning or nothing.
//
// rules.go lists the rules, silence.go and baseline.go leave findings out, and excerpt.go and sarif.go show them.
package check

// The severities of a Finding.
const (
	Error   = "error"   // certainly wrong
	Warning = "warning" // cannot be decided from the files
)

// errorIf returns the severity of a fault of form: a warning, unless a host certainly minds.
func errorIf(certain bool) string {
	if certain {
		return Error
	}
	return Warning
}

// Finding is one fault, at one place.
type Finding struct {
	Rule       string `json:"rule"`
	Severity   string `json:"severity"`
	Path       string `json:"path"`
	Line       int    `json:"line"`
	Subject    string `json:"subject"` // the text that was checked; never a secret
	Message    string `json:"message"`
	Suggestion string `json:"suggestion,omitempty"`
	Column     int    `json:"column,omitempty"` // where Subject starts, in bytes from 1; 0 if unknown
	Reason     string `json:"reason,omitempty"` // for a reference, the row of the verdict table
	Commit     string `json:"commit,omitempty"` // after which the reference no longer resolved; "" if that is not committed
	// Replacement can stand in Subject's place. It is set only when one candidate clearly wins.
	Replacement string `json:"replacement,omitempty"`
}
