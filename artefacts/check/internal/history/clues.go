package history

import (
	"path"
	"slices"
	"strings"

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
	scanned int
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

// alerted returns the cases that a step may have broken, each once.
func (w *watch) alerted(s *step) (cases []*Case) {
	seen, listed := map[ref.Clue]bool{}, map[*Case]bool{}
	see := func(kind ref.ClueKind, texts ...string) {
		for _, text := range texts {
			clue := ref.Clue{Kind: kind, Text: text}
			if len(w.waiting[clue]) == 0 || seen[clue] {
				continue
			}
			seen[clue] = true
			for _, c := range w.waiting[clue] {
				if !listed[c] {
					cases, listed[c] = append(cases, c), true
				}
			}
		}
	}
	for _, c := range s.changes {
		name := c.Old.Path
		if c.Added() {
			continue
		}
		see(ref.Edited, path.Base(name), path.Ext(name))
		for above := name; c.Deleted() && above != "."; above = path.Dir(above) {
			see(ref.Deleted, ref.Stem(above), path.Ext(above))
		}
		if filekind.IsBuild(name) {
			see(ref.InBuild, w.lostWords(s, c, w.words[ref.InBuild])...)
		}
		if snapshot.HoldsCode(name) && w.scanned < maxScannedBytes {
			see(ref.InCode, w.lostWords(s, c, w.words[ref.InCode])...)
		}
	}
	return cases
}

// lostWords returns the wanted words of the lines that a change took out of a file.
func (w *watch) lostWords(s *step, c git.Change, wanted *snapshot.WordSet) []string {
	if wanted == nil || !c.Old.Mode.IsFile() {
		return nil
	}
	before := w.blob(c.Old.ID)
	w.scanned += len(before)
	if held := wanted.In(before); len(held) == 0 || c.Deleted() {
		return held
	}
	kept := map[string]int{}
	for line := range strings.Lines(w.textAfter(s, c)) {
		kept[line]++
	}
	var lost strings.Builder
	for line := range strings.Lines(before) {
		if kept[line]--; kept[line] < 0 {
			lost.WriteString(line)
		}
	}
	return wanted.In(lost.String())
}

func (h *History) textAfter(s *step, c git.Change) string {
	if s.commit == "" {
		return h.today.Text(c.New.Path)
	}
	return h.blob(c.New.ID)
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
