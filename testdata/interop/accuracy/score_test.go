package accuracy

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// The figures of a score.
const (
	errorsReal   = "errors real"
	warningsReal = "warnings real"
	untrueFound  = "untrue statements that matter found"
)

func TestAccuracy(t *testing.T) {
	s := setUp(t)
	total := score{shares: shares{}}
	for _, r := range s.repositories {
		dir := s.clone(t, r)
		findings, _ := s.check(t, dir)
		for i, f := range findings {
			findings[i].Path = followLink(dir, f.Path)
		}
		total.add(r, findings)
	}
	printList(t, "Findings with no label", total.unlabelled)
	printList(t, "Findings labelled wrong", total.wrong)
	printList(t, "Untrue statements that matter, missed", total.missed)
	printList(t, fmt.Sprintf("Figures for %d repositories", len(s.repositories)), total.shares.lines())
}

// followLink returns the file that a link such as CLAUDE.md stands for, since labels name the file itself.
func followLink(dir, name string) string {
	target, err := filepath.EvalSymlinks(filepath.Join(dir, name))
	if err != nil {
		return name
	}
	relative, err := filepath.Rel(dir, target)
	if err != nil {
		return name
	}
	return filepath.ToSlash(relative)
}

// A score is the figures, and the cases that lower them.
type score struct {
	shares                    shares
	unlabelled, wrong, missed []string
}

func (s *score) add(r repository, findings []finding) {
	for _, f := range findings {
		figure := warningsReal
		if f.Severity == "error" {
			figure = errorsReal
		}
		verdict, reason := r.verdictOn(f), cmp.Or(f.Reason, "none")
		s.shares.count(figure, verdict == right, "rule "+f.Rule, "reason "+reason)
		text := fmt.Sprintf("%s %s:%d %s %s (%s): %s", r.name, f.Path, f.Line, f.Severity, f.Rule, reason, f.Message)
		switch verdict {
		case wrong:
			s.wrong = append(s.wrong, text)
		case "":
			s.unlabelled = append(s.unlabelled, text)
		}
	}
	for _, l := range r.labels {
		if l.verdict != matters || l.path != r.readInFull {
			continue
		}
		found := slices.ContainsFunc(findings, l.covers)
		s.shares.count(untrueFound, found, "kind "+l.kind)
		if !found {
			s.missed = append(s.missed, fmt.Sprintf("%s %s:%d %s", r.name, l.path, l.lines[0], l.kind))
		}
	}
}

// verdictOn returns right, wrong, or "" for a finding that no label covers.
func (r repository) verdictOn(f finding) string {
	verdict := ""
	for _, l := range r.labels {
		if !l.covers(f) {
			continue
		}
		if l.verdict != wrong {
			return right
		}
		verdict = wrong
	}
	return verdict
}

type share struct{ yes, of int }

// shares holds each figure under its name, and each group of its cases under "name, group".
type shares map[string]share

func (s shares) count(figure string, yes bool, groups ...string) {
	names := []string{figure}
	for _, group := range groups {
		names = append(names, figure+", "+group)
	}
	for _, name := range names {
		n := s[name]
		n.of++
		if yes {
			n.yes++
		}
		s[name] = n
	}
}

func (s shares) lines() []string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(s)) {
		n := s[name]
		lines = append(lines, fmt.Sprintf("%s: %d of %d (%.1f%%)", name, n.yes, n.of, 100*float64(n.yes)/float64(n.of)))
	}
	return lines
}

func printList(t *testing.T, title string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(t.Output(), "%s:\n  %s\n", title, strings.Join(lines, "\n  "))
	}
}

func TestScoreArithmetic(t *testing.T) {
	repositories, err := parseLabels(`repository a/b 1f A.md
		matters path   A.md:1,2
		matters symbol A.md:3
		minor   count  A.md:4
		wrong   path   A.md:5
		real    path   A.md:6
		matters path   B.md:1`)
	must(t, err)
	got := score{shares: shares{}}
	got.add(repositories[0], []finding{
		{Path: "A.md", Line: 1, Severity: "error", Rule: "path", Reason: "removed"},
		{Path: "A.md", Line: 2, Severity: "error", Rule: "link", Reason: "removed"},
		{Path: "A.md", Line: 5, Severity: "error", Rule: "path", Reason: "missing", Message: "x"},
		{Path: "A.md", Line: 4, Severity: "warning", Rule: "path"},
		{Path: "A.md", Line: 6, Severity: "warning", Rule: "path"},
		{Path: "B.md", Line: 1, Severity: "warning", Rule: "path"},
		{Path: "B.md", Line: 3, Severity: "warning", Rule: "path", Message: "y"},
	})
	for _, list := range []struct{ got, want []string }{
		{got.unlabelled, []string{"a/b B.md:3 warning path (none): y"}},
		{got.wrong, []string{"a/b A.md:5 error path (missing): x"}},
		{got.missed, []string{"a/b A.md:3 symbol"}},
		{got.shares.lines(), []string{
			"errors real: 2 of 3 (66.7%)",
			"errors real, reason missing: 0 of 1 (0.0%)",
			"errors real, reason removed: 2 of 2 (100.0%)",
			"errors real, rule link: 1 of 1 (100.0%)",
			"errors real, rule path: 1 of 2 (50.0%)",
			"untrue statements that matter found: 1 of 2 (50.0%)",
			"untrue statements that matter found, kind path: 1 of 1 (100.0%)",
			"untrue statements that matter found, kind symbol: 0 of 1 (0.0%)",
			"warnings real: 3 of 4 (75.0%)",
			"warnings real, reason none: 3 of 4 (75.0%)",
			"warnings real, rule path: 3 of 4 (75.0%)",
		}},
	} {
		if !reflect.DeepEqual(list.got, list.want) {
			t.Errorf("got  %q\nwant %q", list.got, list.want)
		}
	}
}
