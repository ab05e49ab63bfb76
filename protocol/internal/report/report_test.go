package report

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/assess"
	"cortexbuild.local/cortexbuild/artefacts/check"
	"cortexbuild.local/cortexbuild/artefacts/evals"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func open(t *testing.T, txtar string) *artefacts.Repo {
	t.Helper()
	repo, err := artefacts.Open(fixture.Dir(t, txtar))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { repo.Close() })
	return repo
}

func mustRender(t *testing.T, v view) string {
	t.Helper()
	page, err := render(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

// everywhere returns a page that has text in each place that a repository can fill.
func everywhere(t *testing.T, text string) string {
	at := []artefacts.Evidence{{Path: text, Line: 1}}
	f := check.Finding{Rule: "path", Severity: check.Error, Path: text, Message: text, Suggestion: text}
	moved := f
	moved.Replacement = text
	return mustRender(t, view{
		Title:     text,
		Failed:    []assess.Check{{Message: text, Fix: text, Evidence: at}},
		Findings:  findings{Open: []finding{{f, text, text, text}}, Folded: []finding{{Finding: moved}}},
		Trends:    trends([]evals.Summary{{Run: evals.Run{Suite: text}, Regressions: []string{text}}}),
		Proposals: []assess.Proposal{{Title: text, Why: "`" + strings.ReplaceAll(text, "`", "") + "`", Remediation: text, Evidence: at}},
	})
}

var tag = regexp.MustCompile(`<[^>]*>`)

func TestRepositoryTextStaysText(t *testing.T) {
	want := tag.FindAllString(everywhere(t, "plain"), -1)
	for _, text := range []string{`</title></style></pre></svg><script>x()</script>`, `" onload="x()`, `<img src=x.png>`, `<!-- &lt; {{.Title}}`} {
		page := everywhere(t, text)
		if !slices.Equal(tag.FindAllString(page, -1), want) {
			t.Errorf("%q changed the page's markup", text)
		}
		if n := strings.Count(html.UnescapeString(page), text); n != 20 {
			t.Errorf("%q can be read in %d places, want 20", text, n)
		}
	}
}

func TestPageLoadsNothing(t *testing.T) {
	page := everywhere(t, "plain")
	if found := regexp.MustCompile(`(?i)<script|<link|src=|href=|url\(|@import|https?:|ZgotmplZ`).FindString(page); found != "" {
		t.Errorf("the page holds %q", found)
	}
	if head, _, _ := strings.Cut(page, "<title>"); !strings.Contains(head, `content="default-src 'none';`) {
		t.Error("no policy comes before the repository's text")
	}
}

func TestManyFindings(t *testing.T) {
	result := &check.Result{Files: 1}
	for i := range maxFindings + 2 {
		result.Findings = append(result.Findings, check.Finding{Rule: "path", Severity: check.Warning, Path: "AGENTS.md", Line: i + 1})
	}
	result.Findings[maxFindings+1].Severity = check.Error
	got := arrange(open(t, ""), result)
	if got.Errors != 1 || got.Warnings != maxFindings+1 || len(got.Open) != maxOpen || got.Open[0].Severity != check.Error {
		t.Errorf("%d errors, %d warnings; in view: %v", got.Errors, got.Warnings, got.Open)
	}
	page := mustRender(t, view{Findings: got})
	for _, want := range []string{"<summary>990 more findings<", "Not on this page: 2 findings.", "path: 1002"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestQuote(t *testing.T) {
	long := strings.Repeat("é", maxContext)
	for _, tt := range []struct {
		excerpt check.Excerpt
		want    string
	}{
		{check.Excerpt{Text: "  é a.go.", Start: 5, End: 9}, "é |a.go|."},
		{check.Excerpt{Text: "x" + long + "a" + long + "x", Start: maxContext + 2, End: maxContext + 3}, "…" + long + "|a|" + long + "…"},
		{check.Excerpt{Text: "a\u202eb\x00"}, "||a\ufffdb\ufffd"},
		{check.Excerpt{Start: 5, End: 9}, "||"}, // withheld
	} {
		f := quote(check.Finding{}, tt.excerpt)
		if got := f.Before + "|" + f.Marked + "|" + f.After; got != tt.want {
			t.Errorf("%v: got %q, want %q", tt.excerpt, got, tt.want)
		}
	}
}

func TestPlot(t *testing.T) {
	for _, tt := range []struct {
		scores []float64
		want   string // the axis's foot, the number of points, and the last one's place
	}{
		{[]float64{100}, "92 1 50.0% 0.0%"},
		{[]float64{100, 80}, "60 2 97.0% 50.0%"},
		{[]float64{50, 0}, "0 2 97.0% 100.0%"},
		{append([]float64{0}, slices.Repeat([]float64{90}, maxRuns)...), "80 40 97.0% 50.0%"},
	} {
		var runs []evals.Summary
		for _, score := range tt.scores {
			runs = append(runs, evals.Summary{Run: evals.Run{Score: score}})
		}
		p := plot(runs)
		last := p.Points[len(p.Points)-1]
		if got := fmt.Sprintf("%v %d %s %s", p.Ticks[len(p.Ticks)-1].Score, len(p.Points), last.X, last.Y); got != tt.want {
			t.Errorf("%v: got %q, want %q", tt.scores, got, tt.want)
		}
	}
}

func TestProjectName(t *testing.T) {
	for txtar, want := range map[string]string{
		"-- go.mod --\nmodule example.com/shop\n-- a.go --\n-- package.json --\n{\"name\": \"docs\"}":         "example.com/shop",
		"-- Cargo.toml --\n[[bin]]\nname = \"cli\"\n[package]\nedition = \"2021\"\nname = 'shop'\n-- a.rs --": "shop",
		"-- pyproject.toml --\n[project]\n[tool.x]\nname = \"x\"\n":                                           "This repository",
		"-- README.md --\n# Shop&nbsp;[![build](b.svg)](ci)\n":                                                "Shop",
	} {
		if got, _ := Page(open(t, txtar), ""); !strings.Contains(string(got), "<h1>"+want+"</h1>") {
			t.Errorf("%q: the heading is not %q", txtar, want)
		}
	}
}

func TestPageLeadsWithTruthAndReach(t *testing.T) {
	page, err := Page(open(t, "-- AGENTS.md --\nRead [this](docs/gone.md).\n-- .gemini/settings.json --\n{}\n"), "")
	if err != nil {
		t.Fatal(err)
	}
	rest := string(page)
	for _, want := range []string{"<h2>Truth", "1 untrue statement", "<h2>Reach", "gemini", "loads no instructions at start", "<h2>Findings", "<h2>Dimensions"} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing, or out of order", want)
		}
	}
}
