package rules

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/servers"
)

// A plan is every host file that the sources make. Nothing is written to make one.
type plan struct {
	*view
	config  artefacts.Config
	hosts   []string
	sources *Sources
	origins map[string]bool // the host files that rules were imported from

	arranged bool      // text may leave the files that it was imported from
	nested   []*Source // the files in subfolders that outputs are copies of
	copies   []string  // the files in subfolders that have our banner, and those of copied skills

	skillDirs  []string           // the skills that have copies
	skillFiles map[string]*Source // and their files, by path

	servers []servers.Server
	entries []*output // theirs, in the hosts' configurations

	outputs  []*output          // by name
	byReal   map[string]*output // links make several names one file
	byName   map[string]*output
	warnings []string
}

// An output is one host file.
type output struct {
	name    string   // where a host looks for it
	real    string   // where it is, through any link
	names   []string // every name that leads to it
	layout  *layout
	sources []*Source // whose text it holds
	listed  []*Source // scoped rules that it only points to
	pointer string    // the lines that import other files, if it needs any
	origin  string    // what its banner names, if that is not the folder of rules
	twin    *output   // a file that must have the same bytes, for a host to load only one of them

	entry *serverEntry // set if it is not a whole file

	included  []string          // the files whose text stands in the place of an import
	spellings map[string]string // of a skill's file: the links that were rewritten, and how its source has each

	parts []part
	doc   *document
	text  string
}

// A part is a stretch of an output's body.
type part struct {
	source *Source // nil for text that we make
	text   string
	body   string // the source's own text, before its links were moved

	included []inclusion
}

// readPlan plans the sources that are on disk.
func readPlan(repo *artefacts.Repo) (*plan, error) {
	config, err := repo.Config()
	if err != nil {
		return nil, err
	}
	v := newView(repo)
	sources, err := v.readSources()
	if err != nil {
		return nil, err
	}
	return newPlan(v, config, sources)
}

func newPlan(v *view, config artefacts.Config, sources *Sources) (*plan, error) {
	p := &plan{view: v, config: config, sources: sources,
		byReal: map[string]*output{}, byName: map[string]*output{}, origins: map[string]bool{}, skillFiles: map[string]*Source{}}
	for _, s := range sources.Rules {
		for _, name := range s.from {
			p.origins[name] = true
		}
	}
	var err error
	if p.hosts, err = configuredHosts(config); err != nil {
		return nil, err
	}
	builtins, err := namedBuiltins(config.Personas, sources.Personas)
	if err != nil {
		return nil, &artefacts.Error{Path: artefacts.ConfigPath, Cause: `"personas" names an ` + err.Error(), Remedy: "correct or remove it"}
	}
	p.arranged = p.arranges()
	a := newArrangement(p)
	for _, s := range slices.Concat(sources.Rules, sources.Personas, builtins) {
		for _, e := range s.unknown {
			p.warn("%s:%d: no host is given %q; to give it to one, indent it under a line such as \"claude: |\"", s.Path, e.Line, e.Key)
		}
		if s.Body == "" {
			p.warn("%s has no text, so it is not rendered", s.Path)
			continue
		}
		if err := p.place(s, a.targets(s)); err != nil {
			return nil, err
		}
	}
	if p.arranged {
		if err := errors.Join(a.finish(), p.placeNested()); err != nil {
			return nil, err
		}
	}
	byName := func(a, b *output) int { return cmp.Compare(a.name, b.name) }
	slices.SortFunc(p.outputs, byName)
	for _, o := range p.outputs {
		if err := o.compose(p); err != nil {
			return nil, err
		}
	}
	p.warnOfLostLimits()
	p.warnOfGlobs()
	if err := cmp.Or(p.placeSkills(), p.placeServers()); err != nil {
		return nil, err
	}
	slices.SortFunc(p.outputs, byName)
	return p, nil
}

func (p *plan) warn(format string, args ...any) {
	if w := fmt.Sprintf(format, args...); !slices.Contains(p.warnings, w) {
		p.warnings = append(p.warnings, w)
	}
}

