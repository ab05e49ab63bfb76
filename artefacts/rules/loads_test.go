package rules

import (
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/instructions"
)

func TestRenderKeepsCodexUnderItsCap(t *testing.T) {
	lines := func(n int) string { return strings.Repeat(strings.Repeat("x", 1023)+"\n", n) }
	b := newBench(t, allHosts+"-- pkg/AGENTS.md --\n"+lines(20)+"-- .cortexbuild/rules/big.md --\n"+lines(15))
	if _, err := Render(b.repo, true); err == nil || !strings.Contains(err.Error(), "would drop everything from pkg/AGENTS.md:17") {
		t.Errorf("crossing the cap gave %v", err)
	}
	b.write(".codex/config.toml", "project_doc_max_bytes = 65_536\n")
	b.render()

	b.write(".codex/config.toml", "")
	b.write(instructions.RulesDir+"/more.md", "More.\n")
	job, err := Render(b.repo, false)
	if err != nil || len(job.Warnings) != 1 || !strings.HasPrefix(job.Warnings[0], "pkg/AGENTS.md:17: Codex gets") {
		t.Errorf("already past the cap gave %+v, %v", job, err)
	}
}

func TestRenderWarnsOfAScopedRuleThatLoadsAtTheStart(t *testing.T) {
	const text = "This paragraph is long enough not to recur by chance.\n"
	for rule, warnings := range map[string]int{
		"globs: src/**\nhosts: claude\n---\n" + text:                                         0,
		"globs: \"**\"\nhosts: claude\n---\n" + text:                                         1,
		"globs: src/**\nhosts: claude\nfrom: .claude/rules/z.md\n---\n@../../docs/more.md\n": 1,
	} {
		b := newBench(t, "-- docs/more.md --\n"+text+"-- "+ruleA+" --\n---\nhosts: claude\n---\n"+text+"-- "+ruleZ+" --\n---\n"+rule)
		job, err := Render(b.repo, false)
		b.must(err)
		if strings.Count(strings.Join(job.Warnings, "\n"), "claude loads 1 line twice") != warnings {
			t.Errorf("%q gave %q", rule, job.Warnings)
		}
	}
}
