package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/code/claims"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/query"
)

// maxClaimsShown keeps a repository's every doc comment from filling the screen. JSON has them all.
const maxClaimsShown = 30

var (
	claimStatuses = []string{claims.Proposed, claims.Approved, claims.Rejected, claims.Deferred}
	claimTiers    = []string{"3", "4"}
)

var codeClaimCommands = &command{
	name:    "claim",
	summary: "Say something about the code, for agents",
	sub: []*command{{
		name:    "add",
		summary: "Add a claim about a symbol; agents get it once it is approved",
		options: []option{
			{"symbol", "ID", "the symbol's id, a name that only it has, or a file"},
			{"text", "TEXT", "the claim, in at most 1,000 characters"},
			jsonOption,
		},
		examples: []string{`cortexbuild code claim add --symbol Store.Get --text "Safe for concurrent use."`},
		run:      addClaim,
	}},
}

var codeReviewCommands = &command{
	name:    "review",
	summary: "Decide which claims about the code reach agents",
	sub: []*command{
		{
			name:    "list",
			summary: "Show the claims, with those that wait for a decision first",
			options: []option{
				{"symbol", "ID", "only those about this symbol, or in this file"},
				{"status", "STATUS", "only those that are proposed, approved, rejected or deferred"},
				{"tier", "TIER", "only tier 3 (what the code says) or 4 (interpretations)"},
				{"all", "", "show more than the first " + strconv.Itoa(maxClaimsShown) + ", as --json does"},
				jsonOption,
			},
			examples: []string{"cortexbuild code review list --tier 4", "cortexbuild code review list --symbol store/db.go --json"},
			run:      listClaims,
		},
		decisionCommand(claims.Approve, "Let agents have a claim, until its text or its code changes", "Checked against the tests."),
		decisionCommand(claims.Reject, "Withhold a claim from agents", "The comment is out of date."),
		decisionCommand(claims.Defer, "Put off the decision; a withheld claim stays withheld", "After the rewrite."),
		decisionCommand(claims.Comment, "Add a remark, which changes nothing", "Does this hold on Windows?"),
	},
}

func decisionCommand(decision claims.Decision, summary, example string) *command {
	return &command{
		name:     string(decision),
		summary:  summary,
		args:     "ID",
		options:  []option{{"reason", "TEXT", "why; required"}, jsonOption},
		examples: []string{"cortexbuild code review " + string(decision) + ` c-5d41402abc4b --reason "` + example + `"`},
		run:      func(c *call) error { return decideClaim(c, decision) },
	}
}

func addClaim(c *call) error {
	if c.flag("symbol") == "" || strings.TrimSpace(c.flag("text")) == "" {
		return usagef("a claim needs --symbol ID and --text TEXT")
	}
	w, bundle, err := c.writerAndBundle()
	if err != nil {
		return err
	}
	file, symbol, err := query.New(bundle, nil).Subject(c.flag("symbol"))
	if err != nil {
		return err
	}
	entry, err := claims.Add(w, file, symbol, c.flag("text"), time.Now())
	if err != nil {
		return err
	}
	if err := c.printClaims([]claims.Entry{entry}); err != nil || c.on("json") || entry.Served {
		return err
	}
	c.printf("Agents get it after: cortexbuild code review approve %s --reason TEXT\n", entry.ID)
	return nil
}

func decideClaim(c *call, decision claims.Decision) error {
	if strings.TrimSpace(c.flag("reason")) == "" {
		return usagef("a review needs --reason TEXT")
	}
	w, bundle, err := c.writerAndBundle()
	if err != nil {
		return err
	}
	entries, err := claims.List(w.Repo, bundle.Files)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(entries, func(e claims.Entry) bool { return e.ID == c.args[0] })
	if i < 0 {
		return fmt.Errorf(`no claim has the id %q; "cortexbuild code review list" shows them`, c.args[0])
	}
	entry, err := claims.Decide(w, entries[i], decision, c.flag("reason"), time.Now())
	if err != nil {
		return err
	}
	return c.printClaims([]claims.Entry{entry})
}

func (c *call) writerAndBundle() (*artefacts.Writer, *code.Bundle, error) {
	_, bundle, err := c.currentBundle()
	if err != nil {
		return nil, nil, err
	}
	w, err := c.writer()
	return w, bundle, err
}

// currentBundle returns the code as it is now. It writes nothing.
func (c *call) currentBundle() (*artefacts.Repo, *code.Bundle, error) {
	repo, err := c.repo()
	if err != nil {
		return nil, nil, err
	}
	defer clearProgress(c)
	bundle, err := code.NewLive(repo).Bundle(c.ctx, 0, progressLine(c))
	return repo, bundle, err
}

func listClaims(c *call) error {
	filter := claims.Filter{Status: c.flag("status")}
	if c.on("status") && !slices.Contains(claimStatuses, filter.Status) {
		return usagef("--status is proposed, approved, rejected or deferred, not %q", filter.Status)
	}
	if c.on("tier") && !slices.Contains(claimTiers, c.flag("tier")) {
		return usagef("--tier is 3 or 4, not %q", c.flag("tier"))
	}
	filter.Tier, _ = strconv.Atoi(c.flag("tier")) // 0 if it is not given
	repo, bundle, err := c.currentBundle()
	if err != nil {
		return err
	}
	if c.on("symbol") {
		file, symbol, err := query.New(bundle, nil).Subject(c.flag("symbol"))
		if err != nil {
			return err
		}
		filter.About = file.Path
		if symbol != nil {
			filter.About = graph.ID(file.Path, symbol.Key)
		}
	}
	entries, err := claims.List(repo, bundle.Files)
	if err != nil {
		return err
	}
	return c.printClaims(filter.Select(entries))
}

func (c *call) printClaims(entries []claims.Entry) error {
	if c.on("json") {
		return c.printJSON(struct {
			Claims []claims.Entry `json:"claims"`
		}{entries})
	}
	if len(entries) == 0 {
		c.printf("No claims.\n")
	}
	for i, e := range entries {
		if i == maxClaimsShown && !c.on("all") {
			c.printf("and %d more; narrow with --symbol, --status or --tier, or pass --all\n", len(entries)-i)
			break
		}
		state, place := "withheld", e.LifecycleStatus
		if e.Served {
			state = "served"
		}
		if len(e.Evidence) > 0 {
			place = "line " + strconv.Itoa(e.Evidence[0].Line)
		}
		c.printf("%s  tier %d, %s, %s  %s (%s)\n  %s\n", e.ID, e.Tier, e.ReviewStatus, state, e.Symbols[0], place, e.Claim.Claim)
		for _, r := range e.Reviews {
			c.printf("  %s %s: %s\n", r.At.UTC().Format(time.DateOnly), r.Decision, r.Reason)
		}
		if e.Lapsed != "" {
			c.printf("  The approval lapsed: %s.\n", e.Lapsed)
		}
	}
	return nil
}
