package tools

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/query"
)

// DescribeResult is the answer of code_repo_describe.
type DescribeResult struct {
	indexed
	query.Description
	TextOnly     map[string]int `json:"text_only_languages" usual:"map[]" doc:"how many files each has; they are searched as text, and have no symbols"`
	Skipped      []code.Skip    `json:"skipped" usual:"[]" doc:"source files that were not indexed"`
	SkippedTotal int            `json:"skipped_total" usual:"0"`
}

func describeCode(l *lookup, _ detailed) (DescribeResult, Guidance) {
	r := DescribeResult{l.indexed, l.Describe(), l.bundle.TextOnly(), side(l, l.bundle.Skipped), len(l.bundle.Skipped)}
	summary := fmt.Sprintf("The index has %s in %s", artefacts.Count(r.Symbols, "symbol"), artefacts.Count(r.Files, "file"))
	if len(r.TextOnly) > 0 {
		summary += "; only searched as text: " + strings.Join(slices.Sorted(maps.Keys(r.TextOnly)), ", ")
	}
	return r, l.guide(summary, "Call code_context with the task in hand.")
}

type inLanguage struct {
	Language string `json:"language" enum:"go,python,typescript,javascript,java,csharp,rust,c,cpp,kotlin,swift,ruby,php"`
}

type fileSearchArgs struct {
	Query string `json:"query" required:"true" doc:"Part of a path"`
	inLanguage
	paging
}

// FilesResult is the answer of code_files_search.
type FilesResult struct {
	indexed
	Files []query.File `json:"files"`
	page
}

func searchFiles(l *lookup, args fileSearchArgs) (FilesResult, Guidance) {
	r := FilesResult{indexed: l.indexed}
	r.Files, r.page = pageOf(l, l.SearchFiles(l.relative(args.Query), args.Language), shownMatches, r)
	return r, l.guide(fmt.Sprintf("Found %s for %q", artefacts.Count(r.Total, "file"), args.Query), r.more("code_files_search")...)
}

type symbolSearchArgs struct {
	Query string `json:"query" required:"true" doc:"A name, or words in it"`
	inLanguage
	Kind string `json:"kind" enum:"function,method,class,struct,interface,enum,type,property,variable,constant,module,macro,test"`
	paging
}

// SymbolsResult is the answer of code_symbols_search.
type SymbolsResult struct {
	indexed
	Symbols []query.Symbol `json:"symbols"`
	page
}

func searchSymbols(l *lookup, args symbolSearchArgs) (SymbolsResult, Guidance) {
	r := SymbolsResult{indexed: l.indexed}
	r.Symbols, r.page = pageOf(l, l.SearchSymbols(l.relative(args.Query), args.Language, graph.Kind(args.Kind)), shownMatches, r)
	return r, l.guide(fmt.Sprintf("Found %s for %q", artefacts.Count(r.Total, "symbol"), args.Query), r.more("code_symbols_search")...)
}

type relationArgs struct {
	Subject   string `json:"subject" alias:"symbol_id" doc:"Id, name or path"`
	Predicate string `json:"predicate" enum:"calls,references,imports,inherits_from,decorated_by,raises,reads,writes,defines,tested_by"`
	Object    string `json:"object" doc:"Likewise, or env:NAME"`
	Status    string `json:"resolution_status" enum:"exact,inferred,unresolved"`
	paging
}

// RelationsResult is the answer of code_relations_search.
type RelationsResult struct {
	indexed
	Relations  []query.Relation `json:"relations"`
	Unresolved int              `json:"unresolved_namesakes,omitempty" doc:"unresolved calls that have the object's name"`
	page
}

func searchRelations(l *lookup, args relationArgs) (RelationsResult, Guidance) {
	r := RelationsResult{indexed: l.indexed}
	args.Subject, args.Object = l.relative(args.Subject), l.relative(args.Object)
	list := l.Relations(query.Filter{Subject: args.Subject, Object: args.Object, Predicate: graph.Predicate(args.Predicate), Status: graph.Status(args.Status)})
	if args.Object != "" && (args.Predicate == "" || args.Predicate == string(graph.Calls)) {
		if nodes := l.Lookup(args.Object); len(nodes) > 0 {
			r.Unresolved = l.Unresolved(nodes[0])
		}
	}
	r.Relations, r.page = pageOf(l, list, maxItems, r)
	return r, l.guide("Found "+artefacts.Count(r.Total, "relation")+namesakes(r.Unresolved), r.more("code_relations_search")...)
}
