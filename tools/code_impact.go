package tools

import (
	"cmp"
	"fmt"
	"sort"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/query"
)

// TestsResult is the answer of code_tests_for_symbol.
type TestsResult struct {
	about
	Tests []query.Dependant `json:"tests" doc:"nearest first"`
	mentioned
	page
}

func testsFor(l *lookup, args symbolArgs) (TestsResult, Guidance) {
	n, a, g := l.find(args.ID)
	r := TestsResult{about: a, Tests: []query.Dependant{}, mentioned: noMentions()}
	if a.Symbol == nil {
		return r, g
	}
	r.mentioned = l.mentionsOf(n)
	r.Tests, r.page = pageOf(l, l.Tests(n), maxItems, r)
	return r, l.guide(fmt.Sprintf("%s is reached by %s%s", a.name(), artefacts.Count(r.Total, "test"), r.qualify(r.Total)), r.more("code_tests_for_symbol")...)
}

type impactArgs struct {
	symbolArgs
	Depth int `json:"depth" min:"1" max:"10" doc:"Default 2"`
}

// ImpactResult is the answer of code_change_impact.
type ImpactResult struct {
	about
	ByDistance []int             `json:"by_distance" doc:"how many dependants are at distance 1, 2 and so on"`
	Impacted   []query.Dependant `json:"impacted" doc:"in order of distance, without tests; the paged list"`
	Tests      []query.Dependant `json:"tests" doc:"the tests to run, nearest first"`
	TestsTotal int               `json:"tests_total"`
	mentioned
	page
}

func changeImpact(l *lookup, args impactArgs) (ImpactResult, Guidance) {
	n, a, g := l.find(args.ID)
	r := ImpactResult{about: a, ByDistance: []int{}, Impacted: []query.Dependant{}, Tests: []query.Dependant{}, mentioned: noMentions()}
	if a.Symbol == nil {
		return r, g
	}
	impact := l.Impact(n, cmp.Or(args.Depth, 2))
	for start := 0; start < impact.Impacted.Len(); {
		end := sort.Search(impact.Impacted.Len(), func(i int) bool { return impact.Impacted.Page(i, 1)[0].Distance > len(r.ByDistance)+1 })
		r.ByDistance, start = append(r.ByDistance, end-start), end
	}
	r.Tests, r.TestsTotal, r.mentioned = side(l, impact.Tests.Page(0, maxItems)), impact.Tests.Len(), l.mentionsOf(n)
	r.Impacted, r.page = pageOf(l, impact.Impacted, maxItems, r)
	next := r.more("code_change_impact")
	if len(r.Tests) < r.TestsTotal || len(r.Mentions) < r.MentionsTotal {
		next = append(next, "detail: true lists more tests and mentions.")
	}
	summary := fmt.Sprintf("A change to %s reaches %s and %s%s", a.name(), artefacts.Count(r.Total, "dependant"), artefacts.Count(r.TestsTotal, "test"), r.qualify(r.Total))
	return r, l.guide(summary, next...)
}
