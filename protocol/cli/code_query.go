package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/claims"
	"cortexbuild.local/cortexbuild/artefacts/code/query"
	"cortexbuild.local/cortexbuild/artefacts/lessons"
)

var (
	languageOption = option{"language", "L", "only go, python, typescript, javascript, java, csharp or rust"}
	depthOption    = option{"depth", "N", "how many steps to follow"}
	pageOptions    = []option{{"limit", "N", "show at most N, up to 200"}, {"offset", "N", "skip the first N"}}
)

// codeQueries are the code tools, asked from the shell.
var codeQueries = []*command{
	codeQuery("context", "code_context", "task", "Find the few symbols that matter for a task", `"retry failed uploads"`,
		languageOption, option{"budget", "N", "bytes of results, up to 12000"}),
	codeQuery("describe", "code_repo_describe", "", "Say what the index holds", ""),
	codeQuery("files", "code_files_search", "query", "Find source files by name", "rates", append(pageOptions, languageOption)...),
	codeQuery("search", "code_symbols_search", "query", "Find symbols by name", "parseConfig",
		append(pageOptions, languageOption, option{"kind", "K", "only this kind, such as function, method or class"})...),
	codeQuery("get", "code_symbols_get", "symbol_id", "Show one symbol, with its claims and members", "Store.Get", pageOptions...),
	codeQuery("relations", "code_relations_search", "", "List relations", "--predicate reads --object env:HOME", append(pageOptions,
		option{"subject", "SYMBOL", "only from this id, name or path"}, option{"predicate", "P", "only such as calls, imports or inherits_from"},
		option{"object", "SYMBOL", "only to this"}, option{"resolution-status", "S", "only exact, inferred or unresolved"})...),
	codeQuery("calls", "code_callgraph_neighborhood", "node_id", "List a symbol's callers and callees", "Store.Get --direction callers",
		append(pageOptions, depthOption, option{"direction", "D", "callers, callees or both"})...),
	codeQuery("tests", "code_tests_for_symbol", "symbol_id", "List the tests that reach a symbol", "Store.Get", pageOptions...),
	codeQuery("impact", "code_change_impact", "symbol_id", "List what a change could break, and the tests to run", "store/db.go --depth 3", append(pageOptions, depthOption)...),
}

// codeQuery makes a command of a tool. Its words are the argument named by key, and each flag is the argument of that name.
func codeQuery(name, tool, key, summary, example string, options ...option) *command {
	return &command{
		name: name, summary: summary, tool: tool,
		args:     map[string]string{"task": "TASK...", "query": "QUERY...", "symbol_id": "SYMBOL", "node_id": "SYMBOL"}[key],
		details:  "It gives the answer of the tool " + tool + ".",
		options:  append(options, jsonOption),
		examples: []string{strings.TrimSpace("cortexbuild code " + name + " " + example)},
		run: func(c *call) error {
			if _, err := c.repo(); err != nil {
				return err
			}
			analysis, guidance, err := c.ask(c.arguments(key))
			if err != nil {
				return err
			}
			var a codeAnswer
			if err := json.Unmarshal(analysis, &a); err != nil {
				return err
			}
			if !a.Present {
				return errors.New(`the code has not been indexed; run "cortexbuild code index"`)
			}
			if c.on("json") {
				err = c.printJSON(analysis)
			} else {
				a.print(c, guidance.Summary)
			}
			if err == nil && strings.HasSuffix(key, "_id") && a.Symbol == nil {
				return errFindings
			}
			return err
		},
	}
}

// A codeAnswer is the parts of any code tool's answer that people want to read.
// Describe gives counts under three names that other tools give lists.
type codeAnswer struct {
	Present                          bool
	Symbol                           *query.Symbol
	Symbols, Files, Relations, Tests json.RawMessage
	Candidates, Members              []query.Symbol
	Impacted                         []query.Dependant
	Claims                           []claims.Claim
	Languages, Folders               []query.Share
	Rules                            []struct{ Path, Description string }
	Lessons                          []lessons.Record
	GateClosed                       string                   `json:"gate_closed"`
	Unindexed                        struct{ Paths []string } `json:"unindexed_changes"`
	NextOffset                       int                      `json:"next_offset"`
}

func (a codeAnswer) print(c *call, summary string) {
	c.printf("%s\n", printable(summary))
	if a.Symbol != nil {
		c.printf("  %s\n", printable(symbolLine(*a.Symbol)))
	}
	share := func(s query.Share) string {
		return fmt.Sprintf("%-24s %s, %s", s.Name, count(s.Files, "file"), count(s.Symbols, "symbol"))
	}
	section(c, "Languages", a.Languages, share)
	section(c, "Largest folders", a.Folders, share)
	section(c, "Candidates", a.Candidates, symbolLine)
	relations, symbols := listOf[query.Relation](a.Relations), listOf[query.Symbol](a.Symbols)
	section(c, "Relations", relations, func(r query.Relation) string {
		return fmt.Sprintf("%s:%d: %s %s %s (%s)", r.Evidence.Path, r.Evidence.Line, keyOf(r.Subject), r.Predicate, r.Object, r.Status)
	})
	if len(relations) == 0 {
		section(c, "Symbols", symbols, symbolLine)
	}
	if len(symbols) == 0 {
		section(c, "Files", listOf[query.File](a.Files), func(f query.File) string { return f.Path })
	}
	section(c, "Members", a.Members, symbolLine)
	section(c, "Dependants", a.Impacted, func(d query.Dependant) string {
		return fmt.Sprintf("%d  %s:%d: %s %s %s (%s)", d.Distance, d.Evidence.Path, d.Evidence.Line, keyOf(d.ID), d.Predicate, keyOf(d.Via), d.Status)
	})
	section(c, "Tests", listOf[query.Symbol](a.Tests), func(s query.Symbol) string { return fmt.Sprintf("%s:%d: %s", s.Path, s.Line, keyOf(s.ID)) })
	section(c, "Claims", a.Claims, func(claim claims.Claim) string { return keyOf(claim.Symbols[0]) + ": " + claim.Claim })
	section(c, "Rules", a.Rules, func(r struct{ Path, Description string }) string { return r.Path + "  " + r.Description })
	section(c, "Lessons", a.Lessons, func(r lessons.Record) string {
		return r.Type + " " + r.ID + "  " + strings.Join(strings.Fields(r.Description), " ")
	})
	section(c, `Changed since "cortexbuild code index"`, a.Unindexed.Paths, func(path string) string { return path })
	if a.GateClosed != "" {
		fmt.Fprintln(c.stderr, "warning: no claim is shown:", a.GateClosed)
	}
	if a.NextOffset > 0 {
		c.printf("\nFor more, add --offset %d.\n", a.NextOffset)
	}
}

// keyOf returns an id without its file, unless it is a file's.
func keyOf(id string) string { return id[strings.Index(id, "#")+1:] }

func symbolLine(s query.Symbol) string {
	line := fmt.Sprintf("%s:%d: %s %s  %s", s.Path, s.Line, s.Kind, keyOf(s.ID), s.Signature)
	if s.Stale {
		line += "  (changed since indexing)"
	}
	return line
}
