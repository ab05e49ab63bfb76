package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/wiring"
)

// A launch is an entry as its host would start it. Messages quote what was written and
// not what it expands to, since any variable may hold a secret.
type launch struct {
	wiring.Entry
	project string
	shell   func(string) string
}

// expand replaces the variables that the host would. One that is not set, and has no default, stays.
func (l launch) expand(text string) string {
	if l.Host.RootVariable != "" {
		text = strings.ReplaceAll(text, l.Host.RootVariable, l.project)
	}
	if l.Host.Variables.Pattern == "" {
		return text
	}
	reference := regexp.MustCompile(l.Host.Variables.Pattern)
	return reference.ReplaceAllStringFunc(text, func(written string) string {
		m := reference.FindStringSubmatch(written)
		value := l.shell(m[1] + m[2])
		if m[2] == "userHome" {
			value = cmp.Or(l.shell("HOME"), l.shell("USERPROFILE"))
		}
		if fallback, ok := strings.CutPrefix(m[3], ":-"); ok || strings.Contains(written, "{env:") {
			return cmp.Or(value, fallback)
		}
		return cmp.Or(value, written)
	})
}

// getenv is the environment that the server would have.
func (l launch) getenv(name string) string {
	if value, ok := l.Env[name]; ok {
		return l.expand(value)
	}
	if l.Host.Inherits || name == "PATH" || slices.Contains(l.EnvVars, name) {
		return l.shell(name)
	}
	return ""
}

// resolve returns where a path leads from the folder that the server starts in, or "" if the host does not promise one.
func (l launch) resolve(name string) string {
	switch cwd := l.expand(l.Cwd); {
	case filepath.IsAbs(name):
		return name
	case l.Host.TakesCwd && filepath.IsAbs(cwd):
		return filepath.Join(cwd, name)
	case l.Host.TakesCwd && l.Host.InProject:
		return filepath.Join(l.project, cwd, name)
	case l.Host.InProject:
		return filepath.Join(l.project, name)
	}
	return ""
}

// command looks for the entry's program without running it, and reports whether its arguments are ours to judge.
func (l launch) command() (v Verdict, ours bool) {
	self, _ := os.Executable()
	name := l.expand(l.Command)
	ours = strings.TrimSuffix(strings.ToLower(filepath.Base(name)), ".exe") == wiring.Program
	missing := "does not exist"
	remedy := fmt.Sprintf(`put this binary's folder, %s, on PATH, or give its full path as "command"`, filepath.Dir(self))
	switch found, denied := FindProgram(name, l.getenv("PATH"), l.resolve(".")); {
	case wiring.SameFile(found, self):
		return passed(l.Command + " is this binary"), true
	case found != "":
		return warned(fmt.Sprintf("%s is another program than this binary, %s, and was not run", l.Command, self),
			"see that it is the cortexbuild that you mean, or that it starts one"), ours
	case denied:
		missing, remedy = "is not executable", `make it so, with "chmod +x"`
	case filepath.Base(name) == name:
		missing = "is not on PATH"
	case l.resolve(name) == "":
		missing = "is a relative path, but " + l.Host.Title + " starts servers outside the project"
	}
	switch words := strings.Fields(l.Command); {
	case len(words) == 0:
		return failed("the entry has no command", `add "cortexbuild" as its "command"`), true
	case slices.Contains(words[1:], "serve"):
		return failed("the command holds its arguments too, and hosts use no shell", `keep only the program in "command", and list the rest in "args"`), false
	}
	return failed(l.Command+" "+missing, remedy), ours
}

func (l launch) root() Verdict {
	what, remedy := "--repo-root "+l.Root(), installRemedy(l.Host.Name)
	if l.Root() == "" {
		what = "with no --repo-root, the root"
	} else if l.Host.PerUser() {
		// Installing would add a second entry, since this one may be another repository's.
		remedy = fmt.Sprintf("in the entry %q of %s, give the repository's absolute path, or delete the entry", l.Name, l.File)
	} else if !filepath.IsAbs(l.Root()) {
		remedy = "remove --repo-root and its value from " + l.File + ", then " + remedy
	}
	name := l.expand(l.Root())
	dir := l.resolve(name)
	if l.Root() == "" && dir != "" {
		dir, _ = artefacts.Find(dir)
	}
	_, err := os.Stat(dir)
	switch {
	case wiring.SameFile(dir, l.project):
		return passed(what + " is this repository")
	case err != nil && strings.ContainsAny(name, "$%~"):
		return failed(what+" holds a variable that is not set, or that "+l.Host.Title+" does not expand", remedy)
	case dir == "":
		return failed(what+" depends on where the server starts, which for "+l.Host.Title+" may be outside the project", remedy)
	case err != nil:
		return failed(what+" does not exist", remedy)
	}
	return failed(what+" is not this repository", remedy)
}

// FindProgram returns the absolute path of the program that a host would run for command,
// or "" and whether a file was there but is not executable. Relative names start from dir;
// if that is "", they lead nowhere.
func FindProgram(command, pathList, dir string) (found string, denied bool) {
	folders := []string{""}
	if filepath.Base(command) == command {
		folders = filepath.SplitList(pathList)
	}
	for _, folder := range folders {
		file := filepath.Join(folder, command)
		if !filepath.IsAbs(file) {
			file = filepath.Join(dir, file)
		}
		if !filepath.IsAbs(file) {
			continue
		}
		found, err := exec.LookPath(file)
		if err == nil {
			return found, false
		}
		denied = denied || errors.Is(err, os.ErrPermission)
	}
	return "", denied
}
