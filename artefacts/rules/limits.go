package rules

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// A limit is what front matter takes from a persona.
type limit struct {
	takes hosts.Abilities
	// finer is a key whose list of tools says something that takes does not; "" if there is none.
	finer string
}

// limitOf reads a persona's front matter as its host does.
func limitOf(spelling hosts.Limits, d *document) limit {
	var l limit
	for _, s := range spelling.Switches {
		keys := strings.Split(s.Key, ".")
		if value := d.value(keys[0]).Get(keys[1:]...).String(); sameSetting(value, s.Value) {
			l.takes |= s.Takes
		}
	}
	if list := d.value(spelling.AllowKey); list != nil && list.Kind != data.Null {
		whole, narrowed := toolsOf(list)
		has := hosts.AbilitiesOf(whole)
		l.takes |= hosts.Write &^ has
		if narrowed || has == hosts.Write && !slices.Contains(whole, "*") {
			l.finer = spelling.AllowKey
		}
	}
	denied, narrowed := toolsOf(d.value(spelling.DenyKey))
	for ability, tools := range spelling.Denied {
		if !slices.ContainsFunc(tools, func(tool string) bool { return !slices.Contains(denied, strings.ToLower(tool)) }) {
			l.takes |= ability
		}
	}
	// What we write to take an ability names the tools that remain, and so denies all others.
	if l.takes == 0 && len(denied) > 0 || narrowed && l.takes&hosts.Shell == 0 {
		l.finer = spelling.DenyKey
	}
	return l
}

func sameSetting(value, want string) bool {
	on, isBoolean := front.Booleans[strings.ToLower(value)]
	return strings.EqualFold(value, want) || isBoolean && strconv.FormatBool(on) == want
}

// narrowedTool is a tool with the arguments that it is limited to, as in Bash(git diff:*).
var narrowedTool = lazy.Compile(`[\w/-]+\([^)]*\)`)

// toolsOf returns the tools that a list names whole, in lower case, and whether it names some only in part.
func toolsOf(list *data.Node) (whole []string, narrowed bool) {
	text := strings.ReplaceAll(strings.ToLower(strings.Join(list.Strings(), ",")), "(*)", "")
	return splitWords(narrowedTool().ReplaceAllString(text, "")), narrowedTool.MatchString(text)
}

// block returns a persona's own front matter for one host.
func (s *Source) block(host string) *document {
	entries, _ := layoutFor(host, instructions.PersonaFile).entries(s.extra[host]) // build reports a faulty block
	return &document{entries: entries}
}

// limitIn returns what that block takes from the persona there.
func (s *Source) limitIn(host string) limit {
	return limitOf(hosts.Get(host).Personas.Limits, s.block(host))
}

// setsOwnTools reports whether a host's own file or block says which tools the persona has there.
func (s *Source) setsOwnTools(host string) bool {
	block := s.block(host)
	has := func(key string) bool { return block.get(key) != nil }
	return len(s.filesOf(host)) > 0 || slices.ContainsFunc(hosts.Get(host).Personas.Limits.Keys(), has)
}

// barred returns what a persona must not do in a host. A limit in one host's
// block holds in every other host that has not been given its own.
func (s *Source) barred(host string) (takes hosts.Abilities) {
	if s.ReadOnly {
		return hosts.Write
	}
	if !s.setsOwnTools(host) {
		for other := range s.extra {
			takes |= s.limitIn(other).takes
		}
	}
	return takes
}

// ReadTools are the MCP tools that a read-only persona is given. Each is named, since
// a wildcard would also admit those that write, on a server that allows them.
var ReadTools = strings.Fields(`surface conformance context_gaps drift proposals remediations eval
	code_context code_guidance code_repo_describe code_files_search code_symbols_search code_symbols_get code_relations_search
	code_callgraph_neighborhood code_tests_for_symbol code_change_impact lessons_surface lessons_stats`)

// limitFor returns the front matter that takes from a persona what it is barred from in a host.
// One that was imported gains no tool by being shared.
func (s *Source) limitFor(h *hosts.Host) string {
	limits := h.Personas.Limits
	if !s.ReadOnly || len(s.from) > 0 || limits.WithTools == "" {
		return limits.Spelling[s.barred(h.Name)]
	}
	var tools []string
	for _, name := range ReadTools {
		tools = append(tools, fmt.Sprintf(limits.Tool, name))
	}
	return fmt.Sprintf(limits.WithTools, strings.Join(tools, ", "))
}

var barredFrom = map[hosts.Abilities]string{hosts.Edit: "editing files", hosts.Shell: "running commands", hosts.Write: "writing"}

// warnOfLostLimits says where a host lets a persona do what its source forbids.
func (p *plan) warnOfLostLimits() {
	free := map[string][]string{} // the personas that each warning is about
	for _, o := range p.outputs {
		if o.layout.holds() != Persona || o.imported(o.sources[0]) {
			continue
		}
		s, h := o.sources[0], hosts.Get(o.layout.host)
		note := func(format string, args ...any) {
			warning := fmt.Sprintf(format, args...)
			free[warning] = append(free[warning], s.Name)
		}
		wanted, got := s.barred(h.Name), limitOf(h.Personas.Limits, o.doc).takes
		if got != 0 && h.Personas.Limits.Ignored {
			note("%s does not enforce read-only, so there these personas can still write", h.Title)
		}
		if s.setsOwnTools(h.Name) {
			continue
		}
		if lost := wanted &^ got; lost != 0 {
			note("%s cannot bar a persona only from %s, so there these personas are not barred", h.Title, barredFrom[lost])
		}
		for other := range s.extra {
			if key := s.limitIn(other).finer; key != "" {
				note("%s's %q does not carry over whole to %s; list the tools in a %q block of these personas", other, key, h.Title, h.Name+": |")
			}
		}
	}
	for _, warning := range slices.Sorted(maps.Keys(free)) {
		p.warn("%s: %s", warning, strings.Join(free[warning], ", "))
	}
}
