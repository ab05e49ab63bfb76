package query

import (
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

func TestLookupTakesAPlace(t *testing.T) {
	g := New(&code.Bundle{Files: []*graph.File{
		{Path: "a/db.py", Lines: 20, Symbols: []graph.Symbol{
			{Key: "Store", Line: 3, EndLine: 12},
			{Key: "Store.size", Line: 3, EndLine: 3},
			{Key: "Store.get", Line: 5, EndLine: 8},
		}},
		{Path: "b/a/db.py", Lines: 6},
	}})
	for place, want := range map[string]string{
		"a/db.py:3":    "a/db.py#Store",
		"./a/db.py:5:": "a/db.py#Store.get",
		"a/db.py:8":    "a/db.py#Store.get",
		"a/db.py:9":    "a/db.py#Store",
		"a/db.py:13":   "a/db.py",
		"db.py:6":      "a/db.py#Store.get b/a/db.py",
		"db.py:7":      "a/db.py#Store.get",
		"a/db.py:21":   "",
		"a/db.py:0":    "",
		"b.py:3":       "",
		"3":            "",
	} {
		var ids []string
		for _, n := range g.Lookup(place) {
			ids = append(ids, g.ID(n))
		}
		if got := strings.Join(ids, " "); got != want {
			t.Errorf("%s gives %q, want %q", place, got, want)
		}
	}
}
