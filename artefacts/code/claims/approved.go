package claims

import (
	"maps"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// ApprovedIn returns the claims about a file and its symbols whose approvals hold. It needs no index:
// read gives the records of that file alone, and is called only if some approval is about it.
func (g *Gate) ApprovedIn(repo *artefacts.Repo, name string, read func() *graph.File) (approved []Claim) {
	approvals := map[string][]Review{} // by symbol id
	for _, id := range slices.Sorted(maps.Keys(g.reviews)) {
		i := slices.IndexFunc(g.reviews[id], func(r Review) bool { return r.Decision == Approve })
		if i >= 0 && graph.IsWithin(g.reviews[id][i].Symbol, name) {
			r := g.reviews[id][i]
			approvals[r.Symbol] = append(approvals[r.Symbol], r)
		}
	}
	if len(approvals) == 0 {
		return nil
	}
	file := read()
	if file == nil {
		return nil
	}
	source := linesOf(repo, file)
	for _, s := range subjectsOf(file) {
		if len(approvals[s.id]) == 0 {
			continue
		}
		for _, e := range g.withRaised(s, source, approvals[s.id]) {
			if e.Served && e.ReviewStatus == Approved {
				approved = append(approved, e.Claim)
			}
		}
	}
	return approved
}

// withRaised is entries, and the approved claims about errors that it would take other files to mine again.
// They follow from the symbol's own code, so the approval's hold on that is enough.
func (g *Gate) withRaised(s subject, source sourceLines, approvals []Review) []Entry {
	entries := g.entries(s, source)
	for _, r := range approvals {
		mined := slices.ContainsFunc(entries, func(e Entry) bool { return e.ID == r.ID })
		if !mined && (r.Kind == kindRaises || r.Kind == kindGuard) {
			entries = append(entries, g.judge(s.claim(r.ID, r.Kind, r.Text, s.span()), func(b *binding) bool { return b.holds(source, s) }))
		}
	}
	return entries
}
