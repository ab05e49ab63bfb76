package glob

import (
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct{ pattern, yes, no string }{
		{"*.md", "a.md .md", "d/a.md a.mdx"},
		{"**/*.go", "a.go a/b/c.go", "a.go/b"},
		{"src/**", "src/a src/a/b", "src srcs/a"},
		{"./src/", "src/a/b", "src"},
		{"/a/**/b", "a/b a/x/y/b", "a/xb b"},
		{`a\/[^/]*`, "a/b", "a/b/c"},
		{"a**b", "ab axb", "a/b"},
		{"**/*.{ts,{j,mj}s}", "a.ts b/a.js a.mjs", "a.s"},
		{"?.[!a-c]", "é.d", "é.b ab.d"},
		{"[][:digit:]-]", "] 4 -", "a"},
		{"app/[id]/*", "app/[id]/x app/i/x", "app/id/x"},
		{`\*[`, "*[", "a["},
	} {
		for _, name := range strings.Fields(c.yes + " " + c.no) {
			if want := slices.Contains(strings.Fields(c.yes), name); Match(c.pattern, name) != want {
				t.Errorf("Match(%q, %q) = %v", c.pattern, name, !want)
			}
		}
	}
}

// A matcher that backtracks would not finish these.
func TestManyStars(t *testing.T) {
	if Match(strings.Repeat("*a", 50)+"[b]", strings.Repeat("a", 200)) || Match(strings.Repeat("**/a/", 50)+"[b]", strings.Repeat("a/", 200)+"a") {
		t.Error("matched a name without b")
	}
}

func TestBraces(t *testing.T) {
	for pattern, want := range map[string]string{"{a,b}{c,}": "ac a bc b", "{a}{b,c": "{a}{b,c", `\{a,b}`: `\{a,b}`, "{{a,b}}": "{a} {b}"} {
		if got := strings.Join(Expand(pattern), " "); got != want {
			t.Errorf("Expand(%q) = %q, want %q", pattern, got, want)
		}
	}
	thousand := strings.Repeat("{0,1,2,3,4,5,6,7,8,9}", 3)
	if at, over := len(Expand(thousand)), len(Expand(thousand+"{a,b}")); at != 1000 || over != 1 {
		t.Errorf("%d patterns at the budget and %d over it", at, over)
	}
	if got := Split(" a, b{c,d},, e "); !slices.Equal(got, []string{"a", "b{c,d}", "e"}) {
		t.Errorf("Split = %q", got)
	}
}

func TestAgreesWithPathMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(from ...string) (s string) {
		for range 1 + random.IntN(6) {
			s += from[random.IntN(len(from))]
		}
		return s
	}
	for range 20000 {
		pattern, name := draw("a", "b", "*a", "b*b", "?", "[a-b]", "/", `\a`), draw("a", "b", "c", "/")
		if want, _ := path.Match(pattern, name); Git(pattern).Match(name) != want {
			t.Fatalf("%q on %q = %v", pattern, name, !want)
		}
	}
}

func FuzzMatch(f *testing.F) {
	f.Add("**/{a,[!b-]}*", "x/a")
	f.Fuzz(func(t *testing.T, pattern, name string) {
		Match(pattern, name)
		if n := len(Expand(pattern)); n < 1 || n > maxExpansions {
			t.Errorf("%d expansions", n)
		}
		if Git(pattern).Match(name) && !Git("**/"+pattern).Match("dir/"+name) {
			t.Errorf("%q matches %q, but not below a folder", pattern, name)
		}
	})
}
