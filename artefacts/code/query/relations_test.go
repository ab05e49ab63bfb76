package query

import (
	"fmt"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

func TestRelations(t *testing.T) {
	g := graphOf(t, shop)
	for filter, want := range map[Filter]string{
		{Subject: "Serve", Predicate: graph.Calls}:      "Serve calls Getter.Get exact; Serve calls Disk.Get inferred; Serve calls Memory.Get inferred",
		{Object: "Memory.Get", Predicate: graph.Calls}:  "Getter.Get calls Memory.Get inferred; Serve calls Memory.Get inferred",
		{Subject: "Serve", Object: "Disk.Get"}:          "Serve calls Disk.Get inferred",
		{Subject: "Serve", Object: "Boot"}:              "",
		{Subject: "Nothing"}:                            "",
		{Object: "Counter.Get", Status: graph.Inferred}: "",
		{Predicate: graph.InheritsFrom}:                 "Disk inherits_from Getter inferred; Memory inherits_from Getter inferred",
		{Subject: "Disk", Predicate: "defines"}:         "Disk defines Disk.Get exact",
		{Object: "Boot", Predicate: "defines"}:          "api/serve.go defines Boot exact",
		{Subject: "readFile", Predicate: "tested_by"}:   "readFile tested_by TestRead exact",
		{Object: "Getenv"}:                              "readFile calls os.Getenv unresolved",
		{Object: "os.Getenv"}:                           "readFile calls os.Getenv unresolved",
		{Object: "s.Getenv"}:                            "",
	} {
		expect(t, fmt.Sprint(filter), g.Relations(filter), want)
	}
	if got := g.Relations(Filter{Object: "env:DATA"}).Page(0, 9); len(got) != 1 || got[0].Predicate != graph.Reads {
		t.Errorf("got %v", got)
	}
}

func TestDerivedRelationsCiteTheirCause(t *testing.T) {
	g := graphOf(t, shop)
	for filter, want := range map[Filter]artefacts.Evidence{
		{Subject: "Serve", Object: "Disk.Get"}:        {Path: "api/serve.go", Line: 6},
		{Subject: "Getter.Get", Object: "Disk.Get"}:   {Path: "store/db.go", Line: 9},
		{Subject: "readFile", Predicate: "tested_by"}: {Path: "store/db_test.go", Line: 5},
	} {
		if got := g.Relations(filter).Page(0, 1); len(got) != 1 || got[0].Evidence != want {
			t.Errorf("%v: got %v", filter, got)
		}
	}
}

const shapes = `
-- shapes.py --
class Shape:
    def __init__(self): pass
    def area(self): pass
    def show(self): self.area()
class Polygon(Shape): pass
class Square(Polygon):
    def __init__(self): pass
    def area(self): super().area()
class Circle(Shape):
    def area(self): pass
class Field:
    def area(self): pass
def make(): return Square()
`

func TestOverrides(t *testing.T) {
	g := graphOf(t, shapes)
	expect(t, "inferred", g.Relations(Filter{Status: graph.Inferred}),
		"Shape.area calls Square.area inferred; Shape.area calls Circle.area inferred; "+
			"Shape.show calls Square.area inferred; Shape.show calls Circle.area inferred; make calls Square.__init__ inferred")
}

func TestAnOverloadIsOverriddenByItsLike(t *testing.T) {
	g := graphOf(t, `
-- A.java --
interface A { void f(int n); void f(String s); }
class B implements A { public void f(int n) {} public void f(String s) {} }
`)
	expect(t, "inferred", g.Relations(Filter{Status: graph.Inferred}), "A.f(int) calls B.f(int) inferred; A.f(String) calls B.f(String) inferred")
}

func TestAWideInterfaceIsPassedThrough(t *testing.T) {
	var text strings.Builder
	text.WriteString("-- a.py --\nclass Base:\n  def run(self): pass\n  def go(self): self.run()\n")
	for i := range maxFanOut + 1 {
		fmt.Fprintf(&text, "class C%d(Base):\n  def run(self): pass\n", i)
	}
	g := graphOf(t, text.String())
	expect(t, "impact", g.Impact(2, node(t, g, "C7.run")).Impacted, "1 Base.run inferred; 2 Base.go inferred")
}

func TestNeighborhood(t *testing.T) {
	g := graphOf(t, `
-- a.py --
def top(): caller()
def caller(): middle(); sibling()
def sibling(): callee()
def middle(): print(callee()); middle()
def callee(): len(leaf())
def leaf(): pass
`)
	n := node(t, g, "middle")
	near := g.Neighborhood(n, 1, Both)
	expect(t, "depth 1", near.Calls, "1 caller>middle; 1 middle>middle; 1 middle>callee; 1 middle>print")
	expect(t, "symbols", near.Symbols, "a.py#caller; a.py#callee")
	if near.Callers != 2 || near.Callees != 2 {
		t.Errorf("got %d callers and %d callees", near.Callers, near.Callees)
	}
	expect(t, "callers", g.Neighborhood(n, 9, Callers).Calls, "1 caller>middle; 1 middle>middle; 2 top>caller")
	expect(t, "callees", g.Neighborhood(n, 2, Callees).Symbols, "a.py#callee; a.py#leaf")
	expect(t, "no siblings", g.Neighborhood(n, 9, Both).Symbols, "a.py#caller; a.py#callee; a.py#top; a.py#leaf")
}

func TestANamesakeAloneIsCountedButNotLinked(t *testing.T) {
	g := graphOf(t, `
-- A.java --
class A { void f(Socket s) { s.close(); } }
-- a.py --
def close(): pass
-- b.py --
def shut(f): f.close(); close()
`)
	n := node(t, g, "close")
	expect(t, "callers", g.Neighborhood(n, 1, Callers).Calls, "")
	expect(t, "impact", g.Impact(2, n).Impacted, "")
	if got := g.Unresolved(n); got != 2 {
		t.Errorf("got %d unresolved calls", got)
	}
}
