package claims

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

const source = `class Till:
    @locked(
        1,
    )
    def verify_pin(self):
        """Checks the PIN."""
        raise Denied(os.getenv("PIN"))

class Spare:
    pass
`

// A shop is a repository with one indexed method.
type shop struct {
	*testing.T
	w    *artefacts.Writer
	file *graph.File
	now  time.Time
}

func newShop(t *testing.T) *shop {
	w, err := artefacts.OpenWriter(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Close() })
	const key = "Till.verify_pin"
	s := &shop{t, w, &graph.File{Path: "till.py", Lines: 10,
		Symbols: []graph.Symbol{{Key: key, Name: "verify_pin", Kind: graph.Member, Line: 5, EndLine: 7, Doc: "Checks the\nPIN."}},
		Relations: []graph.Relation{
			{From: key, Predicate: graph.Raises, To: "errors.py#Denied", Line: 7},
			{From: key, Predicate: graph.Raises, To: "errors.Denied", Line: 7},
			{From: key, Predicate: graph.Reads, To: "env:PIN", Line: 7},
		}}, time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
	s.write("till.py", source)
	return s
}

func (s *shop) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *shop) write(name, text string) { s.must(s.w.Replace(name, []byte(text))) }

func (s *shop) read(name string) string {
	text, err := s.w.ReadText(name)
	s.must(err)
	return text
}

func (s *shop) add() {
	_, err := Add(s.w, s.file, &s.file.Symbols[0], "Never logs the PIN.", s.now)
	s.must(err)
}

func (s *shop) entry(kind string) Entry {
	entries, err := List(s.w.Repo, slices.Values([]*graph.File{s.file}))
	s.must(err)
	return entries[slices.IndexFunc(entries, func(e Entry) bool { return e.Kind == kind })]
}

// decide never advances the clock, so order rests on Decide alone.
func (s *shop) decide(kind string, decisions ...Decision) {
	for _, d := range decisions {
		_, err := Decide(s.w, s.entry(kind), d, "because", s.now)
		s.must(err)
	}
}

func (s *shop) served() (kinds []string) {
	passed, _ := Open(s.w.Repo).For(s.w.Repo, s.file, &s.file.Symbols[0])
	for _, c := range passed {
		kinds = append(kinds, c.Kind)
	}
	return kinds
}

func TestMining(t *testing.T) {
	s := newShop(t)
	passed, withheld := Open(s.w.Repo).For(s.w.Repo, s.file, &s.file.Symbols[0])
	var got []string
	for _, c := range passed {
		got = append(got, c.Claim)
	}
	want := []string{"Checks the PIN.", "verify_pin can raise Denied.", "verify_pin reads the environment variable PIN."}
	if !slices.Equal(got, want) || withheld != 1 || s.entry(kindGuard).Tier != 4 {
		t.Errorf("got %q, and %d withheld", got, withheld)
	}
}

