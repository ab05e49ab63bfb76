package claims

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// maxText bounds a claim or a reason, in characters. Agents pay for each one.
const maxText = 1000

// Entry is a claim as a reviewer sees it. It is never for an agent.
type Entry struct {
	Claim
	Served  bool     `json:"served"`           // the gate lets it through
	Lapsed  string   `json:"lapsed,omitempty"` // why its approval no longer counts
	Reviews []Review `json:"reviews"`

	subject subject // unset if the claim is not active
}

// List returns every claim about the files, withheld or not, and those in the
// logs that are no longer active. What waits for a decision comes first.
func List(repo *artefacts.Repo, files iter.Seq[*graph.File]) ([]Entry, error) {
	g := Open(repo)
	if g.err != nil {
		return nil, g.err
	}
	entries, subjects, listed := []Entry{}, map[string]bool{}, map[string]bool{}
	for file := range files {
		source := linesOf(repo, file)
		for _, s := range subjectsOf(file) {
			entries, subjects[s.id] = append(entries, g.entries(s, source)...), true
		}
	}
	for _, e := range entries {
		listed[e.ID] = true
	}
	var inactive []Entry
	keep := func(id, symbol, kind, text string) {
		if listed[id] {
			return
		}
		listed[id] = true
		c := subject{id: symbol}.claim(id, kind, text, artefacts.Evidence{})
		c.LifecycleStatus, c.Evidence = retired, c.Evidence[:0]
		if subjects[symbol] {
			c.LifecycleStatus = superseded
		}
		inactive = append(inactive, g.judge(c, func(*binding) bool { return false }))
	}
	for _, additions := range g.added {
		for _, a := range additions {
			keep(a.ID, a.Symbol, kindAdded, a.Text)
		}
	}
	for id, reviews := range g.reviews {
		last := reviews[len(reviews)-1]
		keep(id, last.Symbol, last.Kind, last.Text)
	}
	slices.SortFunc(inactive, func(a, b Entry) int {
		return cmp.Or(strings.Compare(a.Symbols[0], b.Symbols[0]), strings.Compare(a.ID, b.ID))
	})
	entries = append(entries, inactive...)
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.urgency() - b.urgency() })
	return entries, nil
}

func (e *Entry) urgency() int {
	waiting := e.LifecycleStatus == active && e.ReviewStatus == Proposed
	switch {
	case waiting && (e.Kind == kindAdded || e.Lapsed != ""):
		return 0
	case waiting && e.ReviewRequired:
		return 1
	case len(e.Reviews) > 0 || e.ReviewRequired:
		return 2
	}
	return 3
}

// Add records a tier 4 claim about a symbol, or about the file if symbol is nil.
// Adding the same claim again changes nothing.
func Add(w *artefacts.Writer, file *graph.File, symbol *graph.Symbol, text string, now time.Time) (Entry, error) {
	text, err := checkedText("the claim", text)
	if err != nil {
		return Entry{}, err
	}
	g, s := Open(w.Repo), newSubject(file, symbol, factsOf(file))
	if g.err != nil {
		return Entry{}, g.err
	}
	id := claimID(s.id, kindAdded, text)
	if !slices.ContainsFunc(g.added[s.id], func(a addition) bool { return a.ID == id && a.Text == text }) {
		if err := w.AppendLog(ClaimsPath, addition{1, now.UTC(), id, s.id, text}); err != nil {
			return Entry{}, err
		}
	}
	return rejudge(w.Repo, s.claim(id, kindAdded, text, s.span()), s)
}

// Decide records a decision on an entry of List, and returns the entry as it then stands.
// For an approval, the records that were listed must match the file on disk.
func Decide(w *artefacts.Writer, e Entry, decision Decision, reason string, now time.Time) (Entry, error) {
	reason, err := checkedText("the reason", reason)
	if err != nil {
		return Entry{}, err
	}
	r := Review{Format: 1, At: now.UTC(), ID: e.ID, Decision: decision, Reason: reason, Symbol: e.Symbols[0], Kind: e.Kind, Text: e.Claim.Claim}
	// A colleague's fast clock must not outrank a decision that was made after reading theirs.
	if n := len(e.Reviews); n > 0 && !r.At.After(e.Reviews[n-1].At) {
		r.At = e.Reviews[n-1].At.Add(time.Millisecond).UTC()
	}
	if decision == Approve {
		if e.LifecycleStatus != active {
			return Entry{}, fmt.Errorf("%s is %s, so there is no code to approve it against; add it again with \"cortexbuild code claim add\"", e.ID, e.LifecycleStatus)
		}
		lines, err := linesOf(w.Repo, e.subject.file)()
		if err != nil {
			return Entry{}, err
		}
		r.Code = bind(lines, e.subject)
	}
	if err := w.AppendLog(ReviewsPath, r); err != nil {
		return Entry{}, err
	}
	e.ReviewStatus = Proposed
	return rejudge(w.Repo, e.Claim, e.subject)
}

// rejudge reads the logs again, so that what a command reports is what the gate will do.
func rejudge(repo *artefacts.Repo, c Claim, s subject) (Entry, error) {
	g := Open(repo)
	e := g.judge(c, func(b *binding) bool { return c.LifecycleStatus == active && b.holds(linesOf(repo, s.file), s) })
	e.subject = s
	return e, g.err
}

func checkedText(what, text string) (string, error) {
	text = oneLine(text)
	if n := utf8.RuneCountInString(text); n == 0 || n > maxText {
		return "", fmt.Errorf("%s has %d characters; write between 1 and %d", what, n, maxText)
	}
	return text, nil
}
