package assess

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/rules"
)

// rootFiles returns the root's always-on files that say something, or those that do not.
func (f *facts) rootFiles(saying bool) []string {
	var names []string
	for _, file := range f.files {
		if file.Kind == instructions.Always && !file.Nested && f.reader.Says(file.Path) == saying {
			names = append(names, file.Path)
		}
	}
	return names
}

func rootInstructions(f *facts) Check {
	if names := append(f.loaded(), f.rootFiles(true)...); len(names) > 0 {
		return passed(names[0]+" holds instructions.", firstLines(names[0])...)
	}
	c := failed("No root instruction file says anything to an agent.", firstLines(f.rootFiles(false)...)...)
	c.LookedFor = []string{"AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"}
	return c
}

// commandsNamed weighs each command as its gap does, so that naming the tests earns the most.
func commandsNamed(f *facts) Check {
	var x faults
	var at []artefacts.Evidence
	var earned, possible float64
	for _, e := range essentials[:2] {
		command, exists := f.essential(e.purpose)
		named := f.told.commands[e.purpose]
		if len(named) > 0 {
			at, earned = append(at, named[0]), earned+e.weight
		} else if exists {
			x.add(fmt.Sprintf("%s (`%s`)", e.purpose, command.Run), command.At)
		}
		if len(named) > 0 || exists {
			possible += e.weight
		}
	}
	if possible == 0 {
		return skipped("The project shows no test or build command.")
	}
	c := x.or("The instructions name no command to", passed("The instructions name the project's commands.", at...))
	c.earned = earned / possible
	return c
}

func renderedInSync(f *facts) Check {
	if f.driftErr != nil {
		c := failed("Nothing can be rendered: " + f.driftErr.Error() + ".")
		if where := new(artefacts.Error); errors.As(f.driftErr, &where) {
			c.Evidence = []artefacts.Evidence{{Path: where.Path, Line: max(1, where.Line)}}
		}
		return c
	}
	var x faults
	for _, file := range f.drift.Files {
		if file.State != rules.Unmanaged {
			x.add(file.Path+" ("+file.State+")", firstLines(slices.DeleteFunc([]string{file.Path, file.Source}, func(name string) bool { return !f.tree.Has(name) })...)...)
		}
	}
	clean := passed("Every rendered file matches its source.", firstLines(rules.LockPath)...)
	clean.optional = true
	if len(f.rendered) == 0 {
		clean = skipped("Nothing is rendered from .cortexbuild/.")
	}
	return x.or("Out of sync", clean)
}

func packageRules(f *facts) Check {
	var x faults
	var covered []artefacts.Evidence
	for _, n := range packageNeeds(f) {
		if n.told {
			covered = append(covered, n.gap.Evidence...)
		} else {
			x.add(strings.TrimPrefix(n.gap.ID, packageGap+":"), n.gap.Evidence...)
		}
	}
	if len(covered)+len(x.items) == 0 {
		return skipped("There are not several packages, or too many to describe.")
	}
	return x.or("No instruction mentions or is scoped to", passed("The instructions cover each package.", covered...))
}

// linted makes a check that fails on the errors of one lint rule. It applies
// where a file of one of the kinds has a line that matches holds.
func linted(rule, what, holds string, kinds ...instructions.Kind) func(*facts) Check {
	return func(f *facts) Check {
		var at []artefacts.Evidence
		for _, file := range f.files {
			if slices.Contains(kinds, file.Kind) && lineHolding(f.read(file.Path), holds) > 0 {
				at = append(at, firstLines(file.Path)...)
			}
		}
		clean := passed("Every "+what+" is valid.", at...)
		clean.optional = true
		if len(at) == 0 {
			clean = skipped("There is no " + what + ".")
		}
		return f.checkErrors(rule).or("Invalid", clean)
	}
}

// checkErrors returns what some rules of package check found. It leaves out warnings, which cannot be decided from the files.
func (f *facts) checkErrors(names ...string) *faults {
	x := &faults{}
	for _, finding := range f.checked.Findings {
		if slices.Contains(names, finding.Rule) && finding.Severity == check.Error {
			x.errors = true
			x.add(finding.Path+": "+strings.TrimSuffix(finding.Message, "."), places(finding)...)
		}
	}
	return x
}
