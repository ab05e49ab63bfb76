package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/query"
)

const (
	contextBytes   = 8000 // the default budget: half of maxAnswer
	testsPerSymbol = 2    // enough to show where its tests are
)

type contextArgs struct {
	Task  string `json:"task" required:"true" doc:"In plain words"`
	Query string `json:"query" doc:"Names that you already know"`
	inLanguage
	Budget int `json:"budget" min:"1000" max:"12000" doc:"Bytes of results; default 8000"`
	detailed
}

// ContextResult is the answer of code_context.
type ContextResult struct {
	indexed
	Symbols []query.Symbol  `json:"symbols" doc:"best first; empty when nothing matches"`
	Files   []contextFile   `json:"files" doc:"where those are, in the same order"`
	Rules   []ContextRule   `json:"rules" doc:"as code_guidance gives them"`
	Lessons []ContextLesson `json:"lessons" doc:"likewise"`
	Tests   []ContextTest   `json:"tests"`
	gated
	Cut     int `json:"cut" doc:"how many items the budget left out"`
	Damaged int `json:"damaged_lines,omitempty" doc:"lines of the lessons that were skipped"`
}

type contextFile struct {
	Path string `json:"path"`
}

// ContextTest is a test of one of the symbols.
type ContextTest struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Covers string `json:"covers" doc:"the id of a symbol above"`
}

// A budget is the bytes that an answer's lists may still use.
type budget struct{ room, cut int }

// spend keeps the first items that fit in one of so many equal shares of what is left.
func spend[T any](b *budget, shares int, items []T) []T {
	kept, used := take(b.room/shares, items)
	b.room, b.cut = b.room-used, b.cut+len(items)-len(kept)
	return kept
}

func codeContext(l *lookup, args contextArgs) (ContextResult, Guidance) {
	r := ContextResult{indexed: l.indexed}
	nodes := l.Context(strings.TrimSpace(args.Task+" "+args.Query), args.Language)
	for _, n := range nodes {
		r.Symbols = append(r.Symbols, l.Symbol(n))
	}
	b := &budget{room: cmp.Or(args.Budget, contextBytes)}
	r.Symbols = spend(b, 2, r.Symbols)
	var paths []string
	for i, s := range r.Symbols {
		if !slices.Contains(paths, s.Path) {
			paths, r.Files = append(paths, s.Path), append(r.Files, contextFile{s.Path})
		}
		for _, t := range l.Tests(nodes[i]).Page(0, testsPerSymbol) {
			if !slices.ContainsFunc(r.Tests, func(have ContextTest) bool { return have.ID == t.ID }) {
				r.Tests = append(r.Tests, ContextTest{t.ID, t.Name, t.Path, t.Line, s.ID})
			}
		}
	}
	r.gated = l.claimsOf(r.Symbols...)
	r.Files = spend(b, 1, r.Files)
	found := guidanceFor(l.req, paths, shortRule)
	r.Rules = spend(b, 2, found.rules)
	r.Lessons, r.Damaged = spend(b, 2, found.lessons), found.damaged
	r.Tests = spend(b, 2, r.Tests)
	r.Claims = spend(b, 1, r.Claims)
	r.Cut = b.cut + found.moreLessons

	if len(nodes) == 0 {
		return r, l.guide("Nothing in the index matches the task", "Try the words that the code itself would use, or call code_repo_describe.")
	}
	next := append(r.advice(), "Read the symbols' lines before you edit them, and call code_change_impact on those that you change.")
	next = append(next, found.advice(r.Rules, r.Lessons)...)
	return r, l.guide(fmt.Sprintf("The task touches %s in %s", artefacts.Count(len(r.Symbols), "symbol"), artefacts.Count(len(r.Files), "file")), next...)
}
