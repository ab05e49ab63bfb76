//go:build linux && amd64

package hosts

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

const hookedProject = `-- AGENTS.md --
Routes are in ` + "`src/routes.ts`" + `, and the old ones in ` + "`src/gone.ts`" + `.

Be brief.
-- src/routes.ts --
export const routes = [];
-- src/token.py --
def expired(age):
    return age > 9
-- src/AGENTS.md --
NESTED-TEXT for this folder.
-- db/a.sql --
select 1;
-- .claude/rules/python.md --
---
paths: ["**/*.py"]
---
SCOPED-TEXT for Python.
-- .claude/rules/sql.md --
---
paths: ["**/*.sql"]
---
SHELL-TEXT for SQL.
`

// hookedRepo has a rule, nested instructions, a lesson and an approved claim for src/token.py.
func hookedRepo(t *testing.T, hosts ...*host) repo {
	r := newRepo(t, hookedProject, "init --hosts claude,codex,copilot,gemini,opencode", "render",
		"lessons miss LESSON-TEXT --files src/token.py", "code index")
	added := string(r.cortexbuild(t, "code claim add --symbol expired --text CLAIM-TEXT"))
	r.cortexbuild(t, "code review approve --reason checked "+added[strings.Index(added, "c-"):][:14])
	for _, h := range hosts {
		r.cortexbuild(t, "hook install --host "+h.name)
	}
	fixture.Git(t, r.dir, "add -A")
	fixture.Git(t, r.dir, "commit -q -m adopt")
	return r
}

// hookDoctor returns what the doctor says of a host's hook to a user with that home.
func (r repo) hookDoctor(t *testing.T, h *host, home string) string {
	cmd := exec.Command(filepath.Join(bin, "cortexbuild"), "mcp", "doctor")
	cmd.Dir, cmd.Env = r.dir, []string{"PATH=" + bin, "HOME=" + home}
	out, _ := cmd.Output()
	for line := range strings.Lines(string(out)) {
		if strings.Contains(line, h.name+" hook:") {
			return line
		}
	}
	t.Fatalf("the doctor says nothing of the hook:\n%s", out)
	return ""
}

// trustedHome returns a home in which the host runs the repository's hooks. The doctor must agree before and after.
func (h *host) trustedHome(t *testing.T, r repo) string {
	home := h.newHome(t, r)
	if h == codex {
		if verdict := r.hookDoctor(t, h, home); !strings.Contains(verdict, "does not trust the hook") {
			t.Errorf("before approval: %s", verdict)
		}
		h.run(t, r, task{home: home, keys: []key{{"Hooks need", "Down"}, {"", "Enter"}, {"", ""}}})
	}
	if verdict := r.hookDoctor(t, h, home); !strings.HasPrefix(verdict, "ok") {
		t.Errorf("after approval: %s", verdict)
	}
	return home
}

func (h *host) hookedWork(r repo) []step {
	at := func(name string) string { return filepath.Join(r.dir, name) }
	return []step{
		h.read(at("src/token.py")),
		h.shell("head db/a.sql src/token.py"),
		h.shell("mv src/routes.ts src/paths.ts && false"),
		h.read(at("AGENTS.md")),
		h.edit(at("AGENTS.md"), "Be brief.", "Be short."),
	}
}

