package tools

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/code/claims"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/query"
)

// codeTools is the toolset that answers from the code bundle.
func codeTools() []*Tool {
	read := readTools("code")
	return []*Tool{
		Define(read("code_context", "Code for a task",
			"Start here for a coding task: the few symbols that matter, with their tests, claims and rules."), fromIndex(codeContext)),
		Define(read("code_repo_describe", "Code overview",
			"The indexed code: languages, largest folders, and how many calls are resolved."), fromIndex(describeCode)),
		Define(read("code_files_search", "Find files", "Source files by name or path."), fromIndex(searchFiles)),
		Define(read("code_symbols_search", "Find symbols",
			"Definitions by name, exact name first. Understands camelCase and snake_case."), fromIndex(searchSymbols)),
		Define(read("code_symbols_get", "One symbol",
			"A definition: place, signature, members, claims, and how many callers and tests it has."), fromIndex(getSymbol)),
		Define(read("code_relations_search", "Find relations",
			"Calls, imports, inheritance and other relations, each with its evidence and how sure it is."), fromIndex(searchRelations)),
		Define(read("code_callgraph_neighborhood", "Callers and callees", "Who calls a symbol, and what it calls."), fromIndex(neighborhood)),
		Define(read("code_tests_for_symbol", "Tests for a symbol", "The tests that reach a symbol, most direct first."), fromIndex(testsFor)),
		Define(read("code_change_impact", "Change impact",
			"What a change to a symbol or file could break: its dependants by distance, and the tests to run."), fromIndex(changeImpact)),
	}
}

const indexCommand = "cortexbuild code index"

type indexedCode struct {
	bundle *code.Bundle
	*query.Graph
}

var codeBundle = &source[indexedCode]{
	cites: []string{code.ManifestPath},
	load: func(repo *artefacts.Repo) (indexedCode, error) {
		bundle, err := code.Load(repo)
		if errors.Is(err, code.ErrAbsent) {
			err = errAbsent
		}
		if err != nil {
			return indexedCode{}, err
		}
		return indexedCode{bundle, query.New(bundle)}, nil
	},
}

var reviewGate = &source[*claims.Gate]{
	cites: []string{claims.ClaimsPath, claims.ReviewsPath},
	load:  func(repo *artefacts.Repo) (*claims.Gate, error) { return claims.Open(repo), nil },
}

// indexed is embedded in every answer from the bundle.
type indexed struct {
	Present   bool      `json:"present"`
	Unindexed unindexed `json:"unindexed_changes" doc:"source files added, changed or removed since indexing"`
}

// Changed returns the first of the files that changed since indexing.
func (i indexed) Changed() []string { return i.Unindexed.Paths }

type unindexed struct {
	Total int      `json:"total"`
	Paths []string `json:"paths" doc:"the first 20"`
}

const (
	shownChanges = 20   // paths in unindexed_changes: past that, indexing again is the answer
	shownMatches = 20   // of a search, unless a limit is given: the rest are rarely wanted
	sideBytes    = 3500 // a list that is not the answer's main one
)

// A lookup is one question put to the bundle.
type lookup struct {
	indexedCode
	indexed
	req    *Request
	window window
	stale  map[string]bool
}

// fromIndex makes a handler of a function that answers from the bundle.
func fromIndex[A, R any](answer func(*lookup, A) (R, Guidance)) func(*Request, A) (R, Guidance, error) {
	return func(req *Request, args A) (result R, g Guidance, err error) {
		c, err := codeBundle.require(req, Missing{Artefact: code.ManifestPath, CreateWith: indexCommand, subject: "The code has not been indexed"})
		if err != nil {
			return result, g, err
		}
		changed := c.bundle.Changes(req.Repo())
		shown, _ := take(sideBytes/2, changed[:min(len(changed), shownChanges)])
		result, g = answer(&lookup{c, indexed{true, unindexed{len(changed), shown}}, req, req.window, map[string]bool{}}, args)
		return result, g, nil
	}
}

