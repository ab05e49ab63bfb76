package cli

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/rules"
)

var explainCommand = &command{
	name:    "explain",
	summary: "Show what one host loads, what it gets twice, and what never reaches it",
	details: `It lists the files that the host loads at its start, those that it adds on reading
each FILE, which need not exist, and those that wait to be asked for.
It needs no set-up, and writes nothing. Paths are from the working directory.`,
	args: "[FILE...]",
	options: []option{
		{"host", "AGENT", "one of " + strings.Join(hosts.Names(), ", ")},
		{"from", "DIR", "the folder that the host starts in (default: the root)"},
		jsonOption,
	},
	examples: []string{
		"cortexbuild explain --host claude",
		"cortexbuild explain --host copilot api/routes.py  # with the rules for that file",
		"cortexbuild explain --host codex --from services/billing",
	},
	run: explain,
}

func explain(c *call) error {
	names, err := hosts.Parse(c.list("host"))
	if err != nil {
		return usagef("--host names an %v", err)
	}
	if len(names) != 1 {
		return usagef("--host needs one of %s", strings.Join(hosts.Names(), ", "))
	}
	c.orHere()
	repo, err := c.repo()
	if err != nil {
		return err
	}
	q, err := c.question(repo)
	if err != nil {
		return usagef("%w", err)
	}
	tree, err := repo.Walk()
	if err != nil {
		return err
	}
	h := hosts.Get(names[0])
	e := rules.Explain(repo, h, instructions.Find(tree), q)
	e.DropStubs(repo)
	if c.on("json") {
		return c.printJSON(e)
	}
	return printExplanation(c, h, e)
}

func (c *call) question(repo *artefacts.Repo) (instructions.Question, error) {
	q := instructions.Question{From: ".", Personal: true}
	// Outside the repository, as with --repo-root, a name can only be meant from its root.
	_, outside := repo.PathOf(".")
	pathOf := func(name string) (string, error) {
		if outside != nil && filepath.IsLocal(name) {
			return path.Clean(filepath.ToSlash(name)), nil
		}
		return repo.PathOf(name)
	}
	var err error
	if c.on("from") {
		if q.From, err = pathOf(c.flag("from")); err != nil {
			return q, err
		}
		if !instructions.IsFolder(repo, q.From) {
			return q, fmt.Errorf("--from needs a folder, and %s is none", q.From)
		}
	}
	for _, arg := range c.args {
		name, err := pathOf(arg)
		if err != nil {
			return q, err
		}
		q.Files = append(q.Files, name)
	}
	return q, nil
}

func printExplanation(c *call, h *hosts.Host, e instructions.Explanation) error {
	c.printf("%s loads %s without being asked.\n", h.Title, artefacts.Count(e.Bytes, "byte"))
	if h.Seen == "" {
		c.printf("This follows its documents: it cannot be run to see.\n")
	}
	for _, part := range []struct{ when, heading string }{
		{instructions.AtStart, "At the start"}, {instructions.OnFile, "On reading those files"}, {instructions.OnRequest, "On request"},
	} {
		var rows [][]string
		for _, f := range e.Files {
			if f.When == part.when {
				rows = append(rows, []string{"  " + f.Path, artefacts.Count(f.Bytes, "byte")})
				if f.Via != "" {
					rows[len(rows)-1] = append(rows[len(rows)-1], "via "+f.Via)
				}
			}
		}
		if len(rows) > 0 {
			c.printf("\n%s:\n", part.heading)
		}
		if err := c.printTable(rows); err != nil {
			return err
		}
	}
	section(c, "Twice", e.Twice, func(r instructions.Repeat) string {
		return fmt.Sprintf("%s:%d and %s:%d (%s)", r.First.Path, r.First.Line, r.Second.Path, r.Second.Line, artefacts.Count(r.Lines, "line"))
	})
	section(c, "Never reaches it", e.Unreached, func(u instructions.Unreached) string { return placeLine(u.Path, u.Line, u.Why) })
	return nil
}
