package data

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

var parsers = map[string]func(string) (*Node, error){"json": ParseJSON, "yaml": ParseYAML, "toml": ParseTOML}

var readable = []struct{ syntax, text, want string }{
	{"json", "// c\n{\"a\": [1, /* c */ -2.5e3,], \"b\": \"//\\ud83d\\ude00\",}", `{"a":[1,-2.5e3],"b":"//😀"}`},
	{"json", `{"a": 1, "a": null}`, `{"a":null}`},
	{"yaml", "# only a comment", `null`},
	{"yaml", "%YAML 1.2\n---\na: 1\n---\nb: 2", `{"a":1}`},
	{"yaml", "on:\n  push:\njobs:\n- run: a#b # c\n  if: ${{ x }}\n- - ~\n  -", `{"on":{"push":null},"jobs":[{"run":"a#b","if":"${{ x }}"},[null,null]]}`},
	{"yaml", "a: one\n  two\n\n  three\nb: 'it''s\n  x'\n\"c d\": \"\\t\\\n  \\u00e9\"", `{"a":"one two\nthree","b":"it's x","c d":"\té"}`},
	{"yaml", "a: |\n  x\n\n   y\n\nb: >-\n  x\n  y\n\n  z\n   w\nc: |+\n  x\n\nd: |1\n  x", `{"a":"x\n\n y\n","b":"x y\nz\n w","c":"x\n\n","d":" x\n"}`},
	{"yaml", "a: [x y, {k: v, n}, p: q, http://h, # c\n  \"z\",]", `{"a":["x y",{"k":"v","n":null},{"p":"q"},"http://h","z"]}`},
	{"yaml", "a: &a\n  x: 1\n  y: 2\nb:\n  y: 3\n  <<: [*a]\nc: !!str 1", `{"a":{"x":1,"y":2},"b":{"x":1,"y":3},"c":"1"}`},
	{"yaml", "? long\n: k: v\nnull: 1", `{"long":{"k":"v"},"null":1}`},
	{"toml", "a.'b c' = 1 # c\n[t.u]\nx = [true, {k.l = \"\\u00e9\"},\n]\n[t]\ny = 'a\\b'", `{"a":{"b c":1},"t":{"u":{"x":[true,{"k":{"l":"é"}}]},"y":"a\\b"}}`},
	{"toml", "[[p]]\n[p.q]\nx = 1\n[[p]]\n[[p.r]]", `{"p":[{"q":{"x":1}},{"r":[{}]}]}`},
	{"toml", "a = \"\"\"\nx \\\n  y\n\"\"\"\"\nb = '''\\'''", `{"a":"x y\n\"","b":"\\"}`},
}

func mustParse(t testing.TB, syntax, text string) *Node {
	t.Helper()
	n, err := parsers[syntax](text)
	if err != nil {
		t.Fatalf("%s %q: %v", syntax, text, err)
	}
	return n
}

func TestValuesHoweverTheFileWasSaved(t *testing.T) {
	for _, c := range readable {
		for _, text := range []string{c.text, c.text + "\n", bom + c.text, strings.ReplaceAll(c.text, "\n", "\r\n")} {
			if got := mustParse(t, c.syntax, text); !got.Equal(mustParse(t, "json", c.want)) {
				t.Errorf("%s %q is not %s", c.syntax, text, c.want)
			}
		}
	}
}

func TestErrorsNameLineAndCause(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, c := range []struct{ syntax, text, want string }{
		{"json", "", "line 1: expected a value"},
		{"json", "{\n\"a\": 1\n\"b\": 2}", "line 3: expected a comma or }"},
		{"json", "{\n<<<<<<< HEAD", "line 2: expected a key in double quotes, found a merge conflict marker"},
		{"json", "[\n1,\n", "line 1: [ is never closed"},
		{"json", `"C:\Users"`, `write \\ for a backslash`},
		{"json", "1 /*", "never closed by */"},
		{"json", "{} {}", "nothing after the top value"},
		{"json", "{\x00}", "NUL byte"},
		{"json", strings.Repeat("[", 1000), "nested more than 200"},
		{"yaml", "a: 1\nb: Use when: x", `line 2: a value that holds ": " needs quotes`},
		{"yaml", "globs: *.ts", "starts with * needs quotes"},
		{"yaml", "a:\n\tb: 1", "line 2: this line is indented with a tab"},
		{"yaml", "a:\n    b: 1\n  c: 2", "line 3: this line's indentation"},
		{"yaml", "a: 1\nb:2", `line 2: expected "key: value"`},
		{"yaml", "a: 1\na: 2", `line 2: the key "a" is given twice`},
		{"yaml", "a: 'x\nb: 1", "line 1: the quote ' is never closed"},
		{"yaml", "a: [x] [y]", "put the whole value in quotes"},
		{"yaml", "a: {{x}}", "a key must be text"},
		{"yaml", "a: &a [*a]", "names no anchor"},
		{"yaml", "<<: 1", "only maps"},
		{"yaml", bomb, "aliases repeat more than 4 MiB"},
		{"yaml", strings.Repeat("- ", 1000), "nested more than 200"},
		{"toml", "a = b", "text needs quotes"},
		{"toml", "a = 'x' b = 2", "the end of the line"},
		{"toml", "[a]\n[a]", `line 2: the key "a" is already defined on line 1`},
		{"toml", "a = {}\n[a.b]", "already defined"},
		{"toml", "a = []\n[[a]]", "already defined"},
		{"toml", "a.b = 1\n[a]", "already defined"},
		{"toml", strings.Repeat("a.", 1000), "nested more than 200"},
	} {
		if _, err := parsers[c.syntax](c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %.40q: got %v, want %s", c.syntax, c.text, err, c.want)
		}
	}
}

