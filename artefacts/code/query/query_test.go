package query

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang/golang"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang/java"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang/python"
	"cortexbuild.local/cortexbuild/testdata/graphtest"
)

// graphOf indexes the files of a txtar text.
func graphOf(t testing.TB, txtar string) *Graph {
	var files []*graph.File
	for _, language := range []graph.Language{golang.Language{}, python.Language{}, java.Language{}} {
		files = append(files, graphtest.Index(t, language, txtar)...)
	}
	slices.SortFunc(files, func(a, b *graph.File) int { return strings.Compare(a.Path, b.Path) })
	return graphWith(files...)
}

func graphWith(files ...*graph.File) *Graph {
	bundle := &code.Bundle{}
	for _, f := range files {
		bundle.Sources = append(bundle.Sources, code.NewSource(f, "digest"))
	}
	return New(bundle, nil)
}

// node returns the one node that ref means.
func node(t testing.TB, g *Graph, ref string) Node {
	t.Helper()
	found := g.Lookup(ref)
	if len(found) != 1 {
		t.Fatalf("%s means %d nodes", ref, len(found))
	}
	return found[0]
}

// expect compares a whole list with want, whose records are separated by "; ".
func expect[T any](t *testing.T, what string, list List[T], want string) {
	t.Helper()
	var got []string
	for _, record := range list.Page(0, list.Len()) {
		switch r := any(record).(type) {
		case Symbol:
			got = append(got, r.ID)
		case File:
			got = append(got, r.Path)
		case Relation:
			got = append(got, fmt.Sprintf("%s %s %s %s", graph.KeyOf(r.Subject), r.Predicate, graph.KeyOf(r.Object), r.Status))
		case Call:
			got = append(got, fmt.Sprintf("%d %s>%s", r.Distance, graph.KeyOf(r.Subject), graph.KeyOf(r.Object)))
		case Dependant:
			got = append(got, fmt.Sprintf("%d %s %s", r.Distance, graph.KeyOf(r.ID), r.Status))
		}
	}
	if got := strings.Join(got, "; "); got != want {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

const shop = `
-- go.mod --
module example.com/shop
-- api/serve.go --
package api

import "example.com/shop/store"

// Serve answers a customer's request.
func Serve(g store.Getter) string { return g.Get("k") }

func Start() { Serve(&store.Disk{}) }

func Boot() { Start() }
-- api/serve_test.go --
package api

import "testing"

func TestServe(t *testing.T) { Serve(nil) }

func TestBoot(t *testing.T) { Boot() }
-- store/db.go --
package store

import "os"

type Getter interface{ Get(key string) string }

type Disk struct{}

func (d *Disk) Get(key string) string { return readFile(key) }

type Memory struct{}

func (m Memory) Get(key string) string { return key }

type Counter struct{}

func (c Counter) Get() int { return 0 }

// readFile loads a record, retrying after a timeout.
func readFile(name string) string { return os.Getenv("DATA") + name }
-- store/db_test.go --
package store

import "testing"

func TestRead(t *testing.T) { readFile("a"); readFile("b") }

func TestDisk(t *testing.T) { new(Disk).Get("a") }
`

func TestLookup(t *testing.T) {
	g := graphOf(t, shop)
	for ref, want := range map[string]string{
		"store/db.go#Disk.Get":                     "store/db.go#Disk.Get",
		" ./store/db.go#Disk.Get\n":                "store/db.go#Disk.Get",
		`store\db.go#Disk.Get`:                     "store/db.go#Disk.Get",
		"Disk.Get":                                 "store/db.go#Disk.Get",
		"Disk::Get()":                              "store/db.go#Disk.Get",
		"store.Disk.Get":                           "store/db.go#Disk.Get",
		g.Symbol(node(t, g, "Boot")).QualifiedName: "api/serve.go#Boot",
		"db.go#readFile":                           "store/db.go#readFile",
		"Get":                                      "store/db.go#Getter.Get; store/db.go#Disk.Get; store/db.go#Memory.Get; store/db.go#Counter.Get",
		"store/db.go":                              "store/db.go",
		"db.go":                                    "store/db.go",
		"isk.Get":                                  "",
		"api.Disk":                                 "",
		"serve.go#Disk":                            "",
		"disk":                                     "",
		"":                                         "",
	} {
		expect(t, ref, g.Symbols(g.Lookup(ref)), want)
	}
}

func TestLookupOfIDsThatHoldTheSeparator(t *testing.T) {
	g := graphWith(&graph.File{Path: "c#/a.ts", Symbols: []graph.Symbol{{Key: "A.#x", Kind: graph.Function, Name: "#x"}}})
	for _, ref := range []string{"c#/a.ts#A.#x", "#x", "A.#x"} {
		expect(t, ref, g.Symbols(g.Lookup(ref)), "c#/a.ts#A.#x")
	}
}

func TestIDsNeverCollide(t *testing.T) {
	g := graphOf(t, `
-- A.java --
class A { void f(int n) {} void f(String s) {} }
-- a.py --
def Foo(): pass
def foo(): pass
def _x(): pass
def x(): pass
def größe(): pass
def grüße(): pass
def twice(): pass
def twice(): pass
`)
	for n := range g.symbols {
		if got := node(t, g, g.ID(n)); got != n {
			t.Errorf("%s is the id of two symbols", g.ID(n))
		}
	}
	for ref, want := range map[string]int{"Foo": 1, "foo": 1, "_x": 1, "x": 1, "größe": 1, "grüße": 1, "twice": 2, "A.f": 2, "f(int)": 1} {
		if got := len(g.Lookup(ref)); got != want {
			t.Errorf("%s means %d symbols, want %d", ref, got, want)
		}
	}
}

func TestRecordsHaveThePublicFields(t *testing.T) {
	g := graphOf(t, shop)
	got, _ := json.Marshal([]any{g.Symbol(node(t, g, "Boot")), g.Relations(Filter{Subject: "Boot"}).Page(0, 1)})
	want := `[{"id":"api/serve.go#Boot","name":"Boot","qualified_name":"api.Boot","kind":"function","language":"go",` +
		`"path":"api/serve.go","line":10,"end_line":10,"signature":"func Boot()"},[{"subject":"api/serve.go#Boot","predicate":"calls",` +
		`"object":"api/serve.go#Start","resolution_status":"exact","evidence":{"path":"api/serve.go","line":10}}]]`
	if string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestPagesMakeUpTheList(t *testing.T) {
	all := graphOf(t, shop).Relations(Filter{})
	var paged []Relation
	for offset := 0; offset < all.Len(); offset += 7 {
		paged = append(paged, all.Page(offset, 7)...)
	}
	if len(paged) != all.Len() || !slices.Equal(paged, all.Page(0, 1000)) {
		t.Errorf("the pages hold %d of %d", len(paged), all.Len())
	}
	if past := all.Page(all.Len()+1, 7); past == nil || len(past) > 0 {
		t.Errorf("past the end: %v", past)
	}
}

func TestDescribe(t *testing.T) {
	d := graphOf(t, shop).Describe()
	if d.Files != 4 || d.Tests != 4 || d.Kinds[graph.Struct] != 3 || d.Calls[graph.Exact] != 9 ||
		len(d.Languages) != 1 || d.Languages[0].Symbols != d.Symbols || d.Folders[0] != (Share{"store", 1, 20, 9}) {
		t.Errorf("got %+v", d)
	}
}

// FuzzQuestions asks everything of a full graph and of an empty one.
func FuzzQuestions(f *testing.F) {
	for _, seed := range []string{"", "#", "Get", "store/db.go", "a.#b(", "~1", "\xffİǅ́", "::", "env:DATA", "HTTPs"} {
		f.Add(seed)
	}
	graphs := []*Graph{graphOf(f, shop), graphWith()}
	f.Fuzz(func(t *testing.T, text string) {
		for _, g := range graphs {
			found := g.SearchSymbols(text, "", "")
			seen := map[string]bool{}
			for _, s := range found.Page(0, found.Len()) {
				if seen[s.ID] {
					t.Errorf("%s is found twice", s.ID)
				}
				seen[s.ID] = true
			}
			g.SearchFiles(text, "").Page(0, 9)
			g.Relations(Filter{Object: text}).Page(0, 9)
			for _, n := range g.Lookup(text) {
				g.Impact(1<<30, n).Impacted.Page(0, 9)
				g.Neighborhood(n, 1<<30, Both).Calls.Page(0, 9)
			}
		}
	})
}
