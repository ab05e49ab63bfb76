package assess

import (
	"fmt"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// recurringTask, with a digest of a surface and a failure mode, names the proposal for their misses.
const recurringTask = "recurring-"

// maxQuoted is the most characters of a lesson's field that a proposal or a title quotes.
const maxQuoted = 120

// quoted returns a lesson's words as a report, which is committed and sent to agents, may show them.
func quoted(text string) string {
	if text = artefacts.OneLine(text); secret.In(text) {
		return "(not quoted: it may hold a secret)"
	}
	if runes := []rune(text); len(runes) > maxQuoted {
		text = string(runes[:maxQuoted]) + "…"
	}
	return `"` + text + `"`
}

// recurringTasks asks for a learning wherever misses repeat without one.
func recurringTasks(f *facts) []Proposal {
	var tasks []Proposal
	for _, pair := range f.recurring {
		var tags []string
		if pair.Surface != "" {
			tags = append(tags, "the surface "+quoted(pair.Surface))
		}
		if pair.FM != "" {
			tags = append(tags, "the failure mode "+quoted(pair.FM))
		}
		// Misses with neither tag have nothing in common.
		if pair.Covered || len(tags) == 0 {
			continue
		}
		var x faults
		for _, miss := range pair.Misses {
			x.add(quoted(miss.Description), artefacts.Evidence{Path: miss.Path, Line: miss.Line})
		}
		subject := strings.Join(tags, " and ")
		tasks = append(tasks, Proposal{
			ID:    fmt.Sprintf("%s%.8s", recurringTask, artefacts.Digest(fmt.Sprintf("%q %q", pair.Surface, pair.FM))),
			Title: "Distill a learning from the misses with " + subject,
			Why:   x.message(fmt.Sprintf("%d misses have %s", pair.Count, subject)),
			Task: "Read the cited misses, which have " + subject + ", and say in one sentence what would have prevented them all. " +
				`Record it with "cortexbuild lessons distill", giving their surface as --surface. Done when proposals no longer lists these misses.`,
			Priority: 2, Evidence: x.at, Persona: builder,
		})
	}
	return tasks
}

func learningTasks(f *facts) []Proposal {
	var tasks []Proposal
	for _, l := range f.learnings {
		how := fmt.Sprintf(`Run "cortexbuild remediate apply %s".`, l.id)
		if secret.In(l.text) {
			how = "Revoke any secret that the cited learning holds, and state the learning without it in " + l.rule() + "."
		} else if !f.repo.Initialised() {
			how = `Run "cortexbuild init". ` + how
		}
		tasks = append(tasks, Proposal{
			ID: l.id, Title: l.title(), Why: "No rule states this learning, so only an agent that asks for lessons sees it.",
			Task:     how + ` If it no longer holds, retire it with "cortexbuild lessons distill --retire" instead. Done when a rule states it, or it is retired.`,
			Priority: 2, Evidence: []artefacts.Evidence{l.at}, Persona: builder, Remediation: l.id,
		})
	}
	return tasks
}
