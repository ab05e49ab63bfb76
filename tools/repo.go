package tools

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

// repoTools is the toolset that says how a repository stands.
func repoTools() []*Tool {
	read := readTools("repo")
	return []*Tool{
		Define(read("surface", "Repository overview",
			"Start here: how this repository stands for coding agents. Conformance, context gaps, drift, proposals, remediations and evals, each in short form."), surface),
		Define(read("conformance", "Conformance",
			"How ready this repository is for coding agents: score, level, and each check with its evidence and fix. Failed checks come first."), conformance),
		Define(read("context_gaps", "Context gaps",
			"Build, test and lint commands and packages that this repository has but its agent instructions leave out."), contextGaps),
		Define(read("drift", "Instruction drift",
			"Instruction files (AGENTS.md, CLAUDE.md, Cursor and Copilot rules) that are out of sync with their sources. detail adds diffs."), drift),
		Define(read("proposals", "Proposals",
			"Ranked tasks that would help agents most here, each with its evidence and the persona to hand it to."), proposals),
		Define(read("remediations", "Remediation plans",
			"Ready diffs for the fixes that follow from facts. Applies nothing."), remediations),
		Define(read("eval", "Eval results",
			"The latest recorded eval run: its score, the change since the run before, and cases that newly fail."), eval),
	}
}

// surfaceItems is the length of each list in the long form of surface.
const surfaceItems = 10

type surfaceArgs struct {
	Detail bool `json:"detail" doc:"Long form"`
	freshness
}

func (a surfaceArgs) window() window {
	if a.Detail {
		return window{form: long, limit: surfaceItems}
	}
	return window{form: brief}
}

// Each part is its tool's result, a Missing, or a damaged.
type surfaceResult struct {
	Present      bool `json:"present" doc:"false only when there is no repository"`
	Conformance  any  `json:"conformance" doc:"each part has the shape of its tool's analysis"`
	ContextGaps  any  `json:"context_gaps"`
	Drift        any  `json:"drift"`
	Proposals    any  `json:"proposals"`
	Remediations any  `json:"remediations"`
	Eval         any  `json:"eval"`
}

// damaged stands in for a part of surface whose own tool would fail.
type damaged struct {
	Present bool   `json:"present"`
	Error   string `json:"error"`
}

func surface(req *Request, args surfaceArgs) (surfaceResult, Guidance, error) {
	var clauses, next []string
	part := func(result any, g Guidance, err error) any {
		if result, g, err = missingAsResult(result, g, err); err != nil {
			result = damaged{Error: artefacts.ErrorText(err)}
			g = Guidance{Summary: "One part could not be read.", Next: []string{"Tell the user each part's error, which names the remedy."}}
		}
		// Each summary starts with our own words, so its first character is one byte.
		clauses = appendNew(clauses, strings.ToLower(g.Summary[:1])+strings.TrimSuffix(g.Summary[1:], "."))
		next = appendNew(next, g.Next...)
		return result
	}
	report := reportArgs{freshness: args.freshness}
	result := surfaceResult{
		Present:      req.reg.repo != nil,
		Conformance:  part(conformance(req, report)),
		ContextGaps:  part(contextGaps(req, report)),
		Drift:        part(drift(req, paging{})),
		Proposals:    part(proposals(req, report)),
		Remediations: part(remediations(req, report)),
		Eval:         part(eval(req, evalArgs{})),
	}
	return result, Guidance{Summary: "In short: " + strings.Join(clauses, "; ") + ".", Cite: citeEvidence, Next: next}, nil
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
