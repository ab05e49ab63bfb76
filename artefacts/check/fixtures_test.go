package check

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// A story is a repository that a file in testdata builds, and the findings that it must give.
//
// Each finding is written on its line, after " ## ", as "severity rule/reason subject -> replacement". A section named
// git holds git commands, one a line, where "commit" commits everything. One named since holds the revision to check against.
type story struct {
	dir, since string
	want       map[string][]string // by file
}

func tellStory(t *testing.T, name string) *story {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	s := &story{dir: t.TempDir(), want: map[string][]string{}}
	_, sections := fixture.Parse(string(text))
	for _, section := range sections {
		switch section.Name {
		case "since":
			s.since = strings.TrimSpace(section.Text)
		case "git":
			gitIn(t, s.dir, strings.Split(strings.TrimSpace(section.Text), "\n")...)
		default:
			s.write(t, section)
		}
	}
	return s
}

func gitIn(t testing.TB, dir string, commands ...string) {
	t.Helper()
	for _, command := range commands {
		if command == "commit" {
			fixture.Git(t, dir, "add -A")
			command = "commit -qm step"
		}
		fixture.Git(t, dir, command)
	}
}

func (s *story) write(t *testing.T, file fixture.File) {
	s.want[file.Name] = nil
	lines := strings.Split(file.Text, "\n")
	for i, line := range lines {
		parts := strings.Split(line, " ## ")
		for _, finding := range parts[1:] {
			s.want[file.Name] = append(s.want[file.Name], fmt.Sprintf("%s:%d %s", file.Name, i+1, finding))
		}
		lines[i] = parts[0]
	}
	fixture.Write(t, s.dir, "-- "+file.Name+" --\n"+strings.Join(lines, "\n"))
}

func (s *story) check(t *testing.T) []Finding {
	t.Helper()
	repo, tree := walkDir(t, s.dir)
	result, err := Since(repo, tree, s.since, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result.Findings
}

// faults lists how the findings differ from those that the story wants.
func (s *story) faults(t *testing.T) (faults []string) {
	var want []string
	for _, findings := range s.want {
		want = append(want, findings...)
	}
	for _, f := range s.check(t) {
		got := fmt.Sprintf("%s:%d %s %s/%s %s -> %s", f.Path, f.Line, f.Severity, f.Rule, cmp.Or(f.Reason, "-"), f.Subject, f.Replacement)
		if i := slices.Index(want, strings.TrimSuffix(got, " -> ")); i >= 0 {
			want = slices.Delete(want, i, i+1)
		} else {
			faults = append(faults, "unwanted: "+got+" ("+f.Message+")")
		}
	}
	for _, missed := range want {
		faults = append(faults, "missed: "+missed)
	}
	return faults
}

func TestStories(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	if len(names) == 0 {
		t.Fatal("there are no stories")
	}
	for _, name := range names {
		name = strings.TrimSuffix(filepath.Base(name), ".txtar")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if faults := tellStory(t, name).faults(t); faults != nil {
				t.Error("\n" + strings.Join(faults, "\n"))
			}
		})
	}
}

func TestEachVerdictIsNeeded(t *testing.T) {
	s, all := tellStory(t, "verdicts"), verdicts
	defer func() { verdicts = all }()
	for i, row := range all {
		if verdicts = slices.Delete(slices.Clone(all), i, i+1); s.faults(t) == nil {
			t.Errorf("nothing changes without the row %q", row.when)
		}
	}
}

func TestManualHasTheTables(t *testing.T) {
	manual, err := os.ReadFile("../../docs/check-rules.md")
	if err != nil {
		t.Fatal(err)
	}
	var table strings.Builder
	for _, row := range verdicts {
		fmt.Fprintf(&table, "| %s | %s | %s |\n", row.when, cmp.Or(row.severity, "nothing"), strings.ReplaceAll("`"+row.reason+"`", "``", ""))
	}
	if !strings.Contains(string(manual), table.String()) {
		t.Errorf("docs/check-rules.md must hold these rows:\n%s", &table)
	}
	for _, id := range ruleIDs() {
		if !strings.Contains(string(manual), "`"+id+"`") {
			t.Errorf("docs/check-rules.md does not name the rule %s", id)
		}
	}
}
