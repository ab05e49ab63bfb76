package assess

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
	"cortexbuild.local/cortexbuild/artefacts/rules"
)

// instructedDirs returns the folders with instructions of their own: a nested
// file, or a rule whose glob starts there. "**/*.go" is about no folder.
func instructedDirs(f *facts) map[string]bool {
	dirs, packages := map[string]bool{}, slices.Sorted(slices.Values(f.packageDirs()))
	for _, file := range f.files {
		if !file.Kind.IsRule() || !f.reader.Says(file.Path) {
			continue
		}
		dirs[file.Home()] = true
		globs, _ := rules.Scope(f.repo, file) // bad front matter is a finding of its own
		for _, pattern := range globs {
			for _, pattern := range glob.Expand(pattern) {
				for _, dir := range packagesOf(pattern, packages) {
					dirs[dir] = true
				}
			}
		}
	}
	return dirs
}

// packagesOf returns those of the sorted folders that a glob starts in.
func packagesOf(pattern string, dirs []string) []string {
	pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
	parts := strings.Split(pattern, "/")
	if len(parts) < 2 || strings.HasPrefix(pattern, "*") {
		return nil
	}
	// Only a folder that begins with the text before the first wildcard, or lies above that, can match.
	fixed := pattern[:strings.IndexAny(pattern+"*", `*?[\`)]
	var near []string
	for i, _ := slices.BinarySearch(dirs, fixed); i < len(dirs) && strings.HasPrefix(dirs[i], fixed); i++ {
		near = append(near, dirs[i])
	}
	for dir := path.Dir(fixed); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if _, ok := slices.BinarySearch(dirs, dir); ok {
			near = append(near, dir)
		}
	}
	return slices.DeleteFunc(near, func(dir string) bool {
		depth := min(strings.Count(dir, "/")+1, len(parts))
		return !glob.Match(strings.Join(parts[:depth], "/"), dir)
	})
}
