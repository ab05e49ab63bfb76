package tools

import (
	"fmt"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/find"
	"cortexbuild.local/cortexbuild/artefacts/code/query"
)

// shownTestFiles is how many a default answer lists.
const shownTestFiles = 5

// toRun is embedded in an answer that says which tests to run.
type toRun struct {
	TestFiles      []find.TestFile `json:"test_files" doc:"best first"`
	TestFilesTotal int             `json:"test_files_total" usual:"0"`
}

// ToRun returns the test files that the answer lists, and how many there are.
func (r toRun) ToRun() ([]find.TestFile, int) { return r.TestFiles, r.TestFilesTotal }

// beyondGraph keeps a count of no tests from being read as nothing to run.
func (r toRun) beyondGraph(tests int) string {
	if tests > 0 || r.TestFilesTotal == 0 {
		return ""
	}
	return ", with " + artefacts.Count(r.TestFilesTotal, "test file") + " to run all the same"
}

// changeTo is a change that might be made to a symbol.
func changeTo(s query.Symbol) find.Change {
	return find.Change{Paths: []string{s.Path}, Words: s.Name}
}

func (l *lookup) testFiles(impact query.Impact, c find.Change) toRun {
	c.Reach, c.Users = impact.Reach, l.Users(c.Paths)
	most := shownTestFiles
	if l.req.window.form == long {
		most = maxItems
	}
	files, total := l.req.reg.code.text.Tests(l.scope(), c, most)
	return toRun{orEmpty(files), total}
}

// TestsResult is the answer of code_tests_for_symbol.
type TestsResult struct {
	about
	Tests []query.Dependant `json:"tests" doc:"nearest first"`
	toRun
	mentioned
	page
}

func testsFor(l *lookup, args symbolArgs) (TestsResult, Guidance) {
	n, a, g := l.find(args.ID)
	r := TestsResult{about: a, Tests: []query.Dependant{}, toRun: toRun{TestFiles: []find.TestFile{}}, mentioned: noMentions()}
	if a.Symbol == nil {
		return r, g
	}
	impact := l.Impact(0, n)
	r.mentioned, r.toRun = l.mentionsOf(n), l.testFiles(impact, changeTo(*a.Symbol))
	r.Tests, r.page = pageOf(l, impact.Tests, maxItems, r)
	summary := fmt.Sprintf("%s is reached by %s%s%s", a.name(), artefacts.Count(r.Total, "test"), r.beyondGraph(r.Total), r.qualify(r.Total))
	return r, l.guide(summary, r.more("code_tests_for_symbol")...)
}
