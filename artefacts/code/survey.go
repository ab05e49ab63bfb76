package code

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/parallel"
)

// The most that is indexed or searched. Memory grows with both.
const (
	maxFiles = 100_000
	maxBytes = 512 << 20
)

// survey follows the repository's files. It is for one goroutine at a time.
type survey struct {
	listing artefacts.Memo[[]listed]
	known   map[string]*Text // what earlier looks, or the cache, saw
	view

	trackedOnly bool
}

// view is what one look saw. It is replaced, never changed.
type view struct {
	files  []*Text // sorted by path
	capped int
}

// look brings the view up to date, and reports whether it may have changed.
func (s *survey) look(repo *artefacts.Repo) (changed bool, err error) {
	listing, err := s.listing.Get(repo, 0, s.listFiles)
	if err != nil {
		return false, err
	}
	files := make([]*Text, len(listing))
	parallel.Range(len(listing), func(i int) { files[i] = restamp(repo, listing[i], s.known[listing[i].Path]) })
	files, capped := withinCaps(files)
	if capped == s.capped && slices.Equal(files, s.files) {
		return false, nil
	}
	parallel.Each(files, func(t *Text) {
		if t.claimed() && t.content == (content{}) {
			t.content = contentOf(readSource(repo, t.Path))
		}
	})
	s.view, s.known = view{files, capped}, make(map[string]*Text, len(files))
	for _, t := range files {
		s.known[t.Path] = t
	}
	return true, nil
}

// withinCaps drops the files beyond the caps. What matters least goes first.
func withinCaps(files []*Text) (kept []*Text, capped int) {
	var bytes int64
	for _, t := range files {
		bytes += t.cost()
	}
	if len(files) <= maxFiles && bytes <= maxBytes {
		return files, 0
	}
	var byRank [4][]*Text
	for _, t := range files {
		byRank[t.rank()] = append(byRank[t.rank()], t)
	}
	bytes = 0
	for _, t := range slices.Concat(byRank[:]...) {
		if bytes += t.cost(); bytes > maxBytes || len(kept) == maxFiles {
			break
		}
		kept = append(kept, t)
	}
	slices.SortFunc(kept, func(a, b *Text) int { return strings.Compare(a.Path, b.Path) })
	return kept, len(files) - len(kept)
}
