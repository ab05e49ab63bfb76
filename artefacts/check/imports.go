package check

import (
	"path"

	"cortexbuild.local/cortexbuild/artefacts/rules"
)

// importedFiles returns the Markdown files that a host loads only because a rule
// imports them. Each has that rule's kind and host, and is about its folder.
func (r *run) importedFiles() (files []rules.File, homes map[string]string) {
	homes = map[string]string{}
	listed := map[string]bool{}
	for _, f := range r.files {
		listed[f.Path] = true
	}
	// A file that is met again with no more imports left leads to nothing new.
	farthest := map[string]int{}
	var follow func(rule rules.File, name string, left int)
	follow = func(rule rules.File, name string, left int) {
		if left <= farthest[name] {
			return
		}
		farthest[name] = left
		real, _ := r.repo.Resolve(name)
		for _, next := range r.importsOf(real) {
			if !listed[next] && path.Ext(next) == ".md" {
				listed[next], homes[next] = true, homeOf(rule)
				files = append(files, rules.File{Path: next, Host: rule.Host, Kind: rule.Kind})
			}
			follow(rule, next, left-1)
		}
	}
	// The root's rules go first, so that a file which they share with a nested one is about the root.
	for _, nested := range []bool{false, true} {
		for _, f := range r.files {
			if f.Nested == nested && (f.Kind == rules.Always || f.Kind == rules.Scoped) {
				follow(f, f.Path, importHops[f.Host])
			}
		}
	}
	return files, homes
}
