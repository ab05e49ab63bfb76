package check

import (
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// foreign matches a file that is archived, is a pattern for skills, or is in a host's folder
// that lies deeper than projects do, and so belongs to a test's or a demonstration's.
var foreign = lazy.Compile(`(^|/)[._]?archived?/|/skills/(.+/)?(_[^/]*|template|[^/]+/(assets|examples|templates)(/.+)?)/SKILL\.md$|^([^./][^/]*/){4,}\.`)

// foldForeign makes one warning of the findings in each file that describes another project. Only the file's place says so.
// A secret is a secret anywhere, and whoever names the file gets each finding.
func (r *run) foldForeign(findings []Finding) (kept []Finding) {
	counts, places := map[string]int{}, map[string]int{}
	for _, f := range findings {
		if f.Rule == "secret" || !foreign.MatchString(f.Path) {
			kept = append(kept, f)
			continue
		}
		f.Severity = Warning
		if counts[f.Path]++; counts[f.Path] == 1 || slices.ContainsFunc(r.opts.Paths, func(p string) bool { return strings.HasPrefix(f.Path, p) }) {
			places[f.Path], kept = len(kept), append(kept, f)
			continue
		}
		kept[places[f.Path]] = Finding{Rule: "path", Severity: Warning, Path: f.Path, Line: 1, Subject: f.Path,
			Message:    fmt.Sprintf("it has %s, but its place says that it describes another project", artefacts.Count(counts[f.Path], "finding")),
			Suggestion: `run check on this file to see them, or list it under "ignore" in ` + artefacts.ConfigPath}
	}
	return kept
}
