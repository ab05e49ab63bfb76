package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/packs"
	"cortexbuild.local/cortexbuild/artefacts/secret"
	"cortexbuild.local/cortexbuild/artefacts/servers"
	"cortexbuild.local/cortexbuild/artefacts/wiring"
)

// A host's configuration is its user's, and only some of its entries are ours. So each entry is an output
// of its own, named FILE#SERVER, and is locked and judged as a file is. Its text is its servers.Meaning.
var entryLayout = &layout{kind: instructions.MCPConfig}

// A serverEntry is the place of one server in one configuration.
type serverEntry struct {
	config servers.Config
	name   string
	server servers.Server // zero if no source has it
	want   *data.Node     // likewise nil
	has    *data.Node     // nil if the file lacks it
}

// isEntry reports whether a name in the lock is that of an entry.
func isEntry(name string) bool {
	file, _, found := strings.Cut(name, "#")
	_, isConfig := servers.At(file)
	return found && isConfig
}

// key tells an output from every other; entries share their file's real path.
func (o *output) key() string {
	if o.entry == nil {
		return o.real
	}
	return o.real + "#" + artefacts.Digest(o.entry.name)[:12]
}

// partOf returns the output's own text, given that of its file.
func (o *output) partOf(text string) string {
	if o.entry == nil {
		return text
	}
	file, _ := o.entry.config.Decode(o.real, []byte(text)) // one that cannot be parsed has no entry
	return o.entry.config.Meaning(file.Servers().Get(o.entry.name))
}

// readServers returns the servers that the sources list, with those of the packs that the config names.
func (v *view) readServers() ([]servers.Server, error) {
	all, err := servers.Read(v.repo, servers.Path)
	items, packErr := v.allPackItems(packs.Servers)
	for _, item := range items {
		if item.Unused != "" {
			continue
		}
		if other, taken := servers.Find(all, item.Name); taken {
			return nil, namesakeError(item.server.Place(), "the server at "+other.Place())
		}
		all = append(all, item.server)
	}
	return all, cmp.Or(err, packErr)
}

// hostsOf returns the hosts that a server is for. A pack adds none to those configured.
func (p *plan) hostsOf(s servers.Server) []string {
	ids := s.Hosts()
	if len(ids) == 0 {
		return p.hosts
	}
	if pack, _ := packs.Of(s.Path); pack != "" {
		return slices.DeleteFunc(ids, func(id string) bool { return !slices.Contains(p.hosts, id) })
	}
	return ids
}

// placeServers plans an entry for each server in each of its hosts' files.
func (p *plan) placeServers() (err error) {
	if p.servers, err = p.readServers(); err != nil || len(p.servers) == 0 {
		return err
	}
	used := p.hosts
	for _, s := range p.servers {
		used = union(used, p.hostsOf(s))
	}
	for _, c := range servers.For(p.repo, used) {
		if p.unmanaged(c.Path) {
			p.warn("%s is not given the servers, because %s lists it as unmanaged", c.Path, artefacts.ConfigPath)
			continue
		}
		for _, s := range p.servers {
			if err := p.placeServer(c, s); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *plan) placeServer(c servers.Config, s servers.Server) error {
	ids := p.hostsOf(s)
	if !slices.ContainsFunc(c.Readers, func(id string) bool { return slices.Contains(ids, id) }) {
		return nil
	}
	spelled := c.Spell(s)
	for _, note := range spelled.Notes {
		p.warn("%s: for the server %q, %s %s", s.Place(), s.Name, c.Title, note)
	}
	if spelled.Entry == nil {
		p.warn("%s: %s does not get the server %q, as it %s", s.Place(), c.Title, s.Name, spelled.WhyNot)
		return nil
	}
	o, err := p.entryOutput(c, c.NameOf(s))
	if err != nil {
		return err
	}
	o.entry.server, o.entry.want, o.text = s, spelled.Entry, c.Meaning(spelled.Entry)
	o.doc, o.sources = &document{body: o.text}, []*Source{{Path: s.Path}}
	p.entries, p.byReal[o.key()] = append(p.entries, o), o
	return nil
}

func (p *plan) entryOutput(c servers.Config, name string) (*output, error) {
	real, err := p.reader.RealPath(c.Path)
	if err == nil && inOurFolder(real) {
		err = linksToSource(c.Path, real)
	}
	return &output{name: c.Path + "#" + name, real: real, layout: entryLayout, entry: &serverEntry{config: c, name: name}}, err
}

// compareEntries returns the status of every entry that is planned or recorded.
func (sv *survey) compareEntries() (statuses []*status, err error) {
	outputs, err := sv.withUnplannedEntries()
	if err != nil {
		return nil, err
	}
	files := map[string]wiring.Config{}
	for _, o := range outputs {
		e := o.entry
		file, loaded := files[e.config.Path]
		if !loaded {
			if file, err = e.config.Load(sv.repo); err != nil {
				return nil, err
			}
			files[e.config.Path] = file
		}
		st := sv.readEntry(o, file)
		if o.doc != nil {
			sv.judge(st)
		} else {
			sv.judgeUnplanned(st)
		}
		if st.state != "" && !st.ours && !sv.repo.Quotable(o.real) {
			st.state = Unmanaged // what a person put in an ignored file is theirs alone
		}
		statuses = append(statuses, st)
	}
	return statuses, nil
}

// withUnplannedEntries adds to the planned entries those that may once have been ours: the lock's,
// and those of ignored files, from which a colleague's render removes nothing.
func (sv *survey) withUnplannedEntries() ([]*output, error) {
	outputs, names := slices.Clone(sv.entries), slices.Collect(maps.Keys(sv.lock))
	for _, c := range servers.All {
		if sv.repo.Exists(c.Path) && sv.repo.Ignored(c.Path, false) {
			file, _ := c.Load(sv.repo) // what cannot be parsed cannot be tidied
			for _, n := range file.Servers().Members() {
				names = append(names, c.Path+"#"+n.Key)
			}
		}
	}
	for _, name := range union(names) {
		file, server, _ := strings.Cut(name, "#")
		if !isEntry(name) || sv.unmanaged(file) {
			continue
		}
		c, _ := servers.At(file)
		o, err := sv.entryOutput(c, server)
		if err != nil {
			return nil, err
		}
		if sv.byReal[o.key()] == nil {
			outputs = append(outputs, o)
		}
	}
	return outputs, nil
}

func (sv *survey) readEntry(o *output, file wiring.Config) *status {
	st, e := sv.newStatus(o), o.entry
	if e.has = file.Servers().Get(e.name); e.has != nil {
		st.was = e.config.Meaning(e.has)
		st.raw, st.disk = []byte(st.was), &document{body: st.was}
		st.meaning = o.layout.meaning(st.disk)
	}
	return st
}

// diff shows how render would change an entry.
func (e *serverEntry) diff() string {
	text := func(entry *data.Node) string {
		if entry == nil {
			return ""
		}
		return secret.Mask(e.config.Snippet(e.name, entry))
	}
	return patch(e.config.Path, text(e.has), text(e.want), true, true)
}

func (e *serverEntry) String() string {
	return fmt.Sprintf("the server %q in %s", e.name, e.config.Path)
}
