//go:build linux && amd64

package hosts

import (
	"os"
	"strings"
	"testing"

	records "cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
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

// deepestStart returns a subfolder, or the root for a host whose record says that it finds its servers only there.
func (h *host) deepestStart(subfolder string) string {
	if records.Get(h.name).MCP[0].OnlyRoot {
		return "."
	}
	return subfolder
}

func TestHostStartsTheInstalledServer(t *testing.T) {
	eachHost(t, all, func(t *testing.T, h *host) {
		r := newRepo(t, zebraProject, "mcp install --host "+h.name)
		// The entry must work in a colleague's clone, and the host must find nothing to add to its file.
		fixture.Git(t, r.dir, "add -A")
		fixture.Git(t, r.dir, "commit -qm install")
		clone := repo{fixture.Dir(t, "")}
		fixture.Git(t, clone.dir, "clone -q "+r.dir+" .")
		must(t, os.RemoveAll(r.dir))
		clone.cortexbuild(t, "code index")

		got := h.run(t, clone, task{steps: []step{findZebra(h, "cortexbuild")}, from: h.deepestStart("src")})
		if diff := fixture.Git(t, clone.dir, "diff"); diff != "" {
			t.Errorf("the host rewrote its file:\n%s", diff)
		}
		if !strings.Contains(got.last(), zebraID) {
			t.Errorf("the model was not sent the tool's answer\n%s", got.Output)
		}
	})
}
