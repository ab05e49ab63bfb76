package rules

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/packs"
	"cortexbuild.local/cortexbuild/artefacts/servers"
	"cortexbuild.local/cortexbuild/artefacts/wiring"
)

// A PackItem is one rule, persona, skill or server of a pack.
type PackItem struct {
	Kind   string `json:"kind"` // the folder that a pack keeps it in
	Name   string `json:"name"`
	Path   string `json:"path"`
	Unused string `json:"unused,omitempty"` // why it is not rendered here
	Entry  string `json:"entry,omitempty"`  // a server's, on one line

	source *Source // of a rule or a persona that the config does not leave out
	server servers.Server
}

// packItems returns a pack's items of some kinds. Its error names each that is faulty; the others are still returned.
func (v *view) packItems(p *packs.Pack, kinds ...string) (items []PackItem, err error) {
	for _, kind := range kinds {
		read := v.packSources
		switch kind {
		case packs.Skills:
			read = v.packSkills
		case packs.Servers:
			read = v.packServers
		}
		more, fault := read(p, kind)
		items, err = append(items, more...), errors.Join(err, fault)
	}
	return items, err
}

var packKinds = []string{packs.Rules, packs.Personas, packs.Skills, packs.Servers}

func (v *view) packSources(p *packs.Pack, kind string) (items []PackItem, err error) {
	var errs []error
	for _, name := range p.Paths(kind) {
		s, err := v.readSource(name)
		if err != nil {
			errs = append(errs, errors.Join(p.Verify(v.repo), err))
			break
		}
		starts := slices.ContainsFunc(slices.Collect(maps.Values(s.extra)), packs.StartsPrograms)
		item := PackItem{Kind: kind, Name: s.Name, Path: name, Unused: p.WhyLeftOut(kind, s.Name, starts)}
		if item.Unused == "" {
			item.source = s
			item.Unused, err = v.fitToRepo(s)
		}
		items, errs = append(items, item), append(errs, err)
	}
	return items, errors.Join(errs...)
}

// fitToRepo narrows a pack's source to this repository, and says why nothing is left of it, if that is so.
func (v *view) fitToRepo(s *Source) (unused string, err error) {
	config, _ := v.repo.Config() // the pack could not have been read without it
	configured, err := configuredHosts(config)
	if len(s.Hosts) > 0 {
		if s.Hosts = slices.DeleteFunc(s.Hosts, func(id string) bool { return !slices.Contains(configured, id) }); len(s.Hosts) == 0 {
			return "none of its hosts is configured", err
		}
	}
	if err != nil || len(s.Globs) == 0 {
		return "", err
	}
	tree, err := v.walk()
	if err != nil {
		return "", err
	}
	covers := instructions.Covering(s.Globs)
	// What we keep or write is no sign of what the project is made of.
	matches := func(name string) bool {
		return covers(name) && !inOurFolder(name) && v.rendered()[name] == nil
	}
	if !slices.ContainsFunc(tree.Files, matches) && !slices.ContainsFunc(tree.NotCheckedOut, matches) {
		return "its globs match no file", nil
	}
	return "", nil
}

func (v *view) packSkills(p *packs.Pack, kind string) (items []PackItem, _ error) {
	for _, s := range v.reader.Skills(".", p.Path(kind)) {
		unused := p.WhyLeftOut(kind, s.Name, false)
		if unused == "" {
			unused = p.WhyLeftOut(kind, path.Base(s.Dir), false)
		}
		items = append(items, PackItem{Kind: kind, Name: s.Name, Path: s.Dir, Unused: unused})
	}
	return items, nil
}

func (v *view) packServers(p *packs.Pack, kind string) (items []PackItem, err error) {
	all, err := servers.Read(v.repo, p.Paths(kind)...)
	for _, s := range all {
		items = append(items, PackItem{Kind: kind, Name: s.Name, Path: s.Path, Unused: p.WhyLeftOut(kind, s.Name, true), Entry: wiring.Line(s.Entry), server: s})
	}
	return items, err
}

// allPackItems returns the items of every pack.
func (v *view) allPackItems(kinds ...string) (items []PackItem, err error) {
	all, err := packs.All(v.repo)
	for _, p := range all {
		more, fault := v.packItems(p, kinds...)
		items, err = append(items, more...), errors.Join(err, fault)
	}
	return items, err
}

// UnusedInPacks returns the files and folders of the packs' items that this repository does not render.
func UnusedInPacks(repo *artefacts.Repo) (paths []string) {
	items, _ := newView(repo).allPackItems(packs.Rules, packs.Personas, packs.Skills) // drift reports a faulty one
	for _, item := range items {
		if item.Unused != "" {
			paths = append(paths, item.Path)
		}
	}
	return paths
}

// warnOfPackConfig names the entries of the config that mean no pack, or no item of theirs.
func (p *plan) warnOfPackConfig() {
	for _, name := range slices.Sorted(maps.Keys(p.config.Packs)) {
		pack, err := packs.Get(p.repo, name)
		if err != nil {
			p.warn("%s has settings for the pack %s, which is not here", artefacts.ConfigPath, name)
			continue
		}
		items, _ := p.packItems(pack, packKinds...) // the plan has read them
		for _, entry := range slices.Concat(pack.Exclude, pack.Servers) {
			means := func(i PackItem) bool {
				return packs.Names(entry, i.Kind, i.Name) || packs.Names(entry, i.Kind, path.Base(i.Path))
			}
			if !slices.ContainsFunc(items, means) {
				p.warn(`%s names %q, which the pack %s does not have; "cortexbuild pack list" shows what it has`, artefacts.ConfigPath, entry, name)
			}
		}
	}
}

// pack returns the pack that a source, which may be nil, is part of; "" if none.
func (s *Source) pack() string {
	if s == nil {
		return ""
	}
	name, _ := packs.Of(s.Path)
	return name
}

// editedPack returns the pack whose text was edited in a host file, or "".
func (st *status) editedPack() string {
	switch {
	case st.doc == nil, st.state != Edited && st.state != Conflict:
		return ""
	case !st.layout.plain():
		if st.locked {
			return st.sources[0].pack()
		}
	case st.state == Edited: // in a conflict, the text may only be older
		for _, p := range st.parts {
			if p.source.pack() != "" && !hasLines(st.disk.body, p.text) {
				return p.source.pack()
			}
		}
		for _, s := range st.listed {
			if s.pack() != "" && !hasLines(st.disk.body, s.listLine()) {
				return s.pack()
			}
		}
	}
	return ""
}

// checkNotInPack fails if an import would write into a pack.
func (im *Import) checkNotInPack() error {
	for _, step := range im.Steps {
		if pack, _ := packs.Of(step.Path); pack != "" {
			return packRefusal(step.Path, pack)
		}
	}
	return nil
}

// namesakeError refuses two sources of one name.
func namesakeError(name, other string) error {
	remedy := "rename or delete one of them"
	for _, file := range []string{other, name} {
		if pack, _ := packs.Of(file); pack != "" {
			remedy = fmt.Sprintf(`rename one, or leave out the pack's with "packs": {%q: {"exclude": ["NAME"]}} in %s`, pack, artefacts.ConfigPath)
		}
	}
	return &artefacts.Error{Path: name, Cause: "it has the same name as " + other, Remedy: remedy}
}
