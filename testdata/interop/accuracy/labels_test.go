package accuracy

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// The verdicts. The package comment defines them.
const (
	matters = "matters"
	minor   = "minor"
	right   = "real"
	wrong   = "wrong"
)

// A repository is the labels of one commit.
type repository struct {
	name, commit string
	readInFull   string // the file whose labels are meant to be complete, if there is one
	labels       []label
}

// A label is a verdict on one statement, which may be made on several lines of its file.
type label struct {
	verdict, kind, path string
	lines               []int
}

func (l label) covers(f finding) bool {
	return l.path == f.Path && slices.Contains(l.lines, f.Line)
}

func loadLabels(t *testing.T, part string) []repository {
	t.Helper()
	text, err := os.ReadFile(part + ".txt")
	must(t, err)
	repositories, err := parseLabels(string(text))
	if err != nil {
		t.Fatalf("%s.txt:%v", part, err)
	}
	return repositories
}

func parseLabels(text string) ([]repository, error) {
	var repositories []repository
	for i, line := range strings.Split(text, "\n") {
		words := strings.Fields(line)
		if len(words) == 0 || strings.HasPrefix(words[0], "#") {
			continue
		}
		if len(words) < 3 {
			return nil, fmt.Errorf("%d: want \"repository NAME COMMIT [FILE]\" or \"VERDICT KIND FILE:LINES\"", i+1)
		}
		if words[0] == "repository" {
			repositories = append(repositories, repository{name: words[1], commit: words[2], readInFull: strings.Join(words[3:], " ")})
			continue
		}
		if len(repositories) == 0 {
			return nil, fmt.Errorf("%d: a label needs a repository line above it", i+1)
		}
		l, err := parseLabel(words[0], words[1], strings.Join(words[2:], " "))
		if err != nil {
			return nil, fmt.Errorf("%d: %w", i+1, err)
		}
		last := &repositories[len(repositories)-1]
		last.labels = append(last.labels, l)
	}
	return repositories, nil
}

func parseLabel(verdict, kind, place string) (label, error) {
	if !slices.Contains([]string{matters, minor, right, wrong}, verdict) {
		return label{}, fmt.Errorf("%q is no verdict; write matters, minor, real or wrong", verdict)
	}
	path, numbers, _ := strings.Cut(place, ":")
	l := label{verdict: verdict, kind: kind, path: path}
	for number := range strings.SplitSeq(numbers, ",") {
		line, err := strconv.Atoi(number)
		if err != nil {
			return label{}, fmt.Errorf("%q is no place; write FILE:LINE or FILE:LINE,LINE", place)
		}
		l.lines = append(l.lines, line)
	}
	return l, nil
}

func TestParsesLabels(t *testing.T) {
	got, err := parseLabels("# A comment.\nrepository a/b 1f AGENTS.md\r\n  matters path my rules/x.md:3,9\n\nrepository c/d 2e\n")
	must(t, err)
	want := []repository{
		{"a/b", "1f", "AGENTS.md", []label{{matters, "path", "my rules/x.md", []int{3, 9}}}},
		{name: "c/d", commit: "2e"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRefusesMalformedLabels(t *testing.T) {
	for text, want := range map[string]string{
		"real path x.md:1":                      "1: a label needs a repository",
		"repository a/b":                        "1: want",
		"repository a/b 1f\nmaybe path x.md:1":  `2: "maybe" is no verdict`,
		"repository a/b 1f\nreal path x.md":     `2: "x.md" is no place`,
		"repository a/b 1f\nreal path x.md:1-3": `2: "x.md:1-3" is no place`,
	} {
		if _, err := parseLabels(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestLabelsAreConsistent(t *testing.T) {
	seen := map[string]bool{}
	for _, r := range slices.Concat(loadLabels(t, "development"), loadLabels(t, "aside")) {
		if seen[r.name] {
			t.Errorf("%s is listed twice", r.name)
		}
		seen[r.name] = true
		for _, l := range r.labels {
			if l.verdict == wrong && r.verdictOn(finding{Path: l.path, Line: l.lines[0]}) == right {
				t.Errorf("%s: %s:%d is labelled both wrong and untrue", r.name, l.path, l.lines[0])
			}
		}
	}
}
