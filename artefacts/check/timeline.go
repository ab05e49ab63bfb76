package check

import (
	"maps"
	"path"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts/internal/git"
)

// maxCommits bounds the search for former paths.
const maxCommits = 10_000

// A timeline is the first parents of the checked-out commit. A commit's age is its distance from that one.
// It only adds warnings, so it ends at the first commit that cannot be read.
type timeline struct {
	repo  *git.Repo
	trees []git.Tree     // by age
	ages  map[string]int // of the last commit that had each file or folder
}

func readTimeline(dir string) (t timeline) {
	repo, err := git.Open(dir, nil)
	if err != nil {
		return t
	}
	t.repo, t.ages = repo, map[string]int{}
	var newer git.Tree
	id, _ := repo.Resolve("HEAD")
	for id != "" && len(t.trees) < maxCommits {
		commit, _ := repo.Commit(id) // Tree fails if this does
		tree, err := repo.Tree(id)
		if err != nil {
			break
		}
		changes, err := repo.Diff(tree, newer)
		if err != nil {
			break
		}
		for _, change := range changes {
			for name := change.Path(); name != "." && t.last(name) < 0; name = path.Dir(name) {
				if change.Deleted() {
					t.ages[name] = len(t.trees)
				}
			}
		}
		t.trees, newer, id = append(t.trees, tree), tree, ""
		if len(commit.Parents) > 0 {
			id = commit.Parents[0]
		}
	}
	return t
}

func (t timeline) close() {
	if t.repo != nil {
		t.repo.Close()
	}
}

// paths returns, sorted, every file and folder that a commit had.
func (t timeline) paths() []string { return slices.Sorted(maps.Keys(t.ages)) }

// last returns the age of the last commit that had a file or folder, or -1.
func (t timeline) last(name string) int {
	if age, ok := t.ages[name]; ok {
		return age
	}
	return -1
}

// text returns what a file held in the commit of that age; "" if that is not known.
func (t timeline) text(age int, name string) string {
	if age < 0 || age >= len(t.trees) {
		return ""
	}
	e, _, _ := t.trees[age].Find(name)
	if !e.Mode.IsFile() {
		return ""
	}
	content, _ := t.repo.Blob(e.ID)
	return string(content)
}
