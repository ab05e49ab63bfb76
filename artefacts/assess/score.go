package assess

import (
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

// levelNames holds the name of each level, from 1.
var levelNames = []string{"Functional", "Documented", "Standardized", "Optimized", "Autonomous"}

const (
	levelShare  = 80 // per cent of a level's weight that must pass to reach it
	maxEvidence = 10 // places cited by one check
	maxListed   = 3  // items spelled out in one message
)

// conform runs every check, and weighs the outcomes.
func conform(f *facts) Conformance {
	report := Conformance{Level: 1, NextLevel: []string{}}
	var all []Check
	for _, d := range dimensions {
		var checks []Check
		for _, c := range d.criteria {
			got := c.run(f)
			got.ID, got.Level, got.Weight, got.Fix = c.id, c.level, c.weight, c.fix
			got.Evidence = append([]artefacts.Evidence{}, got.Evidence[:min(len(got.Evidence), maxEvidence)]...)
			checks = append(checks, got)
		}
		score, status := weigh(checks)
		report.Dimensions = append(report.Dimensions, Dimension{d.id, score, status, checks})
		all = append(all, checks...)
	}
	report.Score, _ = weigh(all)
	for ; report.Level < len(levelNames); report.Level++ {
		next := slices.DeleteFunc(slices.Clone(all), func(c Check) bool { return c.Level != report.Level+1 })
		if score, _ := weigh(next); score >= levelShare {
			continue
		}
		for _, c := range next {
			if c.Status == Fail {
				report.NextLevel = append(report.NextLevel, c.ID)
			}
		}
		break
	}
	report.LevelName = levelNames[report.Level-1]
	return report
}

// weigh returns the share of the applicable weight that passed. It rounds
// down, so that only a clean sheet scores 100.
func weigh(checks []Check) (score int, status string) {
	weights := map[string]int{}
	for _, c := range checks {
		weights[c.Status] += c.Weight
	}
	switch {
	case weights[Fail] > 0:
		return 100 * weights[Pass] / (weights[Pass] + weights[Fail]), Fail
	case weights[Pass] > 0:
		return 100, Pass
	}
	return 100, NotApplicable
}

func passed(message string, at ...artefacts.Evidence) Check {
	return Check{Status: Pass, Message: message, Evidence: at}
}

func failed(message string, at ...artefacts.Evidence) Check {
	return Check{Status: Fail, Message: message, Evidence: at}
}

func skipped(reason string) Check { return Check{Status: NotApplicable, Message: reason} }

// faults collects what one check finds wrong.
type faults struct {
	items []string
	at    []artefacts.Evidence
	seen  map[string]bool // the items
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
	list := strings.Join(x.items[:min(len(x.items), maxListed)], "; ")
	if more := len(x.items) - maxListed; more > 0 {
		list += fmt.Sprintf("; and %d more", more)
	}
	return failed(lead+": "+strings.TrimSuffix(list, ".")+".", x.at...)
}

// firstLines cites whole files.
func firstLines(names ...string) []artefacts.Evidence {
	var at []artefacts.Evidence
	for _, name := range names {
		at = append(at, artefacts.Evidence{Path: name, Line: 1})
	}
	return at
}
