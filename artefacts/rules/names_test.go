package rules

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRefusesNamesThatDifferOnlyInCase(t *testing.T) {
	const scoped = " --\n---\nglobs: a\nhosts: claude\n---\nText.\n"
	for want, txtar := range map[string]string{
		"agents.md":          twoRules + "-- agents.md --\nMine.\n",
		".claude/Rules only": "-- .cortexbuild/rules/a.md" + scoped + "-- .claude/Rules/keep --\n",
	} {
		b := newBench(t, txtar)
		if b.repo.Exists(strings.ToUpper(".cortexbuild")) {
			t.Skip("this file system ignores case")
		}
		if _, err := Render(b.repo, true); err == nil || !strings.Contains(err.Error(), "differ from "+want) {
			t.Errorf("%s: got %v", want, err)
		}
	}
}

func TestRefusesToMoveCommittedTextOutOfGit(t *testing.T) {
	b := newClone(t, "-- CLAUDE.md --\nKeep changes small.\n-- .claude/.gitignore --\n*\n") // this clone's own rule
	b.init("claude", "copilot")
	if _, err := Render(b.repo, false); err == nil || !strings.Contains(err.Error(), ".claude/CLAUDE.md, which git ignores") {
		t.Errorf("got %v", err)
	}
	if job, err := Render(b.repo, true); err != nil || !strings.Contains(strings.Join(job.Warnings, "\n"), "git ignores .claude/CLAUDE.md") {
		t.Errorf("by force: got %v, %v", job, err)
	}
}

func TestCopiesASkillOnceThroughALinkToAnIgnoredFolder(t *testing.T) {
	b := newBench(t, "-- .cortexbuild/skills/a/SKILL.md --\nText.\n-- .claude/skills/.gitignore --\n*\n-- .agents/keep --\n")
	if os.Symlink("../.claude/skills", filepath.Join(b.dir, ".agents/skills")) != nil {
		t.Skip("making a link needs a privilege")
	}
	if b.render(); !strings.Contains(b.read(".claude/skills/a/SKILL.md"), "Text.") {
		t.Errorf("got %q", b.hostFiles())
	}
}

func TestAdoptsAPersonaThatTheCodexConfigNames(t *testing.T) {
	b := newBench(t, "-- .codex/agents/a.toml --\nmodel = \"m\"\ndeveloper_instructions = \"Review.\"\n")
	if setup := b.init(); len(setup.Imported) != 1 || b.render() != 0 {
		t.Errorf("left %v, and has %q", setup.Left, b.hostFiles())
	}
}
