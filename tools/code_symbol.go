package tools

import (
	"cmp"
	"fmt"
	"sort"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/query"
)

type symbolArgs struct {
	ID string `json:"symbol_id" required:"true" doc:"Id, name or path"`
	paging
}

// unresolvedCallers is embedded in an answer that rests on a symbol's callers.
type unresolvedCallers struct {
	Unresolved int `json:"unresolved_namesakes" doc:"unresolved calls that have its name: callers that it may have, unseen"`
}

// qualify ends a summary. Having no callers is worth little unless no unresolved call shares the name.
func (u unresolvedCallers) qualify(callers int) string {
	if u.Unresolved == 0 && callers == 0 {
		return "; no unresolved call shares its name"
	}
	return namesakes(u.Unresolved)
}

// SymbolResult is the answer of code_symbols_get.
type SymbolResult struct {
	about
	gated
	Callers int `json:"callers" doc:"resolved calls of it"`
	Callees int `json:"callees" doc:"resolved calls by it"`
	unresolvedCallers
	Tests      []query.Dependant `json:"tests" doc:"the nearest few"`
	TestsTotal int               `json:"tests_total"`
	Members    []query.Symbol    `json:"members" doc:"what is declared directly in it; the paged list"`
	page
}

func getSymbol(l *lookup, args symbolArgs) (SymbolResult, Guidance) {
	n, a, g := l.find(args.ID)
	r := SymbolResult{about: a, gated: l.claimsOf(), Tests: []query.Dependant{}, Members: []query.Symbol{}}
	if a.Symbol == nil {
		return r, g
	}
	calls, tests := l.Neighborhood(n, 1, query.Both), l.Tests(n)
	r.gated, r.Callers, r.Callees, r.Unresolved, r.TestsTotal = l.claimsOf(*a.Symbol), calls.Callers, calls.Callees, l.Unresolved(n), tests.Len()
	if l.window.form != long {
		r.Claims, _ = take(sideBytes, r.Claims)
	}
	r.Tests, _ = nested(l.window.form, side(l.window, tests, l.markDependant))
	r.Members, r.page = pageOf(l.window, l.Symbols(l.Members(n)), maxItems, l.mark, r)
	summary := fmt.Sprintf("%s is at %s:%d, with %s and %s%s", a.Symbol.QualifiedName, a.Symbol.Path, a.Symbol.Line,
		artefacts.Count(r.Callers, "caller"), artefacts.Count(r.TestsTotal, "test"), r.qualify(r.Callers))
	return r, l.guide(summary, append(r.advice(), r.more("code_symbols_get")...)...)
}

type neighborhoodArgs struct {
	ID        string `json:"node_id" required:"true" doc:"Id, name or path"`
	Depth     int    `json:"depth" min:"1" max:"5" doc:"Default 1"`
	Direction string `json:"direction" enum:"both,callers,callees"`
	paging
}

// NeighborhoodResult is the answer of code_callgraph_neighborhood.
type NeighborhoodResult struct {
	about
	Callers int `json:"callers" doc:"resolved calls of it"`
	Callees int `json:"callees" doc:"resolved calls by it"`
	unresolvedCallers
	Relations    []query.Call   `json:"relations" doc:"nearest first; the paged list"`
	Symbols      []query.Symbol `json:"symbols" doc:"the nearest at the ends of those calls"`
	SymbolsTotal int            `json:"symbols_total"`
	page
}

func neighborhood(l *lookup, args neighborhoodArgs) (NeighborhoodResult, Guidance) {
	n, a, g := l.find(args.ID)
	r := NeighborhoodResult{about: a, Relations: []query.Call{}, Symbols: []query.Symbol{}}
	if a.Symbol == nil {
		return r, g
	}
	direction := cmp.Or(query.Direction(args.Direction), query.Both)
	near := l.Neighborhood(n, cmp.Or(args.Depth, 1), direction)
	r.Callers, r.Callees, r.Unresolved = near.Callers, near.Callees, l.Unresolved(n)
	r.Symbols, r.SymbolsTotal = side(l.window, near.Symbols, l.mark), near.Symbols.Len()
	r.Relations, r.page = pageOf(l.window, near.Calls, maxItems, same, r)
	callers, callees := artefacts.Count(r.Callers, "caller"), artefacts.Count(r.Callees, "resolved callee")
	has := callers + " and " + callees + r.qualify(r.Callers)
	switch direction {
	case query.Callers:
		has = callers + r.qualify(r.Callers)
	case query.Callees:
		has = callees
	}
	return r, l.guide(a.Symbol.QualifiedName+" has "+has, r.more("code_callgraph_neighborhood")...)
}

// TestsResult is the answer of code_tests_for_symbol.
type TestsResult struct {
	about
	Tests []query.Dependant `json:"tests" doc:"nearest first"`
	unresolvedCallers
	page
}

func testsFor(l *lookup, args symbolArgs) (TestsResult, Guidance) {
	n, a, g := l.find(args.ID)
	r := TestsResult{about: a, Tests: []query.Dependant{}}
	if a.Symbol == nil {
		return r, g
	}
	r.Unresolved = l.Unresolved(n)
	r.Tests, r.page = pageOf(l.window, l.Tests(n), maxItems, l.markDependant, r)
	return r, l.guide(fmt.Sprintf("%s is reached by %s%s", a.Symbol.QualifiedName, artefacts.Count(r.Total, "test"), r.qualify(r.Total)), r.more("code_tests_for_symbol")...)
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
	unresolvedCallers
	page
}

func changeImpact(l *lookup, args impactArgs) (ImpactResult, Guidance) {
	n, a, g := l.find(args.ID)
	r := ImpactResult{about: a, ByDistance: []int{}, Impacted: []query.Dependant{}, Tests: []query.Dependant{}}
	if a.Symbol == nil {
		return r, g
	}
	impact := l.Impact(n, cmp.Or(args.Depth, 2))
	for start := 0; start < impact.Impacted.Len(); {
		end := sort.Search(impact.Impacted.Len(), func(i int) bool { return impact.Impacted.Page(i, 1)[0].Distance > len(r.ByDistance)+1 })
		r.ByDistance, start = append(r.ByDistance, end-start), end
	}
	r.Tests, r.TestsTotal, r.Unresolved = side(l.window, impact.Tests, l.markDependant), impact.Tests.Len(), l.Unresolved(n)
	r.Impacted, r.page = pageOf(l.window, impact.Impacted, maxItems, l.markDependant, r)
	next := r.more("code_change_impact")
	if len(r.Tests) < r.TestsTotal {
		next = append(next, "Call again with detail: true for more of the tests.")
	}
	summary := fmt.Sprintf("A change to %s reaches %s and %s%s", a.Symbol.QualifiedName, artefacts.Count(r.Total, "dependant"), artefacts.Count(r.TestsTotal, "test"), r.qualify(r.Total))
	return r, l.guide(summary, next...)
}
