package report

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check"
)

const (
	maxOpen     = 10   // findings in view at first; the others are folded away
	maxFindings = 1000 // findings on the page; the counts cover all
	maxContext  = 100  // characters quoted on each side of a subject
)

// findings is a check's result, errors first.
type findings struct {
	Files, Errors, Warnings int
	ByRule                  map[string]int
	Open, Folded            []finding
	Omitted                 int
}

// A finding has its line, in three parts that are all empty if it is not quoted.
type finding struct {
	check.Finding
	Before, Marked, After string
}

func arrange(repo *artefacts.Repo, result *check.Result) findings {
	all := findings{Files: result.Files, ByRule: map[string]int{}}
	var errs, warnings []check.Finding
	for _, f := range result.Findings {
		all.ByRule[f.Rule]++
		if f.Severity == check.Error {
			errs = append(errs, f)
		} else {
			warnings = append(warnings, f)
		}
	}
	all.Errors, all.Warnings = len(errs), len(warnings)

	listed := append(errs, warnings...)[:min(len(result.Findings), maxFindings)]
	var shown []finding
	for i, e := range check.Excerpts(repo, listed) {
		shown = append(shown, quote(listed[i], e))
	}
	open := min(len(shown), maxOpen)
	all.Open, all.Folded, all.Omitted = shown[:open], shown[open:], len(result.Findings)-len(shown)
	return all
}

// quote cuts a line around the finding's subject.
func quote(f check.Finding, e check.Excerpt) finding {
	line := []rune(artefacts.Printable(e.Text))
	if e.Start == 0 || e.End-1 > len(line) {
		return finding{Finding: f, After: clip(line, 2*maxContext)}
	}
	before, marked, after := line[:e.Start-1], line[e.Start-1:e.End-1], line[e.End-1:]
	if extra := len(before) - maxContext; extra > 0 {
		before = append([]rune{'…'}, before[extra:]...)
	}
	return finding{f, strings.TrimLeft(string(before), " \t"), clip(marked, 2*maxContext), clip(after, maxContext)}
}

func clip(text []rune, most int) string {
	if len(text) > most {
		return string(text[:most]) + "…"
	}
	return string(text)
}
