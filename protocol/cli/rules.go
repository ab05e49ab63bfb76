package cli

import (
	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/rules"
)

var dryRunOption = option{"dry-run", "", "show the diffs, and write nothing"}

var renderCommand = &command{
	name:    "render",
	summary: "Write each host's files from the rules and personas",
	details: `Everything is planned before anything is written. A file that was edited by hand,
or that cortexbuild did not write, stops the whole run.`,
	options: []option{
		{"check", "", "write nothing; exit 1 if a host file is not in sync"},
		dryRunOption,
		{"force", "", "replace edited and unknown files too, keeping a backup of each"},
		jsonOption,
	},
	examples: []string{
		"cortexbuild render",
		"cortexbuild render --dry-run  # see what would change",
		"cortexbuild render --check  # as a CI gate",
	},
	run: render,
}

var driftCommand = &command{
	name:     "drift",
	summary:  "List the host files that do not agree with their sources",
	details:  `It writes nothing, and exits 1 if any is out of sync or nothing is set up, as "render --check" does.`,
	options:  []option{{"detail", "", "show the diff that render would make to each"}, jsonOption},
	examples: []string{"cortexbuild drift --detail"},
	run:      func(c *call) error { return drift(c, c.on("detail")) },
}

func render(c *call) error {
	if c.on("check") {
		if c.on("force") {
			return usagef("--check writes nothing, so it cannot go with --force")
		}
		return drift(c, c.on("dry-run"))
	}
	return runJob(c, "Every host file is in sync.", func(repo *artefacts.Repo) (*rules.Job, error) {
		return rules.Render(repo, c.on("force"))
	})
}

// runJob plans a job and, unless this is a dry run, carries it out under the write lock.
func runJob(c *call, idle string, plan func(*artefacts.Repo) (*rules.Job, error)) error {
	job, err := applyJob(c, plan)
	if err != nil {
		return err
	}
	if c.on("json") {
		return c.printJSON(job)
	}
	printJob(c, job, idle)
	return nil
}

func applyJob(c *call, plan func(*artefacts.Repo) (*rules.Job, error)) (*rules.Job, error) {
	if c.on("dry-run") {
		repo, err := c.repo()
		if err != nil {
			return nil, err
		}
		return plan(repo)
	}
	w, err := c.writer()
	if err != nil {
		return nil, err
	}
	job, err := plan(w.Repo)
	if err != nil {
		return nil, err
	}
	return job, job.Apply(w)
}

func printJob(c *call, job *rules.Job, idle string) {
	c.warnEach(job.Warnings)
	for _, step := range job.Steps {
		printStep(c, step, c.on("dry-run"))
	}
	if len(job.Steps) == 0 {
		c.printf("%s\n", idle)
	}
}

func printStep(c *call, step rules.Step, withDiff bool) {
	switch {
	case c.on("dry-run"):
		c.printf("would %s %s\n", step.Action, step.Path)
	case step.Backup != "":
		c.printf("%sd %s (backup: %s)\n", step.Action, step.Path, step.Backup)
	default:
		c.printf("%sd %s\n", step.Action, step.Path)
	}
	if withDiff {
		c.printLines(step.Diff())
	}
}

// driftRemedies says what to do about each state.
var driftRemedies = map[string]string{
	rules.Missing:   `run "cortexbuild render"`,
	rules.Outdated:  `it is an earlier render; run "cortexbuild render"`,
	rules.Edited:    `edited by hand; run "cortexbuild import" to keep the edit`,
	rules.Conflict:  `it and its source each have changes of their own; run "cortexbuild import"`,
	rules.Orphaned:  `its source is gone, or now goes elsewhere; run "cortexbuild render"`,
	rules.Unmanaged: "it has no source, and is left alone",
}

func drift(c *call, detail bool) error {
	repo, err := c.repo()
	if err != nil {
		return err
	}
	report, err := rules.Drift(repo)
	if err != nil {
		return err
	}
	for i := range report.Files {
		if !detail {
			report.Files[i].Diff = ""
		}
	}
	if c.on("json") {
		c.printJSON(report)
	} else {
		printDrift(c, report, detail)
	}
	return findingsIf(!report.InSync)
}

func printDrift(c *call, report *rules.Report, detail bool) {
	var unmanaged []string
	for _, f := range report.Files {
		if f.State == rules.Unmanaged && !detail {
			unmanaged = append(unmanaged, f.Path)
		} else {
			remedy := driftRemedies[f.State]
			if f.Pack != "" {
				remedy = "the edit is to the pack " + f.Pack + `, which is read-only here; "cortexbuild render --force" drops it`
			}
			c.printf("%-9s %s: %s\n", f.State, f.Name(), remedy)
			c.printLines(f.Diff)
		}
	}
	if len(unmanaged) > 0 {
		c.printf("%-9s %s\n", rules.Unmanaged, some(unmanaged))
	}
	switch {
	case report.Compared == 0 && !report.InSync:
		c.printf("Nothing was compared, as there are no sources in %s/; run \"cortexbuild init\" to make them from the host files.\n", artefacts.Dir)
	case report.Compared == 0:
		c.printf("Nothing was compared, as there are no sources yet; write a rule in %s/rules/, then run \"cortexbuild render\".\n", artefacts.Dir)
	case report.InSync:
		c.printf("Every host file is in sync.\n")
	}
}
