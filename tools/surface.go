package tools

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

const (
	maxSurface       = 2400 // bytes of the short form, its envelope included
	maxSurfaceString = 200  // one string in it
	surfaceItems     = 10   // the length of each list in the long form
)

type surfaceArgs struct {
	detailed
	freshness
}

func (a surfaceArgs) window() window {
	if a.Detail {
		return window{form: long, limit: surfaceItems}
	}
	return window{form: brief}
}

// Each part is its tool's result, a Missing, or a damaged. The most important come first.
type surfaceResult struct {
	Present      bool `json:"present" doc:"false only when there is no repository"`
	Proposals    any  `json:"proposals" doc:"each part has the shape of its tool's analysis"`
	ContextGaps  any  `json:"context_gaps"`
	Drift        any  `json:"drift"`
	Conformance  any  `json:"conformance" doc:"only the dimensions of the checks that are shown"`
	Remediations any  `json:"remediations"`
	Eval         any  `json:"eval"`
}

// damaged stands in for a part of surface whose own tool would fail.
type damaged struct {
	Present bool   `json:"present"`
	Error   string `json:"error"`
}

// shares is how many items surface shows of each list.
type shares struct{ proposals, gaps, drift, checks, plans, regressions int }

// briefShares are tried in turn, until the answer fits.
var briefShares = []shares{
	{3, 3, 3, 3, 3, 3},
	{3, 1, 2, 1, 1, 2},
	{2, 1, 1, 1, 0, 1},
	{2, 1, 1, 0, 0, 1},
	{1, 1, 1, 0, 0, 1},
	{1, 0, 0, 0, 0, 0},
	{},
}

func surface(req *Request, args surfaceArgs) (result surfaceResult, g Guidance, _ error) {
	if args.Detail {
		const n = surfaceItems
		result, g = gatherSurface(req, args, shares{n, n, n, n, n, n})
		return result, g, nil
	}
	for _, s := range briefShares {
		result, g = gatherSurface(req, args, s)
		result = cutStrings(result, maxSurfaceString)
		// A digest for each part would take a third of the answer.
		req.sources = req.sources[:min(len(req.sources), 1)]
		g.Next = append(g.Next[:min(len(g.Next), 2)], "For a whole list, call the tool of that part's name.")
		if len(encode(Result{result, g, provenance{Sources: req.sources}})) <= maxSurface {
			break
		}
	}
	return result, g, nil
}

func gatherSurface(req *Request, args surfaceArgs, s shares) (surfaceResult, Guidance) {
	var clauses, next []string
	show := func(items int) *Request {
		req.window.limit, req.window.none = items, items == 0
		return req
	}
	part := func(result any, g Guidance, err error) any {
		if result, g, err = missingAsResult(result, g, err); err != nil {
			result = damaged{Error: artefacts.ErrorText(err)}
			g = Guidance{Summary: "One part could not be read.", Next: []string{"Tell the user each part's error, which names the remedy."}}
		}
		// Each summary starts with our own words, so its first character is one byte.
		clause := strings.ToLower(g.Summary[:1]) + strings.TrimSuffix(g.Summary[1:], ".")
		clauses = appendNew(clauses, cutString(clause, maxSurfaceString))
		for _, step := range g.Next {
			if args.Detail || !strings.Contains(step, "offset:") && step != callProposals {
				next = appendNew(next, step)
			}
		}
		return result
	}
	report := reportArgs{freshness: args.freshness}
	result := surfaceResult{
		Present:      req.reg.repo != nil,
		Proposals:    part(proposals(show(s.proposals), report)),
		ContextGaps:  part(contextGaps(show(s.gaps), report)),
		Drift:        part(drift(show(s.drift), paging{})),
		Conformance:  part(shownDimensions(conformance(show(s.checks), report))),
		Remediations: part(remediations(show(s.plans), report)),
		Eval:         part(eval(show(s.regressions), evalArgs{})),
	}
	return result, Guidance{Summary: "In short: " + strings.Join(clauses, "; ") + ".", Cite: citeEvidence, Next: next}
}

// shownDimensions drops those that would say "fail" beside no failed check.
func shownDimensions(c conformanceResult, g Guidance, err error) (conformanceResult, Guidance, error) {
	c.Dimensions = slices.DeleteFunc(c.Dimensions, func(d dimension) bool { return len(d.Checks) == 0 })
	return c, g, err
}
