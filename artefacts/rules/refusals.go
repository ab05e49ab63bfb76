package rules

import (
	"errors"
	"fmt"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/diff"
)

// What the refusals have in common.
const (
	forceToReplace = `"cortexbuild render --force" to replace it, keeping a backup`
	thenForce      = `then run "cortexbuild render --force", which keeps a backup`
)

func editedByHand(what string) error {
	return fmt.Errorf(`%s was edited by hand; run "cortexbuild import" to keep the edit, or %s`, what, forceToReplace)
}

// refusal says why render will not replace a file.
func (st *status) refusal(sv *survey) error {
	source := st.report(sv).Source
	switch {
	case st.editedPack() != "":
		return packRefusal(st.name, st.editedPack())
	case st.fault != nil:
		return fmt.Errorf("%w, or run %s", st.fault, forceToReplace)
	case artefacts.ConflictLine(st.was) > 0:
		return fmt.Errorf("%s:%d: a merge left a conflict, with text that no source has; copy what you want to keep into %s, then run %s",
			st.name, artefacts.ConflictLine(st.was), source, forceToReplace)
	case st.state == Edited:
		return editedByHand(st.name)
	case st.unsure:
		return fmt.Errorf(`%s differs from %s, and this shallow clone cannot tell whether it was edited or is only old; run "git fetch --unshallow", or %s`, st.name, source, forceToReplace)
	case st.locked || st.hasBanner():
		return fmt.Errorf(`%s was edited by hand, and %s changed too; run "cortexbuild import" to see both, make the edit in the source, then run %s`, st.name, source, forceToReplace)
	}
	return fmt.Errorf(`%s was not written by cortexbuild; run "cortexbuild import" to adopt it, list it under "unmanaged" in %s to leave it alone, or run %s`,
		st.name, artefacts.ConfigPath, forceToReplace)
}

func (st *status) entryRefusal() error {
	if pack := st.editedPack(); pack != "" {
		return packRefusal(st.entry.String(), pack)
	}
	e := st.entry
	switch {
	case st.state == Edited:
		return editedByHand(e.String())
	case st.locked:
		cause := fmt.Errorf(`%s and its source, %s, both changed; put what you want to keep in the source, then run %s`, e, e.server.Place(), forceToReplace)
		return errors.Join(cause, artefacts.Lines(e.diff()))
	}
	return fmt.Errorf(`%s differs from %s, and was not written by cortexbuild; run "cortexbuild import" to keep both, or %s`, e, e.server.Place(), forceToReplace)
}

// conflict shows what changed on each side since the two last agreed.
func (st *status) conflict(sv *survey) error {
	const remedy = "put what you want to keep in the source, " + thenForce
	source, fresh := st.report(sv).Source, st.next()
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

// belongsTo refuses an edit to text that no source holds.
func (st *status) belongsTo(what, origin string) error {
	return fmt.Errorf(`%s: %s was edited, but it is made from %s; make the edit there, %s`, st.name, what, origin, thenForce)
}

// packRefusal refuses an edit of a pack's text in the file at name.
func packRefusal(name, pack string) error {
	return fmt.Errorf(`%s: the edit is to the pack %s, which is read-only here; make it where the pack comes from, or in a source of your own, %s`,
		name, pack, thenForce)
}
