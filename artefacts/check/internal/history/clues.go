package history

import (
	"maps"
	"path"
	"slices"
	"sync/atomic"

	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/git"
)

// maxScannedBytes bounds the earlier versions of source files that are searched for lost words.
const maxScannedBytes = 256 << 20

// A watch knows which cases wait for which clue.
type watch struct {
	*History
	waiting map[ref.Clue][]*Case
	words   map[ref.ClueKind]*snapshot.WordSet
	scanned atomic.Int64 // bytes
}

func (h *History) watch(cases []*Case) *watch {
	w := &watch{History: h, waiting: map[ref.Clue][]*Case{}, words: map[ref.ClueKind]*snapshot.WordSet{}}
	for _, c := range cases {
		for _, clue := range c.Clues {
			w.waiting[clue] = append(w.waiting[clue], c)
			if clue.Kind != ref.InCode && clue.Kind != ref.InBuild {
				continue
			}
			if w.words[clue.Kind] == nil {
				w.words[clue.Kind] = &snapshot.WordSet{}
			}
			w.words[clue.Kind].Add(clue.Text)
		}
	}
	return w
}

// cluesIn returns the wanted clues that a step shows. It may be called for several steps at once.
func (w *watch) cluesIn(s *step, inCode bool) map[ref.Clue]bool {
	seen := map[ref.Clue]bool{}
	see := func(kind ref.ClueKind, texts ...string) {
		for _, text := range texts {
			if clue := (ref.Clue{Kind: kind, Text: text}); len(w.waiting[clue]) > 0 {
				seen[clue] = true
			}
		}
	}
	var code []git.Change
	for _, c := range s.changes {
		if inCode && snapshot.HoldsCode(c.Path()) && snapshot.IsOwn(c.Path()) { // the rest would use up maxScannedBytes
			code = append(code, c)
		}
		name := c.Old.Path
		if c.Added() {
			continue
		}
		see(ref.Edited, path.Base(name), path.Ext(name))
		for above := name; c.Deleted() && above != "."; above = path.Dir(above) {
			see(ref.Deleted, ref.Stem(above), path.Ext(above))
		}
		if filekind.IsBuild(name) {
			see(ref.InBuild, w.lostWords(s, []git.Change{c}, w.words[ref.InBuild])...)
		}
	}
	see(ref.InCode, w.lostWords(s, code, w.words[ref.InCode])...)
	return seen
}

// alerted returns the cases that wait for any of the clues.
func (w *watch) alerted(clues map[ref.Clue]bool) map[*Case]bool {
	cases := map[*Case]bool{}
	for clue := range clues {
		for _, c := range w.waiting[clue] {
			cases[c] = true
		}
	}
	return cases
}

// lostWords returns the wanted words that some files, taken together, hold less often after their changes.
func (w *watch) lostWords(s *step, changes []git.Change, wanted *snapshot.WordSet) []string {
	if wanted == nil {
		return nil
	}
	lost := map[string]int{}
	for _, c := range changes {
		before := w.blob(c.Old)
		w.scanned.Add(int64(len(before)))
		for word, n := range wanted.In(before) {
			lost[word] += n
		}
	}
	for _, c := range changes {
		if len(lost) == 0 {
			break
		}
		for word, n := range wanted.In(w.textAfter(s, c)) {
			if lost[word] -= n; lost[word] <= 0 {
				delete(lost, word)
			}
		}
	}
	return slices.Collect(maps.Keys(lost))
}

func (h *History) textAfter(s *step, c git.Change) string {
	if s.commit != "" || c.Deleted() {
		return h.blob(c.New)
	}
	text, _ := h.repo.ReadText(c.New.Path) // what cannot be read holds nothing
	return text
}

// horizon returns the last step at which to search source files: a little before an instruction first held a wanted word.
func (w *watch) horizon() int {
	const margin = 100 // steps; a branch may have begun before the text that names it
	wanted := w.words[ref.InCode]
	for i, s := range slices.Backward(w.steps) {
		for _, c := range s.changes {
			_, instructs := slices.BinarySearch(w.files, c.New.Path)
			if instructs && wanted != nil && len(wanted.In(w.textAfter(s, c))) > 0 {
				return i + margin
			}
		}
	}
	return margin
}
