package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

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
		case st.state != Edited && st.state != Conflict, st.inTheWay():
		case st.fault != nil, artefacts.ConflictLine(st.was) > 0:
			refusals = append(refusals, st.refusal(m))
		case st.state == Conflict:
			refusals = append(refusals, st.conflict(m))
		default:
			refusals = append(refusals, im.carry(st))
		}
	}
	if err := errors.Join(refusals...); err != nil {
		return nil, errors.Join(errors.New("nothing was imported:"), err)
	}
	im.adopt()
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
func (st *status) conflict(m memory) error {
	const remedy = `put what you want to keep in the source, then run "cortexbuild render --force", which keeps a backup`
	source, fresh := st.report(m).Source, st.next()
	both := diff.Unified(st.name+" (from "+source+")", st.name+" (on disk)", fresh, st.was)
	if !st.locked {
		return errors.Join(fmt.Errorf("%s differs from %s, and no render of it is recorded; rename one of them to keep both, or %s", st.name, source, remedy), artefacts.Lines(both))
	}
	if base, ok := st.base(m, fresh); ok {
		both = diff.Unified(st.name+" (last rendered)", st.name+" (from "+source+")", base, fresh) +
			diff.Unified(st.name+" (last rendered)", st.name+" (edited by hand)", base, st.was)
	}
	return errors.Join(fmt.Errorf("%s and its source, %s, both changed; %s", st.name, source, remedy), artefacts.Lines(both))
}

// maxBaseHunks bounds the search for a base at 3^8 digests.
const maxBaseHunks = 8

// base recovers the last rendered text, of which the lock has only a digest.
// Wherever the two sides differ, it had the lines of one, or of neither if both added some.
// If both changed one line, it is not found.
func (st *status) base(m memory, fresh string) (string, bool) {
	ours, theirs := strings.Split(fresh, "\n"), strings.Split(st.was, "\n")
	hunks := diff.Lines(ours, theirs)
	var search func(lines []string, done int, rest []diff.Hunk) (string, bool)
	search = func(lines []string, done int, rest []diff.Hunk) (string, bool) {
		if len(rest) == 0 {
			text := strings.Join(slices.Concat(lines, ours[done:]), "\n")
			doc, err := st.layout.parse(st.name, text)
			return text, err == nil && m.knows(st.name, st.digest(doc))
		}
		h := rest[0]
		for _, choice := range [][]string{nil, ours[h.A0:h.A1], theirs[h.B0:h.B1]} {
			if text, ok := search(slices.Concat(lines, ours[done:h.A0], choice), h.A1, rest[1:]); ok {
				return text, true
			}
		}
		return "", false
	}
	if len(hunks) > maxBaseHunks {
		return "", false
	}
	return search(nil, 0, hunks)
}
