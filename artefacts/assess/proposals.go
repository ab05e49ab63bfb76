package assess

import (
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/evals"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
	"cortexbuild.local/cortexbuild/artefacts/rules"
)

// Proposals is the work that would help agents most.
type Proposals struct {
	Format    int        `json:"format"`
	Proposals []Proposal `json:"proposals"` // most urgent first; never nil
}

// Proposal is one task, ready to hand to a persona.
type Proposal struct {
	ID          string               `json:"id"`
	Title       string               `json:"title"`
	Why         string               `json:"why,omitzero"`
	Task        string               `json:"task,omitzero"` // what to do and when it is done: the persona prompt's task argument
	Priority    int                  `json:"priority"`      // 1 (first) to 4
	Evidence    []artefacts.Evidence `json:"evidence,omitzero"`
	Persona     string               `json:"persona"`
	Remediation string               `json:"remediation"` // the id of the plan that does it, or ""
}

// The ids of proposals; those with a plan of the same id are in remediations.go.
const (
	checkTask      = "check:" // and the check's id
	evalTask       = "eval:"  // and the suite's name
	syncTask       = "sync-host-files"
	packagesTask   = "describe-packages"
	untrueTask     = "fix-untrue"
	unreadableTask = "fix-unreadable"
)

// The built-in personas that may change files.
const (
	builder = "builder"
	tester  = "tester"
)

// causes lists, for a check or a proposal, the proposals that come before it.
// While one of them stands, it is not proposed.
var causes = map[string][]string{
	"root-instructions": {commandsPlan, syncTask, checkTask + "rendered-in-sync"},
	packagesTask:        {commandsPlan, checkTask + "root-instructions"},
	"host-reach":        {syncTask},
	"rendered-in-sync":  {syncTask},
	"test-command":      {checkTask + "test-files"},
	"ci-gates":          {checkTask + "ci", checkTask + "test-command"},
}

func propose(f *facts, c Conformance, g Gaps, r Remediations) Proposals {
	all := slices.Concat(regressionTasks(f), driftTasks(f), truthTasks(f))
	// Asking for more text would undo the proposal to cut it.
	if !f.overBudget() || f.disabled("size-budget") {
		all = slices.Concat(all, gapTasks(f, g), recurringTasks(f), learningTasks(f))
	}
	all = append(all, checkTasks(c)...)
	standing := map[string]bool{}
	for _, p := range all {
		standing[p.ID] = true
	}
	kept := []Proposal{}
	for _, p := range all {
		if slices.ContainsFunc(causes[strings.TrimPrefix(p.ID, checkTask)], func(id string) bool { return standing[id] }) {
			continue
		}
		// A source that cannot be rendered is mended once, under the check that says what is wrong with it.
		if p.ID == checkTask+"rendered-in-sync" && citedByAnother(p, all) {
			continue
		}
		if !slices.ContainsFunc(r.Plans, func(plan Plan) bool { return plan.ID == p.Remediation }) {
			p.Remediation = ""
		}
		p.Evidence = append([]artefacts.Evidence{}, p.Evidence...)
		kept = append(kept, p)
	}
	slices.SortStableFunc(kept, func(a, b Proposal) int { return a.Priority - b.Priority })
	return Proposals{format, kept}
}

func citedByAnother(p Proposal, all []Proposal) bool {
	return len(p.Evidence) > 0 && slices.ContainsFunc(all, func(other Proposal) bool {
		return other.ID != p.ID && slices.Contains(other.Evidence, p.Evidence[0])
	})
}

func regressionTasks(f *facts) []Proposal {
	var tasks []Proposal
	for _, run := range f.evals {
		var x faults
		for _, name := range run.Regressions {
			x.add(name)
		}
		if len(x.items) > 0 {
			tasks = append(tasks, Proposal{
				ID:    evalTask + run.Suite,
				Title: "Mend the regressions in the " + run.Suite + " suite",
				Why:   x.message("These cases newly fail"),
				Task: fmt.Sprintf("Find what broke the newly failing cases of the suite %q, which the eval tool lists, and mend it without weakening them. "+
					"Done when they pass, and the run is recorded with \"cortexbuild eval record\".", run.Suite),
				Priority: 1, Evidence: []artefacts.Evidence{{Path: evals.TrendPath, Line: run.Line}}, Persona: tester,
			})
		}
	}
	return tasks
}

