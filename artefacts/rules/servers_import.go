package rules

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/servers"
	"cortexbuild.local/cortexbuild/artefacts/wiring"
)

// A serverImport is the servers as an import will leave them.
type serverImport struct {
	*Import
	servers []servers.Server
	origins map[string]string // the file that each server was first read from
}

func (im *Import) newServerImport() *serverImport {
	return &serverImport{im, slices.Clone(im.survey.servers), map[string]string{}}
}

// importEntries carries hand edits of entries into their sources.
func (im *Import) importEntries() error {
	statuses, err := im.survey.compareEntries()
	if err != nil {
		return err
	}
	g := im.newServerImport()
	var refusals []error
	for _, st := range statuses {
		e := st.entry
		switch {
		case st.state == Missing && st.locked && !im.survey.repo.Ignored(st.real, false):
			im.leave(st.name, willBeRestored)
		case st.editedPack() != "":
			refusals = append(refusals, st.entryRefusal())
		case st.state == Edited:
			refusals = append(refusals, g.carry(st))
		case st.state == Conflict && st.locked:
			refusals = append(refusals, st.entryRefusal())
		case st.state == Conflict:
			if err := e.config.Vet(e.has); err != nil {
				refusals = append(refusals, err)
			} else {
				g.keep(e.config, e.has)
			}
		}
	}
	if err := errors.Join(refusals...); err != nil {
		return err
	}
	g.noteUnshared()
	return g.save()
}

func (g *serverImport) carry(st *status) error {
	e := st.entry
	if err := e.config.Vet(e.has); err != nil {
		return err
	}
	now, _ := servers.Find(g.servers, e.name)
	joined, ok := servers.Join(e.server, now, e.config.Carry(e.server, e.has))
	if !ok {
		return fmt.Errorf(`%s and its entry in %s were edited differently; make the edit in %s, then run "cortexbuild render --force"`, e, g.origins[now.Name], e.server.Place())
	}
	g.replace(joined)
	g.origins[now.Name], g.takenEntries[st.name] = e.config.Path, true
	return nil
}

func (g *serverImport) replace(s servers.Server) {
	g.servers[slices.IndexFunc(g.servers, func(other servers.Server) bool { return other.Name == s.Name })] = s
}

// keep makes a server render to a host's entry as it is, and says where that differs from what the other hosts get.
func (g *serverImport) keep(c servers.Config, entry *data.Node) {
	s, _ := servers.Find(g.servers, entry.Key)
	name := c.Path + "#" + entry.Key
	ours, theirs, own := c.Differences(s, entry)
	if ours != nil {
		from := cmp.Or(g.origins[s.Name], s.Path)
		g.leave(name, fmt.Sprintf("it keeps %s, where %s, which other hosts follow, has %s", wiring.Line(theirs), from, wiring.Line(ours)))
	}
	if len(own) > 0 {
		g.leave(name, "only that host has the setting "+strings.Join(own, ", "))
	}
	if g.survey.rendersTo(c, s) {
		g.replace(c.Keep(s, entry))
		g.takenEntries[name] = true
	}
}

// rendersTo reports whether a server's hosts, or any host that is configured, read a file.
func (p *plan) rendersTo(c servers.Config, s servers.Server) bool {
	return slices.ContainsFunc(servers.For(p.repo, union(p.hosts, s.Hosts())), func(other servers.Config) bool { return other.Path == c.Path })
}

// A foundEntry is an entry of a host's file that we have never written or imported.
type foundEntry struct {
	config servers.Config
	*data.Node
}

func (f foundEntry) name() string { return f.config.Path + "#" + f.Key }

// newEntries returns such entries, but for our own server's. It reads each file once, whatever its names.
func (g *serverImport) newEntries() (found []foundEntry) {
	p, seen := g.survey, map[string]bool{}
	for _, c := range servers.All {
		real, _ := p.reader.RealPath(c.Path)
		if !p.repo.Exists(real) || seen[real+c.Key] || p.unmanaged(c.Path) {
			continue
		}
		seen[real+c.Key] = true
		if !p.repo.Quotable(real) {
			g.leave(c.Path, "git ignores it, so its servers are yours alone")
			continue
		}
		file, err := c.Load(p.repo)
		if err != nil {
			g.leave(c.Path, cause(err))
		}
		for _, n := range file.Servers().Members() {
			if f := (foundEntry{c, n}); n.Key != wiring.Program && g.survey.lock[f.name()] == nil && file.Servers().Get(n.Key) == n {
				found = append(found, f)
			}
		}
	}
	return found
}

// noteUnshared lists the entries that were added beside the team's.
func (g *serverImport) noteUnshared() {
	if len(g.servers) == 0 {
		return
	}
	for _, f := range g.newEntries() {
		if _, known := servers.Find(g.servers, f.Key); !known {
			g.leave(f.name(), `a server of that host's own; "cortexbuild init --hosts" shares it`)
		}
	}
}

// gatherServers adds to the source the servers in the hosts' files. The first file to have one defines it.
func (im *Import) gatherServers() error {
	g := im.newServerImport()
	found := g.newEntries()
	// A server stays as it is everywhere if any entry for it cannot be copied, since render would have to replace that one.
	for _, f := range slices.Clone(found) {
		if err := f.config.Vet(f.Node); err != nil {
			im.leave(f.name(), "not shared, as "+cause(err))
			found = slices.DeleteFunc(found, func(other foundEntry) bool { return other.Key == f.Key })
		}
	}
	for _, f := range found {
		if _, known := servers.Find(g.servers, f.Key); !known && !servers.IsOff(f.Node) {
			g.servers, g.origins[f.Key] = append(g.servers, f.config.Gather(f.Node)), f.config.Path
			im.takenEntries[f.name()] = true
		}
	}
	for _, f := range found {
		if _, known := servers.Find(g.servers, f.Key); known {
			g.keep(f.config, f.Node)
		} else {
			im.leave(f.name(), "not shared, as it is turned off")
		}
	}
	return g.save()
}

// save plans to write each source that has changed.
func (g *serverImport) save() error {
	var paths []string
	for _, s := range g.servers {
		paths = append(paths, s.Path)
	}
	for _, path := range union(paths) {
		source, err := servers.Open(g.survey.repo, path)
		if err != nil {
			return err
		}
		next, changesValue := source.Config, false
		for _, s := range slices.Backward(g.servers) { // each new one goes first
			old := source.Servers().Get(s.Name)
			if s.Path != path || s.Entry.Equal(old) {
				continue
			}
			changesValue = changesValue || old != nil
			if next, err = next.Put(s.Name, s.Entry); err != nil {
				return fmt.Errorf("the server %q in %s %w", s.Name, path, err)
			}
		}
		if !slices.Equal(next.Bytes(), source.Bytes()) {
			g.put(path, source.Bytes(), next.Bytes(), changesValue)
		}
	}
	return nil
}

// lockEntries notes the entries that p, the plan of the sources as the import leaves them, accounts for.
func (im *Import) lockEntries(p *plan, next lock) {
	for _, o := range p.entries {
		file, _ := o.entry.config.Load(im.survey.repo) // render reports a fault
		st := im.survey.readEntry(o, file)
		taken := im.takenEntries[o.name]
		if taken || st.meaning == st.fresh {
			next[o.name] = []lockEntry{{o.name, o.sourcePaths(), artefacts.Digest(st.meaning)}}
		}
		if taken {
			im.recordImport(im.survey, st, o.sourcePaths())
		}
	}
	im.Imported = append(im.Imported, slices.Sorted(maps.Keys(im.takenEntries))...)
}
