package rules

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
)

func TestALimitInAnySpellingHoldsInEveryHost(t *testing.T) {
	for _, c := range []struct {
		host, matter string
		takes        hosts.Abilities
	}{
		{"claude", "disallowedTools: Write, Edit, NotebookEdit, Bash", hosts.Write},
		{"claude", "disallowedTools:\n  - Write\n  - Edit", hosts.Edit},
		{"claude", "disallowedTools: Bash", hosts.Shell},
		{"claude", "tools: Read, Edit, Write, Bash\ndisallowedTools: [Edit, Write]", hosts.Edit},
		{"claude", "permissionMode: plan", hosts.Write},
		{"claude", "tools: []", hosts.Write},
		{"claude", `tools: ""`, hosts.Write},
		{"claude", "tools: Read, Bash(git diff:*)", hosts.Write},
		{"claude", "tools: Read, Bash", hosts.Edit},
		{"claude", "model: opus", 0},
		{"copilot", "tools: []", hosts.Write},
		{"copilot", "tools: ['search', 'edit/editFiles']", hosts.Shell},
		{"copilot", "tools: [read, powershell]", hosts.Edit},
		{"copilot", `tools: ["*"]`, 0},
		{"cursor", "readonly: True", hosts.Write},
		{"gemini", "tools: [read_file]", hosts.Write},
		{"codex", `sandbox_mode = "read-only"`, hosts.Write},
	} {
		from := layoutFor(c.host, instructions.PersonaFile)
		text := "---\nname: a\ndescription: Audits\n" + c.matter + "\n---\nAudit.\n"
		if from.toml() {
			text = "name = 'a'\ndescription = 'Audits'\ndeveloper_instructions = 'Audit.'\n" + c.matter + "\n"
		}
		b := newBench(t, "-- "+from.Path("a")+" --\n"+text)
		b.init(hosts.Names()...)
		job, err := Render(b.repo, false)
		b.must(err)
		b.apply(job)
		b.settled()
		for _, h := range hosts.All {
			l := layoutFor(h.Name, instructions.PersonaFile)
			got := b.hostFiles()[l.Path("a")]
			doc, err := l.parse("a", got)
			b.must(err)
			takes := limitOf(h.Personas.Limits, doc).takes
			holds := takes&c.takes == c.takes && (takes == 0 || !h.Personas.Limits.Ignored)
			told := slices.ContainsFunc(job.Warnings, func(w string) bool { return strings.HasPrefix(w, h.Title) })
			switch {
			case h.Name == c.host && got != text:
				t.Errorf("%s %q became %q", c.host, c.matter, got)
			case h.Name != c.host && holds == told, c.takes == 0 && takes != 0:
				t.Errorf("%s %q gave %s %q, with the warnings %q", c.host, c.matter, h.Name, got, job.Warnings)
			}
		}
	}
}

func TestAListOfToolsThatCannotCarryOverIsNamed(t *testing.T) {
	for block, want := range map[string]int{
		"claude: |\n  disallowedTools: WebFetch":                      1,
		"claude: |\n  disallowedTools: Bash(rm:*)":                    1,
		"claude: |\n  tools: Edit, Bash":                              1,
		"claude: |\n  tools: Edit, Bash\ncopilot: |\n  tools: [edit]": 0,
	} {
		b := newBench(t, "-- .cortexbuild/personas/a.md --\n---\nhosts: claude, copilot\n"+block+"\n---\nAudit.\n")
		if job, err := Render(b.repo, false); err != nil || len(job.Warnings) != want {
			t.Errorf("%q gave %+v, %v", block, job, err)
		}
	}
}

func TestALineThatIsNearlyAKeyIsAnError(t *testing.T) {
	for name, lines := range map[string][]string{
		"personas/p.md": {" read-only: true", "\tread-only: true", "read only: true", "Read Only : yes", "read-only = true", "read-only true",
			"read-only", "- read-only: true", " readonly: true", " raed-only: true", "\u00a0read-only: true", "  tools: Read, Grep", " claude: |"},
		"rules/r.md": {" globs: src/**", "globs src/**", `globs = ["a"]`, "apply to: a", "  paths: a", " always: false", " hosts: [claude, codex]"},
	} {
		for _, line := range lines {
			for _, above := range []string{"description: Reviews", "description: >\n  Reviews", "hosts: [claude]", "owner: me"} {
				text := "---\n" + above + "\n" + line + "\n---\nText.\n"
				at := fmt.Sprintf("%s:%d: this line is nearly the key", name, 3+strings.Count(above, "\n"))
				if _, err := parseSource(artefacts.Dir+"/"+name, text); err == nil || !strings.Contains(err.Error(), at) {
					t.Errorf("%q gave %v", text, err)
				}
			}
		}
	}
	for _, matter := range []string{
		"description: Reviews code that runs on many\n  hosts at once, and is\n  read-only in spirit",
		"description: |\n  Reviews.\n  Note: it is strict.\n  Example: a diff",
		"description: \"Sets\n  read-only: true\"",
		"claude: |\n  tools: Read",
	} {
		if _, err := parseSource(instructions.PersonasDir+"/p.md", "---\n"+matter+"\n---\nText.\n"); err != nil {
			t.Errorf("%q gave %v", matter, err)
		}
	}
}
