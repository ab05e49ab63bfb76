package javascript

import (
	"math/rand/v2"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
	"cortexbuild.local/cortexbuild/testdata/graphtest"
)

func checkAsEachDialect(t *testing.T, text string) {
	for _, f := range graphtest.Run(Language{}, graphtest.Tree{"a.ts": text, "b.test.tsx": text, "c.js": text,
		"d.vue": "<script>" + text, "e.svelte": text, "f.astro": "---\n" + text, "package.json": text, "tsconfig.json": text}) {
		graphtest.Check(t, f)
	}
}

func FuzzIndex(f *testing.F) {
	for _, s := range scenarios {
		f.Add(s.text())
	}
	f.Fuzz(checkAsEachDialect)
}

func TestSplicedSourcesGiveSoundRecords(t *testing.T) {
	fixture.Slow(t)
	random := rand.New(rand.NewPCG(1, 2))
	piece := func() string {
		text := scenarios[random.IntN(len(scenarios))].text()
		text = text[random.IntN(len(text)):]
		return text[:random.IntN(len(text))]
	}
	for range 1500 {
		text := piece() + piece() + piece()
		t.Run("", func(t *testing.T) {
			if checkAsEachDialect(t, text); t.Failed() {
				t.Log(text)
			}
		})
	}
}

func TestRepetitionNeitherOverflowsNorHangs(t *testing.T) {
	fixture.Slow(t)
	for _, unit := range []string{"(", "(a=", "a<", "{", "[", "<a>", "<T>", "`${", "a=>", "a.b().", "new ", "@", "class A extends ", "let a:(", "function f(){", "if(a)b;else ", "a=b;b=a;a();",
		"<script ", "<script>", "<!--", " :a=\"", "exports.a=f(", "a.map(b=>b).filter().", "beforeEach(f);it('a',f);"} {
		checkAsEachDialect(t, strings.Repeat(unit, 3000))
	}
	if f := indexOne("a.js", strings.Repeat("[", maxNesting)); !strings.Contains(f.Warning, "nesting") {
		t.Errorf("got %q", f.Warning)
	}
}

func BenchmarkIndex(b *testing.B) {
	var text strings.Builder
	for _, s := range scenarios {
		if source, ok := strings.CutPrefix(s.text(), "-- a.ts --\n"); ok && !strings.Contains(source, "\n-- ") {
			text.WriteString(strings.Repeat("namespace N {"+source+"}\n", 50))
		}
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		indexOne("a.ts", text.String())
	}
}
