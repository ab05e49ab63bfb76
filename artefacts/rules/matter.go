package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
)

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

func yamlList(key string, items []string, quote func(string) string) string {
	if len(items) == 0 {
		return ""
	}
	var quoted []string
	for _, item := range items {
		quoted = append(quoted, quote(item))
	}
	return key + ": [" + strings.Join(quoted, ", ") + "]\n"
}
