package check

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
)

func TestBaselineIgnoresOrderAndLines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	for range 200 {
		findings := make([]Finding, random.IntN(12))
		for i := range findings {
			findings[i] = Finding{Rule: pick("path", "secret"), Path: pick("a.md", "b/é.md"), Subject: pick("", "x", "<\"\n"), Line: i}
		}
		stored := artefacts.EncodeJSON(NewBaseline(findings))
		random.Shuffle(len(findings), func(i, j int) { findings[i], findings[j] = findings[j], findings[i] })
		for i := range findings {
			findings[i].Line += 7
		}
		if again := artefacts.EncodeJSON(NewBaseline(findings)); !bytes.Equal(stored, again) {
			t.Fatalf("got %s, then %s", stored, again)
		}
		b, err := parseBaseline("b.json", string(stored))
		if err != nil {
			t.Fatal(err)
		}
		added := Finding{Rule: "link", Path: "a.md", Subject: "x"}
		if fresh, unused := b.Filter(nil, append(findings, added)); !slices.Equal(fresh, []Finding{added}) || unused != 0 {
			t.Fatalf("%s leaves %v, and %d unused", stored, fresh, unused)
		}
	}
}

func TestBaselineCountsOnlySecrets(t *testing.T) {
	for rule, want := range map[string]int{"path": 0, "secret": 2} {
		f := Finding{Rule: rule, Path: "AGENTS.md", Subject: "x"}
		if fresh, _ := NewBaseline([]Finding{f}).Filter(nil, []Finding{f, f}); len(fresh) != want {
			t.Errorf("a second %s leaves %d findings, want %d", rule, len(fresh), want)
		}
	}
}

func FuzzParseBaseline(f *testing.F) {
	f.Add(`{"format": 1, "findings": [{"rule": "path", "path": "a", "subject": "b"}]}`)
	f.Add(`{"findings": [{"rule": "path", "path": "a", "line": 3}]}`)
	f.Add(`{"format": 2}`)
	f.Fuzz(func(t *testing.T, text string) {
		b, err := parseBaseline("b.json", text)
		if err != nil {
			return
		}
		again, err := parseBaseline("b.json", string(artefacts.EncodeJSON(b)))
		if err != nil || !slices.Equal(again.Findings, b.Findings) {
			t.Errorf("%v is read back as %v, %v", b, again, err)
		}
	})
}
