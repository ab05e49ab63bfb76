package rules

import (
	"errors"
	"fmt"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/diff"
)

// ImportFiles plans to carry hand edits of rendered files into their sources,
// and to adopt new host files. If any file conflicts with its source, it refuses as a whole.
func ImportFiles(repo *artefacts.Repo) (*Import, error) {
	p, m, statuses, err := survey(repo)
	if err != nil {
		return nil, err
	}
	im := newImport(p, m)
	var refusals []error
	var deleted []*status
	for _, st := range statuses {
		switch {
		case st.state == Missing && st.locked:
			deleted = append(deleted, st)
		case st.state == Outdated && st.meaning != st.fresh && !m.lock.knows(st.name, st.meaning):
			im.leave(st.name, "an earlier render, which render will replace; to go back to its text, edit the source")
		case st.state == Orphaned && st.layout == skillLayout && !st.ours:
			refusals = append(refusals, im.adoptSkillFile(st))
		case st.state != Edited && st.state != Conflict, st.inTheWay():
		case st.fault != nil, st.unsure, st.editedPack() != "", artefacts.ConflictLine(st.was) > 0:
			refusals = append(refusals, st.refusal(m))
		case st.state == Conflict:
			refusals = append(refusals, st.conflict(m))
		default:
			refusals = append(refusals, im.carry(st))
		}
	}
	if err := errors.Join(append(refusals, im.importEntries())...); err != nil {
		return nil, errors.Join(artefacts.Lines("nothing was imported:"), err)
	}
	im.adopt(statuses)
	if p, err = im.finish(); err != nil {
		return nil, err
	}
	for _, st := range deleted {
		if p.byName[st.name] != nil && !repo.Ignored(st.real, false) {
			im.leave(st.name, "deleted, but render will restore it unless its source is deleted too")
		}
	}
	return im, nil
}

// inTheWay reports whether a planned always-on file is a person's own, whose text can join the plan.
func (st *status) inTheWay() bool {
	return !st.locked && st.layout.plain() && (st.disk == nil || st.disk.banner == "") && !slices.ContainsFunc(st.sources, st.imported)
}

// conflict shows what changed on each side since the two last agreed.
func (st *status) conflict(m *memory) error {
	const remedy = `put what you want to keep in the source, then run "cortexbuild render --force", which keeps a backup`
	source, fresh := st.report(m).Source, st.next()
	both := diff.Unified(st.name+" (from "+source+")", st.name+" (on disk)", fresh, st.was)
	if !st.locked && st.base == "" {
		return errors.Join(fmt.Errorf("%s differs from %s, and no render of it is recorded; rename one of them to keep both, or %s", st.name, source, remedy), artefacts.Lines(both))
	}
	if base := st.base; base != "" {
		both = diff.Unified(st.name+" (last rendered)", st.name+" (from "+source+")", base, fresh) +
			diff.Unified(st.name+" (last rendered)", st.name+" (edited by hand)", base, st.was)
	}
	return errors.Join(fmt.Errorf("%s and its source, %s, both changed; %s", st.name, source, remedy), artefacts.Lines(both))
}
