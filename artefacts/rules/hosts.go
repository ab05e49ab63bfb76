package rules

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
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

// matter returns the front matter that we model.
func (l *layout) matter(s *Source) string {
	h := hosts.Get(l.host)
	if l.kind == instructions.Scoped {
		text := scopeMatter(h, s)
		if h.Rules.Describes {
			text = yamlKey("description", s.Description) + text
		}
		for _, id := range l.linked {
			text += scopeMatter(hosts.Get(id), s)
		}
		return text
	}
	text := yamlKey("name", s.Name) + yamlKey("description", s.summary())
	if l.toml() {
		text = "name = " + data.QuoteTOML(s.Name) + "\ndescription = " + data.QuoteTOML(s.summary()) + "\n"
	}
	if h.Personas.Fixed != "" && len(s.filesOf(h.Name)) == 0 {
		text += h.Personas.Fixed + "\n"
	}
	if limit := s.limitFor(h); limit != "" {
		text += limit + "\n"
	}
	return text
}

// globsFor returns a rule's globs as one host needs them. The host that it was imported from gets them as they are.
func (s *Source) globsFor(h *hosts.Host) (globs, widened []string) {
	if len(s.filesOf(h.Name)) > 0 {
		return s.Globs, nil
	}
	return instructions.Translate(h.Rules.Globs, s.Globs)
}

// scopeMatter returns the keys that tell a host when a rule applies.
func scopeMatter(h *hosts.Host, s *Source) string {
	rules, text := h.Rules, ""
	globs, _ := s.globsFor(h)
	if s.AlwaysOn() && rules.AlwaysGlob != "" {
		globs = []string{rules.AlwaysGlob}
	}
	switch {
	case len(globs) == 0:
	case rules.Spelling == hosts.QuotedCommas:
		text += rules.ScopeKey + ": " + strconv.Quote(commaGlobs(globs)) + "\n"
	case rules.Spelling == hosts.BareCommas:
		text += rules.ScopeKey + ": " + commaGlobs(globs) + "\n"
	default:
		text += rules.ScopeKey + ":\n"
		for _, g := range globs {
			text += "  - " + strconv.Quote(g) + "\n"
		}
	}
	if rules.AlwaysKey != "" {
		text += fmt.Sprintf("%s: %t\n", rules.AlwaysKey, s.AlwaysOn())
	}
	return text
}

// warnOfGlobs says where a host gives a rule for other files than its globs name.
func (p *plan) warnOfGlobs() {
	for _, o := range p.outputs {
		if o.layout.kind != instructions.Scoped {
			continue
		}
		s := o.sources[0]
		for _, id := range append([]string{o.layout.host}, o.layout.linked...) {
			h := hosts.Get(id)
			globs, widened := s.globsFor(h)
			for _, why := range widened {
				p.warn("%s: %s %s, so it gets the rule for more files", s.Path, h.Title, why)
			}
			if i := slices.IndexFunc(globs, func(g string) bool { return instructions.NeverMatches(h.Rules.Globs, g) }); i >= 0 {
				right, _ := instructions.Translate(h.Rules.Globs, globs[i:i+1])
				p.warn("%s: %s matches no file with %s; write %s", s.Path, h.Title, globs[i], strings.Join(right, ", "))
			}
			written, _ := instructions.Scope(h.Rules, &front.Doc{Entries: o.doc.entries})
			if len(s.filesOf(id)) > 0 && len(written) > 0 && !instructions.SameGlobs(written, globs) {
				p.warn("%s: %s does not follow its globs, as a host's block sets %q; delete that line to let it", s.Path, h.Title, h.Rules.ScopeKey)
			}
		}
	}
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

// union returns the items of the lists, sorted, each once.
func union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// configuredHosts returns the hosts of a source that names none.
func configuredHosts(config artefacts.Config) ([]string, error) {
	if len(config.Hosts) == 0 {
		return hosts.Defaults(), nil
	}
	ids, err := hosts.Parse(config.Hosts)
	if err != nil {
		return nil, &artefacts.Error{Path: artefacts.ConfigPath, Cause: `"hosts" names an ` + err.Error(), Remedy: "correct or remove it"}
	}
	return ids, nil
}

// listed reports whether one of the config's patterns names a file, or a folder above it.
func listed(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.Trim(path.Clean(strings.ReplaceAll(pattern, `\`, "/")), "/")
		return glob.Match(pattern, name) || glob.Match(pattern+"/**", name)
	})
}
