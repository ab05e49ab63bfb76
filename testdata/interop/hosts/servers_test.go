//go:build linux && amd64

package hosts

import (
	"strings"
	"testing"
)

const zebraProject = `
-- src/zoo.ts --
export function zebra() {}
`

// findZebra is a call whose answer, zebraID, only a server that found the repository can give.
func findZebra(h *host, server string) step {
	return h.mcp(server, "code_symbols_search", object{"query": "zebra"})
}

const zebraID = "src/zoo.ts#zebra"

func TestHostStartsTheInstalledServer(t *testing.T) {
	eachHost(t, []*host{claude, codex, gemini}, func(t *testing.T, h *host) {
		r := newRepo(t, zebraProject, "code index", "mcp install --host "+h.name)
		got := h.run(t, r, task{steps: []step{findZebra(h, "cortexbuild")}})
		if !strings.Contains(got.last(), zebraID) {
			t.Errorf("the model was not sent the tool's answer\n%s", got.Output)
		}
	})
}
