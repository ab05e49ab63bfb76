package code

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

const sample = "file\ta.go\tabc\tgo\t30\ta\tPackage a.\ttest\twarning=line 3: odd\n" +
	"uses\tb/b.go\n" +
	"\timports?\tfmt 3\n" +
	"struct\t5-7\tT\ttype T struct\n" +
	"\tmethods\tGet 1f\t#T.Get\tString 2e\n" +
	"method\t10-20\tT.Get\tfunc (T) Get()\tGet gets.\n" +
	"\tcalls\t#T.Get 4\t1#F 1,2\n" +
	"skipped\tbig.go\toversize\n"

func TestTheStoredText(t *testing.T) {
	records, err := decode("s", sample, withRelations)
	must(t, err)
	if got := encode(records[0]) + encode(records[1]); got != sample {
		t.Errorf("got\n%s", got)
	}
	symbol := graph.Symbol{Key: "T.Get", Name: "Get", Kind: graph.Member, Line: 10, EndLine: 20, Signature: "func (T) Get()", Doc: "Get gets.", Parent: "a.go#T"}
	relation := graph.Relation{From: "T.Get", Predicate: graph.Calls, To: "b/b.go#F", Status: graph.Exact, Line: 12}
	if f := records[0]; !reflect.DeepEqual(f.Symbols[1], symbol) || f.Relations[2] != relation {
		t.Errorf("got %+v", f.File)
	}
	if _, err := decode("s", strings.Replace(sample, "1#F", "2#F", 1), withRelations); !strings.HasPrefix(fmt.Sprint(err), "s:7: ") {
		t.Errorf("an unknown file gives %v", err)
	}
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a", "a.go", "#", ".", "(", "~2", " ", ",", "\t", "\n", "\r", "\x00", `\`, `\t`, "é", "1", "0", "=", "?", "file"}
	word := func() (s string) {
		for range random.IntN(5) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	for range 2000 {
		f := &graph.File{Path: "a" + word(), Language: word(), Package: word(), Lines: random.IntN(9), Test: random.IntN(2) == 0, Warning: word()}
		id := func() string { return []string{"", f.Path + "#"}[random.IntN(2)] + word() }
		from := []string{""}
		for i := range random.IntN(4) {
			s := graph.Symbol{Key: fmt.Sprint(i, ":", word()), Name: word(), Kind: graph.Class, Line: random.IntN(9), EndLine: 9, Signature: word(), Parent: id(), Test: i == 1}
			for range random.IntN(3) {
				s.Methods = append(s.Methods, graph.Method{Form: "m" + word(), ID: id()})
			}
			f.Symbols, from = append(f.Symbols, s), append(from, s.Key)
		}
		for i := range random.IntN(8) {
			status := []graph.Status{graph.Exact, graph.Inferred, graph.Unresolved}[random.IntN(3)]
			f.Relations = append(f.Relations, graph.Relation{From: from[random.IntN(len(from))], Predicate: graph.Calls, To: id(), Status: status, Line: i + 1})
		}
		want := record{f, content{Digest: "d"}}
		text, err := artefacts.Decode("s", []byte(encode(want)))
		must(t, err)
		if got, err := decode("s", text, withRelations); err != nil || !reflect.DeepEqual(got, []record{want}) {
			t.Fatalf("%#v is stored as %q, which reads otherwise: %v", f, text, err)
		}
		if got := split(text + "skipped\tz\tlink\n"); len(got) != 2 || got[0].encoded != text {
			t.Fatalf("%q splits into %d records", text, len(got))
		}
	}
}

func TestLinesThatCannotBeWrittenBackAreDamage(t *testing.T) {
	for _, lines := range []string{
		"skipped\t1-2\tk\t\n",
		"class\t1-2\tk\n\tcalls\tf -2\n",
		"class\t1000000000-2\tk\n\tcalls\tf 1000000000\n",
		"class\t1-2\tk\n\tcalls\tf -9223372036854775808\n",
	} {
		if _, err := decode("s", "file\ta.go\td\tgo\t3\n"+lines, withRelations); err == nil {
			t.Errorf("%q is accepted", lines)
		}
	}
}

func TestFirstSentence(t *testing.T) {
	for doc, want := range map[string]string{
		"Get reads\na key. It may fail.":    "Get reads a key.",
		"Takes a verb, e.g. GET, etc. too.": "Takes a verb, e.g. GET, etc. too.",
		"\n  A title\n\nMore.":              "A title",
		"Calls os.Exit.":                    "Calls os.Exit.",
	} {
		if got := firstSentence(doc); got != want {
			t.Errorf("%q gives %q, want %q", doc, got, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		split(text)
		records, _ := decode("s", text, withRelations)
		for _, r := range records {
			if again, err := decode("s", encode(r), withRelations); err != nil || len(again) != 1 || len(again[0].Symbols) != len(r.Symbols) {
				t.Fatalf("%q does not read back: %v", encode(r), err)
			}
		}
	})
}
