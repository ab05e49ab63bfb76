package tools

import (
	"cmp"
	"fmt"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/query"
)

type symbolArgs struct {
	ID string `json:"symbol_id" required:"true" doc:"Id, name or path"`
	paging
}

// The bytes of a symbol's source: by default, and with detail.
const (
	shortSource = 6000
	longSource  = 40000
)

// SymbolResult is the answer of code_symbols_get.
type SymbolResult struct {
	about
	Source string `json:"source,omitempty" doc:"its text; by default left out if it is long and has members, which are listed instead"`
	gated
	Callers    int               `json:"callers" doc:"resolved calls of it"`
	Callees    int               `json:"callees" doc:"resolved calls by it"`
	Unresolved int               `json:"unresolved_namesakes" usual:"0" doc:"unresolved calls that have its name"`
	Tests      []query.Dependant `json:"tests" detail:"only" doc:"the nearest few"`
	TestsTotal int               `json:"tests_total"`
	Members    []query.Symbol    `json:"members" usual:"[]" doc:"what is declared directly in it; the paged list. The short form leaves out those in source"`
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
	if l.req.window.form != long {
		r.Claims, _ = fit(l.short, sideBytes, r.Claims)
	}
	r.Tests, _ = nested(l.req.window.form, side(l, tests.Page(0, maxItems)))
	members, source := l.Members(n), l.source(*a.Symbol, 0, longSource)
	switch isLong := len(source) > shortSource; {
	case l.req.window.form == long:
	case isLong && len(members) > 0:
		source = ""
	case isLong:
		source = l.source(*a.Symbol, 0, shortSource)
	case l.short && source != "":
		members = slices.DeleteFunc(slices.Clone(members), func(m query.Node) bool { return encloses(*a.Symbol, l.Symbol(m)) })
	}
	r.Members, r.page = pageOf(l, l.Symbols(members), maxItems, r)
	r.Source, l.req.window.wholeStrings = source, true
	summary := fmt.Sprintf("%s is at %s:%d, with %s and %s%s", a.name(), a.Symbol.Path, a.Symbol.Line,
		artefacts.Count(r.Callers, "resolved caller"), artefacts.Count(r.TestsTotal, "test"), namesakes(r.Unresolved))
	next := append(r.advice(), r.more("code_symbols_get")...)
	if r.Callers == 0 {
		next = append(next, "It may still be used: code_change_impact lists other uses and mentions.")
	}
	return r, l.guide(summary, next...)
}

func encloses(outer, inner query.Symbol) bool {
	return inner.Path == outer.Path && outer.Line <= inner.Line && inner.EndLine <= outer.EndLine
}

type neighborhoodArgs struct {
	ID        string `json:"node_id" alias:"symbol_id" required:"true" doc:"Id, name or path"`
	Depth     int    `json:"depth" min:"1" max:"5" doc:"Default 1"`
	Direction string `json:"direction" enum:"both,callers,callees"`
	paging
}

// NeighborhoodResult is the answer of code_callgraph_neighborhood.
type NeighborhoodResult struct {
	about
	Callers   int `json:"callers" doc:"resolved calls of it"`
	Callees   int `json:"callees" doc:"resolved calls by it"`
	OtherUses int `json:"other_uses" usual:"0" doc:"resolved uses that are not calls; code_change_impact lists them"`
	mentioned
	Relations    []query.Call   `json:"relations" doc:"nearest first; the paged list"`
	Symbols      []query.Symbol `json:"symbols" detail:"only" doc:"the nearest at the ends of those calls"`
	SymbolsTotal int            `json:"symbols_total" detail:"only"`
	page
}

func neighborhood(l *lookup, args neighborhoodArgs) (NeighborhoodResult, Guidance) {
	n, a, g := l.find(args.ID)
	r := NeighborhoodResult{about: a, mentioned: noMentions(), Relations: []query.Call{}, Symbols: []query.Symbol{}}
	if a.Symbol == nil {
		return r, g
	}
	direction := cmp.Or(query.Direction(args.Direction), query.Both)
	near := l.Neighborhood(n, cmp.Or(args.Depth, 1), direction)
	r.Callers, r.Callees, r.OtherUses, r.mentioned = near.Callers, near.Callees, l.OtherUses(n), l.mentionsOf(n)
	r.Symbols, r.SymbolsTotal = side(l, near.Symbols.Page(0, maxItems)), near.Symbols.Len()
	if direction == query.Callees && l.short {
		r.Mentions = r.Mentions[:0] // their total is enough to qualify the count of callers
	}
	summary := a.name() + " has " + artefacts.Count(r.Callers, "caller")
	if direction != query.Callers {
		summary += " and " + artefacts.Count(r.Callees, "resolved callee")
	}
	if r.OtherUses > 0 {
		summary += ", and " + artefacts.Count(r.OtherUses, "other use")
	}
	summary += r.qualify(r.Callers + r.OtherUses)
	r.Relations, r.page = pageOf(l, near.Calls, maxItems, r)
	return r, l.guide(summary, append(r.more("code_callgraph_neighborhood"), r.moreMentions()...)...)
}
