package tools

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

const prices = `def net(amount):
    return amount


def gross(amount):
    return net(amount) * 2


def legacy_rate():
    return 1
`

const billing = `
-- pyproject.toml --
[project]
name = "shop"
[tool.pytest.ini_options]
-- AGENTS.md --
Rates are set in ` + "`shop/rates.py`" + `.
-- shop/__init__.py --
-- shop/rates.py --
RATE = 1
-- shop/prices.py --
` + prices + `
-- shop/cart.py --
from shop import prices


def total(amount):
    return prices.gross(amount) + prices.legacy_rate()
-- tests/test_checkout.py --
import unittest
from shop.cart import total


class CheckoutTest(unittest.TestCase):
    def setUp(self):
        self.sum = total(1)

    def test_sum(self):
        self.assertTrue(self.sum)
-- tests/test_prices.py --
def test_by_command():
    assert run("shop price")
-- tests/test_unrelated.py --
def test_nothing():
    assert True
`

func changesIn(r ImpactResult) (all []string) {
	for _, e := range r.Changed {
		all = append(all, e.Change+" "+e.ID)
	}
	return all
}

func TestImpactOfADiff(t *testing.T) {
	reg, dir := committed(t, billing)
	holds(t, call(t, reg, "code_change_impact", "").JSON, "Nothing has changed since HEAD", `"changed":[]`, `"test_files":[]`)

	edited := strings.NewReplacer("* 2", "* 3", "legacy_rate", "rate").Replace(prices)
	fixture.Write(t, dir, "-- shop/prices.py --\n# Prices.\n\n"+edited)
	must(t, os.Remove(filepath.Join(dir, "shop/rates.py")))
	p := call(t, reg, "code_change_impact", "")
	want := "[removed shop/prices.py#legacy_rate removed shop/rates.py removed shop/rates.py#RATE edited shop/prices.py#gross added shop/prices.py#rate]"
	if got := fmt.Sprint(changesIn(analysis[ImpactResult](t, p))); got != want {
		t.Errorf("changed: %s", got)
	}
	holds(t, p.JSON, `"impacted":[{"id":"shop/cart.py#total"`,
		`{"path":"tests/test_checkout.py","command":"python -m pytest tests/test_checkout.py"}`,
		`{"path":"tests/test_prices.py","command":"python -m pytest tests/test_prices.py","reason":"name"}`,
		`{"path":"shop/cart.py","line":5,"in":"total","name":"legacy_rate"}`,
		`"path":"AGENTS.md","line":1,"subject":"shop/rates.py"`)
	if strings.Contains(string(p.JSON), "test_unrelated") || len(p.JSON) >= 2500 {
		t.Errorf("%d bytes: %s", len(p.JSON), p.JSON)
	}
}

func TestImpactOfARemovalLeadsWithTheProductsCallers(t *testing.T) {
	reg, dir := committed(t, "-- a.go --\npackage a\nfunc gone() {}\n-- a_test.go --\npackage a\nfunc helper() { gone() }\n"+
		"-- z.go --\npackage a\nfunc user() { gone() }\n")
	must(t, os.Remove(filepath.Join(dir, "a.go")))
	holds(t, call(t, reg, "code_change_impact", "").JSON, `"mentions":[{"path":"z.go"`, "their names are on 2 unresolved lines", "Check the mentions")
}

func TestImpactSinceTheMergeBase(t *testing.T) {
	reg, dir := committed(t, billing)
	fixture.Git(t, dir, "branch topic")
	fixture.Write(t, dir, "-- shop/rates.py --\nRATE = 2\n")
	fixture.Git(t, dir, "commit -q -a -m theirs")
	fixture.Git(t, dir, "checkout -q topic")
	fixture.Write(t, dir, "-- shop/prices.py --\n"+strings.Replace(prices, "* 2", "* 3", 1))
	fixture.Git(t, dir, "commit -q -a -m ours")
	fixture.Write(t, dir, "-- tests/test_new.py --\ndef test_new():\n    pass\n")

	r := analysis[ImpactResult](t, call(t, reg, "code_change_impact", `{"since": "main"}`))
	if got := fmt.Sprint(changesIn(r)); got != "[edited shop/prices.py#gross added tests/test_new.py added tests/test_new.py#test_new]" {
		t.Errorf("changed: %s", got)
	}
	if first := r.TestFiles[0]; first.Path != "tests/test_new.py" || first.Reason != "changed" {
		t.Errorf("test files: %v", r.TestFiles)
	}
	for args, want := range map[string]string{`{"since": "nowhere"}`: `cannot compare with "nowhere"`, `{"since": "main", "symbol_id": "net"}`: "not both"} {
		_, err := try(reg, "code_change_impact", args)
		holds(t, err, want)
	}
}

func TestLineEndsAreNoChangeToASymbol(t *testing.T) {
	reg, dir := committed(t, billing)
	text := "\ufeff" + strings.ReplaceAll(strings.Replace(prices, "return 1", "return 2", 1), "\n", "\r\n")
	must(t, os.WriteFile(filepath.Join(dir, "shop/prices.py"), []byte(text), 0o666))
	if got := fmt.Sprint(changesIn(analysis[ImpactResult](t, call(t, reg, "code_change_impact", "")))); got != "[edited shop/prices.py#legacy_rate]" {
		t.Errorf("changed: %s", got)
	}
}

func TestASymbolHasTestFiles(t *testing.T) {
	reg, _ := committed(t, billing)
	for _, tool := range []string{"code_tests_for_symbol", "code_change_impact"} {
		holds(t, call(t, reg, tool, `{"symbol_id": "gross"}`).JSON, `"python -m pytest tests/test_checkout.py"`, `"python -m pytest tests/test_prices.py"`)
	}
}

func TestImpactOfADiffNeedsGit(t *testing.T) {
	reg, _ := serve(t, "-- .cortexbuild/config.json --\n{}\n-- a.py --\n")
	holds(t, call(t, reg, "code_change_impact", "").JSON, `"present":false`, "no git history", "name a symbol")
}
