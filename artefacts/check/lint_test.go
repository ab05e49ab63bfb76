package check

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func walkDir(t *testing.T, dir string) (*artefacts.Repo, *artefacts.Tree) {
	t.Helper()
	repo, err := artefacts.Open(dir)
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

func lintDir(t *testing.T, dir string) []Finding {
	t.Helper()
	repo, tree := walkDir(t, dir)
	return lintFiles(repo, tree, instructions.Find(tree))
}

func matterOf(lines ...string) string { return "---\n" + strings.Join(lines, "\n") + "\n---\nBody.\n" }

func hookOf(command string) string {
	return fmt.Sprintf(`{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": %q}]}]}}`, command)
}

// The tokens are put together here, so that scanners find none in this file.
const random = "q7Zk2Lm9Rt4Vw8Yb3Nc6Hd1Jf5Gs0PaUeXoI"

var token = "ghp" + "_" + random

// Each case is one file, and its findings as "severity rule line subject".
var cases = []struct{ path, text, want string }{
	{".claude/rules/a.md", "---\npaths: a\n", "error front-matter 1 .claude/rules/a.md"},
	{".claude/rules/a.md", matterOf("paths: a", "paths: b"), "error front-matter 3 paths"},
	{".claude/rules/a.md", matterOf(`paths: ["src/[a"]`), "error front-matter 2 src/[a"},
	{".claude/rules/a.md", matterOf("paths: {a: b}"), "error front-matter 2 paths"},
	{".claude/rules/a.md", matterOf("globs: src/**"), "warning front-matter 2 globs"},
	{".claude/rules/a.md", "No front matter.\n", ""},
	{".cursor/rules/a.mdc", matterOf("description: Use: this", "globs: *.json", "alwaysApply: false"), ""},
	{".cursor/rules/a.mdc", matterOf(`globs: "*.ts"`, "alwaysApply: maybe"), "warning front-matter 2 *.ts, error front-matter 3 alwaysApply"},
	{".cursor/rules/a.mdc", matterOf(`globs: ["a/**", "b/**"]`), "warning front-matter 2 globs"},
	{".cursor/rules/a.md", "Text.\n", "warning front-matter 1 .cursor/rules/a.md"},
	{".github/instructions/a.instructions.md", matterOf("applyTo: **/*.go"), "warning front-matter 2 applyTo"},
	{".github/instructions/a.instructions.md", "Text.\n", "warning front-matter 1 applyTo"},
	{".claude/commands/a.md", matterOf("argument-hint: [a] [b]"), ""},
	{".gemini/commands/a.toml", `description = "d"`, "error front-matter 1 prompt"},
	{".cortexbuild/rules/a.md", matterOf("paths: a"), "error front-matter 2 .cortexbuild/rules/a.md"},
	{".cortexbuild/personas/a.md", "---\n", "error persona 1 .cortexbuild/personas/a.md"},

	{".claude/agents/a.md", matterOf("name: a", "description: Use it. Example: this", "user: a", "user: b"), ""},
	{".claude/agents/a.md", matterOf("name: A b", "permissionMode: ask"), "error persona 1 description, warning persona 2 A b, warning persona 3 ask"},
	{".claude/agents/z.md", matterOf("name: taken", "description: d"), "error persona 2 taken"},
	{"pkg/.claude/agents/z.md", matterOf("name: taken", "description: d"), ""},
	{".claude/agents/a.md", "Text.\n", "error persona 1 .claude/agents/a.md"},
	{".claude/agents/README.md", "Text.\n", ""},
	{".cursor/agents/a.md", "Text.\n", ""},
	{".codex/agents/a.toml", "name = \"a\"\ndescription = \" \"\n", "error persona 1 developer_instructions, error persona 2 description"},
	{".gemini/agents/a.md", matterOf("name: a", "description: d", "mcpServers: {}", "tools: a, b"), "error persona 4 mcpServers, error persona 5 tools"},
	{".github/agents/a.agent.md", matterOf("description: d") + strings.Repeat("x", 30000), "warning persona 4 body"},
	{".github/agents/a.agent.md", matterOf("description: Use: this"), "error front-matter 2 description"},
	{".gemini/agents/a.md", matterOf("name: a", "description: d", "tools: [read_file, Bash, mcp_db_*]"), "error persona 4 Bash"},

	{".github/skills/コードレビュー/SKILL.md", matterOf("name: コードレビュー", "description: "+strings.Repeat("é", 1024)), ""},
	{".github/skills/a/SKILL.md", matterOf("name: b", "description: "+strings.Repeat("x", 1025)), "error skill 3 description"},
	{".github/skills/a/SKILL.md", matterOf("name: b", "description: d"), "warning skill 2 b"},
	{".github/skills/a/SKILL.md", matterOf("name: a", "description: Use: this"), "error skill 3 syntax"},
	{".github/skills/a/SKILL.md", matterOf("name: a"), "warning skill 1 description"},
	{".gemini/skills/a/SKILL.md", matterOf("description: d"), "error skill 1 name"},
	{".gemini/skills/group/a/SKILL.md", matterOf("name: a", "description: d"), "error skill 1 group/a"},
	{".claude/skills/a/SKILL.md", matterOf("name: B", "description: Use: this", "argument-hint: [a]"), ""},
	{".claude/skills/a/SKILL.md", "Text.\n", "warning skill 1 description"},

	{".vscode/mcp.json", "// ours\n{\"servers\": {\"a\": {\"url\": \"u\"},}}", ""},
	{".vscode/mcp.json", `{"mcpServers": {}}`, "error mcp-config 1 mcpServers"},
	{".mcp.json", "{\n\"mcpServers\" {}}", "error mcp-config 2 .mcp.json"},
	{".mcp.json", "{\n// ours\n}", "warning mcp-config 2 .mcp.json"},
	{".mcp.json", `{"mcpServers": {"a": {"url": "u"}, "b": {}, "c": {"command": "x", "args": "y"}}}`, "error mcp-config 1 a, error mcp-config 1 b, error mcp-config 1 c"},
	{".mcp.json", `{"mcpServers": {"a": {"command": "node", "args": ["gone.js"]}, "b": {"command": "npx", "args": ["-y", "@a/b"]}}}`, "warning mcp-config 1 gone.js"},
	{"opencode.json", `{"mcp": {"a": {"command": "a"}, "b": {"type": "local", "command": ["node", "gone.js"]}}}`, "error mcp-config 1 a, warning mcp-config 1 gone.js"},
	{".codex/config.toml", "[mcpServers.a]\ncommand = \"x\"\n", "error mcp-config 1 mcpServers"},

	{".claude/settings.json", hookOf(`"$CLAUDE_PROJECT_DIR"/hooks/gone.sh --fix`), "error hook 1 hooks/gone.sh"},
	{".claude/settings.json", hookOf(`hooks/here.sh && A=1 uv run gone.py`), "error hook 1 gone.py"},
	{".claude/settings.json", hookOf(`cd sub && ./run.sh`), "warning hook 1 ./run.sh"},
	{".claude/settings.json", hookOf(`dist/built.js; ~/x.sh; /bin/x; $HOME/x.sh; ../x.sh; echo "a; b/c.sh" > out/log; node -e 'a/b'; npm run a/b`), ""},
	{".codex/hooks.json", hookOf(`python3 "$(git rev-parse --show-toplevel)/hooks/gone.py"; hooks/here.sh`), "error hook 1 hooks/gone.py"},
	{".github/hooks/a.json", `{"hooks": {"agentStop": [{"bash": "./here.sh", "powershell": "./gone.ps1", "cwd": "hooks"}]}}`, "error hook 1 ./gone.ps1"},
	{".gemini/settings.json", hookOf("$GEMINI_PROJECT_DIR/gone.sh"), "error hook 1 gone.sh"},

	{"AGENTS.md", "Intro\nUse " + token + ".\n", "error secret 2 a GitHub token"},
	{"AGENTS.md", "ghp_" + strings.Repeat("x", 36) + " AKIAIOSFODNN7" + "EXAMPLE task-" + random + "abcd\n", ""},
	{"AGENTS.md", "caf\xe9\n", ""},
	{"AGENTS.md", "a\nb\x00\n", "error unreadable 2 AGENTS.md"},
	{".gemini/skills/a/SKILL.md", matterOf("name: "+token, "description: d"), "error secret 2 a GitHub token, warning skill 2 [secret]"},
	{".cursor/mcp.json", `{"env": {"A_TOKEN": "` + token + "\",\n\"B_API_KEY\": \"" + random + `"}}`, "error secret 1 a GitHub token, warning secret 2 B_API_KEY"},
	{".cursor/mcp.json", `{"env": {"A_TOKEN": "${env:A_TOKEN_NUMBER_2}", "API_KEY": "YOUR_KEY_2_HERE", "SECRET": "/run/secrets/key1"}}`, ""},
	{".env", "PORT=80\nDB=postgres://app:" + random + "@db/app\n", "warning secret 2 postgres"},
}

var around = "-- .gitignore --\ndist/\n-- hooks/here.sh --\n-- .claude/agents/taken.md --\n" + matterOf("name: taken", "description: d")

func TestLint(t *testing.T) {
	for _, c := range cases {
		for _, text := range []string{c.text, "\uFEFF" + strings.ReplaceAll(c.text, "\n", "\r\n")} {
			var got []string
			for _, f := range lintDir(t, fixture.Dir(t, around+"-- "+c.path+" --\n"+text)) {
				got = append(got, fmt.Sprint(f.Severity, " ", f.Rule, " ", f.Line, " ", f.Subject))
				if f.Path != c.path || f.Suggestion == "" || strings.Contains(fmt.Sprint(f), random) {
					t.Errorf("wrong path, no suggestion, or a secret in %+v", f)
				}
			}
			if got := strings.Join(got, ", "); got != c.want {
				t.Errorf("%s holding %.200q:\n got %s\nwant %s", c.path, text, got, c.want)
			}
		}
	}
}

func TestLinkedFileIsReportedOnce(t *testing.T) {
	dir := fixture.Dir(t, "-- AGENTS.md --\n"+token)
	if err := os.Symlink("AGENTS.md", filepath.Join(dir, "CLAUDE.md")); err != nil {
		t.Skip("no symbolic links:", err)
	}
	if got := lintDir(t, dir); len(got) != 1 {
		t.Errorf("got %+v", got)
	}
}

func FuzzLint(f *testing.F) {
	for i, c := range cases {
		f.Add(uint(i), c.text)
	}
	f.Fuzz(func(t *testing.T, which uint, text string) {
		name := cases[which%uint(len(cases))].path
		dir := fixture.Dir(t, "-- "+name+" --\n")
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		for _, found := range lintDir(t, dir) {
			if found.Line < 1 || found.Line > len(text)+1 || found.Message == "" || strings.Contains(fmt.Sprint(found), token) {
				t.Errorf("bad finding %+v", found)
			}
		}
	})
}

func TestFormsThatHostsAccept(t *testing.T) {
	const manual = "/skills/ship/SKILL.md --\n---\nname: ship\ndisable-model-invocation: true\n---\nShip it.\n"
	for files, want := range map[string]string{
		"-- .claude" + manual:                      "",
		"-- opencode.json --\n-- .claude" + manual: "warning description",
		"-- .agents/skills/a/SKILL.md --\n\uFEFF" + matterOf("name: a", "description: d"):                  "error byte order mark",
		"-- GEMINI.md --\n-- .agents/skills/a/SKILL.md --\n\uFEFF" + matterOf("name: a", "description: d"): "",
		"-- .mcp.json --\n{}\n-- .github/mcp.json --\n" + `{"mcpServers": {"a": {"command": "a"}}}` + "\n": "warning .github/mcp.json",
		"-- .agents" + manual:                                                     "error description",
		"-- .claude/agents/CLAUDE.md --\nBe brief.\n":                             "",
		"-- .claude/rules/a.md --\n---\npaths: [src/v2/**, src/api/v2/**]\n---\n": "",
		"-- .claude/rules/a.md --\n---\npaths: [src/v2/**, docs/**]\n---\n":       "error src/v2/** -> src/api/v2/**",
	} {
		if got := briefly(runIn(t, fixture.Dir(t, files+"-- src/api/v2/a.go --\n-- docs/a.md --\n"), Options{})); got != want {
			t.Errorf("%q: got %q, want %q", files, got, want)
		}
	}
}
