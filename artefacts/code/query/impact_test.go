package query

import "testing"

func TestImpactFollowsDependantsOnly(t *testing.T) {
	g := graphOf(t, `
-- a.py --
def top(): caller()
def caller(): changed(); sibling()
def sibling(): callee()
def changed(): callee(); len([])
def callee(): pass
def stranger(): len([])
def above(): top()
`)
	n := node(t, g, "changed")
	expect(t, "depth 1", g.Impact(1, n).Impacted, "1 caller exact")
	expect(t, "depth 2", g.Impact(2, n).Impacted, "1 caller exact; 2 top exact")
	expect(t, "depth 9", g.Impact(9, n).Impacted, "1 caller exact; 2 top exact; 3 above exact")
}

func TestImpactThroughAnInterface(t *testing.T) {
	g := graphOf(t, shop)
	impact := g.Impact(2, node(t, g, "Disk.Get"))
	expect(t, "impacted", impact.Impacted, "1 Getter.Get inferred; 1 Serve inferred; 2 Start inferred")
	expect(t, "tests", impact.Tests, "1 TestDisk exact; 2 TestServe inferred")
	expect(t, "deeper tests", g.Impact(4, node(t, g, "Disk.Get")).Tests, "1 TestDisk exact; 2 TestServe inferred; 4 TestBoot inferred")
	expect(t, "implementations", g.Impact(1, node(t, g, "Getter.Get")).Impacted, "1 Serve exact; 1 Disk.Get inferred; 1 Memory.Get inferred")
}

func TestATypeOrAFileStandsForWhatItDefines(t *testing.T) {
	g := graphOf(t, shop)
	expect(t, "type", g.Impact(1, node(t, g, "Disk")).Impacted, "1 Start exact; 1 Getter.Get inferred; 1 Serve inferred")
	expect(t, "file", g.Tests(node(t, g, "api/serve.go")), "1 TestServe exact; 1 TestBoot exact")
}

func TestAnExactWayHidesAnInferredOne(t *testing.T) {
	g := graphOf(t, shapes+"def both(): Shape().area(); Circle().area()\n")
	expect(t, "impact", g.Impact(1, node(t, g, "Circle.area")).Impacted, "1 both exact; 1 Shape.area inferred; 1 Shape.show inferred")
}

func TestTestsAreFoundInClassesAndForConditionalDefinitions(t *testing.T) {
	g := graphOf(t, `
-- lib.py --
try:
    def parse(): pass
except ImportError:
    pass
if True:
    with x:
        def load(): parse()
-- test_lib.py --
import lib
class TestLib:
    def test_load(self): lib.load()
    def test_parse(self): lib.parse()
    def test_closure(self):
        def inner(): lib.parse()
    def test_nothing(self): pass
`)
	expect(t, "tests", g.Tests(node(t, g, "parse")), "1 TestLib.test_parse exact; 1 TestLib.test_closure exact; 2 TestLib.test_load exact")
}
