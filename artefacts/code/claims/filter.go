package claims

import (
	"slices"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// A Filter chooses among the entries of List. A field that is not set chooses all.
type Filter struct {
	Status string
	Tier   int
	About  string // a symbol's id, or a file's path, which takes in the symbols in it
}

// Select returns the entries that f chooses.
func (f Filter) Select(entries []Entry) []Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool {
		switch {
		case f.Status != "" && e.ReviewStatus != f.Status:
			return true
		case f.Tier != 0 && e.Tier != f.Tier:
			return true
		}
		return f.About != "" && !graph.IsWithin(e.Symbols[0], f.About)
	})
}
