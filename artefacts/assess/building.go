package assess

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

// command returns the product's best command of a purpose.
func (f *facts) command(purpose string) (project.Command, bool) {
	commands := slices.DeleteFunc(slices.Clone(f.project.Commands), func(c project.Command) bool {
		return c.Purpose != purpose || !f.ours(c.Dir, c.Ecosystem)
	})
	if len(commands) == 0 {
		return project.Command{}, false
	}
	penalty := func(c project.Command) int {
		switch {
		case len(f.units) > 0 && c.Ecosystem != "" && c.Ecosystem != f.ecosystem():
			return 2
		case c.Partial:
			return 1
		}
		return 0
	}
	return slices.MinFunc(commands, func(a, b project.Command) int { return penalty(a) - penalty(b) }), true
}

func buildEntry(f *facts) Check {
	if len(f.units) > 0 {
		return passed(f.identity(), f.mainManifest()...)
	}
	if c, ok := f.command(project.Build); ok {
		return passed("`"+c.Run+"` builds the project.", c.At)
	}
	if project.EcosystemOf(f.language) == "" {
		return undecided(f.identity())
	}
	c := failed(f.identity())
	c.LookedFor = project.Manifests(f.language)
	return c
}

// dependencyLines matches the line of a manifest that makes a lockfile expected. In the other ecosystems none is.
var dependencyLines = map[string]string{
	"go":         `^require\b`,
	"python":     `(?i)dependenc|install_requires|^\[packages|^[\w.-]+ *([<>~]=|$)`,
	"javascript": `"(dev)?[dD]ependencies" *: *\{ *("|$)|"workspaces"`,
	"rust":       `dependencies|^\[workspace`,
	"ruby":       `^gem\b`,
	"php":        `"require(-dev)?"`,
	"dart":       `^publish_to: *["']?none`,
	"elixir":     `\{:\w+, *"`,
}

// librarySigns mark a package whose community leaves locking to its users.
var librarySigns = map[string][]sign{
	"ruby":   {{"*.gemspec", anything, ""}},
	"python": {{"{pyproject.toml,setup.py}", `^\[build-system\]|\bsetup\(`, ""}},
	"dart":   {{".gitignore", `pubspec\.lock$`, ""}},
	"php":    {{"composer.json", `"type" *: *"(library|[\w-]+-(bundle|plugin))"`, ""}},
}

func lockfiles(f *facts) Check {
	var x faults
	var at []artefacts.Evidence
	for _, u := range f.roots() {
		expected := dependencyLines[u.Ecosystem]
		_, library := f.find(librarySigns[u.Ecosystem], u.Dir)
		if u.Lockfile != "" && strings.TrimSpace(f.read(u.Lockfile)) != "" {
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
		if task.Runner != "pre-commit" && f.ours(task.Dir, task.Ecosystem()) && !strings.Contains(task.Body, "no test specified") {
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
	use, ok := f.find(envUseSigns, f.packageDirs()...)
	for _, p := range f.project.Packages {
		ok = ok && (p.Manifest != use.Path || f.ours(p.Dir, p.Ecosystem)) // or it is a helper's
	}
	// A library reads its users' env files.
	if _, library := f.find(librarySigns[f.ecosystem()], path.Dir(use.Path)); !ok || library {
		return skipped("Nothing shows that env files are used.")
	}
	c.Message, c.Evidence = use.Path+" brings in env files, and there is no example of one.", append(c.Evidence, use)
	return c
}

// outputs maps a package manager to a file that using it leaves in the package's folder.
var outputs = map[string]string{
	"npm": nodeOutput, "pnpm": nodeOutput, "yarn": nodeOutput, "bun": nodeOutput,
	"pip": pythonOutput, "uv": pythonOutput, "poetry": pythonOutput, "pdm": pythonOutput, "pipenv": pythonOutput,
	"cargo": "target/debug", "maven": "target/classes", "gradle": "build/classes",
	"dotnet": "obj/project.assets.json", "composer": "vendor/autoload.php",
	"swift": ".build/debug", "dart": dartOutput, "flutter": dartOutput, "mix": "_build/dev",
}

const (
	nodeOutput   = "node_modules/.bin"
	pythonOutput = "__pycache__/module.pyc"
	dartOutput   = ".dart_tool/package_config.json"
)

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
