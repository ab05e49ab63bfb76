// Package hosts holds what is known of each coding agent: which files it
// reads, and how it spells rules, personas and MCP servers.
//
// This file explains a record, and records.go has one for each host; mcp.go and events.go do
// both for servers and for hooks. Other packages ask a record what a host does, and never
// compare its name, so adding a host is adding a record.
package hosts

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// SharedFile holds the always-on text that hosts share.
const SharedFile = "AGENTS.md"

// A Host is one coding agent. Paths start from a project's folder.
type Host struct {
	Name    string // as commands and sources spell it
	Title   string
	Default bool // it is rendered for unless the config names the hosts

	// Seen is the release that was run to learn these facts; "" if the host cannot be run.
	Seen string
	// OnlyRead names the fields, such as "Personas.MaxBody", that come from its documents and from no run.
	OnlyRead []string

	Always   Always
	Imports  Imports
	Rules    Rules
	Personas Personas
	Skills   Skills
	Commands Commands
	Hooks    Hooks
	Events   Events
	MCP      []MCP
}

// Always is the plain files that a host loads whatever the task.
type Always struct {
	Own      []string // the files that we write for it
	Legacy   bool     // those are kept if imported, but a new always-on rule gets a rule file
	Private  string   // a file that its own one imports, for text that the other readers of that one must not get again
	Others   []string // other hosts' files that it loads too
	Personal string   // one user's file, loaded beside the rest
	Override string   // loaded in place of the rest, even if empty

	// Fallback is loaded if the host has no file of its own from the root down to where it starts.
	Fallback string
	// FallbackPerFolder says that, further down, each folder decides that for itself.
	FallbackPerFolder bool

	// Nested is what it loads in a subfolder: from the root down to where it starts, and further down on reading a file there.
	Nested      []string
	OnlyAtStart bool // it loads none further down

	Renamed   Setting // lists names that replace Own and Nested; it is read only when the host starts at the root
	MoreNames Setting // lists names to try in a folder that has none of Own

	MergesCopies bool // of files that are the same byte for byte, it loads one at the start
	LinksTwice   bool // it loads a file once for each name that leads to it
	// Standalone says that some of its clients read only its own files, so shared text is wanted there too.
	Standalone bool

	MaxFileBytes int64 // it skips a larger file
	Cap          Cap
}

// A Setting is a key in a JSON or TOML file. Dots part the keys of nested maps.
type Setting struct{ File, Key string }

// A Cap is how much a host reads of all its always-on files together. It drops the rest.
type Cap struct {
	Bytes   int // 0 if there is none
	Setting     // raises it
}

// Imports is how a host expands an @path in its instructions.
type Imports struct {
	Hops    int      // how many it follows in a row; 0 if it expands none
	InRules bool     // it expands them in rule files too, at the start, whatever the rule's scope
	NotIn   []string // the always-on files in which it expands none
	Once    bool     // a file that it already has is not loaded again
	// BelowStart says that it imports only from the folder that it starts in, and those below.
	BelowStart bool
	// Pointer precedes a path to import it; "" if the host is given a copy of shared text, or reads SharedFile itself.
	Pointer string
	// FromRoot says that the paths in its rule files start from the root, and not from the file's folder.
	FromRoot bool
	// LinkScheme starts a link that only it can follow, from the root.
	LinkScheme string
	// BreaksWords says that it puts an error in the place of any @word that is no file.
	BreaksWords bool
}

// A Folder is where a host keeps files of one kind, at any depth.
type Folder struct {
	Dir      string   // "" if the host has no such files
	Suffixes []string // we write the first
}

// Stem returns a file's name within the folder, without its suffix; "" if it is not one of the folder's files.
func (f Folder) Stem(name string) string {
	rest, inside := strings.CutPrefix(name, f.Dir+"/")
	for _, suffix := range f.Suffixes {
		if n := len(rest) - len(suffix); inside && n > 0 && strings.EqualFold(rest[n:], suffix) {
			return rest[:n]
		}
	}
	return ""
}

// Path returns where the file with that stem is written.
func (f Folder) Path(stem string) string { return path.Join(f.Dir, stem+f.Suffixes[0]) }

// Rules is the files that hold one rule each, with front matter that says when it applies.
type Rules struct {
	Folder
	Skipped string // the suffix of files that people put there, and that it may not load

	ScopeKey  string // holds the globs
	Spelling  Spelling
	Describes bool // a rule has a description

	// A rule with no globs is always on, unless the host has one of these to say so with.
	AlwaysKey  string // a key that is then true
	AlwaysGlob string // a glob that stands alone

	// UnscopedAtStart says that it loads a rule with no globs at the start, though its documents say on request.
	UnscopedAtStart bool

	Nested     bool     // it reads a subfolder's rules on reading a file there
	Others     []string // the hosts whose rule files it reads too
	OtherScope string   // a key that it takes in the place of ScopeKey

	Globs Globs
}

// OnRequest reports whether a rule with no globs waits to be asked for.
func (r Rules) OnRequest() bool { return r.AlwaysKey != "" || r.AlwaysGlob != "" }

// A Spelling is how a host writes several globs.
type Spelling int

// The spellings.
const (
	YAMLList     Spelling = iota
	QuotedCommas          // one YAML string, which is cut at every comma
	BareCommas            // likewise, but no YAML: quotes and braces are part of the pattern
)

// Globs is what a pattern means to a host.
type Globs struct {
	// Gitignore says that it drops a final /**, and reads the rest as a line of a .gitignore, in any case.
	// Otherwise a pattern is for files, a leading / matches nothing, and !a matches all that a does not.
	Gitignore bool
	AtStart   []string // the patterns that make a rule always on

	DepthUnknown bool // it is not settled, or its clients differ on, whether a pattern with no slash looks below the root
	InVSCode     bool // VS Code reads them too: each at any depth, none that starts with ./, and no list
	StrictSets   bool // a pattern with an unclosed [ matches nothing
}

