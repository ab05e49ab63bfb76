// Package project reads what a repository shows of itself: its packages, the
// tasks of its task runners, its CI steps, and from those its real build, test
// and lint commands. Nothing is run.
//
// Begin at Detect. Ecosystems (packages.go), task runners (tasks.go), CI
// systems (ci.go) and programs (programs.go) are each one table, and a
// runner that takes more than a few lines to read has a file of its own. shell.go
// splits a command line, invoke.go finds the tasks that it starts, purposes.go
// follows it to say what it does, and commands.go ranks the results. For checking a
// command that someone wrote down, resolve.go says whether its tasks exist, and
// inputs.go which of its words are paths. testfile.go says how to run one file of tests.
//
// A file that cannot be read or parsed shows nothing, and Unreadable says why.
package project

import (
	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
)

// The purposes of a command.
const (
	Build     = "build"
	Test      = "test"
	Lint      = "lint"
	Format    = "format"
	Typecheck = "typecheck"
)

// Project is what one repository shows of itself.
type Project struct {
	Packages []Package // sorted by Dir
	Tasks    []Task
	Commands []Command // within a purpose, best first
	CI       []Pipeline

	repo     Files
	tree     *artefacts.Tree
	packages map[place]Package // by ecosystem and folder
	tasks    map[place][]*Task // by runner, folder and name; the name "" holds all of a folder's
	patterns map[place][]*Task // tasks whose name has a wildcard, by runner and folder
	named    map[place][]*Task // by runner and name, in any folder
	docs     map[string]*data.Node
	faults   map[string]*artefacts.Error    // why a file could not be read or parsed
	lists    map[place]taskList             // by runner and folder, read on demand
	holders  map[string][]string            // by runner: every folder with its file, read on demand
	definers map[string]map[string][]string // by runner and task: the folders that have it, read on demand

	ci        func() Effect             // followCI, at its first use
	selectors func() map[place][]string // indexSelectors, at its first use
}

type place struct{ kind, dir, name string }

// Package is one of the project's own manifests. A folder with manifests of
// two ecosystems is two packages.
type Package struct {
	Dir       string // "." is the root
	Name      string
	Ecosystem string // a row of ecosystems
	Manifest  string // path from the root
	Manager   string // the tool that reads the manifest: uv, pnpm, maven, flutter
	Lockfile  string // its own or its workspace's; "" if there is none

	top string // the folder of the workspace that lists it, or Dir
}

// Workspace returns the folder above the package whose workspace lists it, or "".
func (pkg Package) Workspace() string {
	if pkg.top == pkg.Dir {
		return ""
	}
	return pkg.top
}

// Task is a named recipe of a task runner.
type Task struct {
	Runner string   // a row of runners; npm stands for every reader of package.json
	Name   string   // in Make, Task and tox, % or * stands for any text
	Dir    string   // where the runner is started
	Body   string   // shell lines
	Needs  []string // tasks of the same runner that run with it
	At     artefacts.Evidence

	cwd     string // where Body starts
	first   bool   // it runs when no task is named
	private bool   // it is internal, or cannot run without arguments
	unseen  bool   // this is no task: it says that some which fit Name may exist, and could not be read
}

// Command is a way to build, test or check the project.
type Command struct {
	Purpose   string
	Run       string // what to type at the root
	Dir       string // the folder that it is about
	At        artefacts.Evidence
	Ecosystem string // the one whose tool or manifest it comes from; "" for make, CI and the like
	Default   bool   // it is the ecosystem's own, and no task or CI step shows that the team runs it
	Partial   bool   // it may cover only a part of the project, or need steps before it
}

// Pipeline is one CI file.
type Pipeline struct {
	Path          string
	OnPullRequest bool
	Borrows       bool // it takes steps from outside the repository
	Steps         []Step
}

// Step is a script that CI runs, or an action that it uses.
type Step struct {
	Name      string
	Run, Uses string
	Dir       string // where Run starts; "." is the root
	Line      int
}
