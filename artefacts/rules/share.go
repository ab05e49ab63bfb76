package rules

import (
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
)

// share gives every imported source the named hosts too. It fails if that would join files that disagree.
func (im *Import) share(ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	p := im.survey
	configured := p.hosts
	im.splitSignposts()
	pointedTo := map[string][]string{} // by host file: the hosts that a signpost sends to it
	var candidates []*Source
	for _, s := range p.sources.all() {
		if !p.isSignpost(s) {
			candidates = append(candidates, s)
			continue
		}
		for _, name := range p.pointsTo(s, s.Body) {
			pointedTo[name] = union(pointedTo[name], s.Hosts)
			if p.pointsInWords(s) {
				im.leave(s.from[0], fmt.Sprintf("not shared where it only points to %s; delete %s if the pointer has done its job", name, s.Path))
			}
		}
	}
	had := map[*Source][]string{} // the hosts of each source that gains any
	for _, s := range candidates {
		all := s.sharedWith(ids, pointedTo)
		switch {
		case len(s.from) == 0 || len(s.Hosts) == 0 || len(all) == len(s.Hosts):
			continue
		case s.onDemand && s.Description == "":
			im.leave(s.from[0], "imported but not shared, as it loads only on request, and no description says when")
			continue
		case s.AlwaysOn() && slices.ContainsFunc(all, func(id string) bool { return hosts.Get(id).Imports.Pointer == "" }):
			// One of them reads AGENTS.md, so a copy for each would be loaded twice.
			p.hosts = union(p.hosts, slices.DeleteFunc(slices.Clone(s.Hosts), func(id string) bool { return id == layoutOf(agentsFile).host }))
			all = nil
		}
		had[s], s.Hosts, s.changed = s.Hosts, all, true
	}
	for _, s := range candidates {
		if s.changed && !s.AlwaysOn() && slices.Equal(s.Hosts, p.hosts) {
			s.Hosts = nil
		}
	}
	if len(p.hosts) > len(configured) {
		p.config.Hosts = p.hosts
	}
	if err := checkAgreement(candidates, had); err != nil {
		return err
	}
	return im.keepUnderCaps(had)
}

// keepUnderCaps gives the largest newly shared rules back to the hosts that had them, until no host would drop a part of AGENTS.md.
func (im *Import) keepUnderCaps(had map[*Source][]string) error {
	for {
		p, err := newPlan(im.survey.view, im.survey.config, im.survey.sources)
		if err != nil {
			return err
		}
		parts := p.byName[agentsFile].largestParts()
		largest := slices.IndexFunc(parts, func(pt part) bool { return had[pt.source] != nil && !slices.Contains(pt.source.from, agentsFile) })
		if largest < 0 {
			return nil
		}
		agents := p.byName[agentsFile]
		after := instructions.NewReader(p.repo.With([]artefacts.Change{{Path: agents.real, Data: []byte(agents.text)}}))
		capped := slices.IndexFunc(p.hosts, func(id string) bool { return p.checkCap(hosts.Get(id), after) != nil })
		if capped < 0 {
			return nil
		}
		s := parts[largest].source
		s.Hosts, had[s] = had[s], nil
		im.leave(s.from[0], "imported but not shared, as "+hosts.Get(p.hosts[capped]).Title+` would drop text past its size cap; shorten the rule or give it "globs", then share again`)
	}
}

// sharedWith returns a source's hosts and the named ones, less those that already get its own file through a signpost.
func (s *Source) sharedWith(ids []string, pointedTo map[string][]string) []string {
	served := func(id string) bool {
		return !s.AlwaysOn() && slices.ContainsFunc(s.from, func(name string) bool { return slices.Contains(pointedTo[name], id) })
	}
	return union(s.Hosts, slices.DeleteFunc(slices.Clone(ids), served))
}

// splitSignposts makes a rule of its own of each signpost that opens the text of an always-on file.
func (im *Import) splitSignposts() {
	for _, s := range im.survey.sources.Rules {
		number := numberOf(s.Name)
		if number == 0 || slices.ContainsFunc(s.from, func(name string) bool { return !isAlwaysFile(name) }) {
			continue
		}
		head, body := im.survey.cutSignpost(s)
		if head == "" || body == "" {
			continue
		}
		rest := im.addRule(fmt.Sprintf("%03d-%s", number+1, title(body)), body)
		rest.Hosts, rest.from = slices.Clone(s.Hosts), s.from
		s.Body, s.changed = strings.TrimSpace(head), true
	}
	sortSources(im.survey.sources.Rules)
}
