package find

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/code"
)

func documentsOf(texts map[string]string) (docs []*document) {
	for name, text := range texts {
		docs = append(docs, newDocument(name, text, code.RecordsOf(name, text)))
	}
	return docs
}

func TestPlacesInStackTraces(t *testing.T) {
	docs := documentsOf(map[string]string{"src/pay/Card.java": "", "pay/card.go": "", "ship/card.go": "", "web/card.ts": "",
		"Pay/Card.cs": "", "card.php": "", "pay/card.py": "", "pay/card.rb": "", "src/card.rs": ""})
	for trace, want := range map[string]string{
		"\tat com.shop.Card.charge(Card.java:41)":                  "src/pay/Card.java 1 [41]",
		"\t/home/ann/shop/pay/card.go:12 +0x1d":                    "pay/card.go 1 [12]",
		"card.go:7: undefined":                                     "pay/card.go 0.5 [7], ship/card.go 0.5 [7]",
		"    at charge (file:///srv/web/card.ts:8:15)":             "web/card.ts 1 [8]",
		`   at Shop.Card.Charge() in C:\shop\Pay\Card.cs:line 9`:   "Pay/Card.cs 1 [9]",
		"#0 /var/www/card.php(23): charge()":                       "card.php 1 [23]",
		`  File "/srv/pay/card.py", line 5, in charge`:             "pay/card.py 1 [5]",
		"from ./pay/card.rb:3:in 'charge'":                         "pay/card.rb 1 [3]",
		"https://example.com/shop/blob/main/src/card.rs#L77-L80":   "src/card.rs 1 [77]",
		`  File "/usr/lib/python3/other/card.py", line 5, in deal`: "",
	} {
		var got []string
		for d, m := range mentions(placesIn(trace), docs) {
			got = append(got, fmt.Sprint(d.path, " ", m.share, " ", m.lines))
		}
		if slices.Sort(got); strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q, want %q", trace, got, want)
		}
	}
}

// Four words in a row of a random file lead to their line, though every file has each of the words.
func TestAnyQuoteLeadsToItsLine(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	texts := map[string]string{}
	for i := range 8 {
		for range 100 {
			name := fmt.Sprint("f", i, ".go")
			texts[name] += fmt.Sprintf("// w%d w%d w%d w%d\n", random.IntN(60), random.IntN(60), random.IntN(60), random.IntN(60))
		}
	}
	docs := documentsOf(texts)
	for range 50 {
		want := File{fmt.Sprint("f", random.IntN(8), ".go"), 1 + random.IntN(100), true}
		task := strings.Split(texts[want.Path], "\n")[want.Line-1]
		if got := bestMatch(newQuery(task), docs, history{}).Files[0]; got != want {
			t.Errorf("%s: got %v, want %v", task, got, want)
		}
	}
}

func TestNamedAfter(t *testing.T) {
	for pair, want := range map[string]bool{
		"store/db.go store/db_test.go":                            true,
		"store/db.go cache/db_test.go":                            false,
		"src/userStore.ts test/user-store.spec.js":                true,
		"src/cart/index.ts src/cart/index.test.ts":                true,
		"src/cart/index.ts src/user/index.test.ts":                false,
		"shop/_prices.py tests/test_prices.py":                    true,
		"src/main/java/a/Cart.java src/test/kotlin/a/CartTest.kt": true,
		"src/Shop/Cart.cs test/Shop.Tests/CartTests.cs":           true,
		"lib/shop/cart.rb spec/cart_spec.rb":                      true,
		"shop/cart.py web/cart.test.js":                           false,
	} {
		source, test, _ := strings.Cut(pair, " ")
		if named, _, _ := newNamesakes([]string{source}).compare(newDocument(test, "", nil)); named > 0 != want {
			t.Errorf("%s: %v", pair, named)
		}
	}
}

func TestFilesWithNoKnownTestGoByTheirPath(t *testing.T) {
	for name, want := range map[string]bool{"tests/regression.rs": true, "test/cart_test.exs": true,
		"tests/util.rs": false, "tests/conftest.py": false, "test/test_helper.rb": false, "testdata/a_test.go": false} {
		if holdsTests(name, nil) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func FuzzMatch(f *testing.F) {
	f.Add("--- a/a.py\n@@ -9999999,1 @@\nFile \"a.py\", line 2, in `f`", "def f():\n    return 'in f'\n")
	f.Add("the the the", "the the\n\nthe")
	f.Add("a.py:1", "")
	f.Fuzz(func(t *testing.T, task, text string) {
		docs := documentsOf(map[string]string{"a.py": text, "b.md": task})
		ranked, _ := rankFiles(newQuery(task), docs, history{})
		for _, c := range ranked {
			if math.IsNaN(c.score) {
				t.Errorf("%s has no score", c.path)
			}
		}
		for _, file := range bestMatch(newQuery(task), docs, history{}).Files {
			if file.Path == "a.py" && file.Line > strings.Count(text, "\n")+1 {
				t.Errorf("line %d is past the end", file.Line)
			}
		}
	})
}
