package assess

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

// command returns the project's best command of a purpose.
func (f *facts) command(purpose string) (project.Command, bool) {
	for _, c := range f.project.Commands {
		if c.Purpose == purpose && strings.TrimSpace(f.peek(c.At.Path)) != "" {
			return c, true
		}
	}
	return project.Command{}, false
}

func buildEntry(f *facts) Check {
	if len(f.units) > 0 {
		return passed(fmt.Sprintf("%s is the manifest of a %s package.", f.units[0].Manifest, f.units[0].Ecosystem), firstLines(f.units[0].Manifest)...)
	}
	if c, ok := f.command(project.Build); ok {
		return passed("`"+c.Run+"` builds the project.", c.At)
	}
	return f.shown("manifest or build task", []sign{{"{CMakeLists.txt,meson.build,MODULE.bazel,Package.swift,mix.exs,pubspec.yaml,build.sbt,build.zig,deno.json,*.cabal}", anything, ""}}, ".")
}

// librarySigns mark a package whose community leaves locking to its users.
var librarySigns = map[string][]sign{
	"ruby": {{"*.gemspec", anything, ""}},
	"php":  {{"composer.json", `"type" *: *"(library|[\w-]+-(bundle|plugin))"`, ""}},
}

func lockfiles(f *facts) Check {
	var x faults
	var at []artefacts.Evidence
	for _, u := range f.roots() {
		expected := ecosystems[u.Ecosystem].dependencies
		_, library := f.find(librarySigns[u.Ecosystem], u.Dir)
		if u.Lockfile != "" && strings.TrimSpace(f.peek(u.Lockfile)) != "" {
			at = append(at, firstLines(u.Lockfile)...)
		} else if pins, ok := f.find([]sign{{"requirements*.txt", `==`, ""}}, u.Dir); ok && u.Ecosystem == "python" {
			at = append(at, pins)
		} else if line := lineHolding(f.text(u.Manifest), expected); expected != "" && line > 0 && !library {
			x.add(u.Manifest, artefacts.Evidence{Path: u.Manifest, Line: line})
		}
	}
	clean := passed("Dependencies are locked.", at...)
	if len(at) == 0 {
		clean = skipped("No package is expected to have a lockfile.")
	}
	return x.or("No lockfile is committed for", clean)
}

func taskRunner(f *facts) Check {
	for _, task := range f.project.Tasks {
		// npm init writes a test script that only fails.
		if task.Runner != "pre-commit" && !isAside(task.Dir) && !strings.Contains(task.Body, "no test specified") {
			return passed(fmt.Sprintf("%s defines %s tasks.", task.At.Path, task.Runner), task.At)
		}
	}
	c := forCode(present("task runner or build script", scriptSigns))(f)
	if c.Status == Fail {
		c.LookedFor = append([]string{"Makefile", "justfile", "Taskfile.yml", "mise.toml"}, c.LookedFor...)
	}
	return c
}

func envExample(f *facts) Check {
	c := f.shown("example env file", envExampleSigns, f.packageDirs()...)
	if c.Status == Pass {
		return c
	}
	dirs := []string{"."}
	for _, u := range f.units {
		dirs = append(dirs, u.Dir)
	}
	use, ok := f.find(envUseSigns, dirs...)
	if !ok {
		return skipped("Nothing shows that env files are used.")
	}
	c.Message, c.Evidence = use.Path+" brings in env files, and there is no example of one.", append(c.Evidence, use)
	return c
}

func ignoresOutput(f *facts) Check {
	var x faults
	for _, u := range f.roots() {
		output := outputs[u.Manager]
		if name := path.Join(u.Dir, output); output != "" && !f.repo.Ignored(name, false) && !f.repo.Ignored(path.Dir(name), true) {
			x.add(path.Dir(name)+"/", firstLines(append(f.matching(".gitignore", "."), u.Manifest)...)...)
		}
	}
	return x.or("Not ignored", forCode(func(f *facts) Check {
		return f.shown("ignore rules", []sign{{".gitignore", anything, ""}}, f.packageDirs()...)
	})(f))
}

func testFiles(f *facts) Check {
	var x faults
	var at []artefacts.Evidence
	for _, u := range f.units {
		// Beside the main package, a few files are glue: configuration, a launcher, a build script.
		const glue = 3
		if len(u.sources) == 0 || len(u.sources) <= glue && u.Ecosystem != f.units[0].Ecosystem {
			continue
		}
		if name := f.testOf(u); name != "" {
			// The manifest stands for the tests, so that adding one changes no report.
			at = append(at, firstLines(u.Manifest)...)
		} else {
			x.add(u.Manifest, firstLines(u.Manifest)...)
		}
	}
	clean := passed("Each package with code has tests.", at...)
	if len(at) == 0 {
		clean = skipped("No package holds code.")
	}
	return x.or("Found no test for", clean)
}

// testOf returns a test in the unit's folder, or one elsewhere that names the unit, or "".
func (f *facts) testOf(u unit) string {
	extensions := strings.Fields(ecosystems[u.Ecosystem].extensions)
	var elsewhere []string
	for _, name := range f.tree.Files {
		switch {
		case !slices.Contains(extensions, path.Ext(name)) || !isTest(name):
		case u.Dir != "." && !strings.HasPrefix(name, u.Dir+"/"):
			elsewhere = append(elsewhere, name)
		case strings.TrimSpace(f.peek(name)) != "":
			return name
		}
	}
	if u.Ecosystem == "rust" { // whose tests lie beside the code
		if i := slices.IndexFunc(u.sources, func(name string) bool {
			return strings.Contains(f.peek(name), "#[cfg(test)]") || strings.Contains(f.peek(name), "#[test]")
		}); i >= 0 {
			return u.sources[i]
		}
	}
	for _, name := range elsewhere {
		if text := f.peek(name); strings.TrimSpace(text) != "" && (strings.Contains("/"+name, "/"+path.Base(u.Dir)+".") || imports(text, u.Name)) {
			return name
		}
	}
	return ""
}

// imports reports whether a source text brings in the package of that name.
func imports(text, name string) bool {
	module := strings.ReplaceAll(name, "-", "_")
	return name != "" && slices.ContainsFunc([]string{
		`"` + name + `"`, `'` + name + `'`, `"` + name + `/`, `'` + name + `/`,
		"import " + module + "\n", "from " + module + " ", "from " + module + ".", "use " + module + "::", "using " + name + ";",
	}, func(form string) bool { return strings.Contains(text, form) })
}

func testCommand(f *facts) Check {
	if c, ok := f.command(project.Test); ok {
		return passed("`"+c.Run+"` runs the tests.", c.At)
	}
	return failed("No task, CI step or manifest shows how to run tests.", firstLines(f.units[0].Manifest)...)
}
