package tools

import (
	"fmt"
	"path/filepath"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/claims"
	"cortexbuild.local/cortexbuild/artefacts/code/query"
)

// codeTools is the toolset that answers about the code as it is now.
func codeTools() []*Tool {
	read := readTools("code")
	return []*Tool{
		Define(read("code_context", "Code for a task",
			"Start here for a coding task: searches all text, and gives the best source."), fromIndex(codeContext)),
		Define(read("code_guidance", "Guidance for paths", "Rules, lessons and approved claims for files, existing or new."), codeGuidance),
		Define(read("code_repo_describe", "Code overview",
			"Languages, largest folders, and what is only searched as text."), fromIndex(describeCode)),
		Define(read("code_files_search", "Find files", "Source files by name or path."), fromIndex(searchFiles)),
		Define(read("code_symbols_search", "Find symbols",
			"Definitions by name, exact name first. Understands camelCase and snake_case."), fromIndex(searchSymbols)),
		Define(read("code_symbols_get", "One symbol",
			"A definition's source, members and claims."), fromIndex(getSymbol)),
		Define(read("code_relations_search", "Find relations",
			"Calls, imports, inheritance and other relations."), fromIndex(searchRelations)),
		Define(read("code_callgraph_neighborhood", "Callers and callees", "Who calls a symbol, and what it calls."), fromIndex(neighborhood)),
		Define(read("code_tests_for_symbol", "Tests for a symbol", "The tests that reach a symbol."), fromIndex(testsFor)),
		Define(read("code_change_impact", "Change impact",
			"What a symbol or your diff could break, and the tests to run."), changeImpact),
	}
}

var reviewGate = &source[*claims.Gate]{
	cites: []string{claims.ClaimsPath, claims.ReviewsPath},
	load:  func(repo *artefacts.Repo) (*claims.Gate, error) { return claims.Open(repo), nil },
}

// about is embedded in an answer about one symbol.
type about struct {
	indexed
	Symbol          *query.Symbol  `json:"symbol" doc:"null unless the id or name matches exactly one"`
	Candidates      []query.Symbol `json:"candidates,omitempty" doc:"the matches if there are several; similar names if there is none"`
	CandidatesTotal int            `json:"candidates_total,omitempty"`
}

// Subject returns the symbol that was asked about or, if that is nil, those that may have been meant.
func (a about) Subject() (*query.Symbol, []query.Symbol) { return a.Symbol, a.Candidates }

func (a about) name() string { return a.Symbol.QualifiedName }

// maxCandidates is how many a short answer offers for a name that is not one symbol's.
const maxCandidates = 10

// find looks up an id, a name or a place. If it does not find exactly one symbol, the guidance is the answer's.
func (l *lookup) find(ref string) (query.Node, about, Guidance) {
	a := about{indexed: l.indexed}
	ref = l.relative(ref)
	nodes := l.Lookup(ref)
	if len(nodes) == 1 {
		s := l.Symbol(nodes[0])
		a.Symbol = &s
		return nodes[0], a, Guidance{}
	}
	list, summary := l.Symbols(nodes), fmt.Sprintf("%q matches %d symbols", ref, len(nodes))
	if len(nodes) == 0 {
		list, summary = l.SearchSymbols(ref[strings.LastIndex(ref, "#")+1:], "", ""), fmt.Sprintf("No symbol is named %q", ref)
	}
	a.Candidates, a.CandidatesTotal = list.Page(0, maxCandidates), list.Len()
	if !l.short {
		a.Candidates = side(l, list.Page(0, maxItems))
	}
	if list.Len() == 0 {
		return 0, a, l.guide(summary, "Call code_symbols_search with part of the name, or code_context to search all text.")
	}
	return 0, a, l.guide(summary, "Call again with the id of one of the candidates.")
}

// relative takes the root off a reference that starts with an absolute path inside it.
func (l *lookup) relative(ref string) string {
	path := strings.TrimSpace(ref)
	if !filepath.IsAbs(path) {
		return ref
	}
	root := l.req.Repo().Dir()
	resolved, _ := filepath.EvalSymlinks(root)
	for _, dir := range []string{root, resolved} {
		if rest, ok := strings.CutPrefix(filepath.ToSlash(path), filepath.ToSlash(dir)+"/"); ok && dir != "" {
			return rest
		}
	}
	return ref
}

// gated is embedded in an answer that has claims. They come only from the gate.
type gated struct {
	Claims   []claims.Claim `json:"claims" usual:"[]"`
	Withheld int            `json:"claims_withheld" usual:"0" doc:"rejected, inactive, or not yet approved"`
	Closed   string         `json:"gate_closed,omitempty" doc:"why every claim is withheld"`
}

func (l *lookup) gate() *claims.Gate {
	gate, _ := reviewGate.get(l.req) // a gate that cannot be read is closed, and says why
	return gate
}

func (l *lookup) claimsOf(symbols ...query.Symbol) gated {
	gate := l.gate()
	g := gated{Claims: []claims.Claim{}}
	if err := gate.Err(); err != nil {
		g.Closed = err.Error()
	}
	for _, s := range symbols {
		n, _ := l.Node(s.ID) // it came from this graph
		file, symbol := l.Records(n)
		passed, withheld := gate.For(l.req.Repo(), file, symbol)
		g.Claims, g.Withheld = append(g.Claims, passed...), g.Withheld+withheld
	}
	return g
}

// advice tells an agent that the gate is closed, if it is.
func (g gated) advice() []string {
	if g.Closed == "" {
		return nil
	}
	return []string{"Tell the user gate_closed: no claim is served until it is mended."}
}
