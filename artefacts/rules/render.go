package rules

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/packs"
)

// Render plans the writes that bring the host files in step with the sources.
// Unless force is set, it refuses to replace text that it did not write.
func Render(repo *artefacts.Repo, force bool) (*Job, error) {
	p, m, statuses, err := survey(repo)
	if err != nil {
		return nil, err
	}
	job, moves := newJob(), p.moves(statuses)
	if err := p.checkMoves(moves); err != nil && !force {
		return nil, err
	}
	if err := p.repoint(job, m, moves); err != nil {
		return nil, err
	}
	if len(job.changes) > 0 {
		if p, m, statuses, err = survey(repo.With(job.changes)); err != nil {
			return nil, err
		}
	}
	next := maps.Clone(m.lock)
	maps.DeleteFunc(next, func(name string, _ []lockEntry) bool { return !leftOut(repo, name) })
	var refusals []error
	for _, st := range statuses {
		switch {
		case st.state == Unmanaged:
			continue
		case st.state == Orphaned:
			p.removeOrphan(job, m, st)
			continue
		case !st.ours && !force:
			refusals = append(refusals, st.refusal(m))
		case st.state != "" && st.layout == skillLayout:
			job.putSkillFile(st, m.needsBackup(st))
		case st.state != "":
			job.put(st.real, st.raw, st.bytes(), m.needsBackup(st))
		}
		job.recordRender(m, st)
		next[st.name] = st.entries()
	}
	if err := errors.Join(append(refusals, p.renderEntries(job, m, next, force))...); err != nil {
		return nil, err
	}
	if err := cmp.Or(job.checkCase(repo), p.checkLoads(job)); err != nil {
		return nil, err
	}
	job.saveLock(repo, next)
	p.warnOfUnread()
	p.warnOfPackConfig()
	job.warnOfIgnored(repo)
	job.Warnings = append(job.Warnings, p.warnings...)
	return job, nil
}

// survey is the first step of every command that writes. It gets past a damaged lock, which they rebuild.
func survey(repo *artefacts.Repo) (*plan, *memory, []*status, error) {
	if !repo.Exists(artefacts.Dir) {
		return nil, nil, nil, fmt.Errorf(`%s has no %s; run "cortexbuild init" first`, repo.Dir(), artefacts.Dir)
	}
	p, err := readPlan(repo)
	if err != nil {
		return nil, nil, nil, err
	}
	m, statuses, err := p.survey()
	return p, m, statuses, err
}

func (p *plan) survey() (*memory, []*status, error) {
	l, err := readLock(p.repo)
	if l == nil || errors.Is(err, artefacts.ErrNewerFormat) { // what cannot be read cannot be rebuilt either
		return nil, nil, err
	}
	m := newMemory(p, l)
	if err := cmp.Or(p.checkPresent(m), packs.Verify(p.repo)); err != nil {
		return nil, nil, err
	}
	statuses, err := p.compare(m)
	return m, statuses, err
}

// needsBackup reports whether replacing a file could lose a line that a person put there.
func (m *memory) needsBackup(st *status) bool {
	if !st.ours {
		return true
	}
	if st.raw == nil || len(linesLacking(st.fresh, st.meaning)) == 0 {
		return false
	}
	r := m.record(st)
	if st.sameAs(r.Imported) { // an import leaves out what was done to generated lines
		return true
	}
	// An earlier render that neither we nor git put there may be a deliberate way back.
	return !m.lock.knows(st.name, st.meaning) && !st.sameAs(m.lastWritten(st))
}

// bytes returns the file's next content. One with our banner is written with LF; one that a person saved stays as saved.
func (st *status) bytes() []byte {
	if st.disk == nil || st.disk.banner != "" || st.twin != nil {
		return []byte(st.next())
	}
	return artefacts.EncodeLike(st.next(), st.raw)
}

// removeOrphan removes a file whose source is gone, unless someone edited it.
func (p *plan) removeOrphan(job *Job, m *memory, st *status) {
	if !st.ours && st.layout == skillLayout && st.disk.banner == "" {
		p.warn("%s is in a copy of a skill, and not in its source; import it if it is new, or else move it there or delete it", st.name)
		return
	}
	if !st.ours {
		p.warn("%s is kept, because it may hold a hand edit; its source is gone, so delete it, import it, or remove its banner", st.name)
		return
	}
	var content []byte
	isLink := func(name string) bool {
		real, _ := instructions.RealPath(p.repo, name)
		return name != real && real == st.real && layoutOf(name).plain()
	}
	if st.layout.plain() && slices.ContainsFunc(instructions.HostFiles(p.repo), isLink) {
		content = []byte{} // emptied, so that the link still leads somewhere
	}
	job.put(st.real, st.raw, content, st.disk.banner == "" && st.layout != skillLayout || m.needsBackup(st))
}
