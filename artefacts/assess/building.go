package assess

import (
	"fmt"
	"path"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

// command returns the project's best command of a purpose.
func (f *facts) command(purpose string) (project.Command, bool) {
	// Building a documentation site or a side tool is not building the project.
	central := map[string]bool{".": true}
	for _, u := range f.units {
		central[u.Dir] = central[u.Dir] || u.Ecosystem == f.units[0].Ecosystem
	}
	for _, c := range f.project.Commands {
		relevant := purpose == project.Test || len(f.units) == 0 || central[c.Dir]
		if c.Purpose == purpose && relevant && strings.TrimSpace(f.peek(c.At.Path)) != "" {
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
