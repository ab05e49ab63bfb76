package assess

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

// matching returns the files that a sign's glob names, from each of dirs.
func (f *facts) matching(files string, dirs ...string) []string {
	var names []string
	for _, pattern := range glob.Expand(strings.ToLower(files)) {
		folder, base := path.Split(pattern)
		for _, dir := range dirs {
			for _, name := range f.folders[path.Join(strings.ToLower(dir), folder)] {
				if ok, _ := path.Match(base, strings.ToLower(path.Base(name))); ok {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

// find returns the first place in dirs that shows one of the signs.
func (f *facts) find(signs []sign, dirs ...string) (artefacts.Evidence, bool) {
	for _, s := range signs {
		for _, name := range f.matching(s.files, dirs...) {
			if line := lineHolding(f.read(name), s.holds); line > 0 {
				return artefacts.Evidence{Path: name, Line: line}, true
			}
		}
	}
	return artefacts.Evidence{}, false
}

// lineHolding returns the number of the first line that matches and is not a
// comment, or 0. With no pattern a comment will do, as it does in a template.
func lineHolding(text, pattern string) int {
	holds := lazy.Compile(pattern)
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		comment := strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "<!--")
		if line != "" && (pattern == "" || !comment && holds.MatchString(line)) {
			return i + 1
		}
	}
	return 0
}

// present makes a check that passes when the root shows one of the signs.
func present(what string, signs []sign) func(*facts) Check {
	return func(f *facts) Check { return f.shown(what, signs, ".") }
}

// shown passes at the first of the signs in dirs, and otherwise says where it looked.
func (f *facts) shown(what string, signs []sign, dirs ...string) Check {
	if at, ok := f.find(signs, dirs...); ok {
		return passed(fmt.Sprintf("%s shows the %s.", at.Path, what), at)
	}
	c := failed("Found no " + what + ".")
	for _, s := range signs {
		c.LookedFor = append(c.LookedFor, glob.Expand(s.files)[0])
		if names := f.matching(s.files, "."); len(names) > 0 && !slices.Contains(c.Evidence, firstLines(names[0])[0]) {
			c.Evidence = append(c.Evidence, firstLines(names[0])...) // there, but empty or silent on the matter
		}
	}
	c.LookedFor = slices.Compact(c.LookedFor)
	return c
}

// forCode leaves a check undecided in a project whose tools are not known.
func forCode(run func(*facts) Check) func(*facts) Check {
	return func(f *facts) Check {
		if len(f.units) == 0 {
			return undecided(f.identity())
		}
		return run(f)
	}
}

// configured makes a check that passes when the main ecosystem shows one of
// the signs, or when a task or a CI step has the purpose, if one is given.
func configured(what, purpose string, signs []sign) func(*facts) Check {
	return forCode(func(f *facts) Check {
		own := slices.DeleteFunc(slices.Clone(signs), func(s sign) bool {
			return s.ecosystem != "" && s.ecosystem != f.ecosystem()
		})
		c := f.shown(what, own, f.packageDirs()...)
		if purpose == project.Typecheck && slices.Contains(typed, f.ecosystem()) {
			return passed("The compiler checks types.", f.mainManifest()...)
		}
		if c.Status == Pass {
			return c
		}
		if purpose != "" {
			c = f.runBy(what, purpose, c)
		}
		if len(c.Evidence) == 0 && c.Status == Fail {
			c.Evidence = f.mainManifest()
		}
		return c
	})
}

// runBy passes if a task or a CI step has the purpose. It fails as given only if none is even named for it.
func (f *facts) runBy(what, purpose string, failure Check) Check {
	for _, task := range f.project.Tasks {
		if !f.ours(task.Dir, task.Ecosystem()) {
			continue
		}
		if effect := f.project.Follow(task.Body, task.Dir); effect.Does(purpose) {
			return passed(fmt.Sprintf("The task %s runs the %s.", task.Name, what), task.At)
		}
	}
	if at, ok := f.ciStep(false, func(e project.Effect) bool { return e.Does(purpose) }); ok {
		return passed("CI runs the "+what+".", at)
	}
	if c, ok := f.command(purpose); ok && !c.Default {
		return undecided(fmt.Sprintf("`%s` may run a %s, but cannot be followed.", c.Run, what), c.At)
	}
	if at, ok := f.ciStep(false, func(e project.Effect) bool { return e.Suggests(purpose) }); ok {
		return undecided("A CI step may run a "+what+", but cannot be followed.", at)
	}
	return failure
}

// packageDirs returns the root and the folder of every unit, shallowest first.
func (f *facts) packageDirs() []string {
	dirs := []string{"."}
	for _, u := range f.units {
		dirs = append(dirs, u.Dir)
	}
	dirs = slices.Compact(slices.Sorted(slices.Values(dirs)))
	depth := func(dir string) int { return strings.Count(path.Join("/root", dir), "/") }
	slices.SortStableFunc(dirs, func(a, b string) int { return depth(a) - depth(b) })
	return dirs
}
