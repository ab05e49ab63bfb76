package check

import (
	"fmt"
	"path"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/rules"
)

// claudeCap is the size past which Claude Code skips a file.
const claudeCap = 4 << 20

// oversize finds text that a host never reads, because of its size.
func (r *run) oversize() []Finding {
	var findings []Finding
	for _, chain := range rules.CodexChains(r.repo, r.tree) {
		// Nobody starts Codex inside a skill, whose AGENTS.md is there to be looked up.
		if chain.Lost != nil && !inToolFolder(chain.Lost.Path) && !r.tree.Has(path.Join(path.Dir(chain.Lost.Path), "SKILL.md")) {
			findings = append(findings, Finding{Rule: "size", Severity: Error, Path: chain.Lost.Path, Line: chain.Lost.Line, Subject: chain.Lost.Path,
				Message:    fmt.Sprintf("Codex drops everything from this line on: %s is %d bytes, past its cap", strings.Join(chain.Files, " + "), chain.Bytes),
				Suggestion: "shorten it, or raise project_doc_max_bytes in .codex/config.toml"})
		}
	}
	for _, f := range r.files {
		if f.Host != "claude" || f.Kind != rules.Always {
			continue
		}
		if info, err := r.repo.Stat(f.Path); err == nil && info.Size() > claudeCap {
			findings = append(findings, Finding{Rule: "size", Severity: Error, Path: f.Path, Line: 1, Subject: f.Path,
				Message: "Claude Code skips a file over 4 MiB", Suggestion: "shorten it"})
		}
	}
	return findings
}
