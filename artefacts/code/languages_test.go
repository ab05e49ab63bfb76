package code

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/testdata/fixture"
	"cortexbuild.local/cortexbuild/testdata/graphtest"
)

// Each archive holds one kind of use in every language that has it. What follows ">>" on a line is the
// end of each id that the line must lead to, after "~" if that is inferred, and after "!" if it must not.
func TestUsesAreFoundInEveryLanguage(t *testing.T) {
	names, _ := filepath.Glob("testdata/uses/*.txtar")
	if len(names) == 0 {
		t.Fatal("no archives")
	}
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		_, archive := fixture.Parse(string(text))
		records := map[string]*graph.File{}
		for _, l := range languages {
			for _, f := range graphtest.Index(t, l, string(text)) {
				if graphtest.Check(t, f); f.Warning != "" {
					t.Errorf("%s: %s: %s", name, f.Path, f.Warning)
				}
				records[f.Path] = f
			}
		}
		for _, file := range archive {
			for i, line := range strings.Split(file.Text, "\n") {
				_, wants, _ := strings.Cut(line, " >> ")
				for want := range strings.SplitSeq(strings.TrimSuffix(wants, " -->"), ", ") {
					if want != "" && !leadsTo(records[file.Name], i+1, want) {
						t.Errorf("%s: %s:%d: want %s, among\n%s", name, file.Name, i+1, want, strings.Join(graphtest.Lines(records[file.Name]), "\n"))
					}
				}
			}
		}
	}
}

func leadsTo(f *graph.File, line int, want string) bool {
	want, banned := strings.CutPrefix(want, "!")
	want, inferred := strings.CutPrefix(want, "~")
	return banned != slices.ContainsFunc(f.Relations, func(r graph.Relation) bool {
		resolved := r.Line == line && r.Status != graph.Unresolved && strings.HasSuffix(r.To, want)
		return resolved && (banned || inferred == (r.Status == graph.Inferred))
	})
}
