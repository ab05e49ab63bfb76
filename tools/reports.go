package tools

import (
	"fmt"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/assess"
)

var (
	gapsReport         = newReport(assess.GapsPath, func(r *assess.Reports) assess.Gaps { return r.Gaps })
	proposalsReport    = newReport(assess.ProposalsPath, func(r *assess.Reports) assess.Proposals { return r.Proposals })
	remediationsReport = newReport(assess.RemediationsPath, func(r *assess.Reports) assess.Remediations { return r.Remediations })
)

const callProposals = "Call proposals for what to fix first."

type gapsResult struct {
	reportState
	Score int   `json:"score" doc:"0 to 100"`
	Gaps  []gap `json:"gaps" doc:"most important first"`
	page
}

type gap struct {
	ID      string `json:"id"`
	Kind    string `json:"kind" doc:"untrue (do not follow the cited line), command, package-manager or package"`
	Message string `json:"message"`
	cited
	Fix string `json:"fix"`
}

func contextGaps(req *Request, args reportArgs) (gapsResult, Guidance, error) {
	stored, s, err := gapsReport.read(req, args)
	if err != nil {
		return gapsResult{}, Guidance{}, err
	}
	gaps, p := paginate(req.window, stored.Gaps, func(g assess.Gap) gap {
		return gap{g.ID, g.Kind, g.Message, cite(req.window.form, g.Evidence), g.Fix}
	})
	next := p.more("context_gaps")
	if p.Total > 0 {
		next = append(next, callProposals)
	}
	summary := fmt.Sprintf("The instructions have %s and score %d of 100", artefacts.Count(p.Total, "context gap"), stored.Score)
	return gapsResult{s, stored.Score, gaps, p}, s.guide(summary, next...), nil
}

type proposalsResult struct {
	reportState
	Proposals []proposal `json:"proposals" doc:"most urgent first"`
	page
}

type proposal struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Why      string `json:"why"`
	Task     string `json:"task,omitempty" doc:"the task argument for the persona's prompt; not in surface"`
	Priority int    `json:"priority" doc:"1 is first"`
	cited
	Persona     string `json:"persona"`
	Remediation string `json:"remediation" doc:"the id of the plan that does it, or empty"`
}

func proposals(req *Request, args reportArgs) (proposalsResult, Guidance, error) {
	stored, s, err := proposalsReport.read(req, args)
	if err != nil {
		return proposalsResult{}, Guidance{}, err
	}
	f := req.window.form
	shown, p := paginate(req.window, stored.Proposals, func(p assess.Proposal) proposal {
		if f == brief {
			p.Task = ""
		}
		return proposal{p.ID, p.Title, p.Why, p.Task, p.Priority, cite(f, p.Evidence), p.Persona, p.Remediation}
	})
	summary, next := "Nothing is proposed", p.more("proposals")
	if p.Total > 0 {
		summary = fmt.Sprintf(`The first of %s is "%s"`, artefacts.Count(p.Total, "proposal"), stored.Proposals[0].Title)
		next = append(next, "To act on a proposal, give its task to the prompt that its persona names.")
	}
	return proposalsResult{s, shown, p}, s.guide(summary, next...), nil
}

type remediationsResult struct {
	reportState
	Plans []plan `json:"plans"`
	page
}

type plan struct {
	ID         string `json:"id"`
	Title      string `json:"title"`
	Files      []edit `json:"files"`
	FilesTotal int    `json:"files_total,omitempty" doc:"only when files was cut"`
}

type edit struct {
	Path   string `json:"path"`
	Action string `json:"action" doc:"create or modify"`
	Diff   string `json:"diff,omitempty" doc:"unified, for git apply at the root; not in surface"`
}

func remediations(req *Request, args reportArgs) (remediationsResult, Guidance, error) {
	stored, s, err := remediationsReport.read(req, args)
	if err != nil {
		return remediationsResult{}, Guidance{}, err
	}
	plans, p := paginate(req.window, stored.Plans, func(p assess.Plan) plan { return viewPlan(req.window.form, p) })
	next := p.more("remediations")
	if p.Total > 0 {
		next = append(next, `Ask the user before running "cortexbuild remediate apply ID"; "cortexbuild remediate preview ID" shows its whole diff.`)
	}
	g := s.guide(artefacts.Count(p.Total, "remediation plan")+" can be applied", next...)
	g.Cite = "Cite a plan by its id and the paths that it changes."
	return remediationsResult{s, plans, p}, g, nil
}

func viewPlan(f form, p assess.Plan) plan {
	v := plan{ID: p.ID, Title: p.Title, Files: []edit{}}
	p.Files, v.FilesTotal = nested(f, p.Files)
	for _, e := range p.Files {
		if f == brief {
			e.Diff = ""
		}
		v.Files = append(v.Files, edit{e.Path, e.Action, e.Diff})
	}
	return v
}
