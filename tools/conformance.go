package tools

import (
	"cmp"
	"fmt"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/assess"
)

var conformanceReport = newReport(assess.ConformancePath, func(r *assess.Reports) assess.Conformance { return r.Conformance })

type conformanceResult struct {
	reportState
	Score      int         `json:"score" doc:"0 to 100"`
	Level      int         `json:"level" doc:"1 to 5"`
	LevelName  string      `json:"level_name"`
	Summary    string      `json:"summary,omitempty" doc:"what the project is, and what holds the level down"`
	NextLevel  []string    `json:"next_level" doc:"the failed checks that stand before the next level"`
	Dimensions []dimension `json:"dimensions" doc:"all of them on every page; it is the checks that are paged"`
	page
}

type dimension struct {
	ID     string       `json:"id"`
	Score  int          `json:"score"`
	Status string       `json:"status" doc:"pass, fail or n/a"`
	Checks []shownCheck `json:"checks"`
}

type shownCheck struct {
	ID        string `json:"id"`
	Status    string `json:"status" doc:"pass, fail or n/a"`
	Undecided bool   `json:"undecided,omitempty" doc:"an n/a check that applies, but that the files cannot answer"`
	Weight    int    `json:"weight,omitempty" doc:"with detail"`
	Level     int    `json:"level,omitempty" doc:"with detail: the level that asks for it"`
	Message   string `json:"message,omitempty" doc:"when it fails or is undecided, or with detail"`
	cited
	Fix string `json:"fix" doc:"empty unless it fails, or with detail"`

	dimension int
}

// dimensionCheck is a check and the index of its dimension.
type dimensionCheck struct {
	assess.Check
	dimension int
}

var statusOrder = []string{assess.Fail, assess.Pass, assess.NotApplicable}

func conformance(req *Request, args reportArgs) (conformanceResult, Guidance, error) {
	c, s, err := conformanceReport.read(req, args)
	if err != nil {
		return conformanceResult{}, Guidance{}, err
	}
	result := conformanceResult{reportState: s, Score: c.Score, Level: c.Level, LevelName: c.LevelName, Summary: c.Summary,
		NextLevel: orEmpty(c.NextLevel), Dimensions: []dimension{}}
	var all []dimensionCheck
	failed := 0
	for i, d := range c.Dimensions {
		result.Dimensions = append(result.Dimensions, dimension{d.ID, d.Score, d.Status, []shownCheck{}})
		for _, ch := range d.Checks {
			all = append(all, dimensionCheck{ch, i})
			if ch.Status == assess.Fail {
				failed++
			}
		}
	}
	slices.SortStableFunc(all, func(a, b dimensionCheck) int {
		return cmp.Or(slices.Index(statusOrder, a.Status)-slices.Index(statusOrder, b.Status), b.Weight-a.Weight, a.Level-b.Level)
	})
	var shown []shownCheck
	shown, result.page = paginate(req.window, all, func(p dimensionCheck) shownCheck { return p.view(req.window.form) })
	for _, ch := range shown {
		d := &result.Dimensions[ch.dimension]
		d.Checks = append(d.Checks, ch)
	}
	next := result.more("conformance")
	if failed > 0 {
		next = append(next, callProposals)
	}
	return result, s.guide(fmt.Sprintf("Conformance is %d of 100, level %d of 5, with %s", c.Score, c.Level, artefacts.Count(failed, "failed check")), next...), nil
}

// view spends an answer's bytes on the checks that fail.
func (p dimensionCheck) view(f form) shownCheck {
	ch := shownCheck{ID: p.ID, Status: p.Status, Undecided: p.Undecided, cited: cite(brief, p.Evidence), dimension: p.dimension}
	if p.Status == assess.Fail || p.Undecided || f == long {
		ch.Message, ch.cited, ch.Fix = p.Message, cite(f, p.Evidence), p.Fix
	}
	if f == long {
		ch.Weight, ch.Level = p.Weight, p.Level
	}
	return ch
}
