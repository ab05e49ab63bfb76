package front

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestValues(t *testing.T) {
	for _, tt := range []struct {
		matter string
		want   []string
		strict bool
	}{
		{`k: plain text`, []string{"plain text"}, true},
		{`k: "Use this rule: x"`, []string{"Use this rule: x"}, true},
		{`k: Use this rule: x`, []string{"Use this rule: x"}, false},
		{`k: *.json`, []string{"*.json"}, false},
		{`k:tight`, []string{"tight"}, false},
		{`"k": [a, "b"]`, []string{"a", "b"}, true},
		{"k:\n- a\n\n# why\n- b", []string{"a", "b"}, true},
		{"k:\n  - **/*.go\n  - *.md", []string{"**/*.go", "*.md"}, false},
		{"k: >-\n  one\n  two", []string{"one two"}, true},
		{"k: see\nhttps://example.com/x", []string{"see https://example.com/x"}, false},
		{"k:", nil, true},
	} {
		doc, err := Parse("f.md", "---\n# first\n"+tt.matter+"\nlast: 1\n---\nbody\n")
		if err != nil {
			t.Fatal(err)
		}
		e := doc.Get("k")
		if e == nil || !slices.Equal(e.Value.Strings(), tt.want) || e.Strict != tt.strict || e.Line != 3 || len(doc.Entries) != 2 {
			t.Errorf("%q gave %+v, want %q on line 3, strict %v", tt.matter, doc.Entries, tt.want, tt.strict)
		}
	}
}

func TestFences(t *testing.T) {
	for _, tt := range []struct {
		text, body string
		line       int
	}{
		{"", "", 1},
		{"text\n---\nk: v\n---\n", "text\n---\nk: v\n---\n", 1},
		{"\n--- \nk: v\n---\t\nbody", "body", 5},
		{"---\n---", "", 3},
	} {
		if doc, err := Parse("f.md", tt.text); err != nil || doc.Body != tt.body || doc.BodyLine != tt.line {
			t.Errorf("%q gave %+v, %v", tt.text, doc, err)
		}
	}
	const want = "f.md:1: front matter is not closed; add a line holding only ---"
	if _, err := Parse("f.md", "---\nk: v\nbody\n"); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

// keepsEveryByte is the property that rewriting a file rests on.
func keepsEveryByte(t *testing.T, text string) {
	entries, joined := Entries(text, 1)
	for _, e := range slices.Backward(entries) {
		if joined = e.Above + e.Raw + joined; e.Value == nil {
			t.Fatalf("%q: %s has no value", text, e.Key)
		}
	}
	if joined != text {
		t.Fatalf("%q came back as %q", text, joined)
	}
	if doc, err := Parse("f.md", text); err == nil && !strings.HasSuffix(text, doc.Body) {
		t.Fatalf("%q has the body %q", text, doc.Body)
	}
}

func TestEntriesKeepEveryByte(t *testing.T) {
	bits := []string{"k:", "other: ", "\n", "\n", "  ", "- ", "# c", "*", `"`, "[a,", "]", "|", "---\n", "word"}
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		text := ""
		for range r.IntN(14) {
			text += bits[r.IntN(len(bits))]
		}
		keepsEveryByte(t, text)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("---\n# c\nglobs: *.ts\npaths:\n  - a\n---\nbody\n")
	f.Fuzz(keepsEveryByte)
}
