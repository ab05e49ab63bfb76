package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

// verifiers each test one kind of claim that an instruction makes.
var verifiers = []func(*document){
	verifyGlobs,
	verifyHomePaths,
	verifyCommands,
	verifyPaths,
	verifyListings,
	verifyLinks,
	verifySymbols,
}

// verify tests one document. A long one, most of whose links lead nowhere near a file of this repository,
// was likely written for another place, as a library's manual is: nothing in it is then certain.
func (d *document) verify() {
	const several, many = 4, 10
	from := len(d.result.Findings)
	if d.installed() {
		verifyLinks(d)
	} else {
		for _, verify := range verifiers {
			verify(d)
		}
	}
	targets := len(slices.Compact(slices.Sorted(slices.Values(d.strayLinks))))
	if d.brief() || targets < several || 2*len(d.strayLinks) <= d.links {
		return
	}
	for i := from; i < len(d.result.Findings); i++ {
		d.result.Findings[i].Severity = Warning
	}
	if targets >= many && len(d.opts.Paths) == 0 {
		d.result.Findings = append(d.result.Findings[:from], Finding{Rule: "link", Severity: Warning, Path: d.Path, Line: 1, Subject: d.Path,
			Message:    fmt.Sprintf("%d of this file's links lead nowhere, so its text may be another project's", targets),
			Suggestion: "run check on this file to see them"})
	}
}

// verify tests the documents, those of one folder together. Where a folder that is no
// package has instructions of which many lead nowhere, they were likely copied from
// another project, as into an archive: one warning then stands for all of its findings.
func (r *run) verify(documents []*document) {
	const many = 10
	byHome := map[string][]*document{}
	for _, d := range documents {
		byHome[d.home] = append(byHome[d.home], d)
	}
	references := func() int { return r.result.Checked["path"] + r.result.Checked["link"] + r.result.Checked["command"] }
	for _, home := range slices.Sorted(maps.Keys(byHome)) {
		from, before := len(r.result.Findings), references()
		for _, d := range byHome[home] {
			d.verify()
		}
		// Warnings are left out, as they depend on the clone's history. What has a new place here is this project's.
		found := r.result.Findings[from:]
		dead := len(slices.DeleteFunc(slices.Clone(found), func(f Finding) bool { return f.Severity == Warning || f.Replacement != "" }))
		all := references() - before - (len(found) - dead)
		if named := len(r.opts.Paths) > 0; named || home == "." || dead < many || 3*dead < all || r.inPackage(home) {
			continue
		}
		r.result.Findings = append(r.result.Findings[:from], Finding{Rule: "path", Severity: Warning, Path: byHome[home][0].Path, Line: 1, Subject: home + "/",
			Message:    fmt.Sprintf("%d references in the instructions under %s/ lead nowhere, so they may be another project's", dead, home),
			Suggestion: "run check on that folder to see them, or list it under \"ignore\" in .cortexbuild/config.json"})
	}
}

var (
	skillTemplate = lazy.Compile(`/skills/(.+/)?(_[^/]*|template|[^/]+/(assets|examples|templates)(/.+)?)/SKILL\.md$`)
	inArchive     = lazy.Compile(`(^|/)[._]?archived?/`)
)

// mayBeSample reports whether a file is archived, is a pattern for skills, or is in a host's folder that
// lies deeper than projects do, and so may belong to a test's or a demonstration's.
func mayBeSample(name string) bool {
	const deepest = 3 // folders
	home, _, nested := strings.Cut(name, "/.")
	return nested && strings.Count(home, "/") >= deepest || skillTemplate.MatchString(name) || inArchive.MatchString(name)
}

func (r *run) inPackage(dir string) bool {
	return slices.ContainsFunc(r.project().Packages, func(p project.Package) bool { return p.Dir != "." && within([]string{p.Dir}, dir) })
}
