package assess

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
)

// truthDimension holds the checks whose failures are proposed cause by cause.
const truthDimension = "truth"

// claims gives, for each rule of package check that verifies a statement, what it verifies and the check that it fails.
var claims = map[string]struct{ noun, check string }{
	"path":            {"path", "paths-exist"},
	"command":         {"command", "commands-exist"},
	"package-manager": {"package manager", "commands-exist"},
	"version":         {"version", "commands-exist"},
	"agent":           {"persona or skill", "paths-exist"},
	"symbol":          {"symbol", "symbols-exist"},
	"link":            {"link", "links-resolve"},
	"import":          {"import", "links-resolve"},
	"glob":            {"glob", "globs-match"},
}

// untrueCount counts the wrong texts of each file, and the files that could not be verified.
func (f *facts) untrueCount() int {
	return len(f.grouped(f.untrue(untrueID))) + len(f.checkErrors("unreadable").items)
}

// verified makes a check that fails on the errors of its rules in claims, and
// applies where one of them had something to verify.
func verified(id, what string) func(*facts) Check {
	return func(f *facts) Check {
		names := slices.DeleteFunc(slices.Collect(maps.Keys(claims)), func(rule string) bool { return claims[rule].check != id })
		clean := skipped("The instructions have no " + what + " to verify.")
		if slices.ContainsFunc(names, func(rule string) bool { return f.checked.Checked[rule] > 0 }) {
			clean = passed("No " + what + " in the instructions is known to be wrong.")
			for _, file := range f.files {
				if file.Kind != instructions.MCPConfig && file.Kind != instructions.Settings && f.tree.Has(f.real(file.Path)) {
					clean.Evidence = append(clean.Evidence, firstLines(file.Path)...)
				}
			}
		}
		return f.checkErrors(names...).or("Untrue", f.checkErrors("unreadable").or("Not verified", clean))
	}
}

// grouped returns the findings that share a key, in order of first appearance. The key "" drops one.
func (f *facts) grouped(key func(check.Finding) string) [][]check.Finding {
	var groups [][]check.Finding
	index := map[string]int{}
	for _, x := range f.checked.Findings {
		k := key(x)
		if k == "" {
			continue
		}
		if _, ok := index[k]; !ok {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], x)
	}
	return groups
}

// untrue narrows a key to the findings that certainly mislead an agent.
func (f *facts) untrue(key func(check.Finding) string) func(check.Finding) string {
	return func(x check.Finding) string {
		if x.Severity != check.Error || claims[x.Rule].check == "" || f.disabled(claims[x.Rule].check) {
			return ""
		}
		return key(x)
	}
}

// causeID names the proposal and the plan for one wrong text, wherever it is repeated.
func causeID(x check.Finding) string {
	return fmt.Sprintf("fix-%s-%.8s", x.Rule, artefacts.Digest(x.Subject))
}

func untrueID(x check.Finding) string {
	return strings.Join([]string{untrueGap, x.Rule, x.Path, x.Subject}, ":")
}

// places cites the findings.
func places(findings ...check.Finding) []artefacts.Evidence {
	var x faults
	for _, finding := range findings {
		x.add("", artefacts.Evidence{Path: finding.Path, Line: max(1, finding.Line)})
	}
	return x.at
}

func sentence(text string) string { return strings.TrimSuffix(text, ".") + "." }

// correction says what to do about findings that have one subject.
func correction(findings []check.Finding) string {
	x := findings[0]
	if x.Replacement == "" || slices.ContainsFunc(findings, func(y check.Finding) bool { return y.Replacement != x.Replacement }) {
		return fmt.Sprintf("Correct the %s `%s`", cmp.Or(claims[x.Rule].noun, "text"), x.Subject)
	}
	return fmt.Sprintf("Replace `%s` with `%s`", x.Subject, x.Replacement)
}

