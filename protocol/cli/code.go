package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code"
)

// maxWarningsShown keeps a folder of broken files from filling the screen. JSON has them all.
const maxWarningsShown = 10

var codeCommands = &command{
	name:    "code",
	summary: "Index the source code, and ask about it",
	sub:     append([]*command{codeIndexCommand, codeClaimCommands, codeReviewCommands}, codeQueries...),
}

var codeIndexCommand = &command{
	name:    "index",
	summary: "Write the code bundle, redoing only what changed",
	details: `It reads Go, Python, TypeScript, JavaScript, Java, C# and Rust, and runs no other
program. It honours .gitignore files and the configuration's "ignore", and skips
links, binary files, minified JavaScript and files over 4 MiB. A file that does
not parse gives a warning, and what could be read of it.`,
	options: []option{
		{"check", "", "write nothing, and fail unless the bundle is up to date"},
		{"watch", "", "index again after every change, until interrupted"},
		jsonOption,
	},
	examples: []string{
		"cortexbuild code index",
		"cortexbuild code index --check  # in CI, where the bundle is committed",
		"cortexbuild code index --watch",
	},
	run: indexCode,
}

func indexCode(c *call) error {
	switch {
	case c.on("check") && c.on("watch"):
		return usagef("--check writes nothing, so it cannot go with --watch")
	case c.on("check"):
		return checkIndex(c)
	case c.on("watch"):
		return watchIndex(c)
	}
	summary, err := runIndex(c)
	if err != nil {
		return err
	}
	return printIndex(c, summary)
}

func runIndex(c *call) (*code.Summary, error) {
	w, err := c.writer()
	if err != nil {
		return nil, err
	}
	return code.Index(w, indexOptions(c))
}

func checkIndex(c *call) error {
	repo, err := c.repo()
	if err != nil {
		return err
	}
	outdated, err := code.Check(repo, indexOptions(c))
	switch {
	case errors.Is(err, code.ErrAbsent):
		return fmt.Errorf(`%w in %s/; run "cortexbuild code index"`, err, code.Dir)
	case err != nil:
		return err
	case c.on("json"):
		c.printJSON(struct {
			UpToDate bool     `json:"up_to_date"`
			Outdated []string `json:"outdated"`
		}{len(outdated) == 0, outdated})
	case len(outdated) == 0:
		c.printf("The code bundle is up to date.\n")
	default:
		c.printf("The code bundle is out of date for %s: %s\nRun \"cortexbuild code index\".\n", artefacts.Count(len(outdated), "file"), some(outdated))
	}
	return findingsIf(len(outdated) > 0)
}

func watchIndex(c *call) error {
	repo, err := c.repo()
	if err != nil {
		return err
	}
	ctx, stop := untilSignal(c.ctx)
	defer stop()
	fmt.Fprintln(c.stderr, "Watching for changes; press Ctrl-C to stop.")
	return code.Watch(ctx, repo, indexOptions(c), func(summary *code.Summary, err error) {
		if err != nil {
			c.printError(err)
		} else if printIndex(c, summary) != nil {
			stop()
		}
	})
}

// indexOptions shows progress only on a terminal, where a line can be drawn over.
func indexOptions(c *call) code.Options {
	file, ok := c.stderr.Writer.(*os.File)
	if !ok || c.getenv("TERM") == "dumb" {
		return code.Options{}
	}
	if info, err := file.Stat(); err != nil || info.Mode()&os.ModeCharDevice == 0 {
		return code.Options{}
	}
	var drawn time.Time
	return code.Options{Progress: func(done, total int) {
		line := fmt.Sprintf("Indexing %d of %d files", done, total)
		if done == total {
			fmt.Fprintf(file, "\r%s\r", strings.Repeat(" ", len(line)))
		} else if time.Since(drawn) > 100*time.Millisecond {
			drawn = time.Now()
			fmt.Fprintf(file, "\r%s", line)
		}
	}}
}

func printIndex(c *call, s *code.Summary) error {
	if c.on("json") {
		return c.printJSON(s)
	}
	for _, w := range s.Warnings[:min(len(s.Warnings), maxWarningsShown)] {
		fmt.Fprintf(c.stderr, "warning: %s: %s\n", w.Path, w.Message)
	}
	if more := len(s.Warnings) - maxWarningsShown; more > 0 {
		fmt.Fprintf(c.stderr, "and %d more; \"cortexbuild code index --json\" lists every warning\n", more)
	}
	var languages, skipped []string
	for _, name := range slices.Sorted(maps.Keys(s.Languages)) {
		languages = append(languages, fmt.Sprintf("%s %d", name, s.Languages[name]))
	}
	for _, skip := range s.Skipped {
		skipped = append(skipped, fmt.Sprintf("%s (%s)", skip.Path, skip.Reason))
	}
	if s.Files == 0 {
		c.printf("Found no Go, Python, TypeScript, JavaScript, Java, C# or Rust code to index.\n")
	} else if s.Indexed == 0 {
		c.printf("The code bundle is up to date: %s, %s and %s.\n", artefacts.Count(s.Files, "file"), artefacts.Count(s.Symbols, "symbol"), artefacts.Count(s.Relations, "relation"))
	} else {
		c.printf("Indexed %d of %s (%s); the code bundle holds %s and %s.\n", s.Indexed, artefacts.Count(s.Files, "file"),
			strings.Join(languages, ", "), artefacts.Count(s.Symbols, "symbol"), artefacts.Count(s.Relations, "relation"))
	}
	if len(skipped) > 0 {
		c.printf("Skipped %s\n", some(skipped))
	}
	return nil
}
