package query

import (
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

func TestLookupTakesAPlace(t *testing.T) {
	g := graphWith(&graph.File{Path: "a/db.py", Lines: 20, Symbols: []graph.Symbol{
		{Key: "Store", Kind: graph.Function, Line: 3, EndLine: 12},
		{Key: "Store.size", Kind: graph.Function, Line: 3, EndLine: 3},
		{Key: "Store.get", Kind: graph.Function, Line: 5, EndLine: 8},
		{Key: "main", Kind: graph.Function, Line: 15, EndLine: 17},
	}}, &graph.File{Path: "b/a/db.py", Lines: 6})
	for place, want := range map[string]string{
		"a/db.py:3":     "a/db.py#Store",
		"./a/db.py:5:":  "a/db.py#Store.get",
		"a/db.py:8":     "a/db.py#Store.get",
		"a/db.py:9":     "a/db.py#Store",
		"a/db.py:13":    "a/db.py",
		"db.py:6":       "a/db.py#Store.get b/a/db.py",
		"db.py:7":       "a/db.py#Store.get",
		"a/db.py:5:2":   "a/db.py#Store.get",
		"a/db.py:6-7":   "a/db.py#Store.get",
		"a/db.py:4-7":   "a/db.py#Store.get",
		"a/db.py:9-10":  "a/db.py#Store",
		"a/db.py:1-12":  "a/db.py#Store",
		"a/db.py:10-99": "a/db.py#Store a/db.py#main",
		"a/db.py:13-14": "a/db.py",
		"a/db.py:21":    "",
		"a/db.py:0":     "",
		"b.py:3":        "",
		"3":             "",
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
