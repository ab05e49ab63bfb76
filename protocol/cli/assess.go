package cli

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/assess"
)

var assessCommand = &command{
	name:    "assess",
	summary: "Score how well the repository serves an agent, and write the four reports",
	details: `The reports are conformance, context gaps, proposals and remediation plans. They
go to .cortexbuild/reports/, to be committed. Nothing in the repository is run.`,
	options: []option{{"min-level", "N", "exit 1 if the level, from 1 to 5, is below N"}, jsonOption},
	examples: []string{
		"cortexbuild assess",
		"cortexbuild assess --min-level 3  # as a CI gate",
	},
	run: assessRepo,
}

func assessRepo(c *call) error {
	least, err := strconv.Atoi(c.flag("min-level"))
	if c.on("min-level") && (err != nil || least < 1 || least > 5) {
		return usagef("--min-level must be a whole number from 1 to 5, not %q", c.flag("min-level"))
	}
	w, err := c.writer()
	if err != nil {
		return err
	}
	reports, err := assess.Store(w)
	if err != nil {
		return err
	}
	if !c.on("json") {
		printAssessment(c, reports)
	} else if err := c.printJSON(reports); err != nil {
		return err
	}
	if got := reports.Conformance; got.Level < least {
		if len(got.NextLevel) == 0 {
			return fmt.Errorf("level %d is below --min-level %d. %s", got.Level, least, got.Summary)
		}
		return fmt.Errorf("level %d is below --min-level %d; start with %s", got.Level, least, strings.Join(got.NextLevel, ", "))
	}
	return nil
}

func printAssessment(c *call, r *assess.Reports) {
	got := r.Conformance
	c.printf("Conformance %d/100, level %d of 5 (%s)\n%s\n\n", got.Score, got.Level, got.LevelName, got.Summary)
	for _, d := range got.Dimensions {
		score := strconv.Itoa(d.Score)
		if d.Status == assess.NotApplicable {
			score = d.Status
		}
		c.printf("%-14s %3s\n", d.ID, score)
		for _, check := range d.Checks {
			if check.Undecided && len(check.Evidence) > 0 {
				c.printf("  %s is undecided: %s\n    see %s:%d\n", check.ID, check.Message, check.Evidence[0].Path, check.Evidence[0].Line)
			}
			if check.Status != assess.Fail {
				continue
			}
			c.printf("  %s: %s\n", check.ID, check.Message)
			if len(check.Evidence) > 0 {
				c.printf("    see %s:%d\n", check.Evidence[0].Path, check.Evidence[0].Line)
			}
			c.printf("    fix: %s\n", check.Fix)
		}
	}
	c.printf("\n")
	if len(got.NextLevel) > 0 {
		c.printf("Before level %d: %s\n", got.Level+1, strings.Join(got.NextLevel, ", "))
	}
	c.printf("Context gaps: %d (score %d). Proposals: %d. Remediation plans: %d.\nThe reports are in %s/.\n",
		len(r.Gaps.Gaps), r.Gaps.Score, len(r.Proposals.Proposals), len(r.Remediations.Plans), path.Dir(assess.ConformancePath))
}
