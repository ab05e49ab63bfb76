package tools

import (
	"errors"
	"path"
)

const (
	giveRoot     = "; start the server with --repo-root and the repository's absolute path"
	noRepository = "no repository was found" + giveRoot
)

// Missing is the answer for an artefact that does not exist. Handlers return it
// as an error, but it reaches the caller as a normal result.
type Missing struct {
	Present    bool   `json:"present"`
	Artefact   string `json:"artefact"`
	CreateWith string `json:"create_with"`
	Reason     string `json:"reason,omitempty"`

	subject string // the summary, without its full stop
	instead string // a way to an answer that writes nothing, if there is one
}

func (m Missing) Error() string { return m.Artefact + " does not exist" }

// missingAsResult turns a handler's Missing into its result.
func missingAsResult(result any, g Guidance, err error) (any, Guidance, error) {
	var m Missing
	if !errors.As(err, &m) {
		return result, g, err
	}
	g = Guidance{Summary: m.subject + ".", Cite: "There is nothing to cite; do not guess the answer."}
	if m.Reason != "" {
		g.Summary = "No repository was found, so the server needs --repo-root."
		g.Next = []string{"Ask the user to add --repo-root and the repository's absolute path to the server's arguments."}
		return m, g, nil
	}
	if m.instead != "" {
		g.Next = append(g.Next, m.instead)
	}
	g.Next = append(g.Next, askToRun(m.CreateWith, "create "+path.Dir(m.Artefact)+"/"))
	return m, g, nil
}
