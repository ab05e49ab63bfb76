// Package check finds what is wrong in a repository's instruction files and
// host configuration. Begin with Lint.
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
}
