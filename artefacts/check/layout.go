package check

import "cortexbuild.local/cortexbuild/artefacts/rules"

// layout reports the adopted text that a host loses, or gets twice, because of which files it is in.
func (r *run) layout() {
	for _, fault := range rules.LayoutFaults(r.repo) {
		r.result.Findings = append(r.result.Findings, Finding{Rule: "layout", Severity: Warning, Path: fault.Path, Line: fault.Line,
			Subject: fault.Host, Message: fault.Message, Suggestion: `run "cortexbuild remediate apply ` + rules.ArrangePlan + `"`})
	}
}
