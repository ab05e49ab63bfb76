package instructions

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func walk(t *testing.T, txtar string) (*artefacts.Repo, *artefacts.Tree) {
	t.Helper()
	repo, err := artefacts.Open(fixture.Dir(t, txtar))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { repo.Close() })
	tree, err := repo.Walk()
	if err != nil {
		t.Fatal(err)
	}
	return repo, tree
}

func TestFind(t *testing.T) {
	_, tree := walk(t, `
-- .agents/skills/a/SKILL.md --
-- .claude/CLAUDE.md --
-- .cursor/rules/web/a.mdc --
-- .vscode/mcp.json --
-- docs/agents.md --
-- other/.cortexbuild/config.json --
-- other/AGENTS.md --
-- pkg/.claude/agents/a.md --
-- pkg/AGENTS.md --
-- tests/__fixtures__/AGENTS.md --
`)
	want := []File{
		{".agents/skills/a/SKILL.md", "", Skill, false},
		{".claude/CLAUDE.md", "claude", Always, false},
		{".cursor/rules/web/a.mdc", "cursor", Scoped, false},
		{".vscode/mcp.json", "copilot", MCPConfig, false},
		{"pkg/.claude/agents/a.md", "claude", PersonaFile, true},
		{"pkg/AGENTS.md", "codex", Always, true},
	}
	if got := Find(tree); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestLoadsFollowImportsAndFindRepeats(t *testing.T) {
	repo, _ := walk(t, `
-- AGENTS.md --
A paragraph that is long enough not to recur by chance.
-- CLAUDE.md --
@AGENTS.md and @docs/more.md
-- docs/more.md --
@../CLAUDE.md
-- .claude/rules/always.md --
Always.
-- .claude/rules/scoped.md --
---
paths: [a]
---
Scoped.
-- .cursor/rules/copy.mdc --
---
alwaysApply: true
---

A paragraph that is long enough not to recur by chance.
`)
	var got []string
	for _, l := range NewReader(repo).Loads(hosts.Names()) {
		got = append(got, fmt.Sprint(l.Host, l.Files, l.Bytes, l.Twice))
	}
	want := []string{
		"claude[CLAUDE.md .claude/rules/always.md AGENTS.md docs/more.md] 107 []",
		"codex[AGENTS.md] 56 []",
		"copilot[AGENTS.md CLAUDE.md docs/more.md] 99 []",
		"cursor[AGENTS.md CLAUDE.md .cursor/rules/copy.mdc] 168 [{{AGENTS.md 1 0} {.cursor/rules/copy.mdc 5 0} 1}]",
		"gemini[] 0 []",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestOverflowsNameTheFirstLineLost(t *testing.T) {
	lines := func(n int) string { return strings.Repeat(strings.Repeat("x", 1023)+"\n", n) }
	repo, tree := walk(t, "-- AGENTS.md --\n"+lines(30)+"-- a/AGENTS.md --\n"+lines(2)+
		"-- b/c/AGENTS.md --\nunread\n-- b/c/AGENTS.override.md --\n"+lines(5))
	got := NewReader(repo).Overflows(hosts.Get("codex"), Find(tree))
	want := []Overflow{
		{"b/c", []string{"AGENTS.md", "b/c/AGENTS.override.md"}, 35840, artefacts.Evidence{Path: "b/c/AGENTS.override.md", Line: 3}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}
