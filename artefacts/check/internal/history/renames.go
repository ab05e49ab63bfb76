package history

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/git"
)

// follow returns today's name of a file or folder that the step of that age took away, or "".
func (h *History) follow(name string, age int) string {
	if name == "" || h.today.Exists(name) {
		return ""
	}
	for _, s := range slices.Backward(h.steps[:age+1]) {
		deletes := func(c git.Change) bool { return c.Deleted() && artefacts.Within(c.Old.Path, name) }
		if !slices.ContainsFunc(s.changes, deletes) || h.after(s).Exists(name) {
			continue
		}
		if name = h.renamedIn(s, name); name == "" || h.today.Exists(name) {
			return name
		}
	}
	return ""
}

// formerNames returns the names, which no host may know, that a step changed to those of today's instructions.
func (h *History) formerNames(s *step) (names []string) {
	if !slices.ContainsFunc(s.changes, func(c git.Change) bool { return c.Added() && h.docs[c.New.Path] != nil }) {
		return nil
	}
	for _, c := range s.changes {
		if c.Deleted() && filekind.IsDocument(c.Old.Path) && h.docs[h.renamedIn(s, c.Old.Path)] != nil {
			names = append(names, c.Old.Path)
		}
	}
	return names
}

// renamedIn returns where a step moved a file, or most of a folder's files.
func (h *History) renamedIn(s *step, name string) string {
	if s.renamed == nil {
		// Where some files cannot be compared, the renames that were found still hold.
		if s.commit == "" {
			s.renamed, _ = h.repo.Renames(h.clone, s.changes)
		} else {
			s.renamed, _ = h.clone.Renames(s.changes, nil)
		}
	}
	votes, files, best := map[string]int{}, 0, ""
	for _, c := range s.renamed {
		if !artefacts.Within(c.Old.Path, name) {
			continue
		}
		files++
		if to, kept := strings.CutSuffix(c.New.Path, c.Old.Path[len(name):]); kept && c.Renamed() {
			if votes[to]++; votes[to] > votes[best] {
				best = to
			}
		}
	}
	if 2*votes[best] <= files {
		return ""
	}
	return best
}