// mark flags a symbol whose file has changed, so that its lines are not trusted.
func (l *lookup) mark(s query.Symbol) query.Symbol {
	stale, known := l.stale[s.Path]
	if !known {
		stale = l.bundle.Stale(l.req.Repo(), s.Path)
		l.stale[s.Path] = stale
	}
	s.Stale = stale
	return s
}

func (l *lookup) markDependant(d query.Dependant) query.Dependant {
	d.Symbol = l.mark(d.Symbol)
	return d
}

// guide adds what every answer from the bundle must say.
func (l *lookup) guide(summary string, next ...string) Guidance {
	if n := l.Unindexed.Total; n > 0 {
		summary += fmt.Sprintf("; %s changed since indexing", artefacts.Count(n, "source file"))
		next = append(next, "Read the files in unindexed_changes yourself. "+askToRun(indexCommand, "update the index"))
	}
	return Guidance{Summary: summary + ".", Cite: "Cite path:line. Say so when a relation is inferred or unresolved, or a symbol is stale.", Next: next}
}

// pageOf is paginate for a list whose records are made on demand. most bounds a page that has no
// limit, and beside is the rest of the answer, whose size the page leaves room for.
func pageOf[T any](w window, list query.List[T], most int, view func(T) T, beside any) ([]T, page) {
	offset := w.offset
	w.offset, w.spent = 0, len(encode(beside))
	if w.limit > 0 || w.form == long {
		most = maxItems
	}
	shown, _ := paginate(w, list.Page(offset, most), view)
	if end := offset + len(shown); end < list.Len() {
		return shown, page{list.Len(), end}
	}
	return shown, page{Total: list.Len()}
}

// side returns the start of a list that is not paged.
func side[T any](w window, list query.List[T], view func(T) T) []T {
	room := sideBytes
	if w.form == long {
		room = forms[long].pageBytes
	}
	shown, _ := take(room, list.Page(0, maxItems))
	for i := range shown {
		shown[i] = view(shown[i])
	}
	return shown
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

// find looks up an id or a name. If it does not find exactly one symbol, the guidance is the answer's.
func (l *lookup) find(ref string) (query.Node, about, Guidance) {
	a := about{indexed: l.indexed}
	nodes := l.Lookup(ref)
	if len(nodes) == 1 {
		s := l.mark(l.Symbol(nodes[0]))
		a.Symbol = &s
		return nodes[0], a, Guidance{}
	}
	list, summary := l.Symbols(nodes), fmt.Sprintf("%q matches %d symbols", ref, len(nodes))
	if len(nodes) == 0 {
		list, summary = l.SearchSymbols(ref[strings.LastIndex(ref, "#")+1:], "", ""), fmt.Sprintf("No symbol is named %q", ref)
	}
	a.Candidates, a.CandidatesTotal = side(l.window, list, l.mark), list.Len()
	if list.Len() == 0 {
		return 0, a, l.guide(summary, "Call code_symbols_search with part of the name.")
	}
	return 0, a, l.guide(summary, "Call again with the id of one of the candidates.")
}

// gated is embedded in an answer that has claims. They come only from the gate.
type gated struct {
	Claims   []claims.Claim `json:"claims"`
	Withheld int            `json:"claims_withheld" doc:"rejected, inactive, or not yet approved"`
	Closed   string         `json:"gate_closed,omitempty" doc:"why every claim is withheld"`
}

func (l *lookup) claimsOf(symbols ...query.Symbol) gated {
	gate, _ := reviewGate.get(l.req) // a gate that cannot be read is closed, and says why
	g := gated{Claims: []claims.Claim{}}
	if err := gate.Err(); err != nil {
		g.Closed = err.Error()
	}
	for _, s := range symbols {
		at, _ := slices.BinarySearchFunc(l.bundle.Files, s.Path, func(f *graph.File, path string) int { return strings.Compare(f.Path, path) })
		file, symbol := l.bundle.Files[at], (*graph.Symbol)(nil)
		if i := slices.IndexFunc(file.Symbols, func(in graph.Symbol) bool { return graph.ID(s.Path, in.Key) == s.ID }); i >= 0 {
			symbol = &file.Symbols[i]
		}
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
