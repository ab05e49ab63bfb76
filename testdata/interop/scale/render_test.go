package scale

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	alwaysOn = "Keep each change small enough to review in one sitting.\n"
	// roomyCodex lifts the cap on AGENTS.md, which a list of 500 rules passes.
	roomyCodex = "project_doc_max_bytes = 1000000\n"
)

// A renderer is a program, and how it is told the same things as the other.
type renderer struct {
	name    string
	command []string // renders; with --check after it, only compares
	rules   string   // the folder of its rules, beside which is that of its skills
	skills  int      // how many it is given
	fixed   files    // its settings, and the one rule that is always on
}

func ruleName(i int) string  { return fmt.Sprintf("area-%03d", i) }
func ruleScope(i int) string { return fmt.Sprintf("src/area%03d/**/*.ts", i) }

func ruleText(i int) string {
	text := fmt.Sprintf("# Area %d\n\n", i)
	for step := range 8 {
		text += fmt.Sprintf("- Validate the input of step %d in area %d before it is stored.\n", step, i)
	}
	return text
}

// repository writes n rules: the one that is always on, and scoped ones, which both programs spell alike.
func (r renderer) repository(b *testing.B, n int) string {
	all := files{".codex/config.toml": roomyCodex}
	maps.Copy(all, r.fixed)
	for i := 1; i < n; i++ {
		all[r.rules+"/"+ruleName(i)+".md"] = fmt.Sprintf("---\ndescription: Conventions of area %d\nglobs: [%q]\n---\n%s", i, ruleScope(i), ruleText(i))
	}
	for i := range r.skills {
		dir := path.Dir(r.rules) + "/skills/" + ruleName(i)
		all[dir+"/SKILL.md"] = fmt.Sprintf("---\nname: %s\ndescription: Works in area %d\n---\n%s", ruleName(i), i, ruleText(i))
		all[dir+"/references/notes.md"], all[dir+"/scripts/run.sh"] = ruleText(i), "#!/bin/sh\nmake test\n"
	}
	return all.write(b)
}

// verify requires every rule to have reached all four hosts.
func verify(b *testing.B, root string, n int) {
	agents := read(b, root, "AGENTS.md")
	holds(b, agents, alwaysOn)
	for i := 1; i < n; i++ {
		for _, file := range []string{".claude/rules/%s.md", ".cursor/rules/%s.mdc", ".github/instructions/%s.instructions.md"} {
			holds(b, read(b, root, fmt.Sprintf(file, ruleName(i))), ruleScope(i), ruleText(i))
		}
		// Codex has no scoped rules. We point it to each one; rulesync gives it their text.
		if !strings.Contains(agents, ruleName(i)+".md") {
			holds(b, agents, ruleText(i))
		}
	}
}

// rulesync is started without npx, which would add to its time. Its generate
// command uses no network: only install, fetch, update and the like do.
func rulesync(b *testing.B) renderer {
	node, err := exec.LookPath("node")
	check(b, err)
	script, err := filepath.Abs("node_modules/rulesync/dist/cli/index.js")
	check(b, err)
	if _, err := os.Stat(script); err != nil {
		b.Fatal(`rulesync is not installed; run "npm ci --ignore-scripts --prefix testdata/interop/scale"`)
	}
	return renderer{"rulesync", []string{node, script, "generate"}, ".rulesync/rules", 0, files{
		"rulesync.jsonc":             `{"targets": ["claudecode", "codexcli", "copilot", "cursor"], "features": ["rules"]}`,
		".rulesync/rules/general.md": "---\nroot: true\n---\n" + alwaysOn,
	}}
}

func BenchmarkRender(b *testing.B) {
	theirs := rulesync(b)
	ours := renderer{"ours", []string{build(b), "render"}, ".cortexbuild/rules", 0, files{
		".cortexbuild/config.json":      `{"format": 1, "hosts": ["claude", "codex", "copilot", "cursor"]}`,
		".cortexbuild/rules/general.md": alwaysOn,
	}}
	for _, job := range []struct {
		name    string
		prepare func(b *testing.B, r renderer, n int) func() outcome
	}{{"first", firstRender}, {"edit", renderOfEdit}, {"check", renderCheck}} {
		for _, n := range []int{50, 500} {
			b.Run(fmt.Sprintf("%s/%d", job.name, n), func(b *testing.B) {
				compare(b, side{ours.name, job.prepare(b, ours, n)}, side{theirs.name, job.prepare(b, theirs, n)})
			})
		}
	}
	ours.skills, theirs.skills = 20, 20
	theirs.fixed["rulesync.jsonc"] = strings.Replace(theirs.fixed["rulesync.jsonc"], `["rules"]`, `["rules", "skills"]`, 1)
	b.Run("check/50-and-20-skills", func(b *testing.B) {
		compare(b, side{ours.name, renderCheck(b, ours, 50)}, side{theirs.name, renderCheck(b, theirs, 50)})
	})
}

// firstRender writes every host file.
func firstRender(b *testing.B, r renderer, n int) func() outcome {
	return func() outcome {
		root := r.repository(b, n)
		defer verify(b, root, n)
		return run(b, root, 0, r.command...)
	}
}

// edit adds a new line to one rule, and returns it.
func (r renderer) edit(b *testing.B, root string) string {
	name := r.rules + "/" + ruleName(1) + ".md"
	text := read(b, root, name)
	line := fmt.Sprintf("- Keep this rule longer than %d bytes.\n", len(text))
	check(b, os.WriteFile(filepath.Join(root, name), []byte(text+line), 0o666))
	return line
}

// renderOfEdit is the everyday case: one rule has changed.
func renderOfEdit(b *testing.B, r renderer, n int) func() outcome {
	root := r.repository(b, n)
	run(b, root, 0, r.command...)
	return func() outcome {
		line := r.edit(b, root)
		o := run(b, root, 0, r.command...)
		holds(b, read(b, root, ".claude/rules/"+ruleName(1)+".md"), line)
		return o
	}
}

// renderCheck times a check that passes, having seen it fail on one changed rule.
func renderCheck(b *testing.B, r renderer, n int) func() outcome {
	root, command := r.repository(b, n), slices.Concat(r.command, []string{"--check"})
	run(b, root, 0, r.command...)
	for i := range r.skills {
		for _, dir := range []string{".claude/skills/", ".agents/skills/"} {
			holds(b, read(b, root, dir+ruleName(i)+"/references/notes.md"), ruleText(i))
		}
	}
	r.edit(b, root)
	run(b, root, 1, command...)
	run(b, root, 0, r.command...)
	return func() outcome { return run(b, root, 0, command...) }
}
