package assess

import (
	"cmp"
	"fmt"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check"
)

// levelNames holds the name of each level, from 1.
var levelNames = []string{"Functional", "Documented", "Standardized", "Optimized", "Autonomous"}

const (
	levelShare  = 80 // per cent of a level's weight that must pass to reach it
	trustLevel  = 3  // the highest level with an error in the instructions, or for a project that is not known
	halfTruth   = 10 // untrue statements that halve the score
	maxEvidence = 10 // places cited by one check
	maxListed   = 3  // items spelled out in one message
)

// conform runs every check, and weighs the outcomes. Truth earns nothing, or
// length would: it is the share of what the other checks earn that is kept.
func conform(f *facts) Conformance {
	report := Conformance{Format: format, Summary: f.identity()}
	truth := halfTruth / float64(halfTruth+f.untrueCount())
	for _, d := range dimensions {
		var checks []Check
		for _, c := range d.criteria {
			checks = append(checks, c.judge(f))
		}
		share := earnedShare(checks)
		if d.id == truthDimension {
			share = truth
		}
		for i, c := range checks {
			if d.id == truthDimension || c.optional {
				checks[i].possible, checks[i].earned = 0, 0
			}
		}
		report.Dimensions = append(report.Dimensions, Dimension{d.id, percent(share), statusOf(checks), checks})
	}
	checks := report.Checks()
	report.Score, report.Level = percent(truth*earnedShare(checks)), levelReached(checks, truth)
	if len(f.units) == 0 {
		report.Summary += fmt.Sprintf(" So the checks on code are n/a, and the level cannot pass %d.", trustLevel)
		report.Level = min(report.Level, trustLevel)
	}
	if slices.ContainsFunc(f.checked.Findings, func(x check.Finding) bool { return x.Severity == check.Error }) {
		report.Summary += fmt.Sprintf(` Levels above %d need "cortexbuild check" to find no error.`, trustLevel)
		report.Level = min(report.Level, trustLevel)
	}
	report.NextLevel = unmet(checks, report.Level+1)
	report.LevelName = levelNames[report.Level-1]
	return report
}

func (c criterion) judge(f *facts) Check {
	got := skipped("It is turned off in " + artefacts.ConfigPath + ".")
	if !f.disabled(c.id) {
		got = c.run(f)
	}
	got.ID, got.Level, got.Weight, got.Fix = c.id, c.level, c.weight, cmp.Or(got.Fix, c.fix)
	got.Evidence = append([]artefacts.Evidence{}, got.Evidence[:min(len(got.Evidence), maxEvidence)]...)
	return got
}

func (f *facts) disabled(id string) bool { return slices.Contains(f.config.DisabledChecks, id) }

// Checks returns those of every dimension.
func (c Conformance) Checks() []Check {
	var all []Check
	for _, d := range c.Dimensions {
		all = append(all, d.Checks...)
	}
	return all
}

// earnedShare returns the share of the applicable weight that was earned; 1 if none applies.
func earnedShare(checks []Check) float64 {
	var earned, possible float64
	for _, c := range checks {
		earned, possible = earned+c.earned*float64(c.Weight), possible+c.possible*float64(c.Weight)
	}
	if possible == 0 {
		return 1
	}
	return earned / possible
}

// percent rounds down, so that only a clean sheet scores 100.
func percent(share float64) int {
	const slack = 1e-9 // for thirds that do not add up to one
	return int(100*share + slack)
}

func statusOf(checks []Check) string {
	for _, status := range []string{Fail, Pass} {
		if slices.ContainsFunc(checks, func(c Check) bool { return c.Status == status }) {
			return status
		}
	}
	return NotApplicable
}

// levelReached returns the highest level that is reached. From trustLevel on, truth scales what is earned.
func levelReached(checks []Check, truth float64) int {
	for level := 2; level <= len(levelNames); level++ {
		var earned, possible float64
		for _, c := range checks {
			if c.Level != level {
				continue
			}
			earned, possible = earned+c.earned*float64(c.Weight), possible+c.possible*float64(c.Weight)
			if c.Undecided && c.holdsBack() {
				possible += float64(c.Weight)
			}
		}
		if level >= trustLevel {
			earned *= truth
		}
		if earned == 0 || percent(earned/possible) < levelShare {
			return level - 1
		}
	}
	return len(levelNames)
}

// holdsBack reports whether a check counts against its level. Above trustLevel, what is not known does too.
func (c Check) holdsBack() bool { return c.Status == Fail || c.Undecided && c.Level > trustLevel }

// unmet returns the checks that stand before a level. Above trustLevel, any that hold an error do.
func unmet(checks []Check, level int) []string {
	ids := []string{}
	for _, c := range checks {
		if c.Level == level && c.holdsBack() || level > trustLevel && c.hasErrors {
			ids = append(ids, c.ID)
		}
	}
	return ids
}
