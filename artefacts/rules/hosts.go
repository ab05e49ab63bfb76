package rules

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
)

// agentsFile holds the always-on text that every host shares.
const agentsFile = "AGENTS.md"

const copilotFile = ".github/copilot-instructions.md"

// A host is one coding agent.
type host struct {
	id      string
	always  []string // its plain always-on files; a rule goes to the first, unless another was imported
	legacy  bool     // those files are kept if imported, but new always-on rules get a file each
	pointer string   // what precedes the path of AGENTS.md to import it; "" if the host needs no import
	reads   []string // other hosts' always-on files that it loads too
	imports bool     // it expands @imports
}

var hosts = []host{
	{id: "claude", always: []string{"CLAUDE.md", ".claude/CLAUDE.md"}, pointer: "@", imports: true},
	{id: "codex", always: []string{agentsFile}},
	{id: "copilot", always: []string{copilotFile}, reads: []string{agentsFile, "CLAUDE.md"}, imports: true},
	{id: "cursor", always: []string{".cursorrules"}, legacy: true, reads: []string{agentsFile, "CLAUDE.md"}},
	{id: "gemini", always: []string{"GEMINI.md"}, pointer: "@./", imports: true},
}

// defaultHosts are rendered for unless the config says otherwise.
var defaultHosts = []string{"claude", "codex", "copilot", "cursor"}

// A layout is where a host keeps one kind of file, and how it spells it.
type layout struct {
	host     string
	kind     Kind
	dir      string
	suffixes []string             // we write the first
	matter   func(*Source) string // the front matter that we model
	scopeKey string               // the key that holds a rule's globs
}

// plain reports whether the file is only text, which may come from many sources.
func (l *layout) plain() bool { return l.kind == Always }

func (l *layout) toml() bool { return slices.Contains(l.suffixes, ".toml") }

// layouts has the files that hold one source each. A host with no row for
// scoped rules gets a list of them in its always-on file.
var layouts = []*layout{
	{"claude", Scoped, ".claude/rules", []string{".md"}, claudeRule, "paths"},
	{"copilot", Scoped, ".github/instructions", []string{".instructions.md"}, copilotRule, "applyTo"},
	{"cursor", Scoped, ".cursor/rules", []string{".mdc"}, cursorRule, "globs"},
	{"claude", PersonaFile, ".claude/agents", []string{".md"}, yamlPersona("tools: Read, Grep, Glob"), ""},
	{"codex", PersonaFile, ".codex/agents", []string{".toml"}, codexPersona, ""},
	{"copilot", PersonaFile, ".github/agents", []string{".agent.md", ".md"}, yamlPersona("tools: [read, search]"), ""},
	{"cursor", PersonaFile, ".cursor/agents", []string{".md"}, yamlPersona("readonly: true"), ""},
	{"gemini", PersonaFile, ".gemini/agents", []string{".md"}, yamlPersona("tools: [read_file, grep_search, glob, list_directory]"), ""},
}

func claudeRule(s *Source) string {
	if len(s.Globs) == 0 {
		return ""
	}
	text := "paths:\n"
	for _, g := range s.Globs {
		text += "  - " + strconv.Quote(g) + "\n"
	}
	return text
}

func copilotRule(s *Source) string {
	text := yamlKey("description", s.Description)
	switch {
	case s.AlwaysOn():
		text += "applyTo: \"**\"\n"
	case len(s.Globs) > 0:
		text += "applyTo: " + strconv.Quote(commaGlobs(s.Globs)) + "\n"
	}
	return text
}

// cursorRule leaves the globs bare, because Cursor takes quotes for part of the pattern.
func cursorRule(s *Source) string {
	text := yamlKey("description", s.Description)
	if len(s.Globs) > 0 {
		text += "globs: " + commaGlobs(s.Globs) + "\n"
	}
	return text + fmt.Sprintf("alwaysApply: %t\n", s.AlwaysOn())
}

func yamlPersona(readOnly string) func(*Source) string {
	return func(s *Source) string {
		text := yamlKey("name", s.Name) + yamlKey("description", s.summary())
		if s.ReadOnly {
			text += readOnly + "\n"
		}
		return text
	}
}

func codexPersona(s *Source) string {
	text := "name = " + data.QuoteTOML(s.Name) + "\ndescription = " + data.QuoteTOML(s.summary()) + "\n"
	if s.ReadOnly {
		text += "sandbox_mode = \"read-only\"\n"
	}
	return text
}

// yamlKey returns one line of front matter, or none if the value is empty.
func yamlKey(key, value string) string {
	if value == "" {
		return ""
	}
	return key + ": " + data.QuoteYAML(value) + "\n"
}

// commaGlobs joins patterns for a host that splits at every comma, even inside braces.
func commaGlobs(globs []string) string {
	var all []string
	for _, g := range globs {
		all = append(all, glob.Expand(g)...)
	}
	return strings.Join(all, ",")
}

// hostIDs returns every host's name.
func hostIDs() []string {
	var ids []string
	for _, h := range hosts {
		ids = append(ids, h.id)
	}
	return ids
}

// CheckHosts returns the named hosts in lower case and in order, each once.
func CheckHosts(names []string) ([]string, error) {
	var ids []string
	for _, name := range names {
		h := findHost(strings.ToLower(strings.TrimSpace(name)))
		if h == nil {
			return nil, fmt.Errorf("unknown host %q (the hosts are %s)", name, strings.Join(hostIDs(), ", "))
		}
		ids = append(ids, h.id)
	}
	return union(ids), nil
}

// union returns the items of the lists, sorted, each once.
func union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

func findHost(id string) *host {
	if i := slices.IndexFunc(hosts, func(h host) bool { return h.id == id }); i >= 0 {
		return &hosts[i]
	}
	return nil
}

// configuredHosts returns the hosts of a source that names none.
func configuredHosts(config artefacts.Config) ([]string, error) {
	if len(config.Hosts) == 0 {
		return defaultHosts, nil
	}
	ids, err := CheckHosts(config.Hosts)
	if err != nil {
		return nil, &artefacts.Error{Path: artefacts.ConfigPath, Cause: `"hosts" names an ` + err.Error(), Remedy: "correct or remove it"}
	}
	return ids, nil
}

// layoutFor returns how a host keeps a kind of file, or nil if it has no such file.
func layoutFor(host string, kind Kind) *layout {
	if i := slices.IndexFunc(layouts, func(l *layout) bool { return l.host == host && l.kind == kind }); i >= 0 {
		return layouts[i]
	}
	return nil
}

// layoutOf returns the layout of the file at name, or nil if it is no file that we render.
// Paths from a source or the lock pass through here, so neither can name any other file.
func layoutOf(name string) *layout {
	if !fs.ValidPath(name) || strings.Contains(name, `\`) {
		return nil
	}
	for _, h := range hosts {
		if slices.Contains(h.always, name) {
			return &layout{host: h.id, kind: Always}
		}
	}
	for _, l := range layouts {
		if l.stem(name) != "" {
			return l
		}
	}
	return nil
}

// stem returns a file's name within the layout, without the suffix; "" if it is not in the layout.
func (l *layout) stem(name string) string {
	rest, ok := strings.CutPrefix(name, l.dir+"/")
	for _, suffix := range l.suffixes {
		if n := len(rest) - len(suffix); ok && n > 0 && strings.EqualFold(rest[n:], suffix) {
			return rest[:n]
		}
	}
	return ""
}

func (l *layout) path(stem string) string { return path.Join(l.dir, stem+l.suffixes[0]) }
