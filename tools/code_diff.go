package tools

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check"
	"cortexbuild.local/cortexbuild/artefacts/code/change"
	"cortexbuild.local/cortexbuild/artefacts/code/find"
	"cortexbuild.local/cortexbuild/artefacts/code/query"
)

// diffed is the part of an impact that only a diff has.
type diffed struct {
	Since        string          `json:"since,omitempty" doc:"for a diff: the ref, which is HEAD for what is not committed"`
	Changed      []change.Edit   `json:"changed,omitzero" doc:"its symbols, the removed first; a file where the change is in no symbol"`
	ChangedTotal int             `json:"changed_total,omitempty"`
	Broken       []check.Finding `json:"broken_instructions,omitzero" doc:"the instructions that it made untrue; absent if they could not be checked"`
	BrokenTotal  int             `json:"broken_instructions_total,omitempty"`
}

func (d diffed) wasCut() bool {
	return len(d.Changed) < d.ChangedTotal || len(d.Broken) < d.BrokenTotal
}

func (l *lookup) impactOfDiff(since string, depth int) (r ImpactResult, g Guidance, err error) {
	repo, ref := l.req.Repo(), cmp.Or(since, change.Head)
	tree, err := repo.Walk()
	if err != nil {
		return r, g, err
	}
	diff, err := change.Since(repo, tree, l.bundle, ref)
	if errors.Is(err, change.ErrNoGit) {
		return r, g, Missing{Artefact: ".git/HEAD", CreateWith: "git init",
			subject: "There is no git history to compare with", instead: "Pass symbol_id to name a symbol or a file instead."}
	} else if err != nil {
		return r, g, err
	}
	r.indexed, r.diffed = l.indexed, diffed{Since: ref, Changed: side(l, diff.Edits), ChangedTotal: len(diff.Edits)}
	var next []string
	if checked, err := check.Since(repo, tree, ref, check.Options{}); err != nil {
		next = append(next, "The instructions could not be checked: "+err.Error())
	} else {
		broken := slices.DeleteFunc(checked.Findings, func(f check.Finding) bool { return !l.req.guide().Quotable(f.Path) })
		r.Broken, r.BrokenTotal = side(l, broken), len(broken)
	}
	if r.BrokenTotal > 0 {
		next = append(next, "Correct the broken_instructions.")
	}
	r.mentioned = l.mentionsOfDiff(diff)
	if r.MentionsTotal > 0 && len(diff.Names(change.Removed)) > 0 {
		next = append(next, "Check the mentions: what still uses a removed symbol is there, and is not counted as a dependant.")
	}
	words := strings.Join(slices.Concat(diff.Names(change.Removed), diff.Names(change.Edited)), " ") + "\n" + diff.Lines
	impact := l.Impact(depth, l.nodesOf(diff.Edits)...)
	next = append(next, l.addImpact(&r, impact, find.Change{Paths: diff.Paths, Edited: true, Words: words})...)
	if len(diff.Paths) == 0 {
		return r, l.guide("Nothing has changed since "+ref, append(next, "For committed work, pass since: the branch that it started from.")...), nil
	}
	summary := fmt.Sprintf("The changes to %s reach %s", artefacts.Count(len(diff.Paths), "file"), r.reach())
	if r.MentionsTotal > 0 {
		summary += "; their names are on " + r.lines()
	}
	if r.BrokenTotal > 0 {
		summary += "; they broke " + artefacts.Count(r.BrokenTotal, "instruction")
	}
	return r, l.guide(summary, next...), nil
}

// nodesOf returns those of some edits that are in the graph.
func (l *lookup) nodesOf(edits []change.Edit) (nodes []query.Node) {
	for _, e := range edits {
		if n, ok := l.Node(e.ID); ok {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// mentionsOfDiff lists those of what was removed first: nothing resolves to it any more, so they are all that shows its users.
func (l *lookup) mentionsOfDiff(diff *change.Diff) mentioned {
	var all []query.Mention
	for _, how := range []string{change.Removed, change.Edited} {
		if names := diff.Names(how); len(names) > 0 {
			all = append(all, l.MentionsOfNames(l.req.Repo(), names, diff.Paths[0])...)
		}
	}
	all = all[:min(len(all), query.MaxMentions)]
	return mentioned{Mentions: side(l, all), MentionsTotal: len(all)}
}
