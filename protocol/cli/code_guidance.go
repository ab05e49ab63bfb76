package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/tools"
)

var codeGuidanceCommand = &command{
	name:    "guidance",
	summary: "Show the rules, lessons and approved claims for some files",
	details: `It gives the answer of the tool code_guidance. A file need not exist yet, and
nothing need be indexed. Paths start from the working directory or, with
--repo-root, from that folder.`,
	args:     "PATH...",
	options:  []option{jsonOption},
	examples: []string{"cortexbuild code guidance db/migrations/0042.sql src/auth/"},
	tool:     "code_guidance",
	run:      with((*call).repo, showGuidance),
}

func showGuidance(c *call, _ *artefacts.Repo) error {
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	var paths []string
	for _, name := range c.args {
		if !filepath.IsAbs(name) && !c.on("repo-root") {
			name = here + "/" + name // Join would drop the slash that marks a new folder
		}
		paths = append(paths, name)
	}
	result, err := c.ask(map[string]any{"paths": paths})
	if err != nil {
		return err
	}
	r := result.Analysis.(tools.GuidanceResult)
	if c.on("json") {
		return c.printJSON(r)
	}
	c.printf("%s\n", result.Guidance.Summary)
	for _, rule := range r.Rules {
		c.printf("\n%s (%s)\n", rule.Path, strings.Join(rule.Globs, ", "))
		for line := range strings.SplitSeq(cmp.Or(rule.Text, "Too long to quote; read the file."), "\n") {
			c.printf("  %s\n", line)
		}
	}
	section(c, "Lessons", r.Lessons, lessonLine)
	c.printServedClaims(r.Claims, r.Closed)
	if r.Cut > 0 {
		c.printf("\n%d more did not fit; ask about fewer paths, or run \"cortexbuild lessons surface\".\n", r.Cut)
	}
	if r.Unread != "" {
		c.warnf("no lesson is shown: %v", r.Unread)
	}
	return nil
}
