package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
	"cortexbuild.local/cortexbuild/tools"
)

// badName tries each way to start a line or drive a terminal. What follows each is a command to GitHub Actions.
const badName = "::MARK\n::MARK\r::MARK\x1b[2J\u009b\v\f\u0085::MARK\u2028::MARK\u2029::MARK"

var breakOut = regexp.MustCompile(`(?m)^\s*:*MARK|[\r\x1b\v\f\x{85}\x{9b}\x{2028}\x{2029}]`)

// A stage changes the repository. In names and texts, @ stands for badName, and "@" for it as a JSON string.
type stage struct {
	name     string
	files    map[string]string
	commands []string // run once the files are written
}

var badStages = []stage{{
	name: "not adopted",
	files: map[string]string{
		".git/HEAD":               "",
		"AGENTS.md":               "See [it](gone.md), and run `npm run gone`.\n",
		"@/AGENTS.md":             "See [it](gone.md).\n",
		"@/package.json":          `{"name": "@", "scripts": {"test": "jest", "@": "x"}}`,
		"package.json":            `{"name": "@", "workspaces": ["*"], "scripts": {"build": "tsc", "@": "x"}}`,
		".cursor/rules/@.mdc":     "---\nglobs: gone/**\n---\nBe brief.\n",
		".claude/agents/@.md":     "---\nname: \"@\"\ndescription: \"@\"\n---\nReview.\n",
		".mcp.json":               `{"mcpServers": {"cortexbuild": {"command": "@", "args": ["mcp", "serve", "--repo-root", "@"]}}}`,
		"@/shop.py":               "def price():\n    \"\"\"In pence.\"\"\"\n\ndef total():\n    return price()\n",
		"@/broken.go":             "package broken\nfunc (\n",
		"@/shop.test.js":          `function price() {}; test("@", () => price())`,
		"card.json":               `{"name": "@", "@": 1, "skills": [{"id": "@"}]}`,
		"passed.json":             `{"Action": "pass", "Package": "@", "Test": "@"}` + "\n",
		"failed.json":             `{"Action": "fail", "Package": "@", "Test": "@"}` + "\n",
		".github/workflows/@.yml": "on: push\njobs:\n  test:\n    steps:\n      - run: npm test\n",
	},
}, {
	name:     "adopted",
	commands: []string{"init", "render --force", "eval record passed.json", "eval record failed.json"},
}, {
	name: "edited",
	files: map[string]string{
		".cursor/rules/@.mdc":               "---\nglobs: gone/**\n---\nEdited by hand.\n",
		"@/shop.py":                         "def price():\n    \"\"\"In guineas.\"\"\"\n",
		".cortexbuild/rules/exact.md":       "---\ndescription: \"@\"\nglobs: [\"**/*.py\"]\n---\nBe exact.\n",
		".cortexbuild/personas/plan.md":     "---\ndescription: \"@\"\n---\nPlan.\n",
		".cortexbuild/lessons/misses.jsonl": strings.Repeat(`{"type": "miss", "id": "@", "description": "@", "surface": "@", "fm": "@", "files": "@", "corrected": "@"}`+"\n", 2),
	},
}, {
	name:  "damaged",
	files: map[string]string{".cortexbuild/rules/@.md": "Be exact.\n", ".cortexbuild/personas/@.md": "---\nnot closed\n"},
}}

// badArguments are what each command is given besides its switches. Any other gets badName for each argument that it needs.
var badArguments = map[string][]string{
	"a2a validate":      {"card.json", "@"},
	"auth keys create":  {"--name @ --role viewer"},
	"check":             {"", "@", "--format github", "--format sarif"},
	"code calls":        {"total", "price"},
	"code claim add":    {"--symbol price --text @", "--symbol @/shop.py --text @"},
	"code context":      {"price"},
	"code files":        {"shop"},
	"code get":          {"total", "price", "@"},
	"code impact":       {"@/shop.py"},
	"code search":       {"price"},
	"code tests":        {"@/shop.test.js"},
	"completion list":   {"mcp prompt :"},
	"eval record":       {"failed.json", "failed.json --suite @", "@"},
	"lessons surface":   {"", "@"},
	"mcp call":          {"surface", "drift", "@"},
	"mcp install":       {"--host claude"},
	"mcp uninstall":     {"--host claude"},
	"remediate apply":   {"name-commands"},
	"remediate preview": {"name-commands"},
	"report":            {"--html -", "--html @.html"},
}

