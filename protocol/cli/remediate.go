package cli

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/assess"
	"cortexbuild.local/cortexbuild/artefacts/remediate"
)

var remediateCommands = &command{
	name:    "remediate",
	summary: "Preview, apply and undo fixes to the instructions",
	sub: []*command{{
		name:    "list",
		summary: "List the remediation plans",
		details: `Plans come from the report that "cortexbuild assess" stored. With no report, they
are made in memory, as those for learnings always are. Nothing is written.`,
		options:  []option{jsonOption},
		examples: []string{"cortexbuild remediate list"},
		run:      with((*call).repo, listPlans),
	}, {
		name:     "preview",
		summary:  "Show the diffs that plans would make, rendered files included",
		args:     "ID...",
		options:  []option{jsonOption},
		examples: []string{"cortexbuild remediate preview name-commands"},
		run:      with((*call).repo, previewPlans),
	}, {
		name:    "apply",
		summary: "Make the plans' edits and render again, all or nothing",
		details: `It refuses if a file has changed since its plan was made. Stored reports are
brought up to date.`,
		args:     "ID...",
		options:  []option{jsonOption},
		examples: []string{"cortexbuild remediate apply name-commands"},
		run:      with((*call).writer, applyPlans),
	}, {
		name:     "undo",
		summary:  "Take back the latest apply, byte for byte",
		details:  `Run it again for the apply before that. It refuses to discard later edits.`,
		options:  []option{jsonOption},
		examples: []string{"cortexbuild remediate undo"},
		run:      with((*call).writer, undoPlans),
	}},
}

func listPlans(c *call, repo *artefacts.Repo) error {
	plans, err := remediate.List(repo)
	if err != nil {
		return err
	}
	if c.on("json") {
		return c.printJSON(struct {
			Plans []remediate.Listed `json:"plans"`
		}{plans})
	}
	for _, plan := range plans {
		var names []string
		for _, e := range plan.Files {
			names = append(names, e.Path)
		}
		c.printf("%s  %s\n  in %s\n", plan.ID, plan.Title, some(names))
		if plan.Refusal != "" {
			c.printf("  %s\n", plan.Refusal)
		}
	}
	if len(plans) == 0 {
		c.printf("There is no plan. \"cortexbuild check\" lists any fault that needs judgement.\n")
	} else {
		c.printf("\nSee one with \"cortexbuild remediate preview ID\".\n")
	}
	if repo.Exists(assess.RemediationsPath) {
		c.printf("This list is from the stored report; \"cortexbuild assess\" renews it.\n")
	}
	return nil
}

func previewPlans(c *call, repo *artefacts.Repo) error {
	job, err := remediate.Prepare(repo, c.args)
	if err != nil {
		return err
	}
	return printRemedy(c, job, "")
}

func applyPlans(c *call, w *artefacts.Writer) error {
	job, err := remediate.Apply(w, c.args)
	if err != nil {
		return err
	}
	return printRemedy(c, job, "Applied "+strings.Join(job.Plans, ", ")+`. "cortexbuild remediate undo" takes it back.`)
}

func undoPlans(c *call, w *artefacts.Writer) error {
	job, err := remediate.Undo(w)
	if err != nil {
		return err
	}
	return printRemedy(c, job, "Undid "+strings.Join(job.Plans, ", ")+".")
}

// printRemedy lists a job's files and its outcome or, with no outcome yet, prints it as a patch.
func printRemedy(c *call, job *remediate.Job, outcome string) error {
	if c.on("json") {
		return c.printJSON(job)
	}
	c.warnEach(job.Warnings)
	for _, file := range job.Files {
		if outcome == "" {
			c.printLines(file.Diff)
		} else {
			c.printf("%sd %s\n", file.Action, file.Path)
		}
	}
	if outcome != "" {
		c.printf("%s\n", outcome)
	}
	return nil
}
