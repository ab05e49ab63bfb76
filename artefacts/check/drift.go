package check

import (
	"errors"
	"maps"
	"slices"
	"strconv"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/rules"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// driftMessages says what is wrong in each state that needs attention.
var driftMessages = map[string]string{
	rules.Missing:  `it has not been rendered; run "cortexbuild render"`,
	rules.Outdated: `its source has changed; run "cortexbuild render"`,
	rules.Edited:   `it was edited by hand; run "cortexbuild import" to keep the edit`,
	rules.Conflict: `it and its source each have changes of their own; run "cortexbuild import" to see them`,
	rules.Orphaned: `its source is gone, or now goes elsewhere; run "cortexbuild render"`,
}

// drift reports the host files that disagree with their sources.
func (r *run) drift() {
	report, err := rules.Drift(r.repo)
	if err != nil {
		fault := &artefacts.Error{Path: artefacts.ConfigPath, Cause: err.Error()}
		errors.As(err, &fault)
		told := func(f Finding) bool {
			return f.Path == fault.Path && f.Line == max(fault.Line, 1) && f.Severity == Error
		}
		if !slices.ContainsFunc(r.result.Findings, told) {
			r.result.Findings = append(r.result.Findings, Finding{Rule: "drift", Severity: Error, Path: fault.Path, Line: max(fault.Line, 1),
				Subject: fault.Path, Message: secret.Mask("drift cannot be checked: " + fault.Cause), Suggestion: fault.Remedy})
		}
		return
	}
	for _, file := range report.Files {
		f := Finding{Rule: "drift", Severity: Error, Path: file.Path, Line: 1, Subject: file.State, Message: driftMessages[file.State]}
		if byHand := r.rendered[file.Path].ByHand; len(byHand) > 0 {
			f.Line = slices.Min(slices.Collect(maps.Keys(byHand)))
		}
		if file.Server != "" {
			f.Subject, f.Message = file.Server+" "+file.State, "the server "+strconv.Quote(file.Server)+": "+f.Message
		}
		if file.Pack != "" {
			f.Message = "text of the pack " + file.Pack + ` was edited, and is read-only here; change it where the pack comes from, and run "cortexbuild render --force"`
		} else if file.State == rules.Edited && !r.opts.Strict {
			f.Severity = Warning
		}
		if f.Message != "" {
			r.result.Findings = append(r.result.Findings, f)
		}
	}
}
