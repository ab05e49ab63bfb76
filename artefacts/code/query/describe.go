package query

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/internal/parallel"
)

// maxFolders is how many folders a Description names.
const maxFolders = 20

// Description is what a bundle holds. It is shared, and must not be changed.
type Description struct {
	Files      int                  `json:"files"`
	Lines      int                  `json:"lines"`
	Symbols    int                  `json:"symbols"`
	Tests      int                  `json:"tests"`
	Relations  int                  `json:"relations"` // stored ones
	PartlyRead int                  `json:"partly_read_files"`
	Kinds      map[graph.Kind]int   `json:"kinds"`
	Calls      map[graph.Status]int `json:"calls"`
	Languages  []Share              `json:"languages"` // largest first
	Folders    []Share              `json:"folders"`   // the largest, by the files directly in them that are not tests
}

// Share is the part of a bundle that is in one language or folder.
type Share struct {
	Name    string `json:"name"`
	Files   int    `json:"files"`
	Lines   int    `json:"lines"`
	Symbols int    `json:"symbols"`
}

// Describe returns what the bundle holds.
func (g *Graph) Describe() Description { return g.describe() }

func (g *Graph) count() Description {
	d := Description{Files: len(g.files), Kinds: map[graph.Kind]int{}, Calls: map[graph.Status]int{}}
	languages, folders := shares{}, shares{}
	parallel.Each(g.sources, func(s *source) { s.linked() })
	for i, f := range g.files {
		stored := g.sources[i].linked().all
		d.Lines += f.Lines
		d.Symbols += len(f.Symbols)
		d.Relations += len(stored)
		languages.add(f.Language, f)
		if !f.Test {
			folders.add(path.Dir(f.Path), f)
		}
		if f.Warning != "" {
			d.PartlyRead++
		}
		for _, l := range stored {
			if l.predicate == calls {
				d.Calls[statuses[l.status]]++
			}
		}
	}
	for _, s := range g.symbols {
		d.Kinds[s.Kind]++
		if s.Test {
			d.Tests++
		}
	}
	d.Languages, d.Folders = languages.largest(len(languages)), folders.largest(maxFolders)
	return d
}

type shares map[string]Share

func (s shares) add(name string, f *graph.File) {
	s[name] = Share{name, s[name].Files + 1, s[name].Lines + f.Lines, s[name].Symbols + len(f.Symbols)}
}

func (s shares) largest(n int) []Share {
	all := slices.AppendSeq([]Share{}, maps.Values(s))
	slices.SortFunc(all, func(a, b Share) int { return cmp.Or(b.Lines-a.Lines, cmp.Compare(a.Name, b.Name)) })
	return all[:min(n, len(all))]
}
