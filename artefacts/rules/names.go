package rules

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

// checkCase fails if a job would make a file or folder whose name differs from another's only in case.
// Where file systems ignore case, as on macOS and Windows, a clone cannot have both.
func (j *Job) checkCase(repo *artefacts.Repo) error {
	if !slices.ContainsFunc(j.Steps, Step.creates) {
		return nil
	}
	after, listings := repo.With(j.changes), map[string]map[string][]string{}
	spellings := func(name string) []string {
		dir := path.Dir(name)
		if listings[dir] == nil {
			listings[dir] = map[string][]string{}
			entries, _ := after.ReadDir(dir) // the write reports a folder that cannot be read
			for _, e := range entries {
				key := strings.ToLower(e.Name())
				listings[dir][key] = append(listings[dir][key], path.Join(dir, e.Name()))
			}
		}
		return listings[dir][strings.ToLower(path.Base(name))]
	}
	for _, step := range j.Steps {
		for name := step.Path; step.creates() && !repo.Exists(name); name = path.Dir(name) {
			if all := spellings(name); len(all) > 1 {
				other := all[slices.IndexFunc(all, func(other string) bool { return other != name })]
				return &artefacts.Error{Path: name, Cause: "it would differ from " + other + " only in case, and macOS and Windows cannot have both",
					Remedy: `rename one, as with "git mv ` + other + " " + name + `"`}
			}
		}
	}
	return nil
}

func (s Step) creates() bool { return s.old == nil }

// warnOfIgnored says which of a job's files will stay in this clone.
func (j *Job) warnOfIgnored(repo *artefacts.Repo) {
	const shown = 3 // enough to tell which folder
	var names []string
	for _, step := range j.Steps {
		if step.new != nil && repo.Ignored(step.Path, false) {
			names = append(names, step.Path)
		}
	}
	if len(names) == 0 {
		return
	}
	listed := strings.Join(names[:min(shown, len(names))], ", ")
	if len(names) > shown {
		listed += " and " + artefacts.Count(len(names)-shown, "more file")
	}
	j.Warnings = append(j.Warnings, "git ignores "+listed+`, so other clones will lack that text; stop ignoring it, or use "git add --force"`)
}
