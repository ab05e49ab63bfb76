// Package report makes one self-contained HTML page about a repository.
//
// Begin with Page, which gathers a view and pours it into page.html. That
// template escapes whatever came from the repository. findings.go quotes lines,
// trend.go lays out the plots, and save.go writes the file.
package report

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"html"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/assess"
	"cortexbuild.local/cortexbuild/artefacts/evals"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// maxProposals is as many as a reader will act on; the page counts the rest.
const maxProposals = 5

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
)

// A view is all that the page shows.
type view struct {
	assess.Conformance
	Title     string
	Gaps      int
	Untrue    int
	Reach     []assess.Reach
	IllServed int            // the hosts with a fault
	Failed    []assess.Check // the heaviest first
	Findings  findings
	Trends    []trend
	Proposals []assess.Proposal // the most urgent
	Proposed  int               // how many there are in all
}

// Page assesses and checks repo in memory, and returns the page. An empty
// title stands for the project's own name.
func Page(repo *artefacts.Repo, title string) ([]byte, error) {
	reports, err := assess.Run(repo)
	if err != nil {
		return nil, err
	}
	history, err := evals.History(repo)
	if err != nil {
		return nil, err
	}
	proposals := reports.Proposals.Proposals
	v := view{
		Conformance: reports.Conformance,
		Title:       cmp.Or(title, reports.Name, readmeTitle(repo)),
		Gaps:        len(reports.Gaps.Gaps),
		Untrue:      reports.Untrue,
		Reach:       reports.Reach,
		Failed:      failed(reports.Conformance),
		Findings:    arrange(repo, reports.Checked),
		Trends:      trends(history),
		Proposals:   proposals[:min(len(proposals), maxProposals)],
		Proposed:    len(proposals),
	}
	for _, r := range v.Reach {
		v.IllServed += min(1, len(r.Faults()))
	}
	return render(artefacts.MapStrings(v, secret.Mask))
}

func failed(c assess.Conformance) []assess.Check {
	all := slices.DeleteFunc(c.Checks(), func(c assess.Check) bool { return c.Status != assess.Fail })
	slices.SortStableFunc(all, func(a, b assess.Check) int { return b.Weight - a.Weight })
	return all
}

// render parses the template on each call, so that no other command pays for it.
func render(v view) ([]byte, error) {
	page, err := template.New("page").Funcs(template.FuncMap{
		"generator": func() string { return fmt.Sprint(generator, format) },
		"version":   func() string { return artefacts.Version },
		"style":     func() template.CSS { return template.CSS(style) },
		"levels":    func() []int { return []int{1, 2, 3, 4, 5} },
		"words":     strings.NewReplacer("-", " ").Replace,
		"spans":     spans,
		"band":      band,
	}).Parse(layout)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if err := page.Execute(&out, artefacts.MapStrings(v, artefacts.Printable)); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

// readmeTitle does not use the folder's name, so that the same tree gives the same page anywhere.
func readmeTitle(repo *artefacts.Repo) string {
	text, _ := repo.ReadText("README.md") // a file that cannot be read names nothing
	if m := regexp.MustCompile(`\A\s*# +([^\n[<!]{1,60})`).FindStringSubmatch(text); m != nil {
		return strings.TrimSpace(html.UnescapeString(m[1]))
	}
	return "This repository"
}

// A span is plain text, then the code that follows it in backticks.
type span struct{ Text, Code string }

func spans(text string) (all []span) {
	for {
		parts := strings.SplitN(text, "`", 3)
		if len(parts) < 3 || parts[1] == "" {
			return append(all, span{Text: text})
		}
		all, text = append(all, span{parts[0], parts[1]}), parts[2]
	}
}

// band is the class that colours a score.
func band(score int) string {
	switch {
	case score >= 80:
		return "good"
	case score >= 50:
		return "warning"
	}
	return "error"
}
