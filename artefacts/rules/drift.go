package rules

import (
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
	InSync   bool        `json:"in_sync"`  // false where nothing is set up, as a pass would then mean nothing
	Compared int         `json:"compared"` // how many files and entries are ours to keep in sync
	Files    []FileState `json:"files"`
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
	sv := newSurvey(p, l)
	defer sv.close()
	if err := sv.compare(); err != nil {
		return nil, err
	}
	entries, err := sv.compareEntries()
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(st *status) bool { return st.state == Unmanaged })
	report := &Report{InSync: true, Files: []FileState{}}
	for _, st := range slices.Concat(sv.statuses, entries) {
		if st.state != Unmanaged {
			report.Compared++
		}
		if sv.isDrift(st) {
			report.Files = append(report.Files, st.report(sv))
			report.InSync = report.InSync && st.state == Unmanaged
		}
	}
	if !report.InSync {
		if err := sv.checkPresent(); err != nil {
			return nil, err
		}
	}
	if err := packs.Verify(repo); err != nil {
		return nil, err
	}
	if setUp := repo.Initialised() || repo.Exists(instructions.RulesDir) || repo.Exists(LockPath); !setUp && report.Compared == 0 {
		report.InSync = false
	}
	return report, nil
}

func (st *status) report(sv *survey) FileState {
	f := FileState{Path: st.name, Host: st.layout.host, State: st.state, Pack: st.editedPack()}
	if st.state == Unmanaged {
		return f
	}
	sources := st.sourcePaths()
	switch {
	case st.doc == nil && st.locked:
		sources = sv.lock.sources(st.name)
	case st.doc == nil:
		sources = nil
	}
	switch {
	case len(sources) == 1:
		f.Source = sources[0]
	case st.layout != skillLayout && st.entry == nil:
		f.Source = instructions.RulesDir + "/"
	}
	if e := st.entry; e != nil {
		f.Path, f.Server, f.Host, f.Diff = e.config.Path, e.name, e.config.Readers[0], e.diff()
	} else if st.ours || sv.repo.Quotable(st.real) { // what a person put in an ignored file is theirs alone
		f.Diff = patch(st.name, st.was, st.next(), st.raw != nil, st.doc != nil)
	}
	return f
}

// next returns the text that render would give the file.
func (st *status) next() string {
	blank := st.disk == nil || st.disk.body == "" || st.isStub()
	exact := st.twin != nil || st.layout == skillLayout // it must be as planned, byte for byte
	if st.doc == nil || blank || exact {
		return st.text
	}
	return st.layout.encode(st.layout.layOutAs(st.doc, st.disk))
}

// isStub reports whether the file only imports the one that it is to be a copy of.
func (st *status) isStub() bool { return onlyImports(st.name, st.was, st.origin) }

// isDrift reports whether a status is worth a report. What git ignores is absent from every fresh clone.
func (sv *survey) isDrift(st *status) bool {
	return st.state != "" && (st.state != Missing || !sv.repo.Ignored(st.real, false))
}
