package artefacts

import (
	"strings"
	"testing"
)

func TestWithReadsAsIfWritten(t *testing.T) {
	r := openFixture(t, "-- a --\nold\n-- d/gone --\nx\n-- d/kept --\nx\n")
	link(t, r, "l", "a")
	after := r.With([]Change{{Path: "a", Data: []byte("new")}, {Path: "d/gone", Remove: true}}).With([]Change{{Path: "e/f/g", Data: []byte("x")}})
	for repo, want := range map[*Repo]string{r: "a d/gone d/kept l: old\n", after: "a d/kept e/f/g l: new"} {
		tree, err := repo.Walk()
		must(t, err)
		text, err := repo.ReadText("l")
		must(t, err)
		if got := strings.Join(tree.Files, " ") + ": " + text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if repo.Exists("d/gone") != (repo == r) || repo.Exists("e/f") != (repo == after) {
			t.Errorf("Exists disagrees with %q", want)
		}
	}
}
