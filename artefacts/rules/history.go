package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/git"
	"cortexbuild.local/cortexbuild/artefacts/packs"
	"cortexbuild.local/cortexbuild/artefacts/servers"
)

// How far back git is searched for a file's earlier renders: the commits that are looked at,
// from HEAD and again from the other branches, and the states of the sources that are rendered again.
const (
	maxPastCommits = 1000
	maxPastPlans   = 10
)

// A history is what git says the sources and the lock once were. What cannot
// be read is left out: the file that it would have explained is then never replaced.
type history struct {
	*survey
	trees   []git.Tree  // of HEAD and its ancestors, nearest first
	own     []*snapshot // each different state of those
	others  []*snapshot // and of the commits that only other branches have
	shallow bool        // the clone lacks older commits
}

// A snapshot is the sources and the lock at one commit.
type snapshot struct {
	lock func() lock
	plan func() *plan // nil if those sources were faulty
}

func (sv *survey) readHistory() *history {
	h := &history{survey: sv}
	if clone, _ := sv.git(); clone == nil {
		return h
	}
	seen, states, roots := map[git.ID]bool{}, map[string]bool{}, sv.roots()
	snapshots := func(trees []git.Tree) (all []*snapshot) {
		for _, tree := range trees {
			var state []git.ID
			for _, name := range append(roots, LockPath) {
				e, _, _ := tree.Find(name)
				state = append(state, e.ID)
			}
			if key := fmt.Sprint(state); !states[key] {
				states[key] = true
				all = append(all, h.snapshot(tree, roots))
			}
		}
		return all
	}
	head, _ := h.clone.Resolve("HEAD")
	h.trees, h.shallow = h.ancestors([]git.ID{head}, seen)
	h.own = snapshots(h.trees)

	merging, _ := h.clone.Resolve("MERGE_HEAD")
	branches, _ := h.clone.Branches()
	trees, _ := h.ancestors(append([]git.ID{merging}, branches...), seen)
	h.others = snapshots(trees)
	return h
}

// ancestors returns the trees of some commits and their ancestors, back to where our folder was added.
func (h *history) ancestors(queue []git.ID, seen map[git.ID]bool) (trees []git.Tree, shallow bool) {
	for ; len(queue) > 0 && len(trees) < maxPastCommits; queue = queue[1:] {
		id := queue[0]
		commit, err := h.clone.Commit(id)
		if err != nil || seen[id] {
			continue
		}
		seen[id] = true
		tree, _ := h.clone.Tree(id)
		if _, found, _ := tree.Find(artefacts.Dir); found {
			trees, queue = append(trees, tree), append(queue, commit.Parents...)
			shallow = shallow || commit.Shallow
		}
	}
	return trees, shallow
}

// roots returns the files and folders that a plan is read from.
func (p *plan) roots() []string {
	roots := union([]string{artefacts.ConfigPath, instructions.RulesDir, instructions.PersonasDir, servers.Path, packs.Dir}, p.skillDirs)
	for _, real := range p.sourceFiles() {
		if !inOurFolder(real) {
			roots = append(roots, real)
		}
	}
	return slices.Clip(roots)
}

func (p *plan) sourceFiles() []string {
	files := []string{servers.Path}
	all, _ := packs.All(p.repo) // the plan has read them
	for _, pack := range all {
		files = append(files, pack.Path(packs.PinFile))
	}
	for _, s := range slices.Concat(p.sources.Rules, p.sources.Personas, p.nested) {
		if real, err := p.reader.RealPath(s.Path); err == nil {
			files = append(files, real)
		}
	}
	return files
}

func (h *history) snapshot(tree git.Tree, roots []string) *snapshot {
	p := h.plan
	return &snapshot{
		lock: sync.OnceValue(func() lock {
			e, _, _ := tree.Find(LockPath)
			l, _ := parseLock(h.blobText(e.ID))
			return l
		}),
		plan: sync.OnceValue(func() *plan {
			var changes []artefacts.Change
			for _, real := range slices.AppendSeq(p.sourceFiles(), maps.Keys(p.skillFiles)) {
				changes = append(changes, artefacts.Change{Path: real, Remove: true})
			}
			then, _ := readPlan(p.repo.With(h.restore(changes, tree, roots)))
			return then
		}),
	}
}

// restore adds the changes that make the roots as they are in a tree. A submodule stays as it is now.
func (h *history) restore(changes []artefacts.Change, tree git.Tree, roots []string) []artefacts.Change {
	for _, root := range roots {
		files, _ := tree.Files(root)
		for _, e := range files {
			if e.Mode.IsFile() {
				content, _ := h.clone.Blob(e.ID)
				changes = append(changes, artefacts.Change{Path: e.Path, Data: content})
			} else {
				changes = slices.DeleteFunc(changes, func(c artefacts.Change) bool { return strings.HasPrefix(c.Path, e.Path+"/") })
			}
		}
	}
	return changes
}

// branches returns the snapshots that a file may have come from. What
// git has for it here came through this branch, even if another one imported that text.
func (h *history) branches(st *status) [][]*snapshot {
	if st.sameAs(h.stagedText(st)) {
		return [][]*snapshot{h.own}
	}
	return [][]*snapshot{h.own, h.others}
}

// everRendered reports whether the file was ever rendered with this meaning.
// The locks reach further back than the plans, and know what an earlier release wrote.
func (h *history) everRendered(st *status, meaning string) bool {
	inLock := func(s *snapshot) bool { return s.lock().knows(st.name, meaning) }
	inText := func(text string) bool { return st.meaningOf(text) == meaning }
	return slices.ContainsFunc(slices.Concat(h.branches(st)...), inLock) || slices.ContainsFunc(h.pastRenders(st), inText)
}

// pastRenders returns what the sources of recent commits make of a file.
func (h *history) pastRenders(st *status) []string {
	var texts []string
	for _, snapshots := range h.branches(st) {
		for _, s := range snapshots[:min(len(snapshots), maxPastPlans)] {
			if p := s.plan(); p != nil && p.byReal[st.key()] != nil {
				texts = append(texts, p.byReal[st.key()].text)
			}
		}
	}
	return texts
}

// committed reports whether this branch ever had the current render in the file.
func (h *history) committed(st *status) bool {
	seen := map[git.ID]bool{}
	for _, tree := range h.trees {
		e, found, _ := tree.Find(st.real)
		if found && !seen[e.ID] && st.meaningOf(st.partOf(h.blobText(e.ID))) == st.fresh {
			return true
		}
		seen[e.ID] = true
	}
	return false
}
