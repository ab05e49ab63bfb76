package tools

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/code/claims"
)

const adopted = "-- .cortexbuild/config.json --\n{\"format\": 1}\n"

const till = adopted + `-- go.mod --
module till
-- till.go --
package till

// Price says what Price says.
func Price() int {
	return 1
}

func Total() int { return Price() }

type Drawer struct{}

func (Drawer) Lock() {}

func spare() {}

func tick() {}

var hook = tick
-- app/Main.kt --
// Lock comes first.
fun main() {
    drawer.Lock()
}
-- hooks.yaml --
on_close: Lock
also: Locked
-- .env --
Lock=1
-- views.py --
class View(framework.Base):
    def _render(self): pass

@route("/")
def _home(): pass
`

func TestTheShortFormLeavesOutWhatIsUsual(t *testing.T) {
	reg, _ := serve(t, till)
	holds(t, call(t, reg, "code_change_impact", `{"symbol_id":"Price"}`).JSON,
		`{"present":true,"symbol":{"id":"till.go#Price","line":4,"end_line":6,"signature":"func Price() int"},`,
		`"impacted":[{"id":"till.go#Total","line":8,"end_line":8,"signature":"func Total() int","evidence":{"line":8}}]`, `"mentions":[]`)
	holds(t, call(t, reg, "code_change_impact", `{"symbol_id":"Price","detail":true}`).JSON, `"unindexed_changes":{"total":0,"paths":[]}`,
		`"qualified_name":"till.Total","kind":"function","language":"go","path":"till.go"`,
		`"distance":1,"predicate":"calls","via":"till.go#Price","resolution_status":"exact","evidence":{"path":"till.go","line":8}`)
}

func TestASearchOrAnImpactIsShort(t *testing.T) {
	source := adopted + "-- shop/baskets/prices.py --\ndef price(): pass\n"
	for i := range 100 {
		source += fmt.Sprintf("def price_of_%d(basket, customer):\n    return price(), other.price()\n", i)
	}
	source += "-- shop/baskets/test_prices.py --\nfrom shop.baskets.prices import price\n"
	for i := range 100 {
		source += fmt.Sprintf("def test_price_%d(): price()\n", i)
	}
	reg, _ := serve(t, source)
	for tool, args := range map[string]string{"code_symbols_search": `{"query":"price"}`, "code_change_impact": `{"symbol_id":"price"}`,
		"code_callgraph_neighborhood": `{"node_id":"price"}`, "code_tests_for_symbol": `{"symbol_id":"price"}`} {
		p := call(t, reg, tool, args)
		holds(t, p.JSON, `"next_offset":`)
		if len(p.JSON) > 2500 {
			t.Errorf("%s takes %d bytes: %s", tool, len(p.JSON), p.JSON)
		}
	}
}

func TestEveryWayToNameASymbol(t *testing.T) {
	reg, dir := serve(t, till)
	abs := filepath.Join(dir, "till.go")
	for _, ref := range []string{"till.go#Price", "till.go:5:2", "till.go:4-6", "till.go:5-6", abs + "#Price", abs + ":5"} {
		for _, tool := range []string{"code_symbols_get", "code_callgraph_neighborhood", "code_tests_for_symbol", "code_change_impact", "code_relations_search"} {
			p := call(t, reg, tool, fmt.Sprintf(`{"symbol_id":%q}`, ref))
			if text := string(p.JSON); !strings.Contains(text, `"symbol":{"id":"till.go#Price"`) && !strings.Contains(text, "Found 0 relations.") {
				t.Errorf("%s %s: %s", tool, ref, text)
			}
		}
		holds(t, call(t, reg, "code_relations_search", fmt.Sprintf(`{"object":%q}`, ref)).JSON, `"subject":"till.go#Total"`)
	}
	holds(t, call(t, reg, "code_relations_search", `{"symbol_id":"Total"}`).JSON, `"object":"till.go#Price"`)
}

func TestNoCallerIsNeverTheWholeAnswer(t *testing.T) {
	reg, _ := serve(t, till)
	for name, want := range map[string]string{
		"Lock":    `"mentions":[{"path":"app/Main.kt","line":3,"in":"main"},{"path":"hooks.yaml","line":1},{"path":"app/Main.kt","line":1}]`,
		"Total":   "0 callers; no unresolved line holds its name; code outside the repository may use it.",
		"spare":   "0 callers; no unresolved line holds its name.",
		"tick":    "0 callers, and 1 other use.",
		"_render": "it may override a method of its base",
		"main":    "0 callers; calls in kotlin are not resolved; no unresolved line holds its name; the runtime calls it",
		"Price":   `"relations":[{"subject":"till.go#Total","evidence":{"line":8}}]`,
		"_home":   "its decorator may register it",
	} {
		holds(t, call(t, reg, "code_callgraph_neighborhood", `{"direction":"callers","node_id":"`+name+`"}`).JSON, want)
	}
}