func TestDecisions(t *testing.T) {
	for _, c := range []struct {
		decisions    []Decision
		tier3, tier4 bool
	}{
		{nil, true, false},
		{[]Decision{Comment}, true, false},
		{[]Decision{Defer}, true, false},
		{[]Decision{Approve, Comment}, true, true},
		{[]Decision{Approve, Defer}, true, false},
		{[]Decision{Approve, Reject}, false, false},
		{[]Decision{Reject, Defer, Comment}, false, false},
		{[]Decision{Reject, Approve}, true, true},
	} {
		s := newShop(t)
		s.add()
		s.decide(kindDoc, c.decisions...)
		s.decide(kindAdded, c.decisions...)
		// A union merge may shuffle and repeat lines, and an editor may change their ends.
		if c.decisions != nil {
			lines := strings.Split(strings.Repeat(s.read(ReviewsPath), 2), "\n")
			rand.New(rand.NewPCG(1, 2)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
			s.write(ReviewsPath, "\uFEFF"+strings.Join(lines, "\r\n"))
		}
		if got := s.served(); slices.Contains(got, kindDoc) != c.tier3 || slices.Contains(got, kindAdded) != c.tier4 {
			t.Errorf("%v: served %v", c.decisions, got)
		}
	}
}

func TestAnApprovalFollowsTheCodeOnDisk(t *testing.T) {
	s := newShop(t)
	s.add()
	s.decide(kindAdded, Approve)
	s.decide(kindDoc, Reject, Approve)
	edit := func(old, with string) string { return strings.Replace(source, old, with, 1) }
	method := source[len("class Till:\n"):strings.Index(source, "class Spare")]
	for _, c := range []struct {
		name, text string
		holds      bool
	}{
		{"moved down", "import os\n\n" + source, true},
		{"CRLF", strings.ReplaceAll(source, "\n", "\r\n"), true},
		{"another class edited", edit("pass", "x = 1"), true},
		{"a method added after", edit("\nclass Spare", "\n    def b(self): pass\nclass Spare"), true},
		{"body edited", edit("Denied", "Allowed"), false},
		{"body extended", edit("\nclass Spare", "\n# why\n        log()\nclass Spare"), false},
		{"decorator edited", edit("1,", "2,"), false},
		{"edited, with a twin in another class", "\n" + edit("Denied", "Allowed") + method, false},
		{"emptied", "", false},
	} {
		s.write("till.py", c.text)
		before, _, _ := strings.Cut(c.text, "def verify_pin")
		s.file.Symbols[0].Line = 1 + strings.Count(before, "\n")
		if got := s.served(); slices.Contains(got, kindAdded) != c.holds || slices.Contains(got, kindDoc) != c.holds {
			t.Errorf("%s: served %v", c.name, got)
		}
	}
	s.must(os.Remove(filepath.Join(s.w.Dir(), "till.py")))
	if e := s.entry(kindAdded); e.Served || e.Lapsed == "" {
		t.Errorf("without the file: %+v", e)
	}
}

func TestAnApprovalLapsesWithItsText(t *testing.T) {
	s := newShop(t)
	s.add()
	s.decide(kindAdded, Approve)
	s.write(ClaimsPath, strings.Replace(s.read(ClaimsPath), "Never", "Always", 1))
	if e := s.entry(kindAdded); e.Served || e.ReviewStatus != Proposed || !strings.Contains(e.Lapsed, "text") {
		t.Errorf("got %+v", e)
	}
}

func TestAClaimWithoutItsSymbolIsInactive(t *testing.T) {
	s := newShop(t)
	s.add()
	s.decide(kindAdded, Approve)
	s.decide(kindEnv, Reject)
	s.file.Relations = nil
	if e := s.entry(kindEnv); e.LifecycleStatus != superseded {
		t.Errorf("got %+v", e)
	}
	s.file.Symbols = nil
	e := s.entry(kindAdded)
	if _, err := Decide(s.w, e, Approve, "why not", s.now); e.Served || e.LifecycleStatus != retired || err == nil {
		t.Errorf("got %+v, and approving it gave %v", e, err)
	}
}

func TestDamageClosesTheGate(t *testing.T) {
	s := newShop(t)
	s.decide(kindDoc, Reject)
	good := s.read(ReviewsPath)
	edit := func(old, with string) string { return strings.Replace(good, old, with, 1) }
	for _, bad := range []string{good[:40], "<<<<<<< HEAD", "{}", "null", edit(`"format":1`, `"format":2`),
		edit(`"reject"`, `"rejected"`), edit(`"reject"`, `"approve"`), edit(`"c-`, `"`)} {
		s.write(ReviewsPath, good+bad)
		var fault *artefacts.Error
		if err := Open(s.w.Repo).Err(); !errors.As(err, &fault) || fault.Line != 2 || fault.Remedy == "" || s.served() != nil {
			t.Errorf("%s: got %v, and served %v", bad, err, s.served())
		}
	}
}

func FuzzBinding(f *testing.F) {
	f.Add(source, 5, 7)
	f.Add("", 0, -1)
	f.Fuzz(func(t *testing.T, text string, line, end int) {
		lines := strings.Split(text, "\n")
		s := newSubject(&graph.File{}, &graph.Symbol{Key: "f", Line: line % 1000, EndLine: end % 1000}, nil)
		if !bind(lines, s).holds(func() ([]string, error) { return lines, nil }, s) && 0 < s.symbol.Line && s.symbol.Line <= len(lines) {
			t.Error("unchanged code is not found")
		}
	})
}

func FuzzLogs(f *testing.F) {
	f.Add(`{"format":1,"at":"2026-01-01T00:00:00Z","id":"c-0123456789ab","decision":"reject","reason":"r","symbol":"till.py","claim":"c"}`)
	f.Fuzz(func(t *testing.T, text string) {
		s := newShop(t)
		s.write(ReviewsPath, text)
		s.write(ClaimsPath, text)
		if _, err := List(s.w.Repo, slices.Values([]*graph.File{s.file})); err != nil && s.served() != nil {
			t.Errorf("claims are served despite %v", err)
		}
	})
}

// A closed gate withholds every doc comment, so each text is searched for one.
func FuzzRedact(f *testing.F) {
	f.Add(source, "Checks the PIN.", 5)
	f.Add("/*\n * Pays.\n */ int pay();\n", "Pays.", 3)
	f.Fuzz(func(t *testing.T, text, doc string, line int) {
		file := &graph.File{Path: "a", Language: []string{"rust", "python", "c"}[len(doc)%3], Symbols: []graph.Symbol{{Key: "a", Doc: doc, Line: line, EndLine: line + 2}}}
		got := (&Gate{err: errors.New("closed")}).Redact(nil, file, text)
		if len(got) > len(text) || strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Errorf("gave %q, which is longer or has other line numbers", got)
		}
	})
}
