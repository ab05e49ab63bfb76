package tools

import (
	"fmt"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/rules"
)

var driftReport = &source[*rules.Report]{
	cites: []string{artefacts.ConfigPath, rules.LockPath},
	load: func(repo *artefacts.Repo) (*rules.Report, error) {
		report, err := rules.Drift(repo)
		if err == nil && report.Compared == 0 && !report.InSync {
			return nil, errAbsent
		}
		return report, err
	},
}

type driftResult struct {
	Present bool        `json:"present"`
	InSync  bool        `json:"in_sync" doc:"unmanaged files alone leave it true"`
	Files   []fileState `json:"files" doc:"what is not in sync, most urgent first"`
	page
}

type fileState struct {
	Path   string `json:"path"`
	Host   string `json:"host"`
	State  string `json:"state" doc:"conflict, edited, outdated, missing, orphaned or unmanaged"`
	Source string `json:"source"`
	Diff   string `json:"diff,omitempty" doc:"with detail"`
}

var (
	keepEdit  = "Ask the user whether to move the hand-written text into a source; `cortexbuild render --force` would replace it."
	runRender = askToRun("cortexbuild render", "bring the host files up to date")
)

// driftStates is in order of urgency: first those where someone's work could be lost.
var driftStates = []struct{ state, advice string }{
	{rules.Conflict, keepEdit},
	{rules.Edited, keepEdit},
	{rules.Outdated, runRender},
	{rules.Missing, runRender},
	{rules.Orphaned, runRender},
	{rules.Unmanaged, "An unmanaged file has no source in .cortexbuild, so edit it directly."},
}

func drift(req *Request, _ paging) (driftResult, Guidance, error) {
	current := driftReport
	if isShared(req.Context) {
		current = sharedDrift
	}
	report, err := current.require(req, Missing{Artefact: artefacts.ConfigPath, CreateWith: "cortexbuild init",
		subject: "There are no rule sources to compare instruction files with"})
	if err != nil {
		return driftResult{}, Guidance{}, err
	}
	var ordered []rules.FileState
	var next []string
	for _, s := range driftStates {
		for _, f := range report.Files {
			if f.State == s.state {
				ordered, next = append(ordered, f), appendNew(next, s.advice)
			}
		}
	}
	files, p := paginate(req.window, ordered, func(f rules.FileState) fileState {
		if req.window.form != long {
			f.Diff = ""
		}
		return fileState{f.Path, f.Host, f.State, f.Source, f.Diff}
	})
	summary := "Instruction files are in sync with their sources."
	if report.Compared == 0 {
		summary = "Nothing was compared, as there are no rule sources yet."
		next = append(next, "Rules go in .cortexbuild/rules; `cortexbuild render` then writes each host's files.")
	} else if !report.InSync {
		drifted := slices.DeleteFunc(ordered, func(f rules.FileState) bool { return f.State == rules.Unmanaged })
		summary = fmt.Sprintf("There is drift in %s.", artefacts.Count(len(drifted), "instruction file"))
	}
	return driftResult{true, report.InSync, files, p}, Guidance{Summary: summary, Cite: "Cite a file by its path, state and source.", Next: append(p.more("drift"), next...)}, nil
}
