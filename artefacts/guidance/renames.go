package guidance

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/git"
)

// History is searched this far back for a rename. A hook has two seconds in all.
const (
	maxCommits = 2000
	maxSearch  = time.Second
)

// FormerNames returns the names that lessons gave a file before it was renamed. The Guide may have no Repo.
func (g Guide) FormerNames(file string) []string {
	if file == "" || g.Repo == nil {
		return nil
	}
	skim, err := g.Store.Skim(g.Repo.Dir())
	if err != nil {
		return nil
	}
	return g.formerNames([]string{file}, skim.Named)
}

// formerNames returns the names under which lessons may know the files. named is what the lessons name.
// History only adds lessons, so what cannot be read of it is passed over.
func (g Guide) formerNames(paths []string, named iter.Seq[string]) (former []string) {
	names := slices.Collect(named)
	if len(names) == 0 {
		return nil
	}
	clone, index, _ := g.Repo.Git()
	if clone == nil {
		return nil
	}
	defer clone.Close()
	head, _ := clone.Resolve("HEAD")
	tree, _ := clone.Tree(head)
	h := history{clone, index, head, tree}

	next := g.committedRenames(h, names)
	g.addUncommittedRenames(next, h, slices.AppendSeq(names, maps.Values(next)), paths)
	for old := range next {
		for to, steps := next[old], 0; to != "" && steps < len(next); to, steps = next[to], steps+1 {
			for _, p := range paths {
				if rest, ok := strings.CutPrefix(p+"/", to+"/"); ok {
					former = append(former, path.Join(old, rest))
				}
			}
		}
	}
	slices.Sort(former)
	return slices.Compact(former)
}

type history struct {
	*git.Repo
	index git.Index
	head  git.ID
	tree  git.Tree
}

// has reports whether a file or folder is tracked, or was at the last commit.
func (h history) has(name string) bool {
	if _, tracked := h.index.Find(name); tracked {
		return true
	}
	_, committed, _ := h.tree.Find(name)
	return committed
}

// committedRenames returns the next name of each of the names that is gone, and so on until one is not.
// A rename stays true, so history is searched once for each name.
func (g Guide) committedRenames(h history, names []string) map[string]string {
	k, at := g.Memory.recall(), h.head.String()+" "+artefacts.Digest(strings.Join(names, ","))
	next := map[string]string{}
	if k.RenamedAt == at {
		maps.Copy(next, k.Renamed)
		return next
	}
	for todo := names; len(todo) > 0; {
		gone, unknown := []string{}, map[string]bool{}
		for _, name := range todo {
			if _, done := next[name]; done || name == "" || h.has(name) {
				continue
			}
			to, searched := k.Renamed[name]
			if next[name], gone = to, append(gone, name); !searched {
				unknown[name] = true
			}
		}
		if len(unknown) > 0 {
			h.search(unknown, next)
		}
		todo = nil
		for _, name := range gone {
			todo = append(todo, next[name])
		}
	}
	g.Memory.learn(func(stored *known) { stored.Renamed, stored.RenamedAt = maps.Clone(next), at })
	return next
}

// search puts in next the newest rename of each wanted name.
func (h history) search(wanted map[string]bool, next map[string]string) {
	deadline, count := time.Now().Add(maxSearch), 0
	for commit, err := range h.Log(h.head) {
		if count++; err != nil || count > maxCommits || time.Now().After(deadline) || len(wanted) == 0 {
			return
		}
		if len(commit.Parents) != 1 {
			continue
		}
		before, _ := h.Tree(commit.Parents[0])
		after, _ := h.Tree(commit.ID)
		changes, _ := h.Diff(before, after)
		var gone []string
		for _, c := range changes {
			if c.Deleted() {
				gone = append(gone, among(wanted, c.Old.Path)...)
			}
		}
		if len(gone) == 0 {
			continue
		}
		changes, _ = h.Renames(changes, nil)
		for _, name := range slices.Compact(gone) {
			if _, stays, _ := after.Find(name); wanted[name] && !stays {
				next[name] = newName(name, changes)
				delete(wanted, name)
			}
		}
	}
}

// among returns those of a path and its folders that are in a set.
func among(set map[string]bool, name string) (found []string) {
	for ; name != "."; name = path.Dir(name) {
		if set[name] {
			found = append(found, name)
		}
	}
	return found
}

// newName returns what the changes made of a file or folder, or "".
func newName(name string, changes []git.Change) string {
	for _, c := range changes {
		rest, inside := strings.CutPrefix(c.Old.Path+"/", name+"/")
		if to, kept := strings.CutSuffix(c.New.Path+"/", "/"+rest); c.Renamed() && inside && kept {
			return to
		}
	}
	return ""
}

// addUncommittedRenames pairs those of the paths that are new with the named files that have left the disk.
func (g Guide) addUncommittedRenames(next map[string]string, h history, names []string, paths []string) {
	var changes []git.Change
	for _, name := range paths {
		if _, committed, _ := h.tree.Find(name); !committed && g.Repo.Exists(name) {
			changes = append(changes, git.Change{New: git.Entry{Path: name, Mode: git.File}})
		}
	}
	if len(changes) == 0 {
		return
	}
	var gone []string
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if g.Repo.Stamp(name) != (artefacts.Stamp{}) {
			continue
		}
		e, found, _ := h.tree.Find(name)
		if !found {
			continue
		}
		files := git.Index{{Path: name, ID: e.ID, Mode: e.Mode}}
		if e.Mode == git.Folder {
			files, _ = h.tree.Files(name)
		}
		for _, old := range files {
			changes = append(changes, git.Change{Old: old})
		}
		gone = append(gone, name)
	}
	changes, _ = g.Repo.Renames(h.Repo, changes)
	for _, name := range gone {
		next[name] = newName(name, changes)
	}
}
