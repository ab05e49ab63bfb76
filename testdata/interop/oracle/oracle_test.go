// Package oracle measures each language's records against that language's own compiler or parser.
// A test runs only when its variable names a corpus; docs/code-languages.md has the commands.
package oracle

import (
	"os"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/testdata/graphtest"
)

// corpus returns the folder that a variable names, or skips the test.
func corpus(t *testing.T, variable string) string {
	if os.Getenv(variable) == "" {
		t.Skipf("set %s to a folder of source code", variable)
	}
	return os.Getenv(variable)
}

// index returns the records of every source in dir of the front end that takes an extension.
func index(t *testing.T, dir, extension string) []*graph.File {
	language := code.FrontEnd("a" + extension)
	repo, err := artefacts.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	tree, err := repo.Walk()
	if err != nil {
		t.Fatal(err)
	}
	files := graphtest.Tree{}
	for _, name := range tree.Files {
		if language.Claims(name) != graph.None {
			if text, err := repo.ReadText(name); err == nil {
				files[name] = text
			}
		}
	}
	return graphtest.Run(language, files)
}

// agree logs the precision and recall of got against want, with some of the differences, and fails under the bar.
func agree(t *testing.T, what string, got, want map[string]bool, bar float64) {
	const shown = 20
	shared := func(label string, these, those map[string]bool) float64 {
		missed := 0
		for item := range these {
			if !those[item] {
				if missed++; missed <= shown {
					t.Log(label, item)
				}
			}
		}
		return 100 * float64(len(these)-missed) / float64(len(these))
	}
	precision, recall := shared("only ours:", got, want), shared("only the oracle's:", want, got)
	t.Logf("%s: precision %.2f%% of %d, recall %.2f%% of %d", what, precision, len(got), recall, len(want))
	if !(precision >= bar && recall >= bar) { // an empty corpus gives NaN, and fails
		t.Errorf("%s: under %.1f%%", what, bar)
	}
}
