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
		if len(u.sources) == 0 || f.isGlue(u) {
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
	for _, u := range untested {
		x.add(u.Manifest, firstLines(u.Manifest)...)
	}
	return x.or("Found no test for", passed("Each package with code has tests.", at...))
}

func isTestCode(name string) bool { return filekind.Language(name) != "" && filekind.IsTest(name) }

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
	return failed("No task, CI step or manifest shows how to run tests.", f.mainManifest()...)
}