// untrueNeeds only ever costs: a true statement earns nothing, or length would.
func untrueNeeds(f *facts) []need {
	var needs []need
	for _, group := range f.grouped(f.untrue(untrueID)) {
		x := group[0]
		fix := correction(group)
		if x.Replacement == "" {
			fix += ", or remove the instruction"
			if x.Suggestion != "" {
				fix += ". Suggestion: " + x.Suggestion
			}
		}
		needs = append(needs, need{gap: Gap{
			ID: untrueID(x), Kind: untrueGap,
			Message:  fmt.Sprintf("Do not trust the %s in %s: %s", claims[x.Rule].noun, x.Path, sentence(x.Message)),
			Evidence: places(group...), Fix: sentence(fix),
		}, weight: untrueWeight})
	}
	return needs
}

// truthTasks returns a task for each of the first few wrong texts, those with a ready fix first, and one for all the rest.
func truthTasks(f *facts) []Proposal {
	const how = ` or remove an instruction that no longer applies. If another tool generates the file, edit that tool's source. ` +
		`Done when "cortexbuild check" no longer reports it.`
	groups := f.grouped(f.untrue(causeID))
	slices.SortStableFunc(groups, func(a, b []check.Finding) int { return min(len(b[0].Replacement), 1) - min(len(a[0].Replacement), 1) })
	var tasks []Proposal
	for i, group := range groups {
		if i == maxListed-1 && len(groups) > maxListed {
			rest := slices.Concat(groups[i:]...)
			tasks = append(tasks, Proposal{
				ID: untrueTask, Title: "Correct the other untrue statements", Why: fmt.Sprintf("%d more things that the instructions name are wrong.", len(groups)-i),
				Task: "Correct each untrue statement that context_gaps lists," + how, Priority: 1, Evidence: places(rest...), Persona: builder,
			})
			break
		}
		x := group[0]
		task := fmt.Sprintf("%s:%d: %s %s at each cited line,%s", x.Path, x.Line, sentence(x.Message), correction(group), how)
		tasks = append(tasks, Proposal{
			ID: causeID(x), Title: correction(group), Why: sentence(x.Message), Task: task,
			Priority: 1, Evidence: places(group...), Persona: builder, Remediation: causeID(x),
		})
	}
	if x := f.checkErrors("unreadable"); len(x.items) > 0 {
		tasks = append(tasks, Proposal{
			ID: unreadableTask, Title: "Mend the files that cannot be read", Why: x.message("These files cannot be read"),
			Task: `Mend each cited file as "cortexbuild check" says. Done when it no longer reports it.`, Priority: 1, Evidence: x.at, Persona: builder,
		})
	}
	return tasks
}

// replacementPlans returns a plan for each wrong text whose replacement is known.
// A warning gets none: its text may be right, and then a fix would break it.
func replacementPlans(f *facts) []Plan {
	var plans []Plan
	for _, group := range f.grouped(causeID) {
		group = slices.DeleteFunc(group, func(x check.Finding) bool { return x.Replacement == "" || x.Severity != check.Error })
		splices := map[string][]Splice{}
		for _, x := range group {
			name := f.real(x.Path)
			if s, ok := replacement(f.text(name), x); ok {
				splices[name] = append(splices[name], s)
			}
		}
		if len(splices) == 0 {
			continue
		}
		plan := Plan{ID: causeID(group[0]), Title: correction(group)}
		for _, name := range slices.Sorted(maps.Keys(splices)) {
			plan.Files = append(plan.Files, f.edit(name, splices[name]...)...)
		}
		plans = append(plans, plan)
	}
	return plans
}

// replacement finds a finding's subject in text. It fails where the subject is
// spelled otherwise there, as an escaped or a wrapped one is.
func replacement(text string, x check.Finding) (Splice, bool) {
	lines := strings.SplitAfterN(text, "\n", max(1, x.Line))
	start := len(text) - len(lines[len(lines)-1]) + x.Column - 1
	ok := x.Column > 0 && start < len(text) && strings.HasPrefix(text[start:], x.Subject)
	s := Splice{start, start + len(x.Subject), x.Replacement}
	// A link's label that spells its target changes with it.
	for _, mark := range []string{"", "`"} {
		label := func(target string) string { return "[" + mark + strings.TrimPrefix(target, "./") + mark + "](" }
		if ok && strings.HasSuffix(text[:start], label(x.Subject)) {
			s = Splice{start - len(label(x.Subject)), start + len(x.Subject), label(x.Replacement) + x.Replacement}
		}
	}
	return s, ok
}
