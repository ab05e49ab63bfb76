//go:build linux

package faults

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"
)

// command is one run of the binary.
type command struct {
	line  string // its arguments, between single spaces
	input string
	setup func(scratch) // gives a writer something to write
}

// claim is the id of the claim that the example's quote function can raise RangeError.
const claim = "c-1cc064dd6789"

const skill = ".cortexbuild/skills/ship/SKILL.md"

// shared is what the example lacks: a skill, a server, and folders to take packs from.
var shared = files{
	skill:                           "---\nname: ship\ndescription: Ships a release\n---\nTag it.\n",
	".cortexbuild/mcp/servers.json": `{"mcpServers": {"db": {"command": "db-mcp"}}}`,
	"org/acme/rules/signing.md":     "Sign each commit.\n",
	"org/next/rules/signing.md":     "Sign each commit and tag.\n",
	"org/style/rules/style.md":      "Write short functions.\n",
}

const results = `<testsuite name="s"><testcase name="a"/><testcase name="b"><failure/></testcase></testsuite>`

var (
	assess = command{line: "assess"}
	index  = command{line: "code index"}
	apply  = command{line: "remediate apply name-commands"}
	serve  = command{line: "mcp serve", input: session()}
)

// writers are all the commands that write, in an order in which each succeeds after those before it.
var writers = []command{
	{line: "init", setup: func(s scratch) {
		s.succeed(command{line: "eject"})
		must(s.T, os.RemoveAll(s.path(".cortexbuild")))
	}},
	{line: "import", setup: extend("AGENTS.md", ".claude/rules/tariff.md", ".claude/rules/new.md")},
	{line: "render", setup: func(s scratch) {
		extend(".cortexbuild/rules/project.md", ".cortexbuild/rules/tariff.md", skill)(s)
		must(s.T, os.Remove(s.path(".cortexbuild/personas/tariff-reviewer.md")))
	}},
	{line: "render --force", setup: extend("AGENTS.md", ".claude/rules/tariff.md")},
	{line: "assess", setup: func(s scratch) { must(s.T, os.Remove(s.path("README.md"))) }},
	apply,
	{line: "remediate undo", setup: func(s scratch) { s.succeed(apply) }},
	{line: "eval record - --suite unit", input: results},
	{line: "code index", setup: func(s scratch) {
		s.write(files{"src/main.js": "export function main() {}\n", "src/more.py": "def more(): pass\n"})
		must(s.T, os.Remove(s.path("src/server.js")))
	}},
	{line: "code claim add --symbol quote --text Rounds-nothing."},
	{line: "code review reject " + claim + " --reason Wrong."},
	{line: "lessons miss Priced-a-parcel-in-floats --surface rates"},
	{line: "lessons distill Keep-prices-in-whole-cents"},
	{line: "lessons surface --surface rates"},
	{line: "mcp install --host cursor"},
	{line: "mcp uninstall --host cursor", setup: func(s scratch) {
		s.write(files{".cursor/mcp.json": `{"mcpServers": {"cortexbuild": {"command": "cortexbuild", "args": ["mcp", "serve"], "env": {"A": "b"}}}}`})
	}},
	{line: "hook install --host codex"},
	{line: "hook uninstall --host claude"},
	{line: "pack add org/style"},
	{line: "pack update acme --from org/next"},
	{line: "pack remove acme"},
	{line: "a2a card --write --url https://agents.example.com/a2a"},
	{line: "auth activate --key cbk_acme_20991231_team"},
	{line: "auth keys create --name ci --role viewer"},
	{line: "report --html report.html --title New"},
	{line: "check --write-baseline baseline.json", setup: func(s scratch) { s.write(files{"src/AGENTS.md": "See [this](gone.md).\n"}) }},
	{line: "eject"},
}

// readers succeed on any sound repository.
var readers = []command{
	{line: "info"},
	{line: "eval trend"},
	{line: "remediate list"},
	{line: "code review list"},
	{line: "lessons stats"},
	{line: "auth status"},
	{line: "auth keys list"},
	{line: "mcp prompts"},
	{line: "pack list"},
	{line: "explain --host claude"},
	serve,
}

// gates also read, and succeed only if all is in sync.
var gates = []command{
	{line: "render --check"},
	{line: "check --baseline baseline.json"},
	{line: "code index --check"},
	{line: "remediate preview name-commands"},
	{line: "a2a validate .well-known/agent-card.json"},
}

// session calls every read tool.
func session() string {
	lines := `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"faults","version":"1"}}}` + "\n"
	for arguments, tools := range map[string]string{
		`{}`:                    "surface conformance context_gaps drift proposals remediations eval code_repo_describe code_relations_search lessons_surface lessons_stats",
		`{"fresh":true}`:        "conformance",
		`{"task":"quote"}`:      "code_context",
		`{"paths":["src"]}`:     "code_guidance",
		`{"query":"quote"}`:     "code_files_search code_symbols_search",
		`{"symbol_id":"quote"}`: "code_symbols_get code_tests_for_symbol code_change_impact",
		`{"node_id":"quote"}`:   "code_callgraph_neighborhood",
	} {
		for tool := range strings.FieldsSeq(tools) {
			lines += fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`+"\n", len(lines), tool, arguments)
		}
	}
	return lines
}

// extend adds a paragraph to each file, as a person would.
func extend(names ...string) func(scratch) {
	return func(s scratch) {
		for _, name := range names {
			old, _ := os.ReadFile(s.path(name))
			s.write(files{name: string(old) + "\nNever round a price.\n"})
		}
	}
}

var used files

// inUse returns the example repository after every feature has stored something in it.
func inUse(t *testing.T) files {
	if used == nil {
		s := newScratch(t, read(t, "../../example"))
		s.write(files{".git/HEAD": "ref: refs/heads/main\n", ".git/packed-refs": "", ".git/objects/pack/keep": ""})
		s.write(shared)
		for _, line := range []string{
			"pack add org/acme", "render", "hook install --host claude",
			"code index", "code claim add --symbol quote --text Is-pure.", "code review approve " + claim + " --reason Right.",
			"lessons miss Forgot-the-heaviest-band --surface rates", "mcp install --host claude",
			"a2a card --write --url https://example.com/a2a", "auth activate --key cbk_acme_20981231_team",
			"auth keys create --name first --role viewer", "report --html report.html", "check --write-baseline baseline.json", "assess",
		} {
			s.succeed(command{line: line})
		}
		used = read(t, s.root)
	}
	return maps.Clone(used)
}

// The other tests mean nothing unless the tables hold on a sound repository.
func TestEveryCommandSucceedsWithoutAFault(t *testing.T) {
	s := newScratch(t, inUse(t))
	s.succeed(gates...)
	s.succeed(readers...)
	calls := serve.input
	if out, _ := s.run(serve); strings.Contains(out, `"isError":true`) || strings.Count(out, `"result":`) != strings.Count(calls, "\n") {
		t.Errorf("not every call was answered:\n%.2000s", out)
	}
	tools, _ := s.run(command{line: "mcp tools"})
	for _, line := range strings.Split(strings.TrimSpace(tools), "\n")[1:] {
		if name := strings.Fields(line)[0]; !strings.Contains(calls, `"`+name+`"`) {
			t.Errorf("session does not call %s", name)
		}
	}
	s.succeed(writers...)
}
