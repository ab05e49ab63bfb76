package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/packs"
)

// The states of a host file that is not in sync.
const (
	Missing   = "missing"
	Outdated  = "outdated" // it is an earlier render
	Edited    = "edited"   // it was changed by hand
	Conflict  = "conflict" // both, or a file that we never wrote is where one should go
	Orphaned  = "orphaned" // its source is gone
	Unmanaged = "unmanaged"
)

// Report says which host files do not agree with their sources.
type Report struct {
	InSync bool        `json:"in_sync"`
	Files  []FileState `json:"files"`
}

// FileState is one host file that is not in sync.
type FileState struct {
	Path   string `json:"path"`
	Server string `json:"server,omitempty"` // if the state is that of one entry of an MCP configuration
	Host   string `json:"host"`
	State  string `json:"state"`
	Source string `json:"source"`         // a file, or their folder if there are several; "" if there is none
	Pack   string `json:"pack,omitempty"` // the pack whose text was edited
	Diff   string `json:"diff,omitempty"` // from the file as it is to what render would make it
}

// Name returns the file's path, with any server after a #.
func (f FileState) Name() string { return strings.TrimSuffix(f.Path+"#"+f.Server, "#") }

// A status is one host file as the plan, the lock and the disk each have it.
type status struct {
	*output        // with no doc if the file is not planned
	state   string // "" if in sync

	raw     []byte    // nil if the file is absent
	disk    *document // nil if it is absent or cannot be parsed
	was     string    // its decoded text
	meaning string    // of disk
	fresh   string    // the meaning of what render would make it
	fault   error     // why it cannot be parsed
	locked  bool      // the lock has an entry for it
	ours    bool      // it holds nothing that would be lost with it
	base    string    // the earlier render that a conflicting edit was made to, if known
	unsure  bool      // only the history that a shallow clone lacks could tell whether it was edited
}

// Drift compares the host files with their sources. It writes nothing.
func Drift(repo *artefacts.Repo) (*Report, error) {
	p, err := readPlan(repo)
	if err != nil {
		return nil, err
	}
	l, err := readLock(repo)
	if err != nil {
		return nil, err
	}
	m := newMemory(p, l)
	defer func() { m.close() }()
	statuses, err := p.compare(m)
	if err != nil {
		return nil, err
	}
	report := &Report{InSync: true, Files: []FileState{}}
	for _, st := range statuses {
		if m.isDrift(st) {
			report.Files = append(report.Files, st.report(m))
			report.InSync = report.InSync && st.state == Unmanaged
		}
	}
	entries, err := p.entryDrift(m)
	if err != nil {
		return nil, err
	}
	report.Files, report.InSync = append(report.Files, entries...), report.InSync && len(entries) == 0
	if !report.InSync {
		if err := p.checkPresent(m); err != nil {
			return nil, err
		}
	}
	if err := packs.Verify(repo); err != nil {
		return nil, err
	}
	return report, nil
}

func (st *status) report(m *memory) FileState {
	f := FileState{Path: st.name, Host: st.layout.host, State: st.state, Pack: st.editedPack()}
	if st.state == Unmanaged {
		return f
	}
	sources := st.sourcePaths()
	switch {
	case st.doc == nil && st.locked:
		sources = m.lock.sources(st.name)
	case st.doc == nil:
		sources = nil
	}
	switch {
	case len(sources) == 1:
		f.Source = sources[0]
	case st.layout != skillLayout:
		f.Source = instructions.RulesDir + "/"
	}
	if st.ours || m.repo.Quotable(st.real) { // what a person put in an ignored file is theirs alone
		f.Diff = patch(st.name, st.was, st.next(), st.raw != nil, st.doc != nil)
	}
	return f
}

// next returns the text that render would give the file.
func (st *status) next() string {
	blank := st.disk == nil || st.disk.body == "" || st.isStub()
	if st.doc == nil || blank || st.exact() {
		return st.text
	}
	return st.layout.encode(st.layout.over(st.doc, st.disk))
}

// isStub reports whether the file only imports the one that it is to be a copy of.
func (st *status) isStub() bool { return onlyImports(st.name, st.was, st.origin) }

// exact reports whether a file must be written as planned, and not laid out as it is on disk.
func (o *output) exact() bool { return o.twin != nil || o.layout == skillLayout }

// compare returns the status of every host file: planned, recorded or merely there.
func (p *plan) compare(m *memory) ([]*status, error) {
	var statuses []*status
	for _, o := range p.outputs {
		st, err := m.read(o)
		if err != nil {
			return nil, err
		}
		m.judge(st)
		statuses = append(statuses, st)
	}
	seen := maps.Clone(p.byReal)
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(m.lock)), instructions.HostFiles(p.repo), p.copies) {
		if p.byName[name] != nil || isEntry(name) || IsSkillFile(name) && !p.ownsSkillFile(name) {
			continue
		}
		real, err := instructions.RealPath(p.repo, name)
		if err != nil || seen[real] != nil {
			continue
		}
		if linksToHostFile := real != name && layoutOf(real) != nil; linksToHostFile && m.lock[name] == nil {
			continue
		}
		seen[real] = &output{name: name, real: real, layout: outputLayout(name)}
		st, err := m.read(seen[real])
		switch {
		case listed(p.config.Unmanaged, name), err != nil && !st.locked:
			st.state = Unmanaged
		case err != nil:
			return nil, err
		default:
			m.judgeUnplanned(st)
		}
		hidden := st.state == Unmanaged && !st.locked && p.repo.Ignored(name, false)
		if st.state != "" && !hidden {
			statuses = append(statuses, st)
		}
	}
	slices.SortFunc(statuses, func(a, b *status) int { return cmp.Compare(a.name, b.name) })
	return statuses, nil
}

// newStatus returns what the plan and the lock say of an output.
func (m *memory) newStatus(o *output) *status {
	st := &status{output: o, locked: m.lock[o.name] != nil}
	if o.doc != nil {
		st.fresh = o.layout.meaning(o.doc)
	}
	return st
}

// isDrift reports whether a status is worth a report. What git ignores is absent from every fresh clone.
func (m *memory) isDrift(st *status) bool {
	return st.state != "" && (st.state != Missing || !m.repo.Ignored(st.real, false))
}

// read returns a status with no state yet, even with an error.
func (m *memory) read(o *output) (*status, error) {
	st := m.newStatus(o)
	raw, err := m.repo.ReadIfPresent(o.real)
	if raw == nil {
		return st, err
	}
	st.raw = raw
	if o.layout == skillLayout {
		st.was = textOf(raw)
	} else if st.was, st.fault = artefacts.Decode(o.name, raw); st.fault != nil {
		return st, nil
	}
	if o.doc != nil && st.was == o.text {
		st.disk, st.meaning = o.doc, st.fresh
	} else if st.disk, st.fault = o.layout.parse(o.name, st.was); st.disk != nil {
		st.meaning = o.layout.meaning(st.disk)
	}
	return st, nil
}

// hasBanner reports whether the file says that we rendered it, even if it cannot be parsed.
func (st *status) hasBanner() bool { return hasBanner(artefacts.Text(st.raw)) }
