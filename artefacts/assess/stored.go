package assess

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/rules"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// A stored report is committed, so it holds verdicts alone. It leaves out what the
// tables or another report say, and all that an unrelated edit would move: line
// numbers, digests and the context of a diff. Restored puts those back.

// A Report is one of the four files.
type Report[T any] interface {
	// Stored returns what is committed of it.
	Stored() T
	// Restored returns a stored report with the detail of each item that now still has.
	Restored(now T) T
}

// Changes returns the reports as files.
func (r *Reports) Changes() []artefacts.Change {
	return []artefacts.Change{
		{Path: ConformancePath, Data: encodeStored(r.Conformance.Stored())},
		{Path: GapsPath, Data: encodeStored(r.Gaps.Stored())},
		{Path: ProposalsPath, Data: encodeStored(r.Proposals.Stored())},
		{Path: RemediationsPath, Data: encodeStored(r.Remediations.Stored())},
	}
}

// bareCheck matches a check with nothing to say, as it is indented.
var bareCheck = lazy.Compile(`\{\s+("id": "[\w-]+",)\s+("status": "[\w/]+")\s+\}`)

func encodeStored(report any) []byte {
	return []byte(bareCheck.ReplaceAllString(string(artefacts.EncodeJSON(report)), "{$1 $2}"))
}

func (c Conformance) Stored() Conformance {
	c.Summary = secret.Mask(c.Summary)
	c.Dimensions = each(c.Dimensions, func(d Dimension) Dimension {
		d.Checks = store(d.Checks, Check.stored)
		return d
	})
	return c
}

func (c Conformance) Restored(now Conformance) Conformance {
	current := now.Checks()
	c.Dimensions = each(c.Dimensions, func(d Dimension) Dimension {
		d.Checks = each(restore(d.Checks, current, Check.stored), func(c Check) Check {
			if row, ok := criterionOf(c.ID); ok && c.Weight == 0 {
				c.Level, c.Weight, c.Fix = row.level, row.weight, row.fix
			}
			return c
		})
		return d
	})
	return c
}

func (c Check) stored() Check {
	if c.Status != Fail {
		return Check{ID: c.ID, Status: c.Status}
	}
	return Check{ID: c.ID, Status: c.Status, Message: c.Message}
}

func (g Gaps) Stored() Gaps { return Gaps{g.Format, g.Score, store(g.Gaps, Gap.stored)} }

func (g Gaps) Restored(now Gaps) Gaps {
	return Gaps{g.Format, g.Score, restore(g.Gaps, now.Gaps, Gap.stored)}
}

func (g Gap) stored() Gap { return Gap{ID: g.ID, Kind: g.Kind, Message: g.Message} }

func (p Proposals) Stored() Proposals {
	return Proposals{p.Format, store(p.Proposals, Proposal.stored)}
}

func (p Proposals) Restored(now Proposals) Proposals {
	return Proposals{p.Format, restore(p.Proposals, now.Proposals, Proposal.stored)}
}

func (p Proposal) stored() Proposal {
	p.Why, p.Task, p.Evidence = "", "", nil
	return p
}

func (r Remediations) Stored() Remediations {
	return Remediations{r.Format, store(r.Plans, Plan.stored)}
}

func (r Remediations) Restored(now Remediations) Remediations {
	return Remediations{r.Format, restore(r.Plans, now.Plans, Plan.stored)}
}

// stored keeps the lines that a plan removes and adds, which are what a reviewer approves.
func (p Plan) stored() Plan {
	p.Files = each(p.Files, func(e Edit) Edit {
		lines := slices.Clone(e.Lines)
		_, hunks, _ := strings.Cut(e.Diff, "\n@@")
		for line := range strings.SplitSeq(hunks, "\n") {
			if strings.IndexAny(line, "+-") == 0 {
				lines = append(lines, line)
			}
		}
		return Edit{Path: e.Path, Action: e.Action, Lines: lines}
	})
	return p
}

// store returns what is committed of each item, which is never a secret.
func store[T any](items []T, stored func(T) T) []T {
	return artefacts.MapStrings(each(items, stored), secret.Mask)
}

// restore replaces each item with the current one that would be stored the same.
func restore[T any](items, current []T, stored func(T) T) []T {
	key := func(item T) string { return string(artefacts.EncodeJSON(store([]T{item}, stored))) }
	whole := map[string]T{}
	for _, item := range current {
		whole[key(item)] = item
	}
	return each(items, func(item T) T {
		if now, ok := whole[key(item)]; ok {
			return now
		}
		return item
	})
}

func each[T any](items []T, change func(T) T) []T {
	changed := make([]T, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}

// Applicable returns stored plans as they fit the files now. Those that other commands
// point to, for a learning or the layout, are made anew, so that they need no assessment first.
func Applicable(repo *artefacts.Repo, stored Remediations) ([]Plan, error) {
	now, err := Run(repo)
	if err != nil {
		return nil, err
	}
	anew := func(p Plan) bool { return strings.HasPrefix(p.ID, lessonPlan) || p.ID == rules.ArrangePlan }
	plans := slices.DeleteFunc(stored.Restored(now.Remediations).Plans, anew)
	return append(plans, slices.DeleteFunc(now.Remediations.Plans, func(p Plan) bool { return !anew(p) })...), nil
}
