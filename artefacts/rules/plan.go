package rules

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
)

// A plan is every host file that the sources make. Nothing is written to make one.
type plan struct {
	repo    *artefacts.Repo
	paths   *instructions.Resolver
	config  artefacts.Config
	hosts   []string
	sources *Sources
	origins map[string]bool // the host files that rules were imported from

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
	pointer string    // the line that imports AGENTS.md, if it needs one

	parts []part
	doc   *document
	text  string
}

// A part is a stretch of an output's body.
type part struct {
	source *Source // nil for text that we make
	text   string
	body   string // the source's own text, before its links were moved
}

// readPlan plans the sources that are on disk.
func readPlan(repo *artefacts.Repo) (*plan, error) {
	config, err := repo.Config()
	if err != nil {
		return nil, err
	}
	sources, err := ReadSources(repo)
	if err != nil {
		return nil, err
	}
	return newPlan(repo, config, sources)
}

func newPlan(repo *artefacts.Repo, config artefacts.Config, sources *Sources) (*plan, error) {
	p := &plan{repo: repo, paths: instructions.NewResolver(repo), config: config, sources: sources, byReal: map[string]*output{}, byName: map[string]*output{}, origins: map[string]bool{}}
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
	shared := false
	for _, s := range slices.Concat(sources.Rules, sources.Personas, builtins) {
		for _, e := range s.unknown {
			p.warn("%s:%d: no host is given %q; to give it to one, indent it under a line such as \"claude: |\"", s.Path, e.Line, e.Key)
		}
		if s.Body == "" {
			p.warn("%s has no text, so it is not rendered", s.Path)
			continue
		}
		if err := p.place(s); err != nil {
			return nil, err
		}
		shared = shared || s.AlwaysOn() && len(s.Hosts) == 0
	}
	if err := p.point(shared); err != nil {
		return nil, err
	}
	slices.SortFunc(p.outputs, func(a, b *output) int { return cmp.Compare(a.name, b.name) })
	for _, o := range p.outputs {
		if err := o.compose(repo); err != nil {
			return nil, err
		}
	}
	p.warnOfLostLimits()
	return p, nil
}

func (p *plan) warn(format string, args ...any) {
	if w := fmt.Sprintf(format, args...); !slices.Contains(p.warnings, w) {
		p.warnings = append(p.warnings, w)
	}
}

// place adds a source to the files that it goes to.
func (p *plan) place(s *Source) error {
	for _, name := range p.targets(s) {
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
func (p *plan) targets(s *Source) []string {
	if s.AlwaysOn() && len(s.Hosts) == 0 {
		names := []string{agentsFile}
		for _, h := range hosts.All {
			imported := p.origins[h.Always.Own[0]] && slices.Contains(p.hosts, h.Name)
			if h.Always.Standalone && (p.config.CopilotInstructions || imported) {
				names = append(names, h.Always.Own[0])
			}
		}
		return names
	}
	kind, ids := instructions.Scoped, s.Hosts
	if s.Kind == Persona {
		kind = instructions.PersonaFile
	}
	if len(ids) == 0 {
		ids = p.hosts
	}
	var names []string
	for _, id := range ids {
		h, l := hosts.Get(id), layoutFor(id, kind)
		from := slices.DeleteFunc(slices.Clone(s.from), func(name string) bool {
			origin := layoutOf(name)
			return origin.host != id || origin.plain() && !s.AlwaysOn()
		})
		switch {
		case len(from) > 0:
			names = append(names, from...)
		case s.onDemand && len(s.Globs) == 0 && l != nil && !h.Rules.OnRequest():
			p.warn("%s does not reach %s, which has no rules that load on request; give it globs, or hosts without %[2]s", s.Path, id)
		case l == nil && len(s.Hosts) == 0:
			names = append(names, agentsFile)
		case l == nil, s.AlwaysOn() && !h.Always.Legacy:
			names = append(names, p.alwaysFile(h))
		default:
			names = append(names, l.Path(s.Name))
		}
	}
	return names
}

// alwaysFile is the always-on file that the repository has for a host, so that no second one appears beside it.
func (p *plan) alwaysFile(h *hosts.Host) string {
	for _, name := range h.Always.Own {
		if p.origins[name] {
			return name
		}
	}
	return h.Always.Own[0]
}

// output returns the file of that name, adding it to the plan; nil if the config keeps us from it.
func (p *plan) output(name string) (*output, error) {
	if o, ok := p.byName[name]; ok {
		return o, nil
	}
	if listed(p.config.Unmanaged, name) {
		p.warn("%s is not rendered, because %s lists it as unmanaged", name, artefacts.ConfigPath)
		return nil, nil
	}
	real, err := p.paths.RealPath(name)
	switch {
	case err != nil:
		return nil, err
	case real != name && listed(p.config.Unmanaged, real):
		p.warn("%s is not rendered, because it is a link to %s, which is unmanaged", name, real)
		return nil, nil
	case strings.HasPrefix(real, artefacts.Dir+"/"):
		return nil, &artefacts.Error{Path: name, Cause: "it is a link to " + real + ", which rendering would overwrite", Remedy: "remove the link"}
	}
	o := p.byReal[real]
	if o == nil {
		o = &output{name: name, real: real}
		if layoutOf(real) != nil {
			o.name = real
		}
		o.layout = layoutOf(o.name)
		p.outputs, p.byReal[real] = append(p.outputs, o), o
	}
	o.names, p.byName[name] = append(o.names, name), o
	return o, nil
}

// point makes the hosts that do not read AGENTS.md import it, if it holds anything for them.
func (p *plan) point(shared bool) error {
	agents := p.byName[agentsFile]
	if agents == nil {
		return nil
	}
	sharesList := slices.ContainsFunc(agents.listed, func(s *Source) bool { return len(s.Hosts) == 0 })
	for _, id := range p.hosts {
		h := hosts.Get(id)
		if h.Imports.Pointer == "" || !shared && (!sharesList || layoutFor(id, instructions.Scoped) != nil) {
			continue
		}
		o, err := p.output(p.alwaysFile(h))
		if err != nil {
			return err
		}
		if o == nil || o == agents || o.pointer != "" {
			continue
		}
		// Either may already import the other; a second import would load text twice, or loop.
		if !o.imports(p.repo, agentsFile) && !agents.imports(p.repo, o.name) {
			o.pointer = h.Imports.Pointer + relative(path.Dir(o.name), agentsFile)
		}
	}
	return nil
}

func (o *output) imports(repo *artefacts.Repo, name string) bool {
	return slices.ContainsFunc(o.sources, func(s *Source) bool {
		return slices.Contains(instructions.ImportsOf(o.name, s.bodyAt(repo, o.name)), name)
	})
}

// origin says where a source is, for people.
func (s *Source) origin() string { return cmp.Or(s.Path, "the built-in persona "+s.Name) }
