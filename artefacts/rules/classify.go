package rules

import (
	"path"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
)

// Kind says what a file is to the agent that reads it.
type Kind int

// The kinds of file.
const (
	Always Kind = iota + 1 // plain text, loaded at the start or on entering its folder
	Scoped                 // a rule file, whose front matter says when it applies
	PersonaFile
	Skill
	Command
	MCPConfig
	Settings
	RuleSource
	PersonaSource
)

// File is one file that instructs or configures an agent.
type File struct {
	Path   string
	Host   string // "" if it is no one host's
	Kind   Kind
	Nested bool // it belongs to a subfolder, not to the root
}

// otherFiles are the files that hosts read and we do not render.
var otherFiles = []struct {
	pattern, host string
	kind          Kind
}{
	{"CLAUDE.local.md", "claude", Always},
	{"AGENTS.override.md", "codex", Always},
	{".cursor/rules/**/*.md", "cursor", Scoped},
	{".claude/skills/**/SKILL.md", "claude", Skill},
	{".codex/skills/**/SKILL.md", "codex", Skill},
	{".github/skills/**/SKILL.md", "copilot", Skill},
	{".cursor/skills/**/SKILL.md", "cursor", Skill},
	{".gemini/skills/**/SKILL.md", "gemini", Skill},
	{".agents/skills/**/SKILL.md", "", Skill},
	{".claude/commands/**/*.md", "claude", Command},
	{".github/prompts/**/*.prompt.md", "copilot", Command},
	{".cursor/commands/**/*.md", "cursor", Command},
	{".gemini/commands/**/*.toml", "gemini", Command},
	{".mcp.json", "claude", MCPConfig},
	{".codex/config.toml", "codex", MCPConfig},
	{".vscode/mcp.json", "copilot", MCPConfig},
	{".github/mcp.json", "copilot", MCPConfig},
	{".cursor/mcp.json", "cursor", MCPConfig},
	{".gemini/settings.json", "gemini", MCPConfig},
	{".claude/settings.json", "claude", Settings},
	{".claude/settings.local.json", "claude", Settings},
	{".cursor/hooks.json", "cursor", Settings},
	{RulesDir + "/**/*.md", "", RuleSource},
	{personasDir + "/**/*.md", "", PersonaSource},
}

// Classify returns the repository's own instruction and agent files, in path order.
func Classify(tree *artefacts.Tree) []File {
	var files []File
	for _, name := range tree.Files {
		if f, ok := classify(tree, name); ok {
			files = append(files, f)
		}
	}
	return files
}

// classify tries the path from each of its folders down, since any folder may have instructions.
func classify(tree *artefacts.Tree, name string) (File, bool) {
	for rest := name; ; {
		dir := name[:len(name)-len(rest)]
		folder, below, more := strings.Cut(rest, "/")
		if strings.HasPrefix(folder, ".") || !more && strings.HasSuffix(folder, ".md") {
			if host, kind := kindOf(rest); kind != 0 {
				return File{name, host, kind, dir != ""}, !inOtherProject(tree, dir)
			}
		}
		if !more {
			return File{}, false
		}
		rest = below
	}
}

func kindOf(name string) (string, Kind) {
	if l := layoutOf(name); l != nil {
		return l.host, l.kind
	}
	for _, other := range otherFiles {
		if name[0] == other.pattern[0] && glob.Match(other.pattern, name) {
			return other.host, other.kind
		}
	}
	return "", 0
}

func inOtherProject(tree *artefacts.Tree, dir string) bool {
	if filekind.In(dir, filekind.Vendored|filekind.Fixture|filekind.Asset) {
		return true
	}
	for dir = path.Clean(dir); dir != "."; dir = path.Dir(dir) {
		if tree.HasDir(dir + "/" + artefacts.Dir) {
			return true
		}
	}
	return false
}

// UsedHosts returns the hosts that the config names, or else those whose files the repository has.
func UsedHosts(repo *artefacts.Repo, tree *artefacts.Tree) []string {
	if config, err := repo.Config(); err == nil && len(config.Hosts) > 0 {
		if ids, err := configuredHosts(config); err == nil {
			return ids
		}
	}
	var ids []string
	for _, f := range Classify(tree) {
		if f.Host != "" && !f.Nested {
			ids = append(ids, f.Host)
		}
	}
	for _, name := range hostFiles(repo) { // the tree does not enter linked folders
		if !repo.Ignored(name, false) {
			ids = append(ids, layoutOf(name).host)
		}
	}
	return union(ids)
}

// Scope says when a rule applies: to the files that its globs match, always,
// or, with neither, only when asked for. A nested file applies to its folder.
func Scope(repo *artefacts.Repo, f File) (globs []string, always bool, err error) {
	switch f.Kind {
	case Always:
		return nil, true, nil
	case RuleSource:
		text, err := readThrough(repo, f.Path)
		if err != nil {
			return nil, false, err
		}
		s, err := parseSource(f.Path, text)
		if err != nil {
			return nil, false, err
		}
		return s.Globs, s.AlwaysOn(), nil
	case Scoped:
		l := layoutFor(f.Host, Scoped)
		if !strings.HasSuffix(strings.ToLower(f.Path), l.suffixes[0]) {
			return nil, false, nil
		}
		text, err := readThrough(repo, f.Path)
		if err != nil {
			return nil, false, err
		}
		doc, err := l.parse(f.Path, text)
		if err != nil {
			return nil, false, err
		}
		s := l.model(doc)
		return s.Globs, s.AlwaysOn(), nil
	}
	return nil, false, nil
}
