package check

import (
	"fmt"
	"path"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
)

// oversize finds text that a host never reads, because of its size.
func (r *run) oversize() []Finding {
	var findings []Finding
	for _, h := range hosts.All {
		for _, o := range r.reader.Overflows(h, r.files) {
			// Nobody starts a host inside a skill, whose AGENTS.md is there to be looked up.
			if dir := path.Dir(o.Lost.Path); !instructions.InSkill(dir) && !r.tree.Has(path.Join(dir, instructions.SkillFile)) {
				findings = append(findings, Finding{Rule: "size", Severity: Error, Path: o.Lost.Path, Line: o.Lost.Line, Subject: o.Lost.Path,
					Message:    fmt.Sprintf("%s drops everything from this line on: %s is %d bytes, past its cap", h.Title, strings.Join(o.Files, " + "), o.Bytes),
					Suggestion: fmt.Sprintf("shorten it, or raise %s in %s", h.Always.Cap.Key, h.Always.Cap.File)})
			}
		}
	}
	for _, f := range r.files {
		h := hosts.Get(f.Host)
		if h.Always.MaxFileBytes == 0 || f.Kind != instructions.Always {
			continue
		}
		if info, err := r.repo.Stat(f.Path); err == nil && info.Size() > h.Always.MaxFileBytes {
			findings = append(findings, Finding{Rule: "size", Severity: Error, Path: f.Path, Line: 1, Subject: f.Path,
				Message: fmt.Sprintf("%s skips a file over %d MiB", h.Title, h.Always.MaxFileBytes>>20), Suggestion: "shorten it"})
		}
	}
	return findings
}
