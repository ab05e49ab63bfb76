package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check"
)

var checkCommand = &command{
	name:    "check",
	summary: "Find the instructions that are no longer true",
	details: `It verifies the paths, links, globs, commands, names and versions in every
instruction file, against today's files and git's history. It also looks for
secrets and for what a host would not read, and reports drift.
It needs no set-up, and exits 1 on an error but not on a warning.
Each PATH, from the working directory, narrows it to a file or folder.`,
	args: "[PATH...]",
	options: []option{
		{"format", "FORMAT", "text (default), json, sarif, or github for annotations in GitHub Actions"},
		jsonOption,
		{"since", "REF", "report only what was broken or wrongly added since the merge base with REF"},
		{"strict", "", "make a hand edit of a rendered file an error"},
		{"fail-on-warning", "", "exit 1 on a warning too"},
		{"baseline", "FILE", "leave out the findings that this file accepts"},
		{"no-baseline", "", "report what the baseline named in config.json accepts too"},
		{"write-baseline", "FILE", "accept every present finding, in this file"},
	},
	examples: []string{
		"cortexbuild check",
		"cortexbuild check services/billing  # one team's folder",
		"cortexbuild check --write-baseline check-baseline.json  # accept what is wrong today",
		"cortexbuild check --since origin/main --format github  # in CI",
	},
	run: runCheck,
}

// A checkReport is what a format prints.
type checkReport struct {
	Findings []check.Finding `json:"findings"`
	Files    int             `json:"files"`
	History  string          `json:"history"`
	Unread   string          `json:"history_unread,omitempty"`
	Accepted int             `json:"baselined,omitempty"`
	Unused   int             `json:"baseline_unused,omitempty"`

	repo *artefacts.Repo
}

func (r *checkReport) errors() (n int) {
	for _, f := range r.Findings {
		if f.Severity == check.Error {
			n++
		}
	}
	return n
}

func runCheck(c *call) error {
	format, err := c.checkFormat()
	if err != nil {
		return err
	}
	c.orHere()
	repo, err := c.repo()
	if err != nil {
		return err
	}
	paths, err := repo.PathsOf(c.args)
	if errors.As(err, new(artefacts.NotInRepoError)) {
		return usagef("%w", err)
	} else if err != nil {
		return err
	}
	if c.on("since") && (c.flag("since") == "" || c.on("write-baseline")) {
		return usagef("--since needs a branch or a commit, and cannot go with --write-baseline")
	}
	baseline := &check.Baseline{}
	if c.on("baseline") {
		baseline, err = check.ReadBaseline(c.flag("baseline"))
	} else if !c.on("write-baseline") && !c.on("no-baseline") {
		baseline, err = check.DefaultBaseline(repo)
	}
	if err != nil {
		return err
	}
	tree, err := repo.Walk()
	if err != nil {
		return err
	}
	result, err := check.Since(repo, tree, c.flag("since"), check.Options{Paths: paths, Strict: c.on("strict"), Ignored: true})
	if err != nil {
		return err
	}
	if name := c.flag("write-baseline"); name != "" {
		baseline = check.NewBaseline(result.Findings)
		if err := baseline.Save(name); err != nil {
			return err
		}
		fmt.Fprintf(c.stderr, "%s accepts %s; from now on, pass --baseline %[1]s\n", name, artefacts.Count(len(result.Findings), "finding"))
	}
	fresh, unused := baseline.Filter(repo, result.Findings)
	report := &checkReport{Findings: append([]check.Finding{}, fresh...), Files: result.Files, History: result.History, Unread: result.Unread,
		Accepted: len(result.Findings) - len(fresh), repo: repo}
	if len(paths) == 0 && !c.on("since") { // else the entries may be about what was not checked
		report.Unused = unused
	}
	format(c, report)
	return findingsIf(report.errors() > 0 || c.on("fail-on-warning") && len(report.Findings) > 0)
}

// checkFormat returns the printer that the flags ask for.
func (c *call) checkFormat() (func(*call, *checkReport), error) {
	name := strings.ToLower(c.flag("format"))
	if c.on("json") {
		name = cmp.Or(name, "json")
		if name != "json" {
			return nil, usagef("--json cannot go with --format %s", name)
		}
	}
	if format, ok := checkFormats[cmp.Or(name, "text")]; ok {
		return format, nil
	}
	known := checkFormatNames()
	return nil, usagef("--format %q is not one of %s%s", name, strings.Join(known, ", "), suggestion(name, known))
}