// AlwaysOn reports whether a rule with these patterns is loaded at the start.
func (g Globs) AlwaysOn(patterns []string) bool {
	return slices.ContainsFunc(patterns, func(p string) bool { return slices.Contains(g.AtStart, p) })
}

// Personas is the files that define a host's subagents.
type Personas struct {
	Folder
	Fixed    string   // front matter that we give every persona, unless it came from this host
	Others   []string // the hosts whose personas it offers too, unless it has one of that name
	Required []string
	Only     []string            // if set, it refuses any other key
	Name     string              // a regular expression for the names that it documents
	Choices  map[string][]string // the documented values of a key
	Booleans []string            // the keys that must be true or false
	MaxBody  int                 // in characters
	// DeclaredIn is a TOML file whose "agents" may give a persona's name and description instead.
	DeclaredIn string
	// LooseYAML says that it takes plain text with colons in it, here and in commands.
	LooseYAML  bool
	StrictYAML bool   // it drops a persona whose front matter is not YAML
	Tools      string // a regular expression for the tools that it knows, if it drops a persona that lists another

	Limits Limits
}

// Abilities are the ways in which a persona can change something. They combine with |.
type Abilities int

// The abilities.
const (
	Edit Abilities = 1 << iota
	Shell
	Write = Edit | Shell
)

// Limits is how a host takes abilities from a persona.
type Limits struct {
	// Spelling is the front matter that we write to take them. What has no entry cannot be expressed.
	Spelling map[Abilities]string
	Ignored  bool // it accepts that front matter, and the persona can write all the same

	// WithTools takes both abilities and leaves some of our MCP tools, a list of each in the form of Tool.
	// It is "" if a read-only persona keeps its MCP tools anyway.
	WithTools, Tool string

	AllowKey string                 // lists the only tools that the persona has
	DenyKey  string                 // lists tools that it lacks
	Denied   map[Abilities][]string // the tools that must all be in that list to take an ability
	Switches []Switch
}

// Keys returns the top-level keys that say what a persona may do.
func (l Limits) Keys() []string {
	keys := []string{l.AllowKey, l.DenyKey}
	for _, s := range l.Switches {
		top, _, _ := strings.Cut(s.Key, ".")
		keys = append(keys, top)
	}
	return slices.DeleteFunc(keys, func(key string) bool { return key == "" })
}

// AbilitiesOf returns what the tools, named in lower case, let a persona do.
func AbilitiesOf(tools []string) (has Abilities) {
	for _, tool := range tools {
		set, _, _ := strings.Cut(tool, "/") // VS Code names a tool after its set: edit/editFiles
		has |= toolAbilities[set]
	}
	return has
}

// A Switch is a setting that takes abilities away. Dots part the keys of nested maps.
type Switch struct {
	Key, Value string
	Takes      Abilities
}

// Skills is where a host finds NAME/SKILL.md.
type Skills struct {
	Dir    string   // its own folder
	Others []string // the folders that it reads too
	Loose  bool     // it loads a skill that breaks the Agent Skills specification

	Groups    bool // it looks in their subfolders too
	Nested    bool // it adds a subfolder's skills on reading a file there
	OnlyHere  bool // it looks only in the folder that it starts in, and not in those above
	Namesakes bool // it lists each of two skills that have one name
	Drops     SkillFaults
	Commands  []string // the hosts whose commands it lists as skills
}

// Reads reports whether the host looks for skills in a folder.
func (s Skills) Reads(dir string) bool { return dir == s.Dir || slices.Contains(s.Others, dir) }

// SkillFaults are the faults of a SKILL.md for which a host may drop it. They combine with |.
type SkillFaults int

// The faults.
const (
	NoMatter SkillFaults = 1 << iota // none, not closed, or not first
	NoName
	NoDescription
	LongName
	LongDescription
	BareColon // in a value with no quotes
	BadYAML   // any other fault of syntax
	HintList  // argument-hint is a list
	KeyTwice
	ByteOrderMark
)

// Commands is the files that define a host's slash commands.
type Commands struct{ Folder }

// Hooks is the commands that a host runs on events.
type Hooks struct {
	Files        []string // patterns, as for path.Match
	FromSettings bool     // a script's path may start from the folder of that file
}

// In reports whether a file, named from its project's folder, may hold hooks.
func (h Hooks) In(name string) bool {
	return slices.ContainsFunc(h.Files, func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	})
}

// Get returns the host of that name. For any other name the record is blank.
func Get(name string) *Host {
	for _, h := range All {
		if h.Name == name {
			return h
		}
	}
	return &Host{}
}

// Names returns the name of every host, sorted.
func Names() []string { return names(func(*Host) bool { return true }) }

// Defaults returns the names of the default hosts, sorted.
func Defaults() []string { return names(func(h *Host) bool { return h.Default }) }

func names(keep func(*Host) bool) []string {
	var kept []string
	for _, h := range All {
		if keep(h) {
			kept = append(kept, h.Name)
		}
	}
	slices.Sort(kept)
	return kept
}

// Parse returns the hosts that a person named: in lower case, sorted, and each once.
func Parse(typed []string) ([]string, error) {
	var parsed []string
	for _, name := range typed {
		h := Get(strings.ToLower(strings.TrimSpace(name)))
		if h.Name == "" {
			return nil, fmt.Errorf("unknown host %q (the hosts are %s)", name, strings.Join(Names(), ", "))
		}
		parsed = append(parsed, h.Name)
	}
	slices.Sort(parsed)
	return slices.Compact(parsed), nil
}
