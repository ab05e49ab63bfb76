package assess

import (
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

func passed(message string, at ...artefacts.Evidence) Check {
	return Check{Status: Pass, Message: message, Evidence: at, earned: 1, possible: 1}
}

func failed(message string, at ...artefacts.Evidence) Check {
	return Check{Status: Fail, Message: message, Evidence: at, possible: 1}
}

func skipped(reason string) Check { return Check{Status: NotApplicable, Message: reason} }

func undecided(reason string, at ...artefacts.Evidence) Check {
	return Check{Status: NotApplicable, Undecided: true, Message: reason, Evidence: at}
}

// faults collects what one check finds wrong.
type faults struct {
	items  []string
	at     []artefacts.Evidence
	seen   map[string]bool // the items
	errors bool            // they are errors of package check
}

func (x *faults) add(item string, at ...artefacts.Evidence) {
	if x.seen == nil {
		x.seen = map[string]bool{}
	}
	if !x.seen[item] {
		x.items, x.seen[item] = append(x.items, item), true
	}
	for _, e := range at {
		if len(x.at) < maxEvidence && !slices.Contains(x.at, e) {
			x.at = append(x.at, e)
		}
	}
}

// or fails with the faults, listed after a lead-in, or returns clean if there are none.
func (x *faults) or(lead string, clean Check) Check {
	if len(x.items) == 0 {
		return clean
	}
	c := failed(x.message(lead), x.at...)
	c.hasErrors = x.errors
	return c
}

// message lists the first few faults after a lead-in.
func (x *faults) message(lead string) string {
	list := strings.Join(x.items[:min(len(x.items), maxListed)], "; ")
	if more := len(x.items) - maxListed; more > 0 {
		list += fmt.Sprintf("; and %d more", more)
	}
	return lead + ": " + sentence(list)
}

// firstLines cites whole files.
func firstLines(names ...string) []artefacts.Evidence {
	var at []artefacts.Evidence
	for _, name := range names {
		at = append(at, artefacts.Evidence{Path: name, Line: 1})
	}
	return at
}
