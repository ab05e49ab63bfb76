package evals

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

// maxNameRunes bounds each part of a case's name, which can be a whole prompt.
const maxNameRunes = 160

type outcome int

// In rising order, so that the worst of several outcomes is their max.
const (
	skipped outcome = iota + 1
	passed
	failed
)

func verdict(ok bool) outcome {
	if ok {
		return passed
	}
	return failed
}

// cases gathers what a results file holds.
type cases struct {
	source     string
	byID       map[caseID]outcome // the worst of each case's attempts
	saysFailed bool               // the file's own totals count a failure
}

// A caseID is the same for each attempt at a case. place keeps apart cases of one name.
type caseID struct{ name, place string }

// add notes one attempt. The case's name is given in parts, from the outside in.
func (c *cases) add(o outcome, place string, name ...string) {
	id := caseID{caseName(name), place}
	c.byID[id] = max(c.byID[id], o)
}

// run counts the cases.
func (c *cases) run() *Run {
	r := &Run{Suite: c.source, Source: c.source, Failing: []string{}}
	for id, o := range c.byID {
		switch o {
		case skipped:
			r.Skipped++
		case passed:
			r.Passed++
		case failed:
			r.Failing = append(r.Failing, id.name)
		}
	}
	if c.saysFailed && len(r.Failing) == 0 {
		r.Failing = append(r.Failing, "(run)")
	}
	r.Failed = len(r.Failing)
	r.Total = r.Passed + r.Failed
	slices.Sort(r.Failing)
	r.Failing = slices.Compact(r.Failing)
	return r
}

func caseName(parts []string) string {
	var kept []string
	for _, part := range parts {
		part = storable(part)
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

// storable returns a name as the log will give it back, so that it compares equal in the next run.
func storable(name string) string { return artefacts.OneLine(strings.ToValidUTF8(name, "\uFFFD")) }
