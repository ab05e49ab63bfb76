//go:build linux && amd64

package hosts

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// Each paragraph of a layout has a marker of its own, whose first word says when a host should get it.
var marker = regexp.MustCompile(`(ALWAYS|SCOPED|NESTED|NEVER)_[a-z]+`)

// Every run starts at the root or in subfolder, and reads touched.
const (
	subfolder = "pkg"
	touched   = "pkg/api/routes.ts"
	code      = "-- " + touched + " --\nexport const routes = []\n-- docs/guide.txt --\n"
)

const sources = `
-- .cortexbuild/rules/all.md --
Write tests first, says ALWAYS_all.
-- .cortexbuild/rules/folder.md --
---
globs: ["./pkg/api/"]
---
Validate each request, says SCOPED_folder.
-- .cortexbuild/rules/name.md --
---
globs: ["*.{ts,tsx}"]
---
Use strict types, says SCOPED_name.
-- .cortexbuild/rules/elsewhere.md --
---
globs: ["api/**", "docs/**"]
---
Write short sentences, says NEVER_elsewhere.
-- .cortexbuild/rules/release.md --
---
description: Cutting a release
always: false
---
Tag the commit, says NEVER_release.
-- pkg/api/AGENTS.md --
Version each route, says NESTED_api.
`

// byHand is how people set hosts up without us.
const byHand = `
-- AGENTS.md --
Write tests first, says ALWAYS_agents.
-- CLAUDE.md --
@AGENTS.md

Plan before you edit, says ALWAYS_claude.
-- .github/copilot-instructions.md --
Keep pull requests small, says ALWAYS_copilot.
-- .claude/rules/types.md --
---
paths: ["*.ts"]
---
Use strict types, says SCOPED_types.
-- pkg/api/CLAUDE.md --
Version each route, says NESTED_api.
`

var layouts = []struct {
	name, files string
	hosts       []*host
	shared      string // the hosts given to init; with none, nothing is rendered
}{
	{"every host", sources, all, "claude,codex,copilot,cursor,gemini,opencode"},
	{"a personal file", sources + "-- .gitignore --\nCLAUDE.local.md\n-- CLAUDE.local.md --\nBe brief.\n", []*host{claude, codex}, "claude,codex"},
	{"without claude", sources, []*host{copilot, gemini}, "copilot,gemini"},
	{"by hand", byHand, all, ""},
	{"by hand, then shared", byHand, all, "claude,codex,copilot,gemini,opencode"},
	{"only AGENTS.md", "-- AGENTS.md --\nALWAYS_all\n-- pkg/AGENTS.md --\nNESTED_pkg\n-- pkg/api/AGENTS.md --\nNESTED_api\n", []*host{claude, copilot, opencode}, ""},
}

func TestHostGetsWhatExplainSays(t *testing.T) {
	for _, layout := range layouts {
		for name, from := range map[string]string{"root": ".", "subfolder": subfolder} {
			t.Run(layout.name+"/"+name, func(t *testing.T) {
				t.Parallel()
				r := newRepo(t, layout.files+code)
				if layout.shared != "" {
					// With no config, sources would go to the default hosts as well.
					fixture.Write(t, r.dir, "-- .cortexbuild/config.json --\n"+toJSON(object{"hosts": strings.Split(layout.shared, ",")}))
					r.cortexbuild(t, "init --hosts "+layout.shared)
					r.cortexbuild(t, "render")
				}
				eachHost(t, layout.hosts, func(t *testing.T, h *host) {
					got := h.run(t, r, task{steps: []step{h.read(filepath.Join(r.dir, touched))}, from: from})
					e := r.explain(t, "--host "+h.name+" --from "+from+" "+touched)
					for _, m := range marker.FindAllString(layout.files, -1) {
						sent := count{strings.Count(got.Turns[0], m), strings.Count(got.last(), m)}
						if predicted := r.predict(t, e, m); sent != predicted {
							t.Errorf("%s: the model was sent %+v, and explain says %+v: %+v", m, sent, predicted, e)
						}
						if want := promise(h, m, layout.shared); want != nil && !slices.Contains(want, sent) {
							t.Errorf("%s: the model was sent %+v, want one of %+v", m, sent, want)
						}
					}
				})
			})
		}
	}
}

// A count is how many times a model has a text: at the start, and after reading a file.
type count struct{ start, read int }

// promise returns the counts that rendering for some hosts allows; nil if nothing was rendered.
func promise(h *host, marker, shared string) []count {
	when, _, _ := strings.Cut(marker, "_")
	hasRuleFiles := h == claude || h == copilot
	switch {
	case shared == "":
		return nil
	case when == "ALWAYS":
		return []count{{1, 1}}
	case when == "NEVER", when == "SCOPED" && !hasRuleFiles, when == "NESTED" && h == codex:
		return []count{{0, 0}}
	case h == copilot && strings.Contains(shared, claude.name):
		return []count{{0, 1}, {0, 2}} // it reads Claude's files too, and twice is better than never
	}
	return []count{{0, 1}}
}

type explanation struct {
	Files     []struct{ Path, When string }
	Unreached []struct{ Path, Why string }
}

func (r repo) explain(t *testing.T, args string) (e explanation) {
	must(t, json.Unmarshal(r.cortexbuild(t, "explain --json "+args), &e))
	return e
}

// predict counts a text in the files that an explanation says are loaded.
func (r repo) predict(t *testing.T, e explanation, text string) (c count) {
	for _, f := range e.Files {
		content, err := os.ReadFile(filepath.Join(r.dir, f.Path))
		must(t, err)
		switch n := strings.Count(string(content), text); f.When {
		case "start":
			c.start, c.read = c.start+n, c.read+n
		case "file":
			c.read += n
		}
	}
	return c
}
