package history

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/git"
)

// follow returns today's name of a file or folder that the step of that age took away, or "".
func (h *History) follow(name string, age int) string {
	if name == "" || h.today.Exists(name) {
		return ""
	}
	for _, s := range slices.Backward(h.steps[:age+1]) {
		deletes := func(c git.Change) bool { return c.Deleted() && isWithin(c.Old.Path, name) }
		if !slices.ContainsFunc(s.changes, deletes) || h.after(s).Exists(name) {
			continue
		}
		if name = h.renamedIn(s, name); name == "" || h.today.Exists(name) {
			return name
		}
	}
	return ""
}

func isWithin(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return ok && (rest == "" || rest[0] == '/')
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
		if !isWithin(c.Old.Path, name) {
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
