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
	summary: "Find the code for a task, its callers, and what a change touched",
	sub:     append([]*command{codeIndexCommand, codeGuidanceCommand, codeClaimCommands, codeReviewCommands}, codeQueries...),
}

var codeIndexCommand = &command{
	name:    "index",
	summary: "Store the code bundle, a head start for every question",
	details: `Answers are current without it. It redoes only what changed, and runs no other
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
		return with((*call).repo, checkIndex)(c)
	case c.on("watch"):
		return with((*call).repo, watchIndex)(c)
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
	return code.Index(w, progressLine(c))
}

func checkIndex(c *call, repo *artefacts.Repo) error {
	outdated, err := code.Check(repo, progressLine(c))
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

func watchIndex(c *call, repo *artefacts.Repo) error {
	ctx, stop := untilSignal(c.ctx)
	defer stop()
	fmt.Fprintln(c.stderr, "Watching for changes; press Ctrl-C to stop.")
	return code.Watch(ctx, repo, progressLine(c), func(summary *code.Summary, err error) {
		if err != nil {
			c.printError(err)
		} else if printIndex(c, summary) != nil {
			stop()
		}
	})
}

// showsProgress is true only on a terminal, where a line can be drawn over.
func showsProgress(c *call) bool {
	file, ok := c.stderr.Writer.(*os.File)
	if !ok || c.getenv("TERM") == "dumb" {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// progressLine returns what draws the count of indexed files, or nil.
func progressLine(c *call) code.Progress {
	if !showsProgress(c) {
		return nil
	}
	var drawn time.Time
	return func(done, total int) {
		if done == total {
			clearProgress(c)
		} else if time.Since(drawn) > 100*time.Millisecond {
			drawn = time.Now()
			fmt.Fprintf(c.stderr.Writer, "\rIndexing %d of %d files", done, total)
		}
	}
}

func clearProgress(c *call) {
	if showsProgress(c) {
		fmt.Fprintf(c.stderr.Writer, "\r%*s\r", len("Indexing 100000 of 100000 files"), "")
	}
}

// fileCounts lists languages, each with its number of files.
func fileCounts(files map[string]int) string {
	var languages []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		languages = append(languages, fmt.Sprintf("%s %d", name, files[name]))
	}
	return strings.Join(languages, ", ")
}

func printIndex(c *call, s *code.Summary) error {
	if c.on("json") {
		return c.printJSON(s)
	}
	for _, w := range s.Warnings[:min(len(s.Warnings), maxWarningsShown)] {
		c.warnf("%s: %s", w.Path, w.Message)
	}
	if more := len(s.Warnings) - maxWarningsShown; more > 0 {
		fmt.Fprintf(c.stderr, "and %d more; \"cortexbuild code index --json\" lists every warning\n", more)
	}
	var skipped []string
	for _, skip := range s.Skipped {
		skipped = append(skipped, fmt.Sprintf("%s (%s)", skip.Path, skip.Reason))
	}
	if s.Files == 0 {
		c.printf("Found no code to index.\n")
	} else if s.Indexed == 0 {
		c.printf("The code bundle is up to date: %s, %s and %s.\n", artefacts.Count(s.Files, "file"), artefacts.Count(s.Symbols, "symbol"), artefacts.Count(s.Relations, "relation"))
	} else {
		c.printf("Indexed %d of %s (%s); the code bundle holds %s and %s.\n", s.Indexed, artefacts.Count(s.Files, "file"),
			fileCounts(s.Languages), artefacts.Count(s.Symbols, "symbol"), artefacts.Count(s.Relations, "relation"))
	}
	if len(s.TextOnly) > 0 {
		c.printf("Only searched as text: %s.\n", fileCounts(s.TextOnly))
	}
	if s.Capped > 0 {
		c.printf("Left out %s beyond the limits; exclude what is not needed with \"ignore\" in %s.\n", artefacts.Count(s.Capped, "file"), artefacts.ConfigPath)
	}
	if len(skipped) > 0 {
		c.printf("Skipped %s\n", some(skipped))
	}
	return nil
}
