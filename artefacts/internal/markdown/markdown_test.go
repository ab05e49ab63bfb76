package markdown

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// Each block is written as its kind's letter, its line, a ">" for each level of depth, and its text.
var blockCases = []struct{ text, want string }{
	{"# A #\n\ntext\nmore\n#no", "H1(1) A; P3 text|more|#no"},
	{"A\n===\nB\n---\n\n---\n## C#", "H1(1) A; H3(2) B; H7(2) C#"},
	{"- a\nlazy\n  - b\n\n    c\n1. d\n\ne", "I1> a|lazy; I3>> b; P5>> c; I6> d; P8 e"},
	{"-\ta\n\n\tb", "I1> a; P3> b"},
	{"```Bash title=x\n# no\n\n  go test\n```\nafter", "F1(bash) # no||  go test; P6 after"},
	{"````md\n```\nx\n```\n````", "F1(md) ```|x|```"},
	{"~~~\n```\nnever closed", "F1 ```|never closed"},
	{"```a``` b", "P1 ```a``` b"},
	{"1. a\n   ```sh\n   make\n\n   ```\n2. b", "I1> a; F2>(sh) make|; I6> b"},
	{"- a\n    ```\n    make\n    ```", "I1> a; F2> make"},
	{"> ```\n> make\nout", "F1> make; P3 out"},
	{"> - a\n>   b\n>\n> c", "I1>> a|b; P4> c"},
	{"a\n    b\n\n    c\n\n\td\ne", "P1 a|b; C4 c|d; P7 e"},
	{"intro\n| a | b |\n|---|:-:|\n| c | d |\n\ne | f", "P1 intro; R2 | a | b |; R4 | c | d |; P6 e | f"},
	{"a\n<!-- b\n\n```\n--> c\nd", "P1 a; X2 <!-- b||```|-->; P5 c; P6 d"},
	{"* * *\n**a**", "P2 **a**"},
}

// Each reference is written as its kind's letter, its line and its text.
var refCases = []struct{ text, want string }{
	{"Run `go test` or `` a`b ``.", "C1 go test; C1 a`b"},
	{"a ` b\n\n`c` \\`d\\` `e\\`", "C3 c; C3 e\\"},
	{"[a](b.md) ![c](<d e.png> 'f')\n[g](h(1).md#i \"j\")", "L1 b.md; L1 d e.png; L2 h(1).md#i"},
	{"[![`a`](b)](c) d](e) [f](g h) [i]()", "C1 a; L1 b; L1 c"},
	{"[a]: b.md\n[c]: <d.md> \"e\"\n[^1]: f\n[g]: not a link", "L1 b.md; L2 d.md"},
	{"@AGENTS.md\nSee @./a.md, **@b.md** and @c\\ d.md.", "I1 AGENTS.md; I2 ./a.md; I2 b.md; I2 c\\ d.md"},
	{"me@example.com pkg@1 \\@a @ `@b`", "C1 @b"},
	{"```\n@a [b](c)\n```\n\n    @d\n<!-- @e -->\nf <!-- @g --> @h <!-- @i", "I7 h; I7 i"},
	{"> a `\n> b`", "C2 b"},
	{"> - @a\n>   `b`\n# [c](d)", "I1 a; C2 b; L3 d"},
}

func showBlocks(text string) string {
	var out []string
	for _, b := range Blocks(text) {
		head := fmt.Sprintf("%c%d%s", "PHIRFCX"[b.Kind], b.Line, strings.Repeat(">", b.Depth))
		if b.Level > 0 {
			head += fmt.Sprintf("(%d)", b.Level)
		} else if b.Language != "" {
			head += "(" + b.Language + ")"
		}
		var lines []string
		for _, l := range b.Lines {
			lines = append(lines, l.Text)
		}
		out = append(out, head+" "+strings.Join(lines, "|"))
	}
	return strings.Join(out, "; ")
}

func showRefs(text string) string {
	var out []string
	for _, r := range Refs(text) {
		out = append(out, fmt.Sprintf("%c%d %s", "CLI"[r.Kind], r.Line, r.Text))
	}
	return strings.Join(out, "; ")
}

// expect also tries text as Windows would save it.
func expect(t *testing.T, show func(string) string, text, want string) {
	t.Helper()
	for _, text := range []string{text, "\uFEFF" + strings.ReplaceAll(text+"\n", "\n", "\r\n")} {
		if got := show(text); got != want {
			t.Errorf("%q\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestBlocks(t *testing.T) {
	for _, c := range blockCases {
		expect(t, showBlocks, c.text, c.want)
	}
}

func TestRefs(t *testing.T) {
	for _, c := range refCases {
		expect(t, showRefs, c.text, c.want)
	}
}

// checkPlaces holds that every line and reference is where it says, in order, and overlaps no other.
func checkPlaces(t *testing.T, text string) {
	end := 0
	check := func(part string, line, start int) {
		if start < end || !strings.HasPrefix(text[start:], part) || line != 1+strings.Count(text[:start], "\n") {
			t.Fatalf("%q: %q is not at line %d, offset %d, after offset %d", text, part, line, start, end)
		}
		end = start + len(part)
	}
	for _, b := range Blocks(text) {
		for _, l := range b.Lines {
			check(l.Text, l.Number, l.Start)
		}
	}
	end = 0
	for _, r := range Refs(text) {
		if check(r.Text, r.Line, r.Start); r.End != end || r.Text == "" {
			t.Fatalf("%q: bad reference %+v", text, r)
		}
	}
}

func TestRandomDocuments(t *testing.T) {
	pieces := strings.Split("\n,\n,\r\n, ,    ,\t,- ,1. ,> ,#,`,```,~~~,[,],](,),]: ,<,>,\",@,\\,<!--,-->,|,-|-,===,a,b.md", ",")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var text strings.Builder
		for range random.IntN(25) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkPlaces(t, text.String())
	}
}

func FuzzPlaces(f *testing.F) {
	for _, c := range append(blockCases, refCases...) {
		f.Add(c.text)
	}
	f.Fuzz(checkPlaces)
}

// BenchmarkRefs repeats openers that never close: the rate should not fall as the text grows.
func BenchmarkRefs(b *testing.B) {
	for _, unit := range []string{"See `a` and [b](c).\n\n", "[a](", "[a](<", "[a](b (", "[a]:\n", "a <!--", "> ", "- ", "`` ` ", "*@", "<!---->"} {
		for _, size := range []int{1 << 14, 1 << 18} {
			text := strings.Repeat(unit, size/len(unit)) + "a"
			b.Run(fmt.Sprintf("%q/%d", unit, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Refs(text)
				}
			})
		}
	}
}
