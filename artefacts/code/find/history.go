package find

import (
	"math"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts/internal/git"
	"cortexbuild.local/cortexbuild/artefacts/internal/search"
)

const (
	maxCommits = 1000 // the newest that are read
	maxSweep   = 30   // files; a commit that changes more says little of any

	// After so many commits, one counts for half as much: as the latest to a file, and as a tie between two.
	recentCommits  = 3
	lastingCommits = 50
)

var subjectRanking = search.Params{K1: 1, B: 0.5}

// A commit is what one commit said, and the files that it changed.
type commit struct {
	subject bag
	paths   []string
}

// history is the newest commits, newest first.
type history struct {
	head    git.ID
	commits []*commit
	byID    map[git.ID]*commit
}

// at returns the history of another commit, reading only what h lacks. Where
// the clone's history ends or cannot be read, so does this: it is only a hint.
func (h history) at(clone *git.Repo, head git.ID) history {
	if head == h.head {
		return h
	}
	next := history{head: head, byID: map[git.ID]*commit{}}
	for c, err := range clone.Log(head) {
		if err != nil || len(next.commits) == maxCommits {
			break
		}
		if len(c.Parents) != 1 {
			continue
		}
		known := h.byID[c.ID]
		if known == nil {
			known = &commit{bagOf(c.Subject), changedBy(clone, c)}
		}
		next.commits, next.byID[c.ID] = append(next.commits, known), known
	}
	return next
}

func changedBy(clone *git.Repo, c git.Commit) (paths []string) {
	before, beforeErr := clone.Tree(c.Parents[0])
	after, afterErr := clone.Tree(c.ID)
	if beforeErr != nil || afterErr != nil {
		return nil
	}
	changes, _ := clone.Diff(before, after)
	if len(changes) > maxSweep {
		return nil
	}
	for _, change := range changes {
		paths = append(paths, change.Path())
	}
	return paths
}

// evidence returns, by path, how like a task the commits that changed it were, and how recent the last of them is.
func (h history) evidence(q *query) (alike, recency map[string]float64) {
	scores, _ := q.bm25(len(h.commits), func(i int) *bag { return &h.commits[i].subject }, subjectRanking)
	alike, recency = map[string]float64{}, map[string]float64{}
	for age, score := range relative(scores) {
		paths := h.commits[age].paths
		for _, name := range paths {
			alike[name] += score * score / math.Sqrt(float64(len(paths)))
			recency[name] = max(recency[name], decay(age, recentCommits))
		}
	}
	return alike, recency
}

// companions returns, by path, the greatest share of the commits to one of some sorted paths that changed it too.
// Files that were committed together only once have none.
func (h history) companions(paths []string) map[string]float64 {
	const smoothing = 0.3 // keeps a few old commits from making a share of 1
	both, times := map[[2]string]float64{}, map[[2]string]int{}
	for age, c := range h.commits {
		worth := decay(age, lastingCommits) / math.Sqrt(float64(len(c.paths)))
		for _, one := range c.paths {
			if _, wanted := slices.BinarySearch(paths, one); !wanted {
				continue
			}
			for _, other := range c.paths {
				both[[2]string{one, other}] += worth
				times[[2]string{one, other}]++
			}
		}
	}
	shares := map[string]float64{}
	for pair, count := range both {
		if one, other := pair[0], pair[1]; times[pair] > 1 {
			shares[other] = max(shares[other], count/(both[[2]string{one, one}]+smoothing))
		}
	}
	return shares
}

func decay(age int, half float64) float64 { return half / (half + float64(age)) }