// wantTold checks how often each text is in the request after each step, and in the last.
func wantTold(t *testing.T, h *host, got result) {
	const untrue, ending = "is now untrue: src/routes.ts was renamed to src/paths.ts", "broke these instructions"
	// Claude Code shows the reason for one more turn twice. "opencode run" exits as its session goes idle.
	finished := map[*host]int{claude: 2, codex: 1, copilot: 1, gemini: 1}[h]
	const scoped, nested = "Rule for **/*.py", "Rule for src/**"
	lacks := map[*host][]string{codex: {scoped, nested}, gemini: {scoped}, opencode: {scoped}}[h]
	for rule, text := range map[string]string{scoped: "SCOPED-TEXT", nested: "NESTED-TEXT"} {
		told := strings.Count(got.last(), rule)
		if !strings.Contains(got.Turns[1], text) || told > 1 || (told == 1) != slices.Contains(lacks, rule) {
			t.Errorf("%s came %d times, %d of them from the hook", text, strings.Count(got.last(), text), told)
		}
	}
	for _, want := range []struct {
		text       string
		turn, last int
	}{
		{"LESSON-TEXT", 1, 1}, {"CLAIM-TEXT", 1, 1}, {"SHELL-TEXT", 2, 1},
		{untrue, 3, 1 + finished}, {"AGENTS.md is rendered from .cortexbuild/rules/", 5, 1},
	} {
		before, then, last := strings.Count(got.Turns[want.turn-1], want.text), strings.Count(got.Turns[want.turn], want.text), strings.Count(got.last(), want.text)
		if before != 0 || then != 1 || last != want.last {
			t.Errorf("%q came %d times before step %d, %d after it and %d in all; want 0, 1 and %d", want.text, before, want.turn, then, last, want.last)
		}
	}
	if n := strings.Count(got.last(), ending); n != finished || len(got.Turns) != 6+min(finished, 1) {
		t.Errorf("the list at the end came %d times in %d turns; want %d", n, len(got.Turns), finished)
	}
	if strings.Contains(got.last(), "src/gone.ts does not") {
		t.Error("it was told of older debt")
	}
}

func TestHookTellsEachThingOnce(t *testing.T) {
	eachHost(t, all, func(t *testing.T, h *host) {
		r := hookedRepo(t, h)
		wantTold(t, h, h.run(t, r, task{home: h.trustedHome(t, r), steps: h.hookedWork(r)}))
	})
}

func TestHookAtTheEndOfOpenCodeOnATerminal(t *testing.T) {
	t.Parallel()
	r := hookedRepo(t, opencode)
	got := opencode.run(t, r, task{
		steps: []step{opencode.shell("rm src/routes.ts")}, args: []string{"--prompt", prompt}, keys: []key{{"untrue", ""}, {"broke", ""}, {"", ""}, {"", ""}},
	})
	if len(got.Turns) != 3 || strings.Count(got.last(), "broke these instructions") != 1 {
		t.Errorf("%d turns, and on the screen:\n%s", len(got.Turns), got.Output)
	}
}

func TestHookOfClaudeInCopilot(t *testing.T) {
	for name, installed := range map[string][]*host{"alone": {claude}, "beside its own": {claude, copilot}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := hookedRepo(t, installed...)
			wantTold(t, copilot, copilot.run(t, r, task{steps: copilot.hookedWork(r)}))
		})
	}
}

// The same work is done with no hook, with one that has nothing to say, and by someone who lacks the program.
func TestSilentHookAddsNoByte(t *testing.T) {
	eachHost(t, all, func(t *testing.T, h *host) {
		r := newRepo(t, "-- AGENTS.md --\nBe brief.\n-- a.txt --\none\n", "hook install --host "+h.name)
		name, home := filepath.Join(r.dir, "a.txt"), h.trustedHome(t, r)
		work := func(env ...string) (growth []int) {
			fixture.Git(t, r.dir, "checkout -q a.txt")
			got := h.run(t, r, task{home: home, env: env, steps: []step{h.read(name), h.edit(name, "one", "two"), h.shell("touch a.txt")}})
			for _, turn := range got.Turns {
				// Ids, times and counts differ from run to run, and so may what a host says of git at the start.
				growth = append(growth, len(varying.ReplaceAllString(turn, ""))-len(varying.ReplaceAllString(got.Turns[0], "")))
			}
			if strings.Contains(got.last(), "cortexbuild") {
				t.Error("the model heard of the hook")
			}
			return growth
		}
		node := t.TempDir()
		must(t, os.Symlink(filepath.Join(bin, "node"), filepath.Join(node, "node")))
		silent, lacking := work(), work("PATH="+node+":/usr/bin:/bin")
		r.cortexbuild(t, "hook uninstall --host "+h.name)
		if none := work(); !slices.Equal(silent, none) || !slices.Equal(lacking, none) {
			t.Errorf("the requests grew by %d bytes with no hook, %d with a silent one, and %d without the program", none, silent, lacking)
		}
	})
}

var varying = regexp.MustCompile(`[0-9a-f.]`)
