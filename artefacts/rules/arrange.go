package rules

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
)

// An arrangement chooses the always-on files for each rule, so that each host
// gets it once. Hosts read one another's files, so the choice depends on who else is there.
// Each host takes the first row that applies:
//
//	it reads a file that already has the rule    nothing more
//	AGENTS.md has the rule, and it can import    a line in its own file that imports AGENTS.md
//	otherwise                                    a copy, in the file that ownFile chooses
type arrangement struct {
	*plan
	used      []*hosts.Host        // the configured hosts, and those that a rule names
	shared    bool                 // some always-on rule is for every host
	importers map[string][]*Source // by always-on file: the rules that import it
	readersOf map[string][]string
	mirror    *hosts.Host              // its own file is an exact copy of AGENTS.md; may be nil
	pointers  map[*hosts.Host][]string // what each host's own file must import
}

// arranges reports whether text may leave the files that it was imported from.
// Until a rule adds to some host's always-on files, or the config asks, no byte changes.
func (p *plan) arranges() bool {
	addsText := func(s *Source) bool {
		adds := func(id string) bool { return len(s.filesOf(id)) == 0 && !s.hasRuleFile(hosts.Get(id)) }
		return s.Body != "" && (len(s.Hosts) == 0 || slices.ContainsFunc(s.Hosts, adds))
	}
	return p.config.Arrange || slices.ContainsFunc(p.sources.Rules, addsText)
}

func newArrangement(p *plan) *arrangement {
	a := &arrangement{plan: p, importers: map[string][]*Source{}, readersOf: map[string][]string{}, pointers: map[*hosts.Host][]string{}}
	for _, id := range p.usedHosts() {
		a.used = append(a.used, hosts.Get(id))
	}
	always := slices.DeleteFunc(slices.Clone(p.sources.Rules), func(s *Source) bool { return !s.AlwaysOn() || s.Body == "" })
	for _, s := range always {
		a.shared = a.shared || len(s.Hosts) == 0
		for _, name := range s.imports() {
			a.importers[name] = append(a.importers[name], s)
		}
	}
	for _, h := range hosts.All {
		wanted := func(s *Source) bool {
			had := len(s.filesOf(h.Name)) > 0 && slices.Contains(a.used, h)
			return (had || p.config.CopilotInstructions) && goesToShared(s, union(s.Hosts, a.loadedBy(s.from)))
		}
		if h.Always.Standalone && slices.ContainsFunc(always, wanted) {
			a.mirror = h
		}
	}
	return a
}

// goesToShared reports whether text for these hosts belongs in AGENTS.md.
func goesToShared(s *Source, audience []string) bool {
	return len(s.Hosts) == 0 || slices.ContainsFunc(audience, func(id string) bool { return hosts.Get(id).Always.Own[0] == agentsFile })
}

// filesFor returns the files that give a rule, or the line that lists it, to
// the named hosts. A host that loaded it where it was imported from keeps it too.
func (a *arrangement) filesFor(s *Source, named []string) []string {
	var files, served []string
	add := func(name string) { files, served = append(files, name), append(served, a.readers(name)...) }
	audience, signpost := named, a.isSignpost(s)
	if s.AlwaysOn() && !signpost {
		audience = slices.Concat(named, a.loadedBy(s.from))
	}
	followsCopy := signpost && a.shared && !a.pointsInWords(s) // into the file that has its host's copy of the shared text
	// The mirror's only other place is a rule file, which it would load in full, unasked.
	listedInMirror := !s.AlwaysOn() && a.mirror != nil && slices.Contains(named, a.mirror.Name)
	if (goesToShared(s, audience) || listedInMirror) && !a.unmanaged(agentsFile) {
		add(agentsFile)
	}
	for _, id := range audience {
		switch h := hosts.Get(id); {
		case slices.Contains(served, id):
		case h.Imports.Pointer != "" && slices.Contains(files, agentsFile):
			a.pointers[h], served = union(a.pointers[h], []string{agentsFile}), append(served, id)
		default:
			barred := slices.Concat(named, served)
			if followsCopy && h.Imports.Pointer == "" {
				barred = a.readers(agentsFile)
			}
			name := a.ownFile(s, h, barred)
			if add(name); name == h.Always.Private {
				a.pointers[h] = union(a.pointers[h], []string{name})
			}
		}
	}
	// A link is one more name for a file, and the text was written for that name.
	for _, name := range s.from {
		if slices.ContainsFunc(files, func(file string) bool { return a.reader.SameFile(file, name) }) {
			files = append(files, name)
		}
	}
	return files
}

// ownFile chooses one of a host's files. None of the other hosts in barred may read it, as they get the rule elsewhere.
func (a *arrangement) ownFile(s *Source, h *hosts.Host, barred []string) string {
	others := func(name string) []string {
		return slices.DeleteFunc(slices.Clone(a.readers(name)), func(id string) bool { return id == h.Name })
	}
	alone := func(name string) bool { return len(others(name)) == 0 }
	free := func(name string) bool {
		taken := h == a.mirror && name == h.Always.Own[0]
		return name != "" && !taken && !slices.ContainsFunc(others(name), func(id string) bool { return slices.Contains(barred, id) })
	}
	own := a.committable(h.Always.Own)
	if h.Always.Legacy || h == a.mirror {
		own = []string{h.Rules.Path(s.Name)}
	}
	imported := slices.DeleteFunc(slices.Clone(own), func(name string) bool { return !a.origins[name] })
	for _, choice := range []struct {
		names []string
		fits  func(string) bool
	}{
		{s.filesOf(h.Name), free},                              // where it was
		{slices.Concat(imported, own), alone},                  // where no other host looks
		{slices.Concat(own, []string{h.Always.Private}), free}, // where no other host gets it twice
	} {
		if i := slices.IndexFunc(choice.names, choice.fits); i >= 0 {
			return choice.names[i]
		}
	}
	return own[0] // twice is better than never
}

// committable leaves out those of a host's files that no other clone would get, if the first can stand in for them.
func (a *arrangement) committable(own []string) []string {
	if len(own) < 2 || a.unmanaged(own[0]) || a.repo.IgnoredInEveryClone(own[0]) {
		return own
	}
	return slices.DeleteFunc(slices.Clone(own), a.repo.IgnoredInEveryClone)
}

// finish adds what is no rule's own: the lines that import a file, and the copy of AGENTS.md.
func (a *arrangement) finish() error {
	agents := a.byName[agentsFile]
	for _, h := range a.used {
		if len(a.pointers[h]) == 0 {
			continue
		}
		o, err := a.output(h.Always.Own[0])
		if err != nil {
			return err
		}
		for _, name := range a.pointers[h] {
			imports := func(s *Source) bool { return slices.Contains(s.imports(), name) }
			if o != nil && a.byName[name] != nil && !slices.ContainsFunc(o.sources, imports) {
				o.point(h, name)
			}
		}
	}
	if a.mirror == nil || agents == nil {
		return nil
	}
	o, err := a.output(a.mirror.Always.Own[0])
	if o != nil && o != agents {
		o.sources, o.listed, o.twin, agents.twin = agents.sources, agents.listed, agents, o
	}
	return err
}

// point makes an output import a file.
func (o *output) point(h *hosts.Host, name string) {
	o.pointer = strings.TrimSpace(o.pointer + "\n" + h.Imports.Pointer + relative(path.Dir(o.name), name))
}
