package rules

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/git"
	"cortexbuild.local/cortexbuild/artefacts/packs"
)

// A survey is a plan, compared with the disk by all that says what the host files held before: the lock,
// this clone's records, and git. The last two are read only for a file that the lock cannot explain.
type survey struct {
	*plan
	lock     lock
	statuses []*status

	git     func() (*git.Repo, git.Index) // both nil with no git
	clone   *git.Repo                     // once that has opened it
	history func() *history
}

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

// surveyRepo is the first step of every command that writes. The caller closes the survey.
func surveyRepo(repo *artefacts.Repo) (*survey, error) {
	if !repo.Exists(artefacts.Dir) {
		return nil, fmt.Errorf(`%s has no %s; run "cortexbuild init" first`, repo.Dir(), artefacts.Dir)
	}
	p, err := readPlan(repo)
	if err != nil {
		return nil, err
	}
	return p.survey()
}

// survey gets past a damaged lock, which every command that writes rebuilds.
func (p *plan) survey() (*survey, error) {
	l, err := readLock(p.repo)
	if l == nil || errors.Is(err, artefacts.ErrNewerFormat) { // what cannot be read cannot be rebuilt either
		return nil, err
	}
	sv := newSurvey(p, l)
	if err = cmp.Or(sv.checkPresent(), packs.Verify(p.repo)); err == nil {
		err = sv.compare()
	}
	if err != nil {
		sv.close()
		return nil, err
	}
	return sv, nil
}

func newSurvey(p *plan, l lock) *survey {
	sv := &survey{plan: p, lock: l}
	sv.git = sync.OnceValues(func() (clone *git.Repo, index git.Index) {
		sv.clone, index, _ = p.repo.Git()
		return sv.clone, index
	})
	sv.history = sync.OnceValue(sv.readHistory)
	return sv
}

// close releases git's files.
func (sv *survey) close() {
	if sv.clone != nil {
		sv.clone.Close()
	}
}

// compare finds the status of every host file: planned, recorded or merely there.
func (sv *survey) compare() error {
	for _, o := range sv.outputs {
		st, err := sv.read(o)
		if err != nil {
			return err
		}
		sv.judge(st)
		sv.statuses = append(sv.statuses, st)
	}
	seen := maps.Clone(sv.byReal)
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(sv.lock)), instructions.HostFiles(sv.repo), sv.copies) {
		if sv.byName[name] != nil || isEntry(name) || IsSkillFile(name) && !sv.ownsSkillFile(name) {
			continue
		}
		real, err := sv.reader.RealPath(name)
		if err != nil || seen[real] != nil {
			continue
		}
		if linksToHostFile := real != name && layoutOf(real) != nil; linksToHostFile && sv.lock[name] == nil {
			continue
		}
		seen[real] = &output{name: name, real: real, layout: outputLayout(name)}
		st, err := sv.read(seen[real])
		switch {
		case sv.unmanaged(name), err != nil && !st.locked:
			st.state = Unmanaged
		case err != nil:
			return err
		default:
			sv.judgeUnplanned(st)
		}
		hidden := st.state == Unmanaged && !st.locked && sv.repo.Ignored(name, false)
		if st.state != "" && !hidden {
			sv.statuses = append(sv.statuses, st)
		}
	}
	slices.SortFunc(sv.statuses, func(a, b *status) int { return cmp.Compare(a.name, b.name) })
	return nil
}

// newStatus returns what the plan and the lock say of an output.
func (sv *survey) newStatus(o *output) *status {
	st := &status{output: o, locked: sv.lock[o.name] != nil}
	if o.doc != nil {
		st.fresh = o.layout.meaning(o.doc)
	}
	return st
}

// read returns a status with no state yet, even with an error.
func (sv *survey) read(o *output) (*status, error) {
	st := sv.newStatus(o)
	raw, err := sv.repo.ReadIfPresent(o.real)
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