func TestPositions(t *testing.T) {
	for syntax, text := range map[string]string{
		"json": "{\n\"a\": {\n\"b\": [1,\n2]},\n\"c\": 3}",
		"yaml": "\na:\n  b: [1,\n    2]\n\n# c\nc: 3",
		"toml": "\n[a]\nb = [1,\n2]\n\n[c]",
	} {
		a := mustParse(t, syntax, text).Get("a")
		if b := a.Get("b"); a.Line != 2 || a.EndLine != 4 || b.Line != 3 || b.Items[1].Line != 4 {
			t.Errorf("%s: a is %+v, b is %+v", syntax, *a, *b)
		}
	}
	text := bom + "{\r\n/* é */ \"a\" : [1] }"
	if a := mustParse(t, "json", text).Get("a"); text[a.KeyStart:a.Start] != `"a" : ` || text[a.Start:a.End] != "[1]" {
		t.Errorf("offsets are %+v", *a)
	}
}

func TestLookups(t *testing.T) {
	n := mustParse(t, "yaml", "a: x\nb: [y, [], z]")
	if got := append(n.Get("a").Strings(), n.Get("b").Strings()...); !slices.Equal(got, []string{"x", "y", "z"}) {
		t.Errorf("Strings gave %q", got)
	}
	if none := n.Get("a", "no", "such"); none != nil || none.String() != "" || none.Strings() != nil || none.Equal(n) {
		t.Error("a missing value is not empty")
	}
	for _, pair := range [][2]string{{`1`, `"1"`}, {`[1,2]`, `[2,1]`}, {`{}`, `{"a":null}`}, {`[]`, `{}`}, {`{"a":1}`, `{"a":2}`}} {
		if mustParse(t, "json", pair[0]).Equal(mustParse(t, "json", pair[1])) {
			t.Errorf("%s equals %s", pair[0], pair[1])
		}
	}
}

func TestQuoteYAMLIsPlainOnlyWhenSafe(t *testing.T) {
	for s, want := range map[string]string{"Use for tests.": "Use for tests.", "no": `"no"`, "1.10": `"1.10"`, "2026-01-02": `"2026-01-02"`, "a: b": `"a: b"`, "": `""`} {
		if got := QuoteYAML(s); got != want {
			t.Errorf("QuoteYAML(%q) = %s", s, got)
		}
	}
}

// check holds for any text: parsers end cleanly, JSON agrees with encoding/json, and quoting is undone by parsing.
func check(t *testing.T, text string) {
	for syntax, parse := range parsers {
		n, err := parse(text)
		if fault := new(SyntaxError); err != nil && !errors.As(err, &fault) || err == nil && !n.Equal(n) {
			t.Fatalf("%s %q: %v", syntax, text, err)
		}
	}
	_, err := ParseJSON(text)
	stripped := StripJSON(text)
	if len(stripped) != len(text) || err == nil && !json.Valid([]byte(stripped)) || err != nil && len(text) < maxDepth && json.Valid([]byte(text)) {
		t.Fatalf("%q strips to %q, and parses with %v", text, stripped, err)
	}
	if !utf8.ValidString(text) {
		return
	}
	for syntax, doc := range map[string]string{"yaml": "k: " + QuoteYAML(text), "toml": "k = " + QuoteTOML(text)} {
		if got := mustParse(t, syntax, doc).Get("k"); got.Kind != Scalar || got.Text != text {
			t.Fatalf("%q came back from %s as %q", text, doc, got.Text)
		}
	}
}

func TestRandomTexts(t *testing.T) {
	pieces := strings.Split("a~1~ ~  ~\n~\r~\t~- ~: ~? ~,~[~]~{~}~\"~'~\\~#~|~>~&a ~*a~!~=~.~//~/*~*/~---~<<~null~é~\x7f", "~")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		text := ""
		for range random.IntN(10) {
			text += pieces[random.IntN(len(pieces))]
		}
		check(t, text)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range readable {
		f.Add(c.text)
	}
	f.Fuzz(check)
}

// BenchmarkParse runs each shape at two sizes: equal MB/s means linear time.
func BenchmarkParse(b *testing.B) {
	for _, c := range []struct{ name, syntax, head, item, tail string }{
		{"json", "json", "{", `"k%d":[1],`, "}"},
		{"yaml", "yaml", "", "k%d:\n  - x\n", ""},
		{"yaml-one-line", "yaml", "k: [", `"a %d", b, `, "]"},
		{"toml", "toml", "", "[t%d]\nk = 1\n", ""},
	} {
		for _, size := range []int{1e3, 1e5} {
			text := []byte(c.head)
			for i := range size {
				text = fmt.Appendf(text, c.item, i)
			}
			b.Run(fmt.Sprint(c.name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					mustParse(b, c.syntax, string(text)+c.tail)
				}
			})
		}
	}
}
