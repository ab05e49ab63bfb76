package assess

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

func testFiles(f *facts) Check {
	var tests []string
	for _, name := range f.tree.Files {
		if isTestCode(name) {
			tests = append(tests, name)
		}
	}
	var untested []unit
	var at []artefacts.Evidence
	for _, u := range f.units {
		if len(u.sources) == 0 {
			continue
		}
		// The manifest stands for the tests, so that adding one changes no report.
		at = append(at, firstLines(u.Manifest)...)
		if !f.holdsTests(u) {
			untested = append(untested, u)
		}
	}
	for i := 0; i < len(tests) && len(untested) > 0; i++ {
		if text := f.peek(tests[i]); strings.TrimSpace(text) != "" {
			untested = slices.DeleteFunc(untested, func(u unit) bool { return exercises(tests[i], text, u) })
		}
	}
	if len(at) == 0 {
		return skipped("No package holds code.")
	}
	var x faults
	clean, shared := passed("Each package with code has tests.", at...), f.sharedTests(tests)
	for _, u := range untested {
		if shared[u.Ecosystem] {
			clean = undecided("Tests outside the packages may cover those that have none.", firstLines(u.Manifest)...)
		} else {
			x.add(u.Manifest, firstLines(u.Manifest)...)
		}
	}
	c := x.or("Found no test for", clean)
	c.minor = len(untested) < len(at)
	return c
}

// sharedTests returns the ecosystems with tests that lie in no package with code.
func (f *facts) sharedTests(tests []string) map[string]bool {
	shared, coded := map[string]bool{}, map[home]bool{}
	for _, u := range f.units {
		coded[home{u.Dir, u.Ecosystem}] = len(u.sources) > 0
	}
	for _, name := range tests {
		ecosystem, dir := ecosystemOf(name), path.Dir(name)
		for dir != "." && !f.homes[home{dir, ecosystem}] {
			dir = path.Dir(dir)
		}
		if !shared[ecosystem] && !coded[home{dir, ecosystem}] {
			shared[ecosystem] = strings.TrimSpace(f.peek(name)) != ""
		}
	}
	return shared
}

func isTestCode(name string) bool {
	return filekind.Language(name) != "" && filekind.IsTest(name) && !filekind.In(path.Dir(name), filekind.Vendored|filekind.Sample)
}

// holdsTests reports whether there is a test in the unit's own folder.
func (f *facts) holdsTests(u unit) bool {
	inFiles := slices.ContainsFunc(f.tree.Under(u.Dir), func(name string) bool {
		// The root holds every other package, so only its own language counts there.
		own := u.Dir != "." || ecosystemOf(name) == u.Ecosystem
		return own && isTestCode(name) && strings.TrimSpace(f.peek(name)) != ""
	})
	return inFiles || u.Ecosystem == "rust" && slices.ContainsFunc(u.sources, func(name string) bool {
		text := f.peek(name)
		return strings.Contains(text, "#[cfg(test)]") || strings.Contains(text, "#[test]")
	})
}

// exercises reports whether a test outside the unit is named after it, or imports it by path or name.
func exercises(test, text string, u unit) bool {
	if ecosystemOf(test) != u.Ecosystem {
		return false
	}
	base, module := path.Base(u.Dir), strings.ReplaceAll(u.Name, "-", "_")
	forms := []string{"../" + base + "/", "../" + u.Dir + "/"}
	if u.Name != "" && (strings.Contains(text, u.Name) || strings.Contains(text, module)) {
		forms = append(forms, `"`+u.Name+`"`, `'`+u.Name+`'`, `"`+u.Name+`/`, `'`+u.Name+`/`,
			"import "+module+"\n", "from "+module+" ", "from "+module+".", "use "+module+"::", "using "+u.Name+";")
	}
	return strings.Contains("/"+test, "/"+base+".") || slices.ContainsFunc(forms, func(form string) bool { return strings.Contains(text, form) })
}

func testCommand(f *facts) Check {
	if c, ok := f.command(project.Test); ok {
		return passed("`"+c.Run+"` runs the tests.", c.At)
	}
	if at, ok := f.ciStep(false, func(e project.Effect) bool { return e.Does(project.Test) }); ok {
		return passed("CI runs the tests.", at)
	}
	if named := f.named(project.Test); len(named) > 0 {
		return passed("The instructions say how to run the tests.", named[0])
	}
	if at, ok := f.ciStep(false, func(e project.Effect) bool { return e.MayDo(project.Test) }); ok {
		return undecided("A CI step may run the tests, but cannot be followed.", at)
	}
	if f.mainRoot().Manager == "xcode" && f.holdsTests(f.mainRoot()) {
		return undecided("Xcode's schemes say how the tests run, and are not read.", f.mainManifest()...)
	}
	return failed("No task, CI step or manifest shows how to run tests.", f.mainManifest()...)
}
