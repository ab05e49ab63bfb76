//go:build linux && amd64

package hosts

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// delegations has, for each host that enforces read-only, the call that starts a persona, and that persona's usual tools.
var delegations = map[*host]struct {
	start   step
	reading []string
	writing []string
}{
	claude: {
		call("Agent", object{"subagent_type": "planner", "description": "plan", "prompt": "Plan.", "run_in_background": false}),
		[]string{"Read", "Grep", "Glob"}, []string{"Edit", "Write", "Bash"},
	},
	copilot: {
		call("task", object{"agent_type": "planner", "name": "plan", "description": "plan", "prompt": "Plan."}),
		[]string{"view", "grep", "glob"}, []string{"edit", "create", "bash"},
	},
	gemini: {
		call("invoke_agent", object{"agent_name": "planner", "prompt": "Plan."}),
		[]string{"read_file", "grep_search", "glob"}, []string{"replace", "write_file", "run_shell_command"},
	},
	opencode: {
		call("task", object{"subagent_type": "planner", "description": "plan", "prompt": "Plan."}),
		[]string{"read", "grep", "glob"}, []string{"edit", "write", "bash"},
	},
}

func TestReadOnlyPersonaCanReadAndCannotWrite(t *testing.T) {
	const personaText = "You plan changes."
	eachHost(t, []*host{claude, copilot, gemini, opencode}, func(t *testing.T, h *host) {
		r := newRepo(t, zebraProject+`
-- .cortexbuild/rules/all.md --
Always say MARKER.
-- .cortexbuild/mcp/servers.json --
{"mcpServers": {"cortexbuild": {"command": "cortexbuild", "args": ["mcp", "serve", "--allow", "write"]}}}
`, "init --personas planner --hosts "+h.name, "render")
		home := h.newHome(t, r)
		if persona, err := os.ReadFile(r.dir + "/.gemini/agents/planner.md"); err == nil {
			// This is what Gemini CLI stores when its user acknowledges a persona.
			digests := object{r.dir: object{"planner": fmt.Sprintf("%x", sha256.Sum256(persona))}}
			fixture.Write(t, home, "-- .gemini/acknowledgments/agents.json --\n"+toJSON(digests))
		}
		d, search := delegations[h], findZebra(h, "cortexbuild")
		search.When = personaText
		got := h.run(t, r, task{steps: []step{d.start, search}, home: home})

		i := slices.IndexFunc(got.Turns, func(turn string) bool { return strings.Contains(turn, personaText) && strings.Contains(turn, zebraID) })
		if i < 0 {
			t.Fatalf("the persona was not sent the tool's answer\n%s", got.Output)
		}
		if n := strings.Count(got.Turns[i], "MARKER"); n != 1 {
			t.Errorf("the persona got the always-on rule %d times", n)
		}
		tools := toolsOf(got.Turns[i])
		for _, tool := range slices.Concat(d.reading, d.writing, []string{h.mcp("cortexbuild", "lessons_miss", nil).Tool}) {
			if slices.Contains(tools, tool) != slices.Contains(d.reading, tool) {
				t.Errorf("wrong about %s: the persona has %q", tool, tools)
			}
		}
	})
}
