package rules

import (
	"fmt"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/servers"
)

// Setup is the Import that starts a repository off, and what its owner should know.
type Setup struct {
	*Import
	Hosts []string            `json:"hosts"`
	Loads []instructions.Load `json:"loads"`
	// Explained has what arrives twice, and what never does.
	Explained []instructions.Explanation `json:"explained"`
	Advice    []string                   `json:"advice"` // lines that other tools' files need
}

// Init plans the config, and adopts the host files that have no source yet.
// Imported rules are shared with the hosts in share, and the built-in
// personas named become host files.
func Init(repo *artefacts.Repo, share, personas []string) (*Setup, error) {
	config, err := repo.Config()
	if err != nil {
		return nil, err
	}
	v := newView(repo)
	tree, err := v.walk()
	if err != nil {
		return nil, err
	}
	sources, err := v.readSources()
	if err != nil {
		return nil, err
	}
	if _, err := namedBuiltins(personas, sources.Personas); err != nil {
		return nil, fmt.Errorf("--personas names an %w", err)
	}
	was, hasServers := config, repo.Initialised() && repo.Exists(servers.Path)
	forAll := slices.ContainsFunc(sources.all(), func(s *Source) bool { return len(s.Hosts) == 0 })
	switch {
	case len(share) > 0 && (forAll || hasServers):
		// Those sources go to the configured hosts, none of which may lose them.
		old, err := configuredHosts(config)
		if err != nil {
			return nil, err
		}
		config.Hosts = union(old, share)
	case len(share) > 0:
		config.Hosts = share
	case !repo.Initialised():
		if config.Hosts = instructions.UsedHosts(repo, tree); len(config.Hosts) == 0 {
			config.Hosts = hosts.Defaults()
		}
	}
	config.Personas = union(config.Personas, personas)

	p, err := newPlan(v, config, sources)
	if err != nil {
		return nil, err
	}
	sv, err := p.survey()
	if err != nil {
		return nil, err
	}
	defer sv.close()
	im := newImport(sv)
	im.adopt()
	if err := im.share(share); err != nil {
		return nil, err
	}
	p.config.Arrange = p.config.Arrange || len(share) > 0 && !p.arranges()
	if err := im.saveConfig(was, p.config); err != nil {
		return nil, err
	}
	for _, st := range sv.statuses {
		if st.state == Edited || st.state == Conflict && im.taken[st.name] == nil && st.locked {
			im.leave(st.name, `edited by hand; "cortexbuild import" keeps the edit`)
		}
	}
	if len(share) > 0 {
		if err := im.gatherServers(); err != nil {
			return nil, err
		}
	}
	im.noteOthers(tree)
	if _, err := im.finish(); err != nil {
		return nil, err
	}
	found := instructions.Find(tree)
	setup := &Setup{Import: im, Hosts: p.hosts, Loads: v.reader.Loads(p.hosts, nil), Advice: advice(repo, tree, im.Imported)}
	for _, id := range p.hosts {
		setup.Explained = append(setup.Explained, v.explain(hosts.Get(id), found, instructions.Question{}))
	}
	return setup, nil
}

// noteOthers lists the instruction files that are never imported.
func (im *Import) noteOthers(tree *artefacts.Tree) {
	for _, f := range instructions.Find(tree) {
		switch {
		case f.Kind == instructions.Skill && IsSkillFile(f.Path):
			im.leave(f.Path, "a skill stays in its folder; sharing copies it, unless another tool installed it")
		case f.Kind == instructions.Command:
			im.leave(f.Path, "slash commands stay as they are")
		case f.Kind != instructions.Always && f.Kind != instructions.Scoped && f.Kind != instructions.PersonaFile:
		case f.Nested:
			im.leave(f.Path, "nested instructions stay with their folder")
		case f.Kind == instructions.Scoped && layoutOf(f.Path) == nil:
			im.leave(f.Path, "Cursor reads only .mdc files there")
		case layoutOf(f.Path) == nil:
			im.leave(f.Path, "a local override")
		}
	}
}
