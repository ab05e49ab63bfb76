package claims

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
)

// The logs. Each holds one JSON object a line, and is only ever appended to.
const (
	ClaimsPath  = artefacts.Dir + "/claims.jsonl"
	ReviewsPath = artefacts.Dir + "/reviews.jsonl"
)

const mendLine = "mend the line, or restore it from git"

// Decision is what a reviewer did.
type Decision string

// The decisions.
const (
	Comment Decision = "comment"
	Approve Decision = "approve"
	Defer   Decision = "defer"
	Reject  Decision = "reject"
)

// decisions is in order of weight: of two made at the same instant, the later here counts.
var decisions = []Decision{Comment, Approve, Defer, Reject}

// Review is one line of the reviews log. It repeats the claim, so that a diff of the log can be read alone.
type Review struct {
	Format   int       `json:"format"`
	At       time.Time `json:"at"`
	ID       string    `json:"id"`
	Decision Decision  `json:"decision"`
	Reason   string    `json:"reason"`
	Symbol   string    `json:"symbol"`
	Kind     string    `json:"kind"`
	Text     string    `json:"claim"`
	Code     *binding  `json:"code,omitempty"` // of an approval
}

// addition is one line of the claims log.
type addition struct {
	Format int       `json:"format"`
	At     time.Time `json:"at"`
	ID     string    `json:"id"`
	Symbol string    `json:"symbol"`
	Text   string    `json:"claim"`
}

func (g *Gate) readReviews(repo *artefacts.Repo) error {
	reviews, err := artefacts.ReadLog(repo, ReviewsPath, mendLine, func(r *Review, _ int) string {
		r.Reason, r.Text = oneLine(r.Reason), oneLine(r.Text)
		switch {
		case !isID(r.ID) || r.At.IsZero() || slices.Contains([]string{r.Reason, r.Symbol, r.Text}, ""):
			return "this review lacks its id, time, reason, symbol or claim"
		case !slices.Contains(decisions, r.Decision):
			return "this review's decision is not approve, reject, defer or comment"
		case r.Decision == Approve && (r.Code == nil || r.Code.Lines < 1):
			return "this approval does not say what code it covers"
		}
		return ""
	})
	slices.SortStableFunc(reviews, func(a, b Review) int {
		return cmp.Or(a.At.Compare(b.At), slices.Index(decisions, a.Decision)-slices.Index(decisions, b.Decision))
	})
	for _, r := range reviews {
		g.reviews[r.ID] = append(g.reviews[r.ID], r)
	}
	return err
}

func (g *Gate) readAdditions(repo *artefacts.Repo) error {
	additions, err := artefacts.ReadLog(repo, ClaimsPath, mendLine, func(a *addition, _ int) string {
		a.Text = oneLine(a.Text)
		if !isID(a.ID) || a.At.IsZero() || a.Symbol == "" || a.Text == "" {
			return "this claim lacks its id, time, symbol or text"
		}
		return ""
	})
	slices.SortFunc(additions, func(a, b addition) int {
		return cmp.Or(a.At.Compare(b.At), strings.Compare(a.ID, b.ID), strings.Compare(a.Text, b.Text))
	})
	// Two branches may add the same claim; the newer line stands.
	newest := map[string]int{}
	for i, a := range additions {
		newest[a.ID] = i
	}
	for i, a := range additions {
		if newest[a.ID] == i {
			g.added[a.Symbol] = append(g.added[a.Symbol], a)
		}
	}
	return err
}

// isID is strict, because a rejection under a mangled id would silently not count.
func isID(id string) bool {
	digits, ok := strings.CutPrefix(id, "c-")
	return ok && len(id) == len(claimID("", "", "")) && strings.Trim(digits, "0123456789abcdef") == ""
}
