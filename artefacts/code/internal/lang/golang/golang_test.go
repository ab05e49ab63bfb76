package golang

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/testdata/graphtest"
)

// Each archive begins with records that must be there and, after "! ", text that no record may hold.
func TestArchives(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	if len(names) == 0 {
		t.Fatal("no archives")
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			got := graphtest.Lines(graphtest.Index(t, Language{}, string(text))...)
			all := strings.Join(got, "\n")
			expected, _, _ := strings.Cut(string(text), "\n-- ")
			for line := range strings.SplitSeq(expected, "\n") {
				banned, negated := strings.CutPrefix(line, "! ")
				if negated && strings.Contains(all, banned) || !negated && line != "" && line[0] != '#' && !slices.Contains(got, line) {
					t.Errorf("not met: %s", line)
				}
			}
			if t.Failed() {
				t.Log(all)
			}
		})
	}
}

func one(name, text string) *graph.File {
	return graphtest.Run(Language{}, graphtest.Tree{"go.mod": "module m", name: text})[0]
}

const sample = `// Package p is a sample.
package p

import ("context"; "net/http")

// Store keeps things.
type Store[T any] struct{ items []T; http.Client }
type Getter interface{ Get(context.Context, []uint8) interface{} }
type bytes = []byte
type wrong struct{}
var table = map[string]func(){"a": func() { helper() }}

func (s *Store[T]) Get(ctx context.Context, key bytes) any { return ctx.Value(key).(*Store[T]) }
func (wrong) Get(http.Header, []byte) any { panic(&wrong{}) }
func helper() {}
`

func TestSignaturesAndDocs(t *testing.T) {
	f := one("a.go", sample)
	var got []string
	for _, s := range f.Symbols {
		got = append(got, s.Signature+"|"+s.Doc+"|"+s.Parent)
	}
	for _, want := range []string{
		"type Store[T any] struct|Store keeps things.|", "var table = map[string]func()||",
		"func (s *Store[T]) Get(ctx context.Context, key bytes) any||a.go#Store", "Get(context.Context, []uint8) interface{}||a.go#Getter",
	} {
		if !slices.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
	if f.Doc != "Package p is a sample." || f.Package != "p" || f.Lines != 15 || f.Warning != "" {
		t.Errorf("got %+v", f)
	}
}

func TestFormsSeeThroughAliasesAndTellOutsideTypesApart(t *testing.T) {
	forms := map[string]string{}
	for _, s := range one("a.go", sample).Symbols {
		for _, m := range s.Methods {
			forms[m.ID] = m.Form
		}
	}
	if want := forms["a.go#Getter.Get"]; len(forms) != 3 || forms["a.go#Store.Get"] != want || forms["a.go#wrong.Get"] == want {
		t.Errorf("got %v", forms)
	}
}

func TestWhatGoTestStarts(t *testing.T) {
	var got []string
	f := one("a_test.go", "package p\nfunc TestMain(m M) {}\nfunc TestA(t T) {}\nfunc Testify() {}\nfunc Example() {}\nfunc (S) TestB() {}\nfunc TestData() int")
	for _, s := range f.Symbols {
		if s.Test {
			got = append(got, s.Key)
		}
	}
	if !f.Test || !slices.Equal(got, []string{"TestA", "Example", "S.TestB"}) {
		t.Errorf("got %v", got)
	}
}

func TestShapeFollowsDeclarationsOnly(t *testing.T) {
	for _, c := range []struct {
		from, to string
		same     bool
	}{
		{"func helper() {}", "\n\nfunc helper() { println() }", true},
		{"keeps things", "holds things", true},
		{`"a": func() { helper() }`, "", true},
		{"func helper()", "func helper(int)", false},
		{"bytes = ", "bytes ", false},
		{"net/http", "other/http", false},
		{"// Package", "//go:build linux\n\n// Package", false},
	} {
		if same := one("a.go", sample).Shape == one("a.go", strings.Replace(sample, c.from, c.to, 1)).Shape; same != c.same {
			t.Errorf("%+v", c)
		}
	}
}

func TestNeedsHoldFoldersFoundOrNot(t *testing.T) {
	if got := one("a/a.go", `package a; import ("fmt"; "m/absent")`).Needs; !slices.Equal(got, []string{"a/", "absent/"}) {
		t.Errorf("got %v", got)
	}
}

func TestABrokenFileWarnsAndKeepsTheRest(t *testing.T) {
	f := one("a.go", "package p\n//line other.go:90\nfunc a() { b() }\n"+strings.Repeat("var = ;\n", 20)+"func b() {\n")
	if !strings.HasPrefix(f.Warning, "line 4: ") || !slices.Contains(graphtest.Lines(f), "a.go#a calls a.go#b exact 3") {
		t.Errorf("got %q and %q", f.Warning, graphtest.Lines(f))
	}
}

func TestDamagedTextGivesSoundRecords(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		cut, from := random.IntN(len(sample)), random.IntN(len(sample))
		graphtest.Check(t, one("a.go", sample[:cut]+sample[from:]))
	}
}

func FuzzIndex(f *testing.F) {
	f.Add(sample, "module m\nreplace (\n\tnet/http => ./b\n)")
	f.Add("//go:build !linux && x\npackage p\nimport . \"m/b\"\nvar a, b = F(), [...]int{1}", "module m")
	f.Fuzz(func(t *testing.T, text, module string) {
		for _, file := range graphtest.Run(Language{}, graphtest.Tree{"go.mod": module, "a.go": text, "b/b.go": text}) {
			graphtest.Check(t, file)
		}
	})
}

func BenchmarkIndex(b *testing.B) {
	tree := graphtest.Tree{"go.mod": "module m"}
	for i := range 100 {
		tree[fmt.Sprintf("p%d/a.go", i)] = sample
	}
	for b.Loop() {
		graphtest.Run(Language{}, tree)
	}
}
