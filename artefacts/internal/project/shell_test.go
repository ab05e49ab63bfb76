package project

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var splitCases = map[string]string{
	"a 1 && b || c | d; e &":                    ".:a,1 .:b .:c .:d .:e",
	`A=1 b "c d" 'e$' f\ g "" # h`:              ".:b,c d,e$,f g,",
	"a \\\n b >out 2>&1 <in &>all":              ".:a,b",
	"(cd x && a); b":                            "x:a .:b",
	"pushd x; cd ../y; a; popd; b":              "y:a .:b",
	"cd $X; a":                                  ":a",
	"cd ..; a":                                  ":a",
	"a $(b; c) `d; e` ${{ f }} {{ .G }}":        ".:a,$(b; c),`d; e`,${{ f }},{{ .G }}",
	"cat <<'END'\npytest\nEND\nb":               ".:cat .:b",
	"if a; then b; fi; for x in y; do c; done":  ".:a .:b .:c",
	"case $1 in\npytest) a;;\nesac":             ".:a",
	"f() { a; }; tools=(black ruff); b#c\r\nd ": ".:a .:b#c .:d",
}

func TestSplit(t *testing.T) {
	for script, want := range splitCases {
		var got []string
		for _, call := range split(script, ".") {
			got = append(got, fmt.Sprintf("%s:%s", call.Dir, strings.Join(call.Words, ",")))
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("split(%q) = %q, want %q", script, got, want)
		}
	}
}

func TestSplitKeepsTextAndLine(t *testing.T) {
	call := split("a 'x\ny'\n\nB=1 c \\\n  'd e' > f", ".")[1]
	if call.Text != "B=1 c 'd e'" || call.Line != 3 {
		t.Errorf("got %+v", call)
	}
}

func TestQuotedWordsSplitBack(t *testing.T) {
	const alphabet = "ab '\"\\$`(){}#;&|<>=\n*"
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		word := make([]byte, random.IntN(8))
		for i := range word {
			word[i] = alphabet[random.IntN(len(alphabet))]
		}
		calls := split("run "+quote(string(word)), ".")
		if len(calls) != 1 || !slices.Equal(calls[0].Words, []string{"run", string(word)}) {
			t.Fatalf("%q came back as %+v", word, calls)
		}
	}
}

func FuzzSplit(f *testing.F) {
	for script := range splitCases {
		f.Add(script)
	}
	p := detect(f, monorepo)
	f.Fuzz(func(t *testing.T, script string) {
		for _, call := range split(script, ".") {
			if len(call.Words) == 0 || call.Line > strings.Count(script, "\n") || strings.HasPrefix(call.Dir, "../") {
				t.Errorf("bad call %+v", call)
			}
		}
		p.Purposes(script, ".")
	})
}
