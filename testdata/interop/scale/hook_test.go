package scale

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// hookedRepository has 20,000 files, 500 rules that each name one of them, and 10,000 lessons, all committed.
func hookedRepository(b *testing.B, binary string) (root, git string) {
	const areas = 500
	file := func(i int) string { return fmt.Sprintf("src/area%03d/part%d.ts", i%areas, i/areas) }
	all := files{".codex/config.toml": roomyCodex, ".cortexbuild/config.json": `{"format": 1, "hosts": ["claude", "codex", "copilot"]}`}
	for i := range 20_000 {
		all[file(i)] = fmt.Sprintf("export const value%d = %d;\n", i, i)
	}
	for i := range areas {
		all[".cortexbuild/rules/"+ruleName(i)+".md"] = fmt.Sprintf("---\nglobs: [%q]\n---\n%s- Begin at `%s`.\n", ruleScope(i), ruleText(i), file(i))
	}
	var misses strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&misses, `{"schema_version": "1.0", "type": "miss", "id": "20260101-000000-%08x", "timestamp": "2026-01-01T00:00:00.000000Z", `+
			`"description": "Stored the input of step %d before it was validated", "surface": "area%03d", "fm": "unchecked", "files": %q}`+"\n", i, i, i%areas, file(i))
	}
	all[".cortexbuild/lessons/misses.jsonl"] = misses.String()
	root = all.write(b)
	git, err := exec.LookPath("git")
	check(b, err)
	run(b, root, 0, binary, "render")
	for _, command := range []string{"init -q", "add -A", "-c user.name=a -c user.email=a@example.com -c gc.auto=0 commit -q -m start", "gc -q"} {
		run(b, root, 0, append([]string{git}, strings.Fields(command)...)...)
	}
	return root, git
}

// BenchmarkHook times the whole process beside "git status". Each run is a new conversation, so it has all to say.
func BenchmarkHook(b *testing.B) {
	binary := build(b)
	root, git := hookedRepository(b, binary)
	status := side{"git", func() outcome { return run(b, root, 0, git, "status", "--short") }}
	conversation := 0
	measure := func(name, host, tool, arguments string, want ...string) {
		hook := func() outcome {
			conversation++
			cmd := exec.Command(binary, "hook", "run", "--host", host, "--event", "PostToolUse")
			cmd.Dir, cmd.Env = root, []string{}
			cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id": "%d", "tool_name": %q, "tool_input": {%s}}`, conversation, tool, arguments))
			start := time.Now()
			out, err := cmd.Output()
			wall := time.Since(start)
			check(b, err)
			holds(b, string(out), want...)
			return outcome{string(out), wall, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
		}
		b.Run(name, func(b *testing.B) { compare(b, status, side{"hook", hook}) })
	}
	measure("read", "claude", "Read", `"file_path": "src/area007/part0.ts"`, "input of step 7 before")
	measure("cat", "codex", "Bash", `"command": "cat src/area007/part0.ts"`, "input of step 7 before", "Rule for src/area007")
	measure("shell", "claude", "Bash", `"command": "npm test"`)
	check(b, os.Rename(filepath.Join(root, "src/area007/part0.ts"), filepath.Join(root, "src/area007/first.ts")))
	measure("move", "claude", "Bash", `"command": "mv src/area007/part0.ts src/area007/first.ts"`, "renamed to src/area007/first.ts")
}
