package check

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var (
	homePath = lazy.Compile(`/Users/([\w.-]+)/([\w./-]*\w)`)
	anyone   = setOf(`you me user username name dev developer runner alice bob john jane`)
)

// verifyHomePaths warns of a path that reaches a file of this repository through its writer's home folder.
func verifyHomePaths(d *document) {
	if !strings.Contains(d.text, "/Users/") {
		return
	}
	for _, at := range homePath.FindAllStringSubmatchIndex(d.text, -1) {
		whole, user, tail := d.text[at[0]:at[1]], d.text[at[2]:at[3]], d.text[at[4]:at[5]]
		if around := d.contextAt(at[0]); len(whole) > maxPath || anyone[strings.ToLower(user)] || around.negated || around.example {
			continue
		}
		// The checkout's folder comes first, and a tail of one name may match by chance.
		for _, tail, _ = strings.Cut(tail, "/"); strings.Contains(tail, "/"); _, tail, _ = strings.Cut(tail, "/") {
			if d.tree.Has(tail) || d.tree.HasDir(tail) {
				d.reading().judged[at[0]] = true
				d.checked("path")
				d.report(Finding{Rule: "path", Severity: Warning, Subject: whole, Message: whole + " is on one person's machine only", Suggestion: tail}, at[0])
				break
			}
		}
	}
}
