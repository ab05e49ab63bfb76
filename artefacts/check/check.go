// Package check finds what is wrong in a repository's instruction files and
// host configuration.
//
// Begin with Run. It has lintFiles check each file's form, then hands each
// instruction text (document.go) to the verifiers, which test what it says
// against the repository. An error is certain; what is only likely is a warning.
//
// A path goes from paths_words.go, which finds it, to judge (paths_judge.go),
// which looks for it. If it is missing, weigh (paths_weigh.go) decides from the
// tree and the words around it (context.go), and earlier commits (paths_past.go)
// settle what is left in doubt.
package check

// The severities of a Finding.
const (
	Error   = "error"   // certainly wrong
	Warning = "warning" // cannot be decided from the files
)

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
	// Replacement can stand in Subject's place. It is set only when one candidate clearly wins.
	Replacement string `json:"replacement,omitempty"`
}
