package rules

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
)

// The states of a host file that is not in sync.
const (
	Missing   = "missing"
	Outdated  = "outdated" // its source changed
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
	Host   string `json:"host"`
	State  string `json:"state"`
	Source string `json:"source"`         // a file, or their folder if there are several; "" if unmanaged
	Diff   string `json:"diff,omitempty"` // from the file as it is to what render would make it
}

// A status is one host file as the plan, the lock and the disk each have it.
type status struct {
	*output        // with no doc if the file is not planned
	state   string // "" if in sync

	raw    []byte    // nil if the file is absent
	disk   *document // nil if it is absent or cannot be parsed
	was    string    // its decoded text
	fault  error     // why it cannot be parsed
	locked bool      // the lock has an entry for it
	ours   bool      // it holds nothing that would be lost with it
}

// Drift compares the host files with their sources. It writes nothing.
func Drift(repo *artefacts.Repo) (*Report, error) {
	p, err := readPlan(repo)
	if err != nil {
		return nil, err
	}
	m, err := readLock(repo)
	if err != nil {
		return nil, err
	}
	statuses, err := p.compare(m, false)
	if err != nil {
		return nil, err
	}
	report := &Report{InSync: true, Files: []FileState{}}
	for _, st := range statuses {
		// What git ignores is absent from every fresh clone.
		if st.state == "" || st.state == Missing && repo.Ignored(st.real, false) {
			continue
		}
		report.Files = append(report.Files, st.report(m))
		report.InSync = report.InSync && st.state == Unmanaged
	}
	return report, nil
}

func (st *status) report(m memory) FileState {
	f := FileState{Path: st.name, Host: st.layout.host, State: st.state}
	if st.state == Unmanaged {
		return f
	}
	sources := st.sourcePaths()
	if st.doc == nil {
		sources = m[st.name][0].Sources
	}
	if f.Source = instructions.RulesDir + "/"; len(sources) == 1 {
		f.Source = sources[0]
	}
	f.Diff = patch(st.name, st.was, st.next(), st.raw != nil, st.doc != nil)
	return f
}

// next returns the text that render would give the file.
func (st *status) next() string {
	if st.doc == nil || st.disk == nil || st.disk.body == "" {
		return st.text
	}
	return st.layout.encode(st.layout.over(st.doc, st.disk))
}

// compare returns the status of every host file: planned, recorded or merely there.
// merging says that the lock is damaged, as a merge leaves it.
func (p *plan) compare(m memory, merging bool) ([]*status, error) {
	var statuses []*status
	for _, o := range p.outputs {
		st, err := p.read(o, m)
		if err != nil {
			return nil, err
		}
		st.judge(m, merging)
		statuses = append(statuses, st)
	}
	seen := maps.Clone(p.byReal)
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(m)), instructions.HostFiles(p.repo)) {
		if p.byName[name] != nil {
			continue
		}
		real, err := instructions.RealPath(p.repo, name)
		if err != nil || seen[real] != nil || m[name] == nil && (p.repo.Ignored(name, false) || real != name && layoutOf(real) != nil) {
			continue
		}
		o := &output{name: name, real: real, layout: layoutOf(name)}
		seen[real] = o
		if m[name] == nil || listed(p.config.Unmanaged, name) {
			statuses = append(statuses, &status{output: o, state: Unmanaged})
			continue
		}
		st, err := p.read(o, m)
		if err != nil {
			return nil, err
		}
		if st.state = Orphaned; st.raw != nil {
			statuses = append(statuses, st)
		}
	}
	slices.SortFunc(statuses, func(a, b *status) int { return cmp.Compare(a.name, b.name) })
	return statuses, nil
}

func (p *plan) read(o *output, m memory) (*status, error) {
	st := &status{output: o, locked: m[o.name] != nil}
	raw, err := p.repo.ReadFile(o.real)
	if errors.Is(err, fs.ErrNotExist) {
		return st, nil
	}
	if err != nil {
		return nil, err
	}
	st.raw = append([]byte{}, raw...)
	if st.was, st.fault = artefacts.Decode(o.name, raw); st.fault != nil {
		return st, nil
	}
	if st.disk = o.doc; o.doc == nil || st.was != o.text {
		st.disk, st.fault = o.layout.parse(o.name, st.was)
	}
	st.ours = st.disk != nil && m.knows(o.name, o.digest(st.disk))
	return st, nil
}

// judge sets the state of a planned file.
func (st *status) judge(m memory, merging bool) {
	switch {
	case st.raw == nil, st.fault == nil && !st.locked && strings.TrimSpace(st.was) == "":
		st.state, st.ours = Missing, true
	case st.disk == st.doc, st.disk != nil && st.layout.meaning(st.disk) == st.layout.meaning(st.doc):
		if st.ours = true; st.disk.banner != "" && st.doc.banner != "" && st.disk.banner != st.doc.banner {
			st.state = Outdated // its source has moved
		}
	case st.ours, st.locked && (merging || artefacts.ConflictLine(st.was) > 0) && st.onlyMerged(m):
		st.state, st.ours = Outdated, true
	case m.knows(st.name, st.digest(st.doc)):
		st.state = Edited
	default:
		st.state = Conflict
	}
}

// onlyMerged reports whether each side of a merged file is a past render, or has no line that the next one lacks.
func (st *status) onlyMerged(m memory) bool {
	fresh := map[string]bool{"": true}
	for line := range strings.Lines(st.text) {
		fresh[strings.TrimSpace(line)] = true
	}
	for _, side := range conflictSides(st.was) {
		if doc, err := st.layout.parse(st.name, side); err == nil && m.knows(st.name, st.digest(doc)) {
			continue
		}
		side, _ = cutBanner(side)
		for line := range strings.Lines(side) {
			if !fresh[strings.TrimSpace(line)] {
				return false
			}
		}
	}
	return st.was != ""
}
