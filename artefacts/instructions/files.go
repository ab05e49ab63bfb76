// Package instructions finds a repository's instruction files, follows their
// imports, and works out what a host loads. It only reads, and asks package
// hosts what each host does.
//
//	files.go      says what a path is to a host; begin at Find
//	resolve.go    follows links; list.go lists folders, and reader.go reads files, through them
//	scope.go      says when a rule file applies, and globs.go to which files
//	imports.go    follows @imports
//	load.go       says what a host loads, and cap.go what it drops
//	skills.go     says which skills it lists
//	explain.go    puts those together; begin at Explain
//	passages.go   finds what arrives twice, in the texts that paragraphs.go cuts up
//	unreached.go  finds what never arrives
package instructions

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/packs"
)

// Where the sources are.
const (
	RulesDir    = artefacts.Dir + "/rules"
	PersonasDir = artefacts.Dir + "/personas"
	SkillsDir   = artefacts.Dir + "/skills"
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

// IsRule reports whether such a file holds rules: it is always on, scoped, or the source of either.
func (k Kind) IsRule() bool { return k == Always || k == Scoped || k == RuleSource }

// File is one file that instructs or configures an agent.
type File struct {
	Path   string
	Host   string // whose it is; "" if it is no one host's
	Kind   Kind
	Nested bool // it belongs to a subfolder, not to the root
}

// Home returns the folder that a file is about: its own, or the one that holds the host's folder.
func (f File) Home() string {
	home, _, _ := split(f.Path)
	return path.Clean(home)
}

// Find returns the repository's own instruction and agent files, in path order.
func Find(tree *artefacts.Tree) []File {
	files := []File{}
	for _, name := range tree.Files {
		if home, host, kind := split(name); kind != 0 && !inOtherProject(tree, home) {
			files = append(files, File{name, host, kind, home != ""})
		}
	}
	return files
}

// FileAt is Find for one path, which need not exist. The Kind is 0 if it is no such file.
func FileAt(name string) File { return cmp.Or(Find(&artefacts.Tree{Files: []string{name}})...) }

// configNames has the hosts' MCP configurations, some of which start with no dot.
var configNames = func() map[string]bool {
	names := map[string]bool{}
	for _, h := range hosts.All {
		for _, m := range h.MCP {
			names[m.File], names[m.Else] = true, true
		}
	}
	return names
}()

// split tries a path from each of its folders down, since any folder may have instructions.
// home is "" or ends in a slash.
func split(name string) (home, host string, kind Kind) {
	for rest := name; ; {
		first, below, more := strings.Cut(rest, "/")
		if strings.HasPrefix(first, ".") || !more && (strings.HasSuffix(first, ".md") || configNames[first]) {
			if host, kind := kindOf(rest); kind != 0 {
				return name[:len(name)-len(rest)], host, kind
			}
		}
		if !more {
			return name[:len(name)-len(rest)], "", 0
		}
		rest = below
	}
}

// Rendered returns the host and kind of a file at the root that we could render, and no kind for any other path.
func Rendered(name string) (host string, kind Kind) {
	if !storable(name) {
		return "", 0
	}
	for _, h := range hosts.All {
		switch {
		case slices.Contains(h.Always.Own, name), name == h.Always.Private:
			return h.Name, Always
		case h.Rules.Stem(name) != "":
			return h.Name, Scoped
		case h.Personas.Stem(name) != "":
			return h.Name, PersonaFile
		}
	}
	return "", 0
}

// storable reports whether a path means the same in a stored file and on every system.
func storable(name string) bool { return fs.ValidPath(name) && !strings.Contains(name, `\`) }

// kindOf reads a path that starts from a project's folder.
func kindOf(name string) (string, Kind) {
	name = packs.AsOwn(name)
	if host, kind := Rendered(name); kind != 0 {
		return host, kind
	}
	in := func(dir, suffix string) bool {
		return strings.HasPrefix(name, dir+"/") && strings.HasSuffix(name, suffix)
	}
	for _, h := range hosts.All {
		switch {
		case name == h.Always.Personal, name == h.Always.Override:
			return h.Name, Always
		case h.Rules.Skipped != "" && in(h.Rules.Dir, h.Rules.Skipped):
			return h.Name, Scoped
		case in(h.Skills.Dir, "/SKILL.md"):
			return h.Name, Skill
		case h.Commands.Stem(name) != "":
			return h.Name, Command
		case slices.ContainsFunc(h.MCP, func(m hosts.MCP) bool { return m.File == name || m.Else == name }):
			return h.Name, MCPConfig
		case h.Hooks.In(name):
			return h.Name, Settings
		}
	}
	switch {
	case in(hosts.SharedSkills, "/SKILL.md"), in(SkillsDir, "/SKILL.md"):
		return "", Skill
	case in(RulesDir, ".md"):
		return "", RuleSource
	case in(PersonasDir, ".md"):
		return "", PersonaSource
	}
	return "", 0
}

func inOtherProject(tree *artefacts.Tree, dir string) bool {
	dir = path.Clean(dir)
	if filekind.In(dir, filekind.Vendored|filekind.Fixture|filekind.Asset) {
		return true
	}
	for ; dir != "."; dir = path.Dir(dir) {
		if tree.HasDir(dir + "/" + artefacts.Dir) {
			return true
		}
	}
	return false
}

// UsedHosts returns the hosts that the config names, or else those whose files the repository has.
func UsedHosts(repo *artefacts.Repo, tree *artefacts.Tree) []string {
	config, _ := repo.Config() // a damaged one names no host
	if names, _ := hosts.Parse(config.Hosts); len(names) > 0 {
		return names
	}
	var names []string
	for _, f := range Find(tree) {
		if f.Host != "" && !f.Nested {
			names = append(names, f.Host)
		}
	}
	for _, name := range HostFiles(repo) { // the tree does not enter linked folders
		if host, _ := Rendered(name); !repo.Ignored(name, false) {
			names = append(names, host)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
