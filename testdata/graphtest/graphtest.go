// Package graphtest runs a language over files in memory or on disk, for tests. Begin with Index.
package graphtest

import (
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// Tree is a graph.Tree: each file's text, by path.
type Tree map[string]string

// Files returns the paths, sorted.
func (t Tree) Files() []string { return slices.Sorted(maps.Keys(t)) }

// Read returns a file's text.
func (t Tree) Read(path string) (string, error) {
	if text, ok := t[path]; ok {
		return text, nil
	}
	return "", fs.ErrNotExist
}

// Run indexes the wanted files, or with none named every source, and returns their records in path order.
func Run(language graph.Language, files Tree, want ...string) []*graph.File {
	files = maps.Clone(files)
	maps.DeleteFunc(files, func(path, _ string) bool { return language.Claims(path) == graph.None })
	if want == nil {
		want = slices.DeleteFunc(files.Files(), func(path string) bool { return language.Claims(path) != graph.Source })
	}
	var mu sync.Mutex
	var all []*graph.File
	language.Index(files, want, func(f *graph.File) {
		mu.Lock()
		defer mu.Unlock()
		all = append(all, f)
	})
	slices.SortFunc(all, func(a, b *graph.File) int { return strings.Compare(a.Path, b.Path) })
	return all
}

// Index indexes the files of a txtar text. It fails the test if any file, indexed alone, gets other records.
func Index(t testing.TB, language graph.Language, txtar string) []*graph.File {
	t.Helper()
	_, archive := fixture.Parse(txtar)
	files := Tree{}
	for _, f := range archive {
		files[f.Name] = f.Text
	}
	all := Run(language, files)
	for _, f := range all {
		alone := Run(language, files, f.Path)
		if len(alone) == 1 {
			alone[0].Needs = f.Needs // which may differ in order
		}
		if len(alone) != 1 || !reflect.DeepEqual(alone[0], f) {
			t.Errorf("%s, indexed alone, gives\n%q\nand with the rest\n%q", f.Path, Lines(alone...), Lines(f))
		}
	}
	return all
}

// Lines spells records for comparison: "a.go#T.M method 3-5" and "a.go#T.M calls b.go#F exact 4".
func Lines(files ...*graph.File) []string {
	var lines []string
	for _, f := range files {
		for _, s := range f.Symbols {
			lines = append(lines, fmt.Sprintf("%s %s %d-%d", graph.ID(f.Path, s.Key), s.Kind, s.Line, s.EndLine))
		}
		for _, r := range f.Relations {
			lines = append(lines, fmt.Sprintf("%s %s %s %s %d", strings.TrimSuffix(graph.ID(f.Path, r.From), "#"), r.Predicate, r.To, r.Status, r.Line))
		}
	}
	return lines
}

// Check fails the test unless a file's records are sound, whatever its text was. It is for fuzz targets.
func Check(t testing.TB, f *graph.File) {
	t.Helper()
	keys := map[string]bool{"": true}
	for _, s := range f.Symbols {
		if keys[s.Key] || s.Line < 1 || s.EndLine < s.Line || s.EndLine > f.Lines+1 {
			t.Fatalf("%s has %d lines and the symbol %+v", f.Path, f.Lines, s)
		}
		keys[s.Key] = true
	}
	for _, r := range f.Relations {
		if !keys[r.From] || r.To == "" || r.Line < 1 || r.Line > f.Lines+1 {
			t.Fatalf("%s has %d lines and the relation %+v", f.Path, f.Lines, r)
		}
	}
}
