package project

import (
	"path"
	"slices"
	"strings"
)

// lockfiles gives each package manager's manifest, then the files that show it to be in use.
var lockfiles = map[string][2]string{
	"npm":    {"package.json", "package-lock.json npm-shrinkwrap.json"},
	"pnpm":   {"package.json", "pnpm-lock.yaml pnpm-workspace.yaml"},
	"yarn":   {"package.json", "yarn.lock"},
	"bun":    {"package.json", "bun.lock bun.lockb bunfig.toml"},
	"poetry": {"pyproject.toml", "poetry.lock poetry.toml"},
	"pdm":    {"pyproject.toml", "pdm.lock"},
	"pipenv": {"pyproject.toml", "Pipfile"},
}

// LockfileOf returns the usual lockfile of a package manager that has rivals, or "".
func LockfileOf(manager string) string {
	name, _, _ := strings.Cut(lockfiles[manager][1], " ")
	return name
}

// Manager returns the package manager that a call uses to install the project's
// dependencies or to run its tasks, or "". Fetching a named package is neither.
func (p *Project) Manager(call Call) string {
	name, args := call.Words[0], call.Words[1:]
	if _, ok := lockfiles[name]; !ok || slices.Contains(args, "-g") || slices.Contains(args, "--global") {
		return ""
	}
	args = slices.DeleteFunc(slices.Clone(args), func(w string) bool { return strings.HasPrefix(w, "-") })
	installs := len(args) == 1 && listed("install i ci sync", args[0])
	runs := len(args) > 1 && args[0] == "run" && lockfiles[name][0] != "package.json"
	foundHere := func(a Answer) bool { return a.Verdict == Found && !a.Pinned }
	if installs || runs || name != "bun" && slices.ContainsFunc(p.Resolve(call), foundHere) {
		return name
	}
	return ""
}

// Rival returns the package at or above dir, if its lockfile is another
// manager's and nothing there shows that this one is used too.
func (p *Project) Rival(manager, dir string) (Package, bool) {
	manifest, signs := lockfiles[manager][0], lockfiles[manager][1]
	if dir == "" || p.above(dir, signs) != "" {
		return Package{}, false
	}
	dir = p.above(dir, manifest)
	file := path.Join(dir, manifest)
	for _, pkg := range p.Packages {
		if pkg.Dir == dir && pkg.Manifest == file {
			return pkg, pkg.Lockfile != "" && pkg.Manager != manager && p.doc(file).Get("tool", manager) == nil
		}
	}
	return Package{}, false
}
