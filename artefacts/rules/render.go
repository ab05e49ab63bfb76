package rules

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
)

// Render plans the writes that bring the host files in step with the sources.
// Unless force is set, it refuses to replace text that it did not write.
func Render(repo *artefacts.Repo, force bool) (*Job, error) {
	sv, err := surveyRepo(repo)
	if err != nil {
		return nil, err
	}
	defer sv.close()
	job, moves := newJob(), sv.moves()
	if err := sv.checkMoves(moves); err != nil && !force {
		return nil, err
	}
	if err := sv.repoint(job, moves); err != nil {
		return nil, err
	}
	if len(job.changes) > 0 {
		if sv, err = surveyRepo(repo.With(job.changes)); err != nil {
			return nil, err
		}
		defer sv.close()
	}
	next := maps.Clone(sv.lock)
	maps.DeleteFunc(next, func(name string, _ []lockEntry) bool { return !leftOut(repo, name) })
	var refusals []error
	for _, st := range sv.statuses {
		switch {
		case st.state == Unmanaged:
			continue
		case st.state == Orphaned:
			sv.removeOrphan(job, st)
			continue
		case !st.ours && !force:
			refusals = append(refusals, st.refusal(sv))
		case st.state != "" && st.layout == skillLayout:
			job.putSkillFile(st, sv.needsBackup(st))
		case st.state != "":
			job.put(st.real, st.raw, st.bytes(), sv.needsBackup(st))
		}
		job.recordRender(sv, st)
		next[st.name] = st.entries()
	}
	if err := errors.Join(append(refusals, sv.renderEntries(job, next, force))...); err != nil {
		return nil, err
	}
	if err := cmp.Or(job.checkCase(repo), sv.checkLoads(job)); err != nil {
		return nil, err
	}
	job.saveLock(repo, next)
	sv.warnOfUnread()
	sv.warnOfPackConfig()
	job.warnOfIgnored(repo)
	job.Warnings = append(job.Warnings, sv.warnings...)
	return job, nil
}

// needsBackup reports whether replacing a file could lose a line that a person put there.
func (sv *survey) needsBackup(st *status) bool {
	if !st.ours {
		return true
	}
	if st.raw == nil || len(linesLacking(st.fresh, st.meaning)) == 0 {
		return false
	}
	r := sv.record(st)
	if st.sameAs(r.Imported) { // an import leaves out what was done to generated lines
		return true
	}
	// An earlier render that neither we nor git put there may be a deliberate way back.
	return !sv.lock.knows(st.name, st.meaning) && !st.sameAs(sv.lastWritten(st, r))
}

// bytes returns the file's next content. One with our banner is written with LF; one that a person saved stays as saved.
func (st *status) bytes() []byte {
	if st.disk == nil || st.disk.banner != "" || st.twin != nil {
		return []byte(st.next())
	}
	return artefacts.EncodeLike(st.next(), st.raw)
}

// removeOrphan removes a file whose source is gone, unless someone edited it.
func (sv *survey) removeOrphan(job *Job, st *status) {
	if !st.ours && st.layout == skillLayout && st.disk.banner == "" {
		sv.warn("%s is in a copy of a skill, and not in its source; import it if it is new, or else move it there or delete it", st.name)
		return
	}
	if !st.ours {
		sv.warn("%s is kept, because it may hold a hand edit; its source is gone, so delete it, import it, or remove its banner", st.name)
		return
	}
	var content []byte
	isLink := func(name string) bool {
		real, _ := sv.reader.RealPath(name)
		return name != real && real == st.real && layoutOf(name).plain()
	}
	if st.layout.plain() && slices.ContainsFunc(instructions.HostFiles(sv.repo), isLink) {
		content = []byte{} // emptied, so that the link still leads somewhere
	}
	job.put(st.real, st.raw, content, st.disk.banner == "" && st.layout != skillLayout || sv.needsBackup(st))
	if st.layout == skillLayout {
		job.forget(st)
	}
}