// place adds a source to the files that it goes to.
func (p *plan) place(s *Source, names []string) error {
	for _, name := range names {
		o, err := p.output(name)
		switch {
		case err != nil:
			return err
		case o == nil, endsWith(o.sources, s), endsWith(o.listed, s): // several of its targets may be one file
		case o.layout.plain() && !s.AlwaysOn() && layoutOf(name).plain():
			o.listed = append(o.listed, s)
		case o.layout.plain() || len(o.sources) == 0:
			o.sources = append(o.sources, s)
		default:
			return &artefacts.Error{Path: s.Path, Cause: fmt.Sprintf("it and %s would both be rendered to %s", o.sources[0].origin(), o.real),
				Remedy: `rename one of them, or narrow its "hosts"`}
		}
	}
	return nil
}

func endsWith(sources []*Source, s *Source) bool {
	return len(sources) > 0 && sources[len(sources)-1] == s
}

// targets returns the files that a source goes to.
func (a *arrangement) targets(s *Source) []string {
	ids := s.Hosts
	if len(ids) == 0 {
		ids = a.hosts
	}
	if s.AlwaysOn() && a.arranged {
		if a.onlyForwards(s) {
			return nil
		}
		return a.filesFor(s, ids)
	}
	var names, unserved []string
	for _, id := range ids {
		switch h, from := hosts.Get(id), s.filesOf(id); {
		case len(from) > 0:
			names = append(names, from...)
		case s.Kind == Persona:
			names = append(names, h.Personas.Path(s.Name))
		case s.hasRuleFile(h):
			names = append(names, h.Rules.Path(s.Name))
		default:
			unserved = append(unserved, id)
		}
	}
	if len(unserved) > 0 {
		names = append(names, a.filesFor(s, unserved)...)
	}
	return names
}

// filesOf returns the files of one host that a source was imported from, and could go back to.
func (s *Source) filesOf(id string) []string {
	return slices.DeleteFunc(slices.Clone(s.from), func(name string) bool {
		if l := layoutOf(name); !l.plain() {
			return l.host != id
		}
		always := hosts.Get(id).Always
		return !s.AlwaysOn() || !slices.Contains(always.Own, name) && name != always.Private
	})
}

// firstFile returns the file that a source's text was written for.
func (s *Source) firstFile() string { return cmp.Or(append(slices.Clip(s.from), agentsFile)...) }

func (s *Source) imports() []string { return instructions.ImportsOf(s.firstFile(), s.Body) }

// hasRuleFile reports whether a host gets a rule in a file of its own. If not,
// it is part of an always-on file, or a line there lists it.
func (s *Source) hasRuleFile(h *hosts.Host) bool {
	switch {
	case s.AlwaysOn():
		return h.Always.Legacy
	case len(s.Globs) == 0:
		return h.Rules.OnRequest() && !h.Rules.UnscopedAtStart
	}
	return h.Rules.Dir != ""
}

// usedHosts returns the configured hosts, and those that a rule names.
func (p *plan) usedHosts() []string {
	ids := p.hosts
	for _, s := range p.sources.Rules {
		ids = union(ids, s.Hosts)
	}
	return ids
}

// output returns the file of that name, adding it to the plan; nil if the config keeps us from it.
func (p *plan) output(name string) (*output, error) {
	if o, ok := p.byName[name]; ok {
		return o, nil
	}
	if p.unmanaged(name) {
		p.warn("%s is not rendered, because %s lists it as unmanaged", name, artefacts.ConfigPath)
		return nil, nil
	}
	real, err := p.reader.RealPath(name)
	switch {
	case err != nil:
		return nil, err
	case real != name && p.unmanaged(real):
		p.warn("%s is not rendered, because it is a link to %s, which is unmanaged", name, real)
		return nil, nil
	case inOurFolder(real):
		return nil, linksToSource(name, real)
	}
	o := p.byReal[real]
	if o == nil {
		o = &output{name: name, real: real}
		if layoutOf(real) != nil || IsSkillFile(real) {
			o.name = real
		}
		o.layout = outputLayout(o.name)
		p.outputs, p.byReal[real] = append(p.outputs, o), o
	}
	o.names, o.layout, p.byName[name] = append(o.names, name), o.layout.alsoAt(name), o
	return o, nil
}

func linksToSource(name, real string) error {
	return &artefacts.Error{Path: name, Cause: "it is a link to " + real + ", which rendering would overwrite", Remedy: "remove the link"}
}

// origin says where a source is, for people.
func (s *Source) origin() string { return cmp.Or(s.Path, "the built-in persona "+s.Name) }
