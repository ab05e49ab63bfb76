package instructions

import (
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
)

// DropStubs moves to Unreached the files that a host would get only through a stub. RealPath follows one,
// so that every clone renders and checks alike; but in this clone the host reads it as the text that it is.
func (e *Explanation) DropStubs(repo *artefacts.Repo) {
	dropped := map[string]bool{}
	for _, f := range e.Files {
		stub, target := firstStub(repo, f.Path)
		if stub == "" {
			continue
		}
		dropped[f.Path] = true
		if f.When != OnRequest {
			e.Bytes -= f.Bytes
		}
		why := stub + ` is no link here, but a file that holds the name ` + target + `; clone with "git clone -c core.symlinks=true", or remove it and render`
		e.Unreached = append(e.Unreached, Unreached{Path: f.Path, Line: 1, Why: why})
	}
	e.Files = slices.DeleteFunc(e.Files, func(f Loaded) bool { return dropped[f.Path] })
	e.Twice = slices.DeleteFunc(e.Twice, func(r Repeat) bool { return dropped[r.First.Path] || dropped[r.Second.Path] })
}