func TestNoNameStartsALineInAnyOutput(t *testing.T) {
	fixture.Slow(t)
	if runtime.GOOS == "windows" {
		t.Skip("no file can have such a name")
	}
	source := t.TempDir()
	shown := map[string]bool{} // the commands that printed a name
	for _, s := range badStages {
		s.apply(t, source)
		for path, cmd := range leaves(nil, program()) {
			name := strings.Join(path[1:], " ")
			t.Chdir(t.TempDir())
			if err := os.CopyFS(".", os.DirFS(source)); err != nil {
				t.Fatal(err)
			}
			for _, line := range commandLines(name, cmd) {
				out, _ := runWithBadName(t, line)
				shown[name] = shown[name] || strings.Contains(out, "MARK")
				if at := breakOut.FindStringIndex(out); at != nil {
					t.Errorf("%s: %s printed %q", s.name, line, out[max(at[0]-100, 0):min(at[1]+40, len(out))])
				}
			}
		}
	}
	for _, name := range strings.Split("init,import,render,drift,check,assess,eval trend,report,code index,code search,code review list,"+
		"lessons surface,lessons stats,mcp call,mcp serve,mcp prompts,mcp doctor,a2a validate,info", ",") {
		if !shown[name] {
			t.Errorf("%s printed no name, so it was not tested", name)
		}
	}
}

func (s stage) apply(t *testing.T, dir string) {
	quoted, _ := json.Marshal(badName)
	for name, text := range s.files {
		if err := put(filepath.Join(dir, strings.ReplaceAll(name, "@", badName)), strings.ReplaceAll(text, `"@"`, string(quoted))); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(dir)
	for _, line := range s.commands {
		if out, code := runWithBadName(t, line); code != exitOK {
			t.Fatalf("%s: %s", line, out)
		}
	}
}

// commandLines gives the command with each of its switches, and last with none, since that may write.
func commandLines(name string, cmd *command) (lines []string) {
	arguments, listed := badArguments[name]
	if !listed {
		needed := slices.DeleteFunc(strings.Fields(cmd.args), func(arg string) bool { return arg[0] == '[' })
		arguments = []string{strings.Repeat("@ ", len(needed))}
	}
	for _, o := range cmd.options {
		if o.value == "" && o.name != "watch" {
			lines = append(lines, name+" "+arguments[0]+" --"+o.name)
		}
	}
	for _, args := range arguments {
		lines = append(lines, name+" "+args)
	}
	return lines
}

// runWithBadName returns stdout and stderr. A server lists its prompts, which makes it log any damage, and answers surface.
func runWithBadName(t *testing.T, line string) (string, int) {
	args := strings.Fields(line)
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "@", badName)
	}
	var stdout, stderr strings.Builder
	const requests = `{"jsonrpc":"2.0","id":1,"method":"prompts/list"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"surface"}}`
	code := Run(t.Context(), args, noEnv, strings.NewReader(requests), &stdout, &stderr)
	return stdout.String() + stderr.String(), code
}

// An agent reads a summary or an error as text, after the JSON around it is gone.
func TestNoNameStartsALineInWhatAToolSays(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no file can have such a name")
	}
	dir := t.TempDir()
	var said []string
	for _, s := range badStages {
		s.apply(t, dir)
		for _, tool := range []string{"surface", "proposals", "eval", "drift", `code_symbols_get --args {"symbol_id":"total"}`} {
			out, code := runWithBadName(t, "mcp call "+tool)
			var payload struct {
				Guidance tools.Guidance `json:"agent_guidance"`
			}
			if err := json.Unmarshal([]byte(out), &payload); err != nil && code == exitOK {
				t.Fatal(err)
			}
			said = append(append(said, payload.Guidance.Summary), payload.Guidance.Next...)
		}
	}
	if text := strings.Join(said, " "); breakOut.MatchString(text) || !strings.Contains(text, "MARK") {
		t.Errorf("the tools said:\n%s", text)
	}
}

func TestStdoutKeepsPatchesAndTheValueOfJSON(t *testing.T) {
	var out strings.Builder
	c := &call{stdout: &output{raw: &out}}
	const patch = "-\tone\r\n+\ttwo \u200f\n"
	if c.printLines(patch); out.String() != patch {
		t.Errorf("the patch became %q", &out)
	}
	out.Reset()
	c.printJSON(`\` + badName)
	var name string
	if err := json.Unmarshal([]byte(out.String()), &name); err != nil || name != `\`+badName {
		t.Errorf("the name became %q: %v", name, err)
	}
	out.Reset()
	if c.printf("%s %5s\n", "##[error]", "a\nb"); out.String() != "## [error]   a b\n" {
		t.Errorf("got %q", &out)
	}
}
