//go:build linux && amd64

package hosts

import (
	"strings"
	"testing"
)

const importingProject = `
-- .cortexbuild/config.json --
{"hosts": ["claude", "codex", "copilot", "gemini", "opencode"]}
-- .cortexbuild/rules/all.md --
@docs/style.md

Install @marks/node first, and see @docs/more.md.
-- .cortexbuild/rules/sql.md --
---
globs: ["*.sql"]
---
Follow @docs/sql.md here.
-- docs/style.md --
mark-style
-- docs/more.md --
mark-more
-- docs/sql.md --
mark-sql
-- src/a.ts --
`

func TestImportsAndOtherWordsArrive(t *testing.T) {
	eachHost(t, all, func(t *testing.T, h *host) {
		sent := h.run(t, newRepo(t, importingProject, "render"), task{from: "src"}).last()
		for text, want := range map[string]int{"mark-style": 1, "@marks/node": 1, "mark-sql": 0, "Import failed": 0} {
			if got := strings.Count(sent, text); got != want {
				t.Errorf("the model was sent %q %d times, want %d", text, got, want)
			}
		}
	})
}
