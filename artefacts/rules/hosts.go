package rules

import (
	"io/fs"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
)

const agentsFile = hosts.SharedFile

// A layout is one host's files of one kind.
type layout struct {
	hosts.Folder
	host     string
	kind     instructions.Kind
	scopeKey string   // the key that holds a rule's globs
	linked   []string // the other hosts that read the same rule file through a link
}

// layouts has a row for each kind of file that a host has. A host with no
// scoped rules gets a list of them in its always-on file.
var layouts = func() (all []*layout) {
	for _, h := range hosts.All {
		all = append(all, &layout{host: h.Name, kind: instructions.Always})
		if h.Rules.Dir != "" {
			all = append(all, &layout{h.Rules.Folder, h.Name, instructions.Scoped, h.Rules.ScopeKey, nil})
		}
		all = append(all, &layout{h.Personas.Folder, h.Name, instructions.PersonaFile, "", nil})
	}
	return all
}()

// layoutFor returns how a host keeps a kind of file, or nil if it has no such file.
func layoutFor(host string, kind instructions.Kind) *layout {
	if i := slices.IndexFunc(layouts, func(l *layout) bool { return l.host == host && l.kind == kind }); i >= 0 {
		return layouts[i]
	}
	return nil
}

// layoutOf returns the layout of the file at name, or nil if it is no file that we render.
// Paths from a source or the lock pass through here, so neither can name any other file.
func layoutOf(name string) *layout { return layoutFor(instructions.Rendered(name)) }

// alsoAt returns the layout of a file that a link gives another name.
func (l *layout) alsoAt(name string) *layout {
	host, kind := instructions.Rendered(name)
	known := host == l.host || slices.Contains(l.linked, host)
	if kind != instructions.Scoped || l.kind != kind || known {
		return l
	}
	wider := *l
	wider.linked = union(l.linked, []string{host})
	return &wider
}

// plain reports whether the file is only text, which may come from many sources.
func (l *layout) plain() bool { return l.kind == instructions.Always }

func (l *layout) toml() bool { return slices.Contains(l.Suffixes, ".toml") }

// holds returns the kind of source that the file is made from.
func (l *layout) holds() Kind {
	if l.kind == instructions.PersonaFile {
		return Persona
	}
	return Rule
}

// union returns the items of the lists, sorted, each once.
func union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

func isAlwaysFile(name string) bool {
	l := layoutOf(name)
	return l != nil && l.plain()
}

// outputLayout is layoutOf, which also knows the always-on files of subfolders, and the files of skills.
func outputLayout(name string) *layout {
	if l := layoutOf(name); l != nil {
		return l
	}
	if !fs.ValidPath(name) || strings.Contains(name, `\`) {
		return nil
	}
	if instructions.SkillCopyDir(name) != "" {
		return skillLayout
	}
	f := instructions.FileAt(name)
	if atHome := strings.TrimPrefix(name, f.Home()+"/"); f.Kind != 0 && isAlwaysFile(atHome) {
		return layoutOf(atHome)
	}
	return nil
}
