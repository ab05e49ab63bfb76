package check

import (
	"fmt"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

const polyglot = `
-- go.mod --
module example.com/shop
-- internal/store/db.go --
package store

import (
	"os"
	"sync"

	"example.org/lib/pkg/client"
)

// Open was the name of Connect.
func Connect() { os.Open(""); client.Dial() }

type base struct{ RowLimit int }
func (base) Ping() {}

type Store struct{ base }
func (s *Store) Fetch() {}

type Locked struct{ sync.Mutex }
-- internal/store/db_windows.go --
package store

func (s *Store) Share() {}
-- internal/client/a.go --
package client
-- internal/errors/a.go --
package errors
-- internal/mocks/a.go --
package mocks

//go:generate mockgen
-- src/shop/billing.py --
class BaseLedger:
    def post(self):
        self.balance = 0

def run_batch(): pass
-- src/shop/sales.py --
class SalesLedger(BaseLedger):
    def refund(self): pass
-- src/shop/models.py --
class OrderRow(pydantic.BaseModel): pass
-- src/shop/lazy.py --
class LazyThing:
    def __getattr__(self, name): pass
-- web/cart.ts --
export class CartView {
  render() {}
}
-- web/index.ts --
export * from "./cart"
-- src/cache.rs --
#[derive(Clone, Debug)]
pub struct RowCache;
#[derive(Parser)]
pub struct CliArgs;
pub fn evict() {}
-- src/more.rs --
impl From<RowCache> for HostFault {}
impl<'a> RowCache {
    fn warm() {}
}
-- Tax.java --
class TaxTable { int rate() { return 1; } }
-- Bean.java --
import lombok.Data;
class TaxBean { int rate; }
-- Mail.cs --
class MailBox { void Send() {} }
-- More.cs --
static class More { static void Drain(this object box) {} }
`

func symbolFindings(t *testing.T, dir, text string) string {
	t.Helper()
	fixture.Write(t, dir, "-- AGENTS.md --\n"+text+"\n")
	return strings.Join(runIn(t, dir, Options{}), "; ")
}

func TestAbsentSymbolsAreErrors(t *testing.T) {
	dir := fixture.Dir(t, polyglot)
	for _, ref := range strings.Fields(`store.Open internal/store.Open store.Store.Evict Store.Evict() internal/store/db.go#Share
		internal/store/db.go#Store.Evict billing.charge() shop.billing.Invoice SalesLedger.void() src/shop/sales.py::test_void
		CartView.paint() RowCache::chill cache::purge crate::cache::purge TaxTable#levy MailBox.Burn()`) {
		if got := symbolFindings(t, dir, "Always go through `"+ref+"`."); !strings.HasPrefix(got, "error symbol AGENTS.md:1") || strings.Contains(got, ";") {
			t.Errorf("%s: got %q", ref, got)
		}
	}
}

func TestSymbolsThatMayExistAreNot(t *testing.T) {
	dir := fixture.Dir(t, polyglot)
	for _, ref := range strings.Fields(`store.Connect store.Fetch() Store.Ping() Store.Share Store.row_limit Locked.Lock() client.Retry errors.Join
		mocks.NewStore store.timeout store.afterEach() internal/store/db.go#L12 internal/store/db.go#Store.Share billing.enabled billing.addItem()
		billing.run_batch() SalesLedger.post() SalesLedger.balance SalesLedger.__init__ src/shop/sales.py#SalesLedger.post OrderRow.model_dump()
		LazyThing.anything CartView.render() CartView.prototype web/index.ts#CartView RowCache::warm RowCache::clone HostFault::raise CliArgs::parse
		TaxTable.toString() TaxBean.getRate() MailBox.Drain() Unknown.thing() Store.Foo() src/shop/run_batch`) {
		if got := symbolFindings(t, dir, "Always go through `"+ref+"`."); got != "" {
			t.Errorf("%s: got %q", ref, got)
		}
	}
	for _, text := range []string{
		"Add `Store.Evict()` next.", "Implement `Store.Evict()`. Then call `Store.Evict()`.", "`store.Open` was removed.",
		"Name them well, e.g. `Store.Evict()`.", "```go\nstore.Open()\n```", "`web/cart.test.ts` was 4,564 lines.",
	} {
		if got := symbolFindings(t, dir, text); got != "" {
			t.Errorf("%s: got %q", text, got)
		}
	}
	if got := symbolFindings(t, dir, "See `src/shop/run_gone`."); !strings.HasPrefix(got, "error path") {
		t.Errorf("a path that is no function: got %q", got)
	}
}

func TestATrueSymbolReadsFewFiles(t *testing.T) {
	var files strings.Builder
	for i := range smallLanguage + 1 {
		fmt.Fprintf(&files, "-- web/f%d.ts --\nlet a\n", i)
	}
	repo, err := artefacts.Open(fixture.Dir(t, files.String()+"-- web/cart-view.ts --\nclass CartView {\n  render() {}\n}\n"))
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	tree, err := repo.Walk()
	if err != nil {
		t.Fatal(err)
	}
	s, l := (&run{repo: repo, tree: tree}).sources(), dialectOf("a.ts")
	if v := s.inDialect(l, symbolRef{names: []string{"CartView", "render"}}); v.owner == "" || v.absent || len(s.texts) != 1 {
		t.Errorf("got %+v after reading %d files", v, len(s.texts))
	}
	if v := s.inDialect(l, symbolRef{names: []string{"CartView", "rendre"}}); !v.absent || artefacts.Nearest(v.member, v.known) != "render" {
		t.Errorf("got %+v", v)
	}
}

func FuzzSymbols(f *testing.F) {
	f.Add("RowCache::warm", "#[derive(A)]\nstruct RowCache<T>;\nimpl B for RowCache {}")
	f.Add("a.Store.Get()", "package a\ntype Store struct{ *Store }\nclass Store(Store):")
	f.Add("a/a.py#Store.x", "class Store")
	f.Fuzz(func(t *testing.T, span, source string) {
		ref, ok := parseSymbol(mention{text: span})
		if !ok {
			return
		}
		tree := &artefacts.Tree{Files: []string{"a/a.cs", "a/a.go", "a/a.java", "a/a.py", "a/a.rs", "a/a.ts"}}
		s := (&run{tree: tree}).sources()
		for _, name := range tree.Files {
			s.texts[name] = source
		}
		for _, name := range tree.Files {
			v := s.inFile(name, ref.names)
			if l := dialectOf(name); dialectOf(ref.place) == nil {
				if v = s.inDialect(l, ref); v.absent {
					s.excused(l, ref, v.member)
				}
			}
			if v.absent && !hasWord(span, v.member) {
				t.Errorf("%s: %q is not in the reference", name, v.member)
			}
		}
	})
}

func TestATypeMayHaveATwinInAnotherLanguage(t *testing.T) {
	// With this many files, a Go type is looked for only in those named after it.
	files := "-- ui/crate.ts --\nexport interface Crate { label: string }\n-- db/models.go --\npackage db\n\ntype Crate struct{ MaxPears int }\n"
	for n := range smallLanguage {
		files += fmt.Sprintf("-- db/f%d.go --\npackage db\n", n)
	}
	dir := fixture.Dir(t, files+"-- AGENTS.md --\nMind `Crate.MaxPears` and `Crate.MaxPlums`.\n")
	wantFindings(t, runIn(t, dir, Options{}), "error symbol AGENTS.md:1 Crate.MaxPlums")
}
