package instructions

import (
	"reflect"
	"slices"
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

// The loaded files of each row were seen in a run of the host.
func TestExplain(t *testing.T) {
	const nested = "AGENTS.md=Root .claude/CLAUDE.md=Dot a/AGENTS.md=A a/CLAUDE.md=@AGENTS.md e/CLAUDE.md=E"
	for _, c := range []struct{ host, from, read, files, want string }{
		{"claude", ".", "", "CLAUDE.md=@AGENTS.md AGENTS.md=Text a/AGENTS.md=A", "CLAUDE.md AGENTS.md<CLAUDE.md lost:a/AGENTS.md"},
		{"claude", "a", "", "CLAUDE.md=@AGENTS.md AGENTS.md=Text", "CLAUDE.md lost:AGENTS.md"},
		{"claude", ".", "b/x", "AGENTS.md=Text b/AGENTS.md=B", "AGENTS.md<fallback b/AGENTS.md<fallback"},
		{"claude", ".", "", "AGENTS.md=Text CLAUDE.local.md=Mine .gitignore=*.local.md", "CLAUDE.local.md lost:AGENTS.md"},
		{"claude", "a", "", "AGENTS.md=Text a/CLAUDE.md=A", "a/CLAUDE.md lost:AGENTS.md"},
		{"claude", "a/s", "e/x", nested, ".claude/CLAUDE.md a/CLAUDE.md lost:AGENTS.md lost:a/AGENTS.md"},
		{"claude", ".", "", "x.md=X .claude/rules/a.md=---~paths:[./a]~---~@../../x.md~~Dead", "x.md<.claude/rules/a.md lost:.claude/rules/a.md"},
		{"copilot", ".", "", "CLAUDE.md=@AGENTS.md AGENTS.md=Text", "AGENTS.md CLAUDE.md AGENTS.md<CLAUDE.md twice:AGENTS.md"},
		{"copilot", ".", "", "CLAUDE.md=Text AGENTS.md=Text GEMINI.md=@./AGENTS.md", "AGENTS.md GEMINI.md"},
		{"copilot", ".", "a/x e/x", nested, "AGENTS.md a/AGENTS.md<a/ a/CLAUDE.md<a/ a/AGENTS.md<a/CLAUDE.md e/CLAUDE.md<e/ twice:a/AGENTS.md lost:.claude/CLAUDE.md"},
		{"copilot", ".", "a/x", ".claude/rules/a.md=---~paths:[a/*]~---~A .github/instructions/a.instructions.md=---~applyTo:a/*~---~A",
			".github/instructions/a.instructions.md<a/* .claude/rules/a.md<a/* twice:.claude/rules/a.md"},
		{"copilot", ".", "", ".github/instructions/a.instructions.md=---~description:x~---~A", ".github/instructions/a.instructions.md"},
		{"codex", ".", "a/x", "AGENTS.md=Text a/AGENTS.md=A", "AGENTS.md lost:a/AGENTS.md"},
		{"codex", "a/s", "", "AGENTS.md=Text AGENTS.override.md= a/AGENTS.md=A", "AGENTS.override.md a/AGENTS.md lost:AGENTS.md"},
		{"codex", ".", "", `CLAUDE.md=Text .codex/config.toml=project_doc_fallback_filenames=["CLAUDE.md"]`, "CLAUDE.md"},
		{"gemini", ".", "", `AGENTS.md=Text .gemini/settings.json={"context":{"fileName":"AGENTS.md"}}`, "AGENTS.md"},
		{"gemini", "a", "", `AGENTS.md=Text .gemini/settings.json={"context":{"fileName":"AGENTS.md"}}`, "lost:AGENTS.md"},
		{"gemini", ".", "", ".agents/skills/a/SKILL.md=<a> .claude/skills/a/SKILL.md=<a> .claude/skills/b/SKILL.md=<b>", ".agents/skills/a/SKILL.md lost:.claude/skills/b/SKILL.md"},
		{"gemini", "p", "", ".agents/skills/a/SKILL.md=<a> p/.agents/skills/g/b/SKILL.md=<b>", "lost:.agents/skills/a/SKILL.md lost:p/.agents/skills/g/b/SKILL.md"},
		{"codex", ".", "", ".agents/skills/g/a/SKILL.md=<a> .codex/skills/b/SKILL.md=<a>", ".codex/skills/b/SKILL.md .agents/skills/g/a/SKILL.md twice:.agents/skills/g/a/SKILL.md"},
		{"copilot", ".", "", ".agents/skills/a/SKILL.md=A .claude/skills/a/SKILL.md=<a> .claude/commands/c.md=C", ".claude/commands/c.md .claude/skills/a/SKILL.md"},
		{"claude", ".", "p/x", "p/.claude/skills/a/SKILL.md=A p/.claude/skills/a/AGENTS.md=B .gemini/commands/c.toml=prompt='C'", "p/.claude/skills/a/SKILL.md lost:.gemini/commands/c.toml"},
		{"copilot", ".", "", ".gitignore=.github .github/agents/a.agent.md=A .claude/agents/a.md=A .claude/agents/b.md=B", ".github/agents/a.agent.md .claude/agents/b.md"},
		{"opencode", ".", "a/x e/x", nested, "AGENTS.md a/AGENTS.md<a/ e/CLAUDE.md<fallback lost:.claude/CLAUDE.md"},
		{"opencode", "a", "", "CLAUDE.md=Text a/AGENTS.md=A", "a/AGENTS.md lost:CLAUDE.md"},
	} {
		txtar := ""
		for file := range strings.FieldsSeq(c.files) {
			name, text, _ := strings.Cut(file, "=")
			txtar += "-- " + name + " --\n" + strings.NewReplacer("~", "\n", "s:[", "s: [", "<", "---\ndescription: x\nname: ", ">", "\n---\nText").Replace(text) + "\n"
		}
		repo, tree := walk(t, txtar)
		e := NewReader(repo).Explain(hosts.Get(c.host), Find(tree), Question{From: c.from, Files: strings.Fields(c.read), Personal: true})
		var got []string
		for _, f := range e.Files {
			got = append(got, strings.TrimSuffix(f.Path+"<"+f.Via, "<"))
		}
		for _, r := range e.Twice {
			got = append(got, "twice:"+r.Second.Path)
		}
		for _, u := range e.Unreached {
			got = append(got, "lost:"+u.Path)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s in %s with %s:\n got %s\nwant %s", c.host, c.from, c.files, strings.Join(got, " "), c.want)
		}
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

// Each row was seen in a run of the five hosts.
func TestWhichHostsDropASkill(t *testing.T) {
	const sound = "---\nname: a\ndescription: b\n"
	for text, want := range map[string]string{
		sound + "---\n":                          "",
		"\uFEFF" + sound + "---\n":               "codex",
		"\n" + sound + "---\n":                   "codex copilot gemini opencode",
		sound:                                    "codex copilot gemini opencode",
		"---\ndescription: b\n---\n":             "gemini opencode",
		"---\nname: a\n---\n":                    "codex gemini opencode",
		"---\nname: a\ndescription: b: c\n---\n": "copilot",
		"---\nname: a\ndescription: [b\n---\n":   "copilot opencode",
		sound + "argument-hint: [a]\n---\n":      "copilot",
		sound + "argument-hint: [a] [b]\n---\n":  "copilot opencode",
		sound + "argument-hint: a: b\n---\n":     "copilot opencode",
		sound + "name: a\n---\n":                 "codex copilot opencode",
		"---\ndescription: b\nname: " + strings.Repeat("a", 71) + "\n---\n":   "codex copilot",
		"---\nname: a\ndescription: " + strings.Repeat("b", 1170) + "\n---\n": "copilot",
	} {
		got := slices.DeleteFunc(hosts.Names(), func(id string) bool { return Drops(hosts.Get(id), SkillFaults([]byte(text))) == nil })
		if strings.Join(got, " ") != want {
			t.Errorf("%.60q is dropped by %q, want %q", text, got, want)
		}
	}
}
