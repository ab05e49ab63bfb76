package rules

import (
	"math"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/diff"
)

// judge sets the state of a planned file.
func (sv *survey) judge(st *status) {
	switch {
	case st.raw == nil && sv.lock.knows(st.name, st.fresh) && sv.repo.NotCheckedOut(st.real):
		st.ours = true
	case st.raw == nil, st.fault == nil && !st.locked && strings.TrimSpace(st.was) == "":
		st.state, st.ours = Missing, true
	case st.disk != nil && st.meaning == st.fresh:
		st.ours = true
		if st.disk.banner != "" && st.doc.banner != "" && st.disk.banner != st.doc.banner {
			st.state = Outdated // its source has moved
		}
		wrongMode := st.layout == skillLayout && sv.repo.ModeOf(st.real) != st.sources[0].mode
		if wrongMode || st.twin != nil && st.was != st.text {
			st.state = Outdated
		}
	case sv.unedited(st), st.isStub():
		st.state, st.ours = Outdated, true
	case st.disk != nil && sv.managed(st):
		st.state = sv.judgeEdit(st)
	default:
		st.state = Conflict
	}
}

// judgeUnplanned sets the state of a file that no source makes; "" if only the lock has it.
func (sv *survey) judgeUnplanned(st *status) {
	if st.raw == nil && st.locked {
		return
	}
	st.state = Unmanaged
	inCopy := st.layout == skillLayout && !sv.repo.Ignored(st.real, false)
	if st.locked || st.hasBanner() || inCopy {
		st.state, st.ours = Orphaned, st.disk != nil && sv.unedited(st)
	} else if sv.repo.Ignored(st.real, false) && slices.ContainsFunc(sv.record(st).Renders, st.sameAs) {
		st.state, st.ours = Orphaned, st.disk != nil // left from another branch
	}
}

// managed reports whether a file is ours to judge by its past. Any other is a
// person's own, though a branch that adopted it may have rendered the same text.
func (sv *survey) managed(st *status) bool {
	return st.locked || st.hasBanner() || st.layout == skillLayout || sv.repo.Ignored(st.real, false)
}

// unedited reports whether a file is a render of the sources as they once were, or a merge of such renders.
func (sv *survey) unedited(st *status) bool {
	switch {
	case st.disk != nil && sv.lock.knows(st.name, st.meaning):
		return true
	case st.was == "" || !sv.managed(st):
		return false
	case artefacts.ConflictLine(st.was) > 0:
		return sv.onlyMerged(st)
	case st.disk == nil:
		return false
	}
	return slices.ContainsFunc(sv.record(st).Renders, st.sameAs) || sv.history().everRendered(st, st.meaning)
}

// renders returns the known texts of a file's earlier renders, newest first.
func (sv *survey) renders(st *status) []string {
	r := sv.record(st)
	texts := slices.Concat([]string{sv.last(st, r)}, r.Renders, sv.history().pastRenders(st))
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" || st.meaningOf(text) == st.fresh })
}

// onlyMerged reports whether a file with conflict markers has no line that a render did not.
func (sv *survey) onlyMerged(st *status) bool {
	known := strings.Join(append(sv.renders(st), st.text), "\n")
	for _, side := range conflictSides(st.was) {
		meaning := st.meaningOf(side)
		if sv.lock.knows(st.name, meaning) || sv.history().everRendered(st, meaning) {
			continue
		}
		if side, _ = cutBanner(side); len(linesLacking(known, side)) > 0 {
			return false
		}
	}
	return true
}

// judgeEdit decides whether a hand edit was made to the current render. If it
// was made to an earlier one, importing it would take the sources back.
func (sv *survey) judgeEdit(st *status) (state string) {
	earlier := sv.renders(st)
	fromFresh, fromNearest := distance(st.fresh, st.meaning), math.MaxInt
	for _, text := range earlier {
		if d := distance(st.meaningOf(text), st.meaning); d < fromNearest {
			st.base, fromNearest = text, d
		}
	}
	added := strings.Join(linesLacking(st.fresh, st.meaning), "\n")
	restoresLines := len(linesLacking(st.meaningOf(st.base), added)) < len(linesLacking("", added))
	r := sv.record(st)
	written := sv.lastWritten(st, r)
	same := func(text string) bool { return st.meaningOf(text) == st.meaningOf(written) }

	edited := false
	switch {
	case fromNearest < fromFresh && restoresLines: // as when an editor saves a buffer that it opened earlier
	case st.meaningOf(written) == st.fresh:
		edited = true
	case slices.ContainsFunc(earlier, same):
		st.base = written
	// From here on the edit itself came through git, or nothing is known of the file.
	case st.meaningOf(sv.last(st, r)) == st.fresh, sv.history().committed(st):
		edited = fromFresh <= fromNearest
	case sv.lock.knows(st.name, st.fresh):
		st.unsure = len(earlier) == 0 && sv.history().shallow
		edited = fromFresh < fromNearest && !st.unsure
	}
	if edited {
		return Edited
	}
	return Conflict
}

// lastWritten returns the text that this clone or git last put in a file, whichever came later; "" if neither did.
func (sv *survey) lastWritten(st *status, r record) string {
	if staged := sv.staged(st); staged != "" && staged != r.Staged {
		return sv.stagedText(st)
	}
	return sv.last(st, r)
}

// meaningOf returns what a text would mean in this file; "" if it is empty or cannot be parsed.
func (o *output) meaningOf(text string) string {
	doc, err := o.layout.parse(o.name, text)
	if text == "" || err != nil {
		return ""
	}
	return o.layout.meaning(doc)
}

func (st *status) sameAs(text string) bool { return st.meaningOf(text) == st.meaning }

// distance counts the lines that were added, removed or changed between two texts.
func distance(a, b string) int {
	lines := 0
	for _, h := range diff.Lines(strings.Split(a, "\n"), strings.Split(b, "\n")) {
		lines += max(h.A1-h.A0, h.B1-h.B0)
	}
	return lines
}

// linesLacking returns the lines of other that text does not have, white space aside.
func linesLacking(text, other string) []string {
	has := map[string]bool{"": true}
	for line := range strings.Lines(text) {
		has[strings.TrimSpace(line)] = true
	}
	var lacking []string
	for line := range strings.Lines(other) {
		if line = strings.TrimSpace(line); !has[line] {
			lacking = append(lacking, line)
		}
	}
	return lacking
}
