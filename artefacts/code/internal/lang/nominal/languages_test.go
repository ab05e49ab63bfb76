package nominal_test

import (
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang/csharp"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang/java"
	"cortexbuild.local/cortexbuild/testdata/graphtest"
)

var languages = map[string]graph.Language{"A.java": java.Language{}, "A.cs": csharp.Language{}}

func index(path, text string) *graph.File {
	return graphtest.Run(languages[path], graphtest.Tree{path: text})[0]
}

func check(t testing.TB, text string) {
	for path := range languages {
		graphtest.Check(t, index(path, text))
	}
}

// samples returns the text of both languages' test repositories.
func samples(t testing.TB) (texts []string) {
	for _, name := range []string{"../java/testdata/repo.txtar", "../csharp/testdata/repo.txtar"} {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, strings.Split(string(data), " --\n")[1:]...)
	}
	return texts
}

func FuzzIndex(f *testing.F) {
	for _, text := range samples(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { check(t, text) })
}

func TestDamagedTextGivesSoundRecords(t *testing.T) {
	random, texts := rand.New(rand.NewPCG(1, 2)), samples(t)
	for range 500 {
		text := texts[random.IntN(len(texts))]
		for range 4 {
			a, b := random.IntN(len(text)+1), random.IntN(len(text)+1)
			text = text[:a] + text[b:min(len(text), b+random.IntN(12))] + text[min(len(text), a+random.IntN(12)):]
		}
		check(t, text)
	}
}

func TestRepetitionEnds(t *testing.T) {
	units := []string{"(", "{", "<", "a.", "a<b>", "@a ", "[a]", `$"{`, "class A{", "namespace a;", "#if a\n", "new A(){", "static ",
		"int a,", "class B:A{}", "void f(){f();}", "x->", "a ", "$", "partial class A{}", "a:", "delegate* ", "extension() "}
	for _, unit := range units {
		for _, head := range []string{"", "class A{", "class A{void f(){"} {
			check(t, head+strings.Repeat(unit, 500))
		}
	}
}

func TestInheritanceCyclesEnd(t *testing.T) {
	got := graphtest.Lines(index("A.java", "class A extends B.C { void f() { g(); } } class B extends A { void g() { f(); } }"))
	if !slices.Contains(got, "A.java#B.g() calls A.java#A.f() exact 1") {
		t.Errorf("got %q", got)
	}
}

func TestASlipSpoilsOnlyItsBlock(t *testing.T) {
	for path := range languages {
		f := index(path, "class A {\n void f() { g(; }\n void g() {}\n}")
		if f.Warning != "line 2: ( is not closed" || !slices.Contains(graphtest.Lines(f), path+"#A.g() method 3-3") {
			t.Errorf("got %q and %q", f.Warning, graphtest.Lines(f))
		}
	}
}

func TestShapeFollowsDeclarationsOnly(t *testing.T) {
	for path := range languages {
		shape := index(path, "class A { B f(int x) { } }").Shape
		for text, same := range map[string]bool{
			"\n// Hello.\nclass A { B f(int x) { g(new B() { }); } }": true,
			"class A { C f(int x) { } }":                              false,
			"class A { B f(long x) { } }":                             false,
			"class A { private B f(int x) { } }":                      false,
		} {
			if (index(path, text).Shape == shape) != same {
				t.Errorf("%s: %q: want the same shape: %v", path, text, same)
			}
		}
	}
}

func TestSymbolDetails(t *testing.T) {
	for path, text := range map[string]string{
		"A.java": "class A {\n/** Adds\n * up. */\n@Test\nvoid f(int\n a) {}\n}",
		"A.cs":   "class A {\n/// <summary>Adds\n/// up.</summary>\n[Fact]\nvoid f(int\n a) {}\n}",
	} {
		want := graph.Symbol{Key: "A.f(int)", Name: "f", Kind: graph.Member, Line: 5, EndLine: 6,
			Signature: "void f(int a)", Doc: "Adds\nup.", Parent: path + "#A", Test: true}
		if f := index(path, text); !reflect.DeepEqual(f.Symbols[1], want) || !f.Test {
			t.Errorf("got %+v", f)
		}
	}
}

func BenchmarkIndex(b *testing.B) {
	text := "class A {" + strings.Repeat("int f(B b) { return b.g(1, \"x\") + h(); }\n", 1000) + "}"
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		index("A.java", text)
	}
}
