package outline

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/testdata/fixture"
	"cortexbuild.local/cortexbuild/testdata/graphtest"
)

var all = map[string]*Language{"a_test.cc": C, "ATest.kt": Kotlin, "ATests.swift": Swift, "a_spec.rb": Ruby, "ATest.php": PHP}

// archives returns the texts in testdata. Each has source files, and above them all their records.
func archives(t testing.TB) (texts []string) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	if len(texts) != len(all) {
		t.Fatal("want an archive for each language, and have", names)
	}
	return texts
}

func TestRecords(t *testing.T) {
	for _, text := range archives(t) {
		var got []string
		for _, l := range all {
			for _, f := range graphtest.Index(t, l, text) {
				got = append(append(got, strings.TrimSpace(fmt.Sprintln(f.Path, "is", f.Language, f.Package, f.Warning))), graphtest.Lines(f)...)
				for _, s := range f.Symbols {
					if s.Test {
						got = append(got, s.Key+" is a test")
					}
					if s.Doc != "" {
						got = append(got, fmt.Sprintf("%s in %q says %q of %s", s.Key, s.Parent, s.Doc, s.Signature))
					}
				}
			}
		}
		if want, _ := fixture.Parse(text); strings.Join(got, "\n") != strings.TrimSpace(want) {
			t.Errorf("got\n%s\n\nwant\n%s", strings.Join(got, "\n"), want)
		}
	}
}

func indexAsEach(t *testing.T, text string) (files []*graph.File) {
	for name, l := range all {
		f := graphtest.Run(l, graphtest.Tree{name: "<?php " + text}, name)[0]
		if l != PHP {
			f = graphtest.Run(l, graphtest.Tree{name: text}, name)[0]
		}
		graphtest.Check(t, f)
		files = append(files, f)
	}
	return files
}

func FuzzIndex(f *testing.F) {
	for _, text := range archives(f) {
		_, files := fixture.Parse(text)
		for _, file := range files {
			f.Add(file.Text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) { indexAsEach(t, text) })
}

func TestSplicedSourcesGiveSoundRecords(t *testing.T) {
	fixture.Slow(t)
	random, texts := rand.New(rand.NewPCG(1, 2)), archives(t)
	piece := func() string {
		_, text, _ := strings.Cut(texts[random.IntN(len(texts))], "\n-- ")
		text = text[random.IntN(len(text)):]
		return text[:random.IntN(min(len(text), 200))]
	}
	for range 1500 {
		text := piece() + piece() + piece()
		t.Run("", func(t *testing.T) {
			t.Log(text)
			indexAsEach(t, text)
		})
	}
}

// A comment or blank lines above a file move its symbols, and change nothing else.
func TestLinesAboveOnlyMoveSymbols(t *testing.T) {
	for _, text := range archives(t) {
		_, files := fixture.Parse(text)
		for _, file := range files {
			for _, l := range all {
				if l.Claims(file.Name) == graph.None {
					continue
				}
				before := parse(l, file.Name, file.Text).file.Symbols
				after := parse(l, file.Name, l.comments[0]+" \" { class A\n\n"+file.Text).file.Symbols
				if !slices.EqualFunc(before, after, func(a, b graph.Symbol) bool { return a.Key == b.Key && a.EndLine+2 == b.EndLine }) {
					t.Errorf("%s gives %v, and then %v", file.Name, before, after)
				}
			}
		}
	}
}

// repetitions are what a parser might read again and again.
var repetitions = []string{"(", "{", ")", "a<", "a<b,", "\"${", `"\(`, `"#{`, `"{$`, "class A ", "class A\n", "private\n", "@A\n", "val a\nget\n", "def a\n", "int a,",
	"A B ", "A(B) ", "a::", "a.", "template<", "#if a\n", "<<A ", "<<<A\n", "/*", "// a\n\n", "`", "#", "%w(", "func +", "operator ", "case a,", "struct a{",
	"it 'a' do end\nbefore do end\n", "use A\\{", "?><?", "@protocol ", "R\"", "fun a.", "const A=1,", "a>(", "typedef ", "1'", "#define A\n", "enum A{a,"}

func TestRepetitionNeitherOverflowsNorHangs(t *testing.T) {
	fixture.Slow(t)
	for _, unit := range repetitions {
		indexAsEach(t, strings.Repeat(unit, 1000))
	}
	for _, f := range indexAsEach(t, strings.Repeat("[", maxDepth+1)) {
		if !strings.Contains(f.Warning, "deep") {
			t.Errorf("%s: got %q", f.Path, f.Warning)
		}
	}
}

// BenchmarkGrowth shows the bytes a second, which stay level as a hostile text grows.
func BenchmarkGrowth(b *testing.B) {
	for _, unit := range repetitions {
		for _, n := range []int{5_000, 50_000} {
			text := "<?php\n" + strings.Repeat(unit, n)
			b.Run(fmt.Sprintf("%q/%d", unit, n), func(b *testing.B) {
				for b.SetBytes(int64(len(text))); b.Loop(); {
					for name, l := range all {
						parse(l, name, text)
					}
				}
			})
		}
	}
}
