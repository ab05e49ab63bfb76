package servers

import (
	"fmt"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/wiring"
)

// Unreached returns the servers, of the sources or of any host's file, that a host does not get if it starts in a folder.
// What cannot be parsed gives it none; check reports why.
func Unreached(repo *artefacts.Repo, sources []Server, h *hosts.Host, from string) (lost []instructions.Unreached) {
	all, inFile := slices.Clone(sources), map[string][]Server{}
	for _, c := range All {
		file, _ := c.Load(repo)
		for _, n := range file.Servers().Members() {
			s := Server{n.Key, c.Path, n}
			inFile[c.Path] = append(inFile[c.Path], s)
			// Our own entry differs by host, and "mcp doctor" speaks for it.
			shareable := s.Name != wiring.Program && !IsOff(n) && repo.Quotable(c.Path)
			if _, known := Find(all, s.Name); shareable && !known {
				all = append(all, s)
			}
		}
	}
	for _, m := range h.MCP {
		c, inRepo := At(wiring.Host{MCP: m}.FileIn(repo))
		if !inRepo {
			continue
		}
		c.MCP = m
		has := inFile[c.Path]
		if !m.HidesElse {
			has = slices.Concat(inFile[m.File], inFile[m.Else])
		}
		for _, s := range all {
			if why := c.whyNot(s, has, h, from); why != "" {
				lost = append(lost, instructions.Unreached{Path: s.Path, Line: s.Entry.Line, Why: fmt.Sprintf("%s does not get the server %q: %s", m.Title, s.Name, why)})
			}
		}
	}
	return lost
}

func (c Config) whyNot(s Server, has []Server, h *hosts.Host, from string) string {
	entry, present := Find(has, s.Name)
	_, inHostFile := At(s.Path)
	switch {
	case c.OnlyRoot && from != ".":
		return "it reads " + c.Path + " only if it starts at the root"
	case present && IsOff(entry.Entry):
		return c.Path + " turns it off"
	case present && entry.Name != c.NameOf(entry):
		return "it skips a name that has a space"
	case present:
		return ""
	case inHostFile:
		return "it is not in " + c.Path
	case len(s.Hosts()) > 0 && !slices.Contains(s.Hosts(), h.Name):
		return `its "hosts" are others`
	}
	if why := c.Spell(s).WhyNot; why != "" {
		return "it " + why
	}
	return "it has not been rendered to " + c.Path
}