func driftTasks(f *facts) []Proposal {
	c := renderedInSync(f)
	if c.Status != Fail || f.driftErr != nil || f.disabled("rendered-in-sync") {
		return nil
	}
	task := `Run "cortexbuild render".`
	for _, file := range f.drift.Files {
		if file.State == rules.Edited || file.State == rules.Conflict {
			task = `Copy each hand edit, which the drift tool shows with detail, into its source under .cortexbuild/. Then run "cortexbuild render --force".`
		}
	}
	return []Proposal{{
		ID: syncTask, Title: "Bring the host files in step with their sources", Why: c.Message,
		Task:     task + ` Done when "cortexbuild render --check" passes.`,
		Priority: 1, Evidence: c.Evidence, Persona: builder,
	}}
}

// gapTasks makes one task of all the missing commands, which is one edit, and one of all the packages.
func gapTasks(f *facts, g Gaps) []Proposal {
	var commands, packages faults
	var fixes []string
	priority := 2
	for _, gap := range g.Gaps {
		if gap.Kind == untrueGap {
			continue
		}
		if gap.Kind == packageGap {
			packages.add(strings.TrimPrefix(gap.ID, packageGap+":"), gap.Evidence...)
			continue
		}
		commands.add(gap.Message, gap.Evidence...)
		fixes = append(fixes, gap.Fix)
		if gap.ID == commandGap+":"+project.Test {
			priority = 1
		}
	}
	const where = "Edit the rule under .cortexbuild/rules/ where there is one, never a rendered file. "
	var tasks []Proposal
	if len(fixes) > 0 && !f.disabled("commands-named") {
		tasks = append(tasks, Proposal{
			ID: commandsPlan, Title: "Tell agents which commands to run", Why: strings.Join(commands.items, " "),
			Task: strings.Join(fixes, " ") + " Try each command first; if one fails, name one that works. " + where +
				"Done when context_gaps lists no command or package manager.",
			Priority: priority, Evidence: commands.at, Persona: builder, Remediation: commandsPlan,
		})
	}
	if len(packages.items) > 0 {
		tasks = append(tasks, Proposal{
			ID: packagesTask, Title: "Tell agents about the packages that the instructions leave out",
			Why: packages.message("The instructions never mention these packages"),
			Task: "Read each package that context_gaps lists, and say in one line when to work there; one line may cover a folder of like packages. " +
				"Put conventions of its own in a rule scoped to it. " + where + "Done when context_gaps lists no package.",
			Priority: 3, Evidence: packages.at, Persona: builder,
		})
	}
	return tasks
}

// checkTasks returns a task for each failed check that is worth one, the heaviest first.
func checkTasks(report Conformance) []Proposal {
	var tasks []Proposal
	checks := report.Checks()
	slices.SortStableFunc(checks, func(a, b Check) int { return b.Weight - a.Weight })
	for _, c := range checks {
		row, _ := criterionOf(c.ID)
		if c.Status != Fail || row.priority == 0 || c.minor {
			continue
		}
		p := Proposal{
			ID: checkTask + c.ID, Title: strings.TrimSuffix(c.Fix, "."), Why: c.Message,
			Task:     fmt.Sprintf("%s %s Done when the conformance check %s passes.", c.Message, c.Fix, c.ID),
			Priority: row.priority, Evidence: c.Evidence, Persona: builder,
		}
		switch c.ID {
		case "test-files", "test-command", "ci", "ci-gates":
			p.Persona = tester
		case "host-reach":
			p.Remediation = importPlan
		case "no-double-loading":
			p.Remediation = rules.ArrangePlan
		}
		tasks = append(tasks, p)
	}
	return tasks
}
