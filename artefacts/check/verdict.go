package check

import (
	"slices"

	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
)

// evidence is all that decides how much it matters that a reference does not resolve.
// It comes from the reference, its own sentence and the trees, and from nothing else in the text.
type evidence struct {
	ref.Fault
	cue     ref.Cue
	inRule  bool // the text describes this repository, where a skill or a persona may be written for any
	unseen  bool // git ignores its place, or that is in a submodule or a build's output
	loose   bool
	named   bool // an earlier commit had it, and the instruction named it then
	excused bool // its sentence has changed since, and holds a cue
}

// A verdict is one row of the table that docs/check-rules.md prints.
type verdict struct {
	reason, severity string // both empty if nothing is reported
	when             string
	holds            func(evidence) bool
}

// verdicts is in order: the first row that holds decides.
var verdicts = []verdict{
	{"", "", "git ignores its place, or that is in a submodule or a build's output",
		func(e evidence) bool { return e.unseen }},
	{"removed", Error, "it resolved at an earlier commit, when the instruction already named it; unless its sentence was reworded since and holds a cue",
		func(e evidence) bool { return e.named && !e.excused }},
	{"", "", "it is a placeholder, an earlier command makes it, or it is found when read loosely",
		func(e evidence) bool { return e.Placeholder || e.Made || e.loose }},
	{"unresolved", Error, "its syntax says that it must exist: a link, an anchor, an import or a scope",
		func(e evidence) bool { return e.Declared }},
	{"", "", "its sentence says that it is gone, forbidden, elsewhere or an example",
		func(e evidence) bool { return e.cue == ref.Disowned }},
	{"unresolved", Error, "it is in a rule, and is a task, selector or member whose list is complete, or a version that the manifests exclude",
		func(e evidence) bool { return e.inRule && e.Unlisted }},
	{"", "", "its sentence says that it is to be made, or is optional",
		func(e evidence) bool { return e.cue == ref.Deferred }},
	{"missing", Error, "it is a path with a folder, set as code in a rule, and its parent folder exists or did",
		func(e evidence) bool { return e.inRule && e.InParent }},
	{"moved", Error, "it is a file with a folder, set as code in a rule, and one file elsewhere has or had its name",
		func(e evidence) bool { return e.inRule && e.Namesake }},
	{"doubtful", Warning, "it is a path in a rule or a file set as code, and its first folder exists or did; something like it exists; or its list is complete",
		func(e evidence) bool { return e.Near || e.Unlisted }},
}

// decide returns the zero verdict if no row holds.
func decide(e evidence) verdict {
	if i := slices.IndexFunc(verdicts, func(v verdict) bool { return v.holds(e) }); i >= 0 {
		return verdicts[i]
	}
	return verdict{}
}