func TestSourceLeavesOutARejectedDocComment(t *testing.T) {
	for name, text := range map[string]string{
		"a.go":    "package a\n\n// F returns guineas.\n// Guineas only.\nfunc F() { kept() }\n",
		"a.py":    "def F():\n    \"\"\"\n    Returns guineas.\n\n    Guineas only.\n    \"\"\"\n    kept()\n",
		"b.py":    "\"\"\"All in guineas.\"\"\"\ndef F(\n  a,\n):\n    r'''Returns guineas.'''\n    kept()\n",
		"a.ts":    "class A {\n  /**\n   * Returns\n   * guineas.\n   * @returns guineas\n   */\n  @log()\n  F() { kept() }\n}\n",
		"b.ts":    "/** Returns guineas. */ function F() { kept() }\n",
		"c.ts":    "/**\n * {@link Coin} in guineas.\n */\nfunction F() { kept() }\n",
		"d.ts":    "/**\n * # Coins\n *\n * Guineas only.\n */\nfunction F() { kept() }\n",
		"c.py":    "def F():\n    \"\"\"\n    'Coins' are guineas.\n    \"\"\"\n    kept()\n",
		"B.java":  "class B {\n  /**\n   * ⚠ Guineas only.\n   */\n  void F() { kept(); }\n}\n",
		"A.cs":    "class A {\n  /// <summary>\n  /// Returns <c>guineas</c>.\n  /// </summary>\n  [Pure]\n  void F() { kept(); }\n}\n",
		"a.rs":    "//! All in guineas.\n\n/// Returns guineas.\n#[inline]\nfn F() { kept() }\n",
		"A.java":  "class A {\n  /** Returns {@code guineas}. */\n  @Override void F() { kept(); }\n}\n",
		"b.rs":    "/// Returns coins.\n#[cfg(any(\n    a,\n))]\n\n/// Guineas only.\n// plain\n/** Guineas /* or */ guineas. */\n#[doc = \"Guineas.\"]\n#[inline] /// Guineas.\nfn F() { kept() }\n",
		"c.rs":    "/// Returns\n#[a]\n#[b]\n#[c]\n#[d]\n/// only old guineas.\nfn F() { kept() }\n",
		"d.rs":    "//! Coins.\n#![allow(x)]\n//! Guineas.\n\n/// Coins too.\nmod m {\n    //! Guineas.\n    fn F() { kept() }\n}\n",
		"b.go":    "package a\n\n// F gives one coin, in guineas.\n// F gives one coin.\n/* Guineas. */\nfunc F() { kept() }\n",
		"B.cs":    "class B {\n  /// <summary>Guineas.</summary>\n  [Pure]\n  /// <remarks>Guineas too.</remarks>\n  void F() { kept(); }\n}\n",
		"C.java":  "class C {\n  /** Guineas. */\n  @Pure\n  /** Guineas too. */\n  void F() { kept(); }\n}\n",
		"e.ts":    "class A {\n  /** Guineas. */\n  @log()\n  /** Guineas too. */\n  F() { kept() }\n}\n",
		"a.kt":    "/** Coins /* or */ guineas. */\n@Pure\nfun F() { kept() }\n",
		"a.swift": "/// Guineas.\n@inlinable\n/// Guineas too.\nfunc F() { kept() }\n",
		"a.php":   "<?php\n/** Guineas. */\n#[Pure]\n/** Guineas too. */\nfunction F() { kept(); }\n",
		"d.py":    "def F():\n    \"Coins \\\" or guineas. \" 'Guineas ' \\\n    \"or guineas.\"\n    kept()\n",
		"a.rb":    "# Returns guineas.\ndef f\n  kept()\nend\n",
	} {
		reg, dir := serve(t, adopted+"-- "+name+" --\n"+text)
		get := func() string {
			return analysis[SymbolResult](t, call(t, reg, "code_symbols_get", `{"symbol_id":"`+name+`"}`)).Source
		}
		if got := get(); got+"\n" != text {
			t.Errorf("%s before review: %q", name, got)
		}
		write(t, dir, func(w *artefacts.Writer) error {
			bundle, err := code.NewLive(w.Repo).Bundle(t.Context(), 0, nil)
			must(t, err)
			entries, err := claims.List(w.Repo, bundle.Files)
			for _, e := range entries {
				_, err = claims.Decide(w, e, claims.Reject, "pence", time.Now())
			}
			return err
		})
		if got := get(); strings.Contains(got, "uineas") || !strings.Contains(got, "kept()") || strings.Count(got, "\n")+1 != strings.Count(text, "\n") {
			t.Errorf("%s after review: %q", name, got)
		}
	}
}

func TestEveryDirectionCountsBothWays(t *testing.T) {
	reg, _ := serve(t, adopted+"-- a.py --\ndef low(): pass\ndef mid(): low()\ndef top(): mid()\nhook = [mid]\n-- a.txt --\nmid\n")
	for direction, listed := range map[string]int{"both": 2, "callers": 1, "callees": 1} {
		r := analysis[NeighborhoodResult](t, call(t, reg, "code_callgraph_neighborhood", `{"node_id":"mid","direction":"`+direction+`"}`))
		if got := [...]int{r.Callers, r.Callees, r.OtherUses, r.MentionsTotal, r.Total}; got != [...]int{1, 1, 1, 1, listed} {
			t.Errorf("%s: callers, callees, other uses, mentions and relations are %v", direction, got)
		}
	}
}

func TestAFileThatWaitsToBeIndexedIsNotQuoted(t *testing.T) {
	reg, _ := serve(t, adopted+"-- a.py --\ndef f(): 'Guineas.'\n")
	l, err := newLookup(&Request{Context: t.Context(), reg: reg})
	must(t, err)
	indexed := l.text("a.py")
	l.bundle = &code.Bundle{Texts: l.bundle.Texts, Partial: true, Pending: []string{"a.py"}}
	if waiting := l.text("a.py"); indexed == "" || waiting != "" {
		t.Errorf("got %q once indexed, and %q before", indexed, waiting)
	}
}
