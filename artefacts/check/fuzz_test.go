package check

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// FuzzReferences holds each subject to its offset, and resolves it in a tree whose manifest is the same text.
func FuzzReferences(f *testing.F) {
	stories, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range stories {
		text, _ := os.ReadFile(name)
		// A whole story takes so long that few inputs would be tried.
		for lines := range slices.Chunk(strings.SplitAfter(string(text), "\n"), 8) {
			f.Add(strings.Join(lines, ""))
		}
	}
	repo, err := artefacts.Open(fixture.Dir(f, "-- src/store/db.go --\npackage store\n-- Makefile --\ntest:\n-- Cargo.toml --\n"))
	if err != nil {
		f.Fatal(err)
	}
	defer repo.Close()
	tree, _ := repo.Walk()
	f.Fuzz(func(t *testing.T, text string) {
		text = artefacts.Text([]byte(text))
		today := snapshot.Working(repo.With([]artefacts.Change{{Path: "Cargo.toml", Data: []byte(text)}}), tree, nil, nil, nil)
		d := ref.Parse(text, ref.Setting{Home: ".", Dirs: []string{"."}, ImportDir: ".", Imports: true, IsRule: true})
		for _, kind := range kinds {
			for _, r := range kind(d) {
				if !strings.HasPrefix(text[r.Offset:], r.Subject) {
					t.Errorf("%s %q is not at %d", r.Rule, r.Subject, r.Offset)
				}
				if state := r.Resolve(today).State; state == ref.Absent || state == ref.Loose {
					r.Explain(today)
					d.CueOf(r)
				}
			}
		}
		for line := range strings.Lines(text) {
			parseSilence(line).fault(line, line)
		}
	})
}
