// Package claims holds what is said about code, and people's decisions on it.
//
// Begin with Gate.For, the source of claims for an agent; approved.go is the same for one file with no index,
// and redact.go and blank.go take withheld doc comments out of source text. mine.go derives claims from the
// bundle's records, log.go reads what people added and decided, and binding.go ties an approval to the code.
// review.go and filter.go are the reviewer's side.
package claims

import (
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// Claim is one statement about a symbol or a file.
type Claim struct {
	ID              string               `json:"id" detail:"only"`
	Claim           string               `json:"claim"`
	Kind            string               `json:"kind"` // doc, raises, env, guard or added
	Tier            int                  `json:"tier" usual:"3"`
	ReviewStatus    string               `json:"review_status" usual:"proposed"`
	LifecycleStatus string               `json:"lifecycle_status" usual:"active"`
	ReviewRequired  bool                 `json:"review_required" usual:"false"` // true for all of tier 4, approved or not
	Symbols         []string             `json:"symbols"`
	Evidence        []artefacts.Evidence `json:"evidence" detail:"only"`
}

// The review statuses.
const (
	Proposed = "proposed"
	Approved = "approved"
	Rejected = "rejected"
	Deferred = "deferred"
)

// The lifecycle statuses.
const (
	active     = "active"
	superseded = "superseded" // its symbol no longer says it
	retired    = "retired"    // its symbol is gone
)

// The tiers that are claims. Tiers 1 and 2 are symbols and relations.
const (
	stated      = 3
	interpreted = 4
)

// Gate is the two logs at one moment. It is immutable, so it can be kept in a Memo.
type Gate struct {
	err     error
	added   map[string][]addition // by symbol id
	reviews map[string][]Review   // by claim id, oldest first
}

// Open reads the logs. If either cannot be trusted the gate is closed, and Err says why.
func Open(repo *artefacts.Repo) *Gate {
	g := &Gate{added: map[string][]addition{}, reviews: map[string][]Review{}}
	if g.err = g.readReviews(repo); g.err == nil {
		g.err = g.readAdditions(repo)
	}
	return g
}

// Err returns why the gate is closed, with the line and the remedy, or nil if it is open.
func (g *Gate) Err() error { return g.err }

// For returns the claims that an agent may see about a symbol, or about the
// file itself if symbol is nil, and how many were withheld. Approved claims come
// first. It reads the source file only if one of them has an approval to test.
func (g *Gate) For(repo *artefacts.Repo, file *graph.File, symbol *graph.Symbol) (passed []Claim, withheld int) {
	passed = []Claim{}
	for _, e := range g.entries(newSubject(file, symbol, factsOf(file)), linesOf(repo, file)) {
		if e.Served {
			passed = append(passed, e.Claim)
		} else {
			withheld++
		}
	}
	slices.SortStableFunc(passed, func(a, b Claim) int { return b.Tier - a.Tier })
	return passed, withheld
}

func (g *Gate) entries(s subject, source sourceLines) []Entry {
	all := s.mine()
	for _, a := range g.added[s.id] {
		all = append(all, s.claim(a.ID, kindAdded, a.Text, s.span()))
	}
	entries := make([]Entry, len(all))
	for i, c := range all {
		entries[i] = g.judge(c, func(b *binding) bool { return b.holds(source, s) })
		entries[i].subject = s
	}
	return entries
}

// judge applies the decisions to a claim. unchanged tests an approval's hold on the code.
func (g *Gate) judge(c Claim, unchanged func(*binding) bool) Entry {
	e := Entry{Claim: c, Reviews: append([]Review{}, g.reviews[c.ID]...)}
	last, rejected := Review{}, false
	for _, r := range e.Reviews {
		if r.Decision != Comment {
			last, rejected = r, rejected || r.Decision == Reject
		}
	}
	switch {
	case last.Decision == Reject:
		e.ReviewStatus = Rejected
	case last.Decision == Defer:
		e.ReviewStatus = Deferred
	case last.Decision != Approve:
	case last.Text != c.Claim:
		e.Lapsed = "the claim's text changed"
	case !unchanged(last.Code):
		e.Lapsed = "the code changed"
	default:
		e.ReviewStatus = Approved
	}
	// Tier 3 passes by default, so only an approval that holds may lift its rejection.
	if rejected && c.Tier == stated && e.ReviewStatus != Approved {
		e.ReviewStatus = Rejected
	}
	passes := e.ReviewStatus == Approved || !e.ReviewRequired && e.ReviewStatus != Rejected
	e.Served = g.err == nil && e.LifecycleStatus == active && passes
	return e
}
