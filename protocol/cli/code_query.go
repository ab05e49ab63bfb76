package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/code/change"
	"cortexbuild.local/cortexbuild/artefacts/code/query"
	"cortexbuild.local/cortexbuild/tools"
)

var (
	languageOption = option{"language", "L", "only go, python, typescript, javascript, java, csharp, rust, c, cpp, kotlin, swift, ruby or php"}
	depthOption    = option{"depth", "N", "how many steps to follow"}
	pageOptions    = []option{{"limit", "N", "show at most N, up to 200"}, {"offset", "N", "skip the first N"}}
)

// codeQueries are the code tools, asked from the shell.
var codeQueries = []*command{
	codeQuery("context", "code_context", "task", "Find the code for a task, an error or a diff", `"retry failed uploads"`,
		languageOption, option{"budget", "N", "bytes of results, up to 12000"}).readingStdin(),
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
	codeQuery("impact", "code_change_impact", "symbol_id", "List what a change could break, and the tests to run", "--since main",
		append(pageOptions, depthOption, option{"since", "REF", "take all changes since the merge base with REF; with no symbol either, those not committed"})...).optional(),
}

// codeQuery makes a command of a tool. Its words are the argument named by key, and each flag is the argument of that name.
func codeQuery(name, tool, key, summary, example string, options ...option) *command {
	return &command{
		name: name, summary: summary, tool: tool,
		args:     map[string]string{"task": "TASK...", "query": "QUERY...", "symbol_id": "SYMBOL", "node_id": "SYMBOL"}[key],
		details:  "It gives the answer of the tool " + tool + ".",
		options:  append(options, jsonOption),
		examples: []string{strings.TrimSpace("cortexbuild code " + name + " " + example)},
		run:      func(c *call) error { return c.askCode(c.arguments(key)) },
	}
}

// maxTask is the bytes of a task on standard input: what the server takes in one request.
const maxTask = 4 << 20

// readingStdin lets a command's task be "-".
func (c *command) readingStdin() *command {
	run := c.run
	c.details += " With - as the task, it reads an\nissue, a stack trace or a diff from standard input."
	c.run = func(c *call) error {
		if slices.Equal(c.args, []string{"-"}) {
			task, err := io.ReadAll(io.LimitReader(c.stdin, maxTask+1))
			if err != nil {
				return err
			}
			if len(task) > maxTask {
				return usagef("the task is over 4 MiB; pass the part that matters")
			}
			c.args = []string{artefacts.Text(task)}
		}
		return run(c)
	}
	return c
}

// optional lets a command's argument be left out.
func (c *command) optional() *command {
	c.args = "[" + c.args + "]"
	return c
}

// aboutSymbol is the answer of a tool that is asked about one symbol.
type aboutSymbol interface {
	Subject() (symbol *query.Symbol, candidates []query.Symbol)
}

func (c *call) askCode(args map[string]any) error {
	if _, err := c.repo(); err != nil {
		return err
	}
	c.ctx = tools.WithProgress(c.ctx, progressLine(c))
	result, err := c.ask(args)
	clearProgress(c)
	if missing := new(tools.Missing); errors.As(err, missing) {
		if missing.Artefact != code.Dir {
			return change.ErrNoGit
		}
		return fmt.Errorf(`%w; pass --repo-root DIR, or run "cortexbuild init" to start here`, code.ErrNotIndexed)
	} else if err != nil {
		return err
	}
	if c.on("json") {
		c.printJSON(result.Analysis)
	} else {
		c.printCodeAnswer(result)
	}
	if about, ok := result.Analysis.(aboutSymbol); ok {
		symbol, _ := about.Subject()
		return findingsIf(symbol == nil && len(c.args) > 0)
	}
	return nil
}
