package check

import (
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/history"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/versions"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/parallel"
	"cortexbuild.local/cortexbuild/artefacts/rules"
)

// Broken is the part of Since that an agent can wait for after each step: the references that are now certainly
// untrue. It finds no fault of form, and so need not render the rules. With no such commit, nothing has broken.
func Broken(repo *artefacts.Repo, revision string) ([]Finding, error) {
	clone, index, err := repo.Git()
	if clone == nil {
		return nil, err
	}
	defer clone.Close()
	if _, err := clone.Resolve(revision); err != nil {
		return nil, nil
	}
	tree, err := repo.Walk()
	if err != nil {
		return nil, err
	}
	r, rendered := newRun(repo, tree, nil, Options{}), rules.Rendered(repo)
	// People add lines to a rendered AGENTS.md, so that is read; a rendered rule file is left to its source.
	r.files = slices.DeleteFunc(r.files, func(f instructions.File) bool { return rendered[f.Path] != nil && f.Kind != instructions.Always })
	r.since = true
	today := snapshot.Working(repo, tree, clone, index, nil)
	past := history.Open(repo, tree, clone, today)

	var docs map[string]*document
	both := []func(){func() { err = past.ReadSince(revision) }, func() { docs = r.documents() }}
	parallel.Each(both, func(read func()) { read() })
	if err != nil || len(past.Changed()) == 0 {
		return nil, err
	}
	r.skipVersions = !slices.ContainsFunc(past.Changed(), versions.IsManifest)
	r.verify(docs, today, past)
	all := r.reportable()
	said := map[[2]string]bool{}
	for _, f := range all {
		said[[2]string{f.Path, f.Subject}] = true
	}
	return slices.DeleteFunc(all, func(f Finding) bool {
		inSource := slices.ContainsFunc(rendered[f.Path], func(source string) bool { return said[[2]string{source, f.Subject}] })
		return inSource || f.Reason == "" || f.Reason == "doubtful"
	}), nil
}
