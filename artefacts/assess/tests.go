package assess

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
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
	if len(untested) > 0 {
		named := f.namedByTests(tests)
		untested = slices.DeleteFunc(untested, func(u unit) bool {
			names := []string{u.Dir, path.Base(u.Dir), u.Name, strings.ReplaceAll(u.Name, "-", "_")}
			return slices.ContainsFunc(names, func(name string) bool { return named[home{name, u.Ecosystem}] })
		})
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
			shared[ecosystem] = strings.TrimSpace(f.read(name)) != ""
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
		return own && isTestCode(name) && strings.TrimSpace(f.read(name)) != ""
	})
	return inFiles || u.Ecosystem == "rust" && slices.ContainsFunc(u.sources, func(name string) bool {
		text := f.read(name)
		return strings.Contains(text, "#[cfg(test)]") || strings.Contains(text, "#[test]")
	})
}

// imported matches what a line of any language may import: a quoted name or path, or a module after a keyword.
var imported = lazy.Compile(`["'][./]*([\w@][\w@./-]{0,200})["']|\b(?:import|from|use|using) +([\w.]{1,200})`)

// namedByTests returns the packages and folders that tests are named after or import, by ecosystem.
func (f *facts) namedByTests(tests []string) map[home]bool {
	named := map[home]bool{}
	for _, test := range tests {
		text := f.read(test)
		if strings.TrimSpace(text) == "" {
			continue
		}
		names := slices.DeleteFunc(strings.Split(test, "/"), func(part string) bool { return !strings.Contains(part, ".") })
		for _, m := range imported.FindAllStringSubmatch(text, -1) {
			names = append(names, m[1]+m[2])
		}
		for _, name := range names {
			for ; name != ""; name = name[:max(0, strings.LastIndexAny(name, "./"))] {
				named[home{name, ecosystemOf(test)}] = true
			}
		}
	}
	return named
}

func testCommand(f *facts) Check {
	if c, ok := f.command(project.Test); ok {
		return passed("`"+c.Run+"` runs the tests.", c.At)
	}
	if at, ok := f.ciStep(false, func(e project.Effect) bool { return e.Does(project.Test) }); ok {
		return passed("CI runs the tests.", at)
	}
	if named := f.told.commands[project.Test]; len(named) > 0 {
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
