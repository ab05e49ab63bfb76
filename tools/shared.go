package tools

import (
	"path"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/assess"
	"cortexbuild.local/cortexbuild/artefacts/rules"
)

// The callers of a shared server get no text of a file that git does not track. These stand in for assessment and driftReport.
var (
	sharedAssessment = &source[*assess.Reports]{load: assessTracked}
	sharedDrift      = &source[*rules.Report]{load: driftWithTrackedDiffs, cites: driftReport.cites}
)

// withoutUntracked returns the repository as if it lacked the files that git neither tracks nor ignores.
// Those of .cortexbuild/ are there to be served, and a .gitignore must go on hiding what it does.
func withoutUntracked(repo *artefacts.Repo) (*artefacts.Repo, error) {
	tree, err := repo.Walk()
	if err != nil {
		return nil, err
	}
	var removed []artefacts.Change
	for _, name := range tree.Files {
		stays := tree.Tracked(name) || strings.HasPrefix(name, artefacts.Dir+"/") || path.Base(name) == ".gitignore"
		if !stays {
			removed = append(removed, artefacts.Change{Path: name, Remove: true})
		}
	}
	if len(removed) == 0 || !repo.Untracked(removed[0].Path) { // with no git, the walk is the repository
		return repo, nil
	}
	return repo.With(removed), nil
}

func assessTracked(repo *artefacts.Repo) (*assess.Reports, error) {
	tracked, err := withoutUntracked(repo)
	if err != nil {
		return nil, err
	}
	return assess.Run(tracked)
}

// driftWithTrackedDiffs gives each file's true state, but its diff only if no untracked file has a part in that.
func driftWithTrackedDiffs(repo *artefacts.Repo) (*rules.Report, error) {
	report, err := driftReport.load(repo)
	if err != nil {
		return nil, err
	}
	tracked, err := withoutUntracked(repo)
	if err != nil || tracked == repo {
		return report, err
	}
	shareable := map[string]bool{}
	if without, err := rules.Drift(tracked); err == nil {
		for _, f := range without.Files {
			shareable[f.Diff] = true
		}
	}
	for i, f := range report.Files {
		if !shareable[f.Diff] {
			report.Files[i].Diff = ""
		}
	}
	return report, nil
}
