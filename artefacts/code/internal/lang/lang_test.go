package lang

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestKeysNeverCollide(t *testing.T) {
	keys := Keys{}
	if got := []string{keys.Take("f"), keys.Take("F"), keys.Take("f")}; !slices.Equal(got, []string{"f", "F", "f~2"}) {
		t.Errorf("got %v", got)
	}
}

func TestLines(t *testing.T) {
	for text, want := range map[string]int{"": 0, "\n": 1, "a": 1, "a\n": 1, "a\n\n": 2, "a\nb": 2} {
		if got := Lines(text); got != want {
			t.Errorf("%q has %d lines, want %d", text, got, want)
		}
	}
}

func TestOneLineIsCutBetweenCharacters(t *testing.T) {
	if got := OneLine(strings.Repeat("漢", 1000)); len(got) > maxLine+len("…") || !utf8.ValidString(got) {
		t.Errorf("got %q", got)
	}
}

func TestASignatureReadsAsIfWrittenOnOneLine(t *testing.T) {
	for head, want := range map[string]string{
		"func f(\n\tctx Context,\n\ta int,\n) error":     "func f(ctx Context, a int) error",
		"func f(\n\t*T,\n)":                              "func f(*T)",
		"fn f<\n  'a,\n  T,\n>(a: &'a T, // why\n) -> T": "fn f<'a, T>(a: &'a T) -> T",
		"function f({\n  a,\n  b,\n}: Props)":            "function f({ a, b }: Props)",
		"f(\n  /**\n   * The a.\n   */\n  a,\n  /** The b. */\n  b,\n  // More.\n  /* the */ c\n)": "f(a, b, /* the */ c)",
		"f(a = \"x // y\",\n  b = \"( z, )\")":                                                     "f(a = \"x // y\", b = \"( z, )\")",
		"class A\n    extends B":                                                                   "class A extends B",
		"fn f(a: (T,))":                                                                            "fn f(a: (T,))",
	} {
		if got := Signature(head); got != want {
			t.Errorf("%q gives %q, want %q", head, got, want)
		}
	}
}
