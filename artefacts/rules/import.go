package rules

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
)

const willBeRestored = "deleted, but render will restore it unless its source is deleted too"

// An Import is a Job that writes only sources and the lock.
type Import struct {
	*Job
	Imported []string `json:"imported"` // host files whose text is now in the sources
	Left     []Left   `json:"left_alone"`

	survey *survey
	taken  map[string]*status // the imported files by name, as they are on disk
	edits  map[edit]change

	takenEntries map[string]bool // likewise the entries of MCP configurations
}

// Left is some host files that stay as the user's, and why.
type Left struct {
	Why   string   `json:"why"`
	Paths []string `json:"paths"`
}

func newImport(sv *survey) *Import {
	return &Import{Job: newJob(), Imported: []string{}, Left: []Left{}, survey: sv, taken: map[string]*status{}, edits: map[edit]change{}, takenEntries: map[string]bool{}}
}

func (im *Import) leave(name, why string) {
	i := slices.IndexFunc(im.Left, func(l Left) bool { return l.Why == why })
	if i < 0 {
		i, im.Left = len(im.Left), append(im.Left, Left{Why: why})
	}
	im.Left[i].Paths = append(im.Left[i].Paths, name)
}

// ImportFiles plans to carry hand edits of rendered files into their sources,
// and to adopt new host files. If any file conflicts with its source, it refuses as a whole.
func ImportFiles(repo *artefacts.Repo) (*Import, error) {
	sv, err := surveyRepo(repo)
	if err != nil {
		return nil, err
	}
	defer sv.close()
	im := newImport(sv)
	var refusals []error
	var deleted []*status
	for _, st := range sv.statuses {
		switch {
		case st.state == Missing && sv.deletedFromCopy(st):
			refusals = append(refusals, im.removeSkillFile(st))
		case st.state == Missing && st.locked:
			deleted = append(deleted, st)
		case st.state == Outdated && st.meaning != st.fresh && !sv.lock.knows(st.name, st.meaning):
			im.leave(st.name, "an earlier render, which render will replace; to go back to its text, edit the source")
		case st.state == Orphaned && st.layout == skillLayout && !st.ours:
			refusals = append(refusals, im.adoptSkillFile(st))
		case st.state != Edited && st.state != Conflict, st.canJoinPlan():
		case st.fault != nil, st.unsure, st.editedPack() != "", artefacts.ConflictLine(st.was) > 0:
			refusals = append(refusals, st.refusal(sv))
		case st.state == Conflict:
			refusals = append(refusals, st.conflict(sv))
		default:
			refusals = append(refusals, im.carry(st))
		}
	}
	if err := errors.Join(append(refusals, im.importEntries())...); err != nil {
		return nil, errors.Join(artefacts.Lines("nothing was imported:"), err)
	}
	im.adopt()
	p, err := im.finish()
	if err != nil {
		return nil, err
	}
	for _, st := range deleted {
		if p.byName[st.name] != nil && !repo.Ignored(st.real, false) {
			im.leave(st.name, willBeRestored)
		}
	}
	return im, nil
}

// canJoinPlan reports whether a planned always-on file is a person's own, whose text can join the plan.
func (st *status) canJoinPlan() bool {
	noBanner := st.disk == nil || st.disk.banner == ""
	return !st.locked && st.layout.plain() && noBanner && !slices.ContainsFunc(st.sources, st.imported)
}

// finish plans the writes: each changed source, and a lock in which every
// imported file is as it stands, so that render knows that it may replace it.
func (im *Import) finish() (*plan, error) {
	old := im.survey
	for _, s := range slices.Concat(old.sources.Rules, old.sources.Personas, old.nested) {
		if s.changed {
			if err := im.save(old.repo, s); err != nil {
				return nil, err
			}
		}
	}
	sortSources(old.sources.Rules)
	sortSources(old.sources.Personas)
	p, err := newPlan(newView(old.repo.With(im.changes)), old.config, old.sources)
	if err != nil {
		return nil, err
	}
	next := maps.Clone(im.survey.lock)
	for _, o := range p.outputs {
		if st, err := im.survey.read(o); err == nil && st.meaning == st.fresh {
			next[o.name] = o.entries()
		}
	}
	for _, name := range slices.Sorted(maps.Keys(im.taken)) {
		f := im.taken[name]
		im.Imported = append(im.Imported, name)
		if f.raw == nil {
			delete(next, name)
			im.forget(f)
			continue
		}
		planned := cmp.Or(p.byReal[f.real], f.output)
		if planned.doc == nil || planned.layout.meaning(planned.doc) != f.meaning {
			next[name] = []lockEntry{{name, planned.sourcePaths(), artefacts.Digest(f.meaning)}}
		}
		im.recordImport(im.survey, f, union(f.sourcePaths(), planned.sourcePaths()))
	}
	im.lockEntries(p, next)
	im.saveLock(old.repo, next)
	return p, cmp.Or(im.checkNotInPack(), im.checkCase(old.repo))
}
