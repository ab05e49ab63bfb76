package project

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var allPurposes = []string{Build, Test, Lint, Format, Typecheck}

// maxNesting bounds commands that are the arguments of others, as in sh -c.
const maxNesting = 8

// An Effect is what a command does, as far as it can be followed.
type Effect struct {
	served   map[string][]string // the programs that serve each purpose
	installs map[string]bool     // the programs that install the project's dependencies
	hinted   map[string]bool     // the purposes named by what could not be followed
	opaque   bool                // it starts something of the project's own that cannot be read
}

// Does reports whether the command was seen to serve one of the purposes.
func (e Effect) Does(purposes ...string) bool {
	return slices.ContainsFunc(purposes, func(purpose string) bool { return e.served[purpose] != nil })
}

// Suggests reports whether the command serves a purpose, or is named as if it did.
func (e Effect) Suggests(purpose string) bool { return e.Does(purpose) || e.hinted[purpose] }

// MayDo reports whether it cannot be ruled out that the command serves one of the purposes.
func (e Effect) MayDo(purposes ...string) bool {
	return e.opaque || slices.ContainsFunc(purposes, e.Suggests)
}

func (e Effect) sharesProgram(other Effect, purpose string) bool {
	return slices.ContainsFunc(other.served[purpose], func(name string) bool { return slices.Contains(e.served[purpose], name) })
}

// Follow says what a command line or script does when started in dir. It
// follows tasks, lanes and the repository's shell scripts.
func (p *Project) Follow(line, dir string) Effect {
	t := p.newTrace()
	t.script(line, dir, 0)
	return t.Effect
}

// Purposes lists what a command line was seen to do, in the order of the constants.
func (p *Project) Purposes(line, dir string) []string {
	effect := p.Follow(line, dir)
	return slices.DeleteFunc(slices.Clone(allPurposes), func(purpose string) bool { return !effect.Does(purpose) })
}

// FollowStep says what a CI step does: by its script, by the published
// action that it uses, or by the steps of the repository's own action.
func (p *Project) FollowStep(step Step) Effect {
	t := p.newTrace()
	t.step(step)
	return t.Effect
}

// A trace follows one command through all that it starts, each thing once.
type trace struct {
	Effect
	p       *Project
	tasks   map[*Task]bool
	files   map[string]bool
	unknown int // how many programs were met that no table knows
}

func (p *Project) newTrace() *trace {
	effect := Effect{served: map[string][]string{}, installs: map[string]bool{}, hinted: map[string]bool{}}
	return &trace{Effect: effect, p: p, tasks: map[*Task]bool{}, files: map[string]bool{}}
}

func (t *trace) add(program string, purposes ...string) {
	for _, purpose := range purposes {
		if !slices.Contains(t.served[purpose], program) {
			t.served[purpose] = append(t.served[purpose], program)
		}
	}
}

func (t *trace) step(step Step) {
	before := t.unknown
	t.script(step.Run, step.Dir, 0)
	if t.unknown > before {
		t.hint(step.Name)
	}
	name, _, _ := strings.Cut(strings.ToLower(step.Uses), "@")
	switch {
	case actions[name] != nil:
		t.add(name, actions[name]...)
	case name == "pre-commit/action", name == "j178/prek-action":
		t.script("pre-commit run", ".", 0)
	case strings.HasPrefix(name, "./"):
		if file := t.p.first(step.Uses, "action.yml action.yaml"); !t.files[file] {
			t.files[file] = true
			for _, inner := range t.p.doc(file).Get("runs", "steps").Each() {
				dir := enter(".", inner.Get("working-directory").String())
				t.step(Step{Name: inner.Get("name").String(), Run: scriptOf(inner), Uses: inner.Get("uses").String(), Dir: dir})
			}
		}
	default:
		t.hint(name)
	}
}

func (t *trace) script(text, dir string, depth int) {
	for _, call := range split(text, dir) {
		t.command(call.Words, call.Dir, depth)
	}
}

var (
	chores  = set("echo printf exit true false : set export rm rimraf mkdir cp mv cat ls test [ [[ git")
	shebang = lazy.Compile(`^#!.*\b(ba|z|da)?sh\b`)
	// installsProject tells the arguments of "npm ci" and "pip install -e ." from those that fetch one tool.
	installsProject = lazy.Compile(`^(install|ci)( --[\w=-]+)*$|^install (.* )?(-e|-r|\.(\[.*)?)( |$)`)
	// goalRunners run the goals that their arguments name, from definitions that are not read here.
	goalRunners = set(`gradle mvn sbt lein bazel zig stack cabal dune rebar3 melos deno cargo mage ninja cmake xmake nuke cake dotnet
		nix docker docker-compose earthly invoke rails dart swift`)
	// unreadGoal matches a call of a runner that may do anything, when its task is not among those that were read.
	unreadGoal    = lazy.Compile(`^(make|just|task|rake|tox|nox|nix|mage|earthly|nuke|fastlane)\b|^\S+ (run )?\$|^(cargo (xtask|make)|dotnet (run|cake|nuke)|melos|docker.* (run|exec))\b`)
	scriptRunners = set("node tsx ts-node ruby perl deno bun elixir")
)

func (t *trace) command(written []string, dir string, depth int) {
	if depth > maxNesting {
		return
	}
	words, dir := unwrap(written, dir)
	name := program(words[0])
	t.installs[name] = t.installs[name] || installsProject.MatchString(strings.Join(words[1:], " "))
	computed := strings.IndexAny(words[0], "$`{") == 0
	if strings.Contains(words[0], " ") && !computed {
		t.script(words[0], dir, depth+1)
		return
	}
	if name == "concurrently" {
		for _, command := range words[1:] {
			t.script(strings.Replace(command, "npm:", "npm run ", 1), dir, depth+1)
		}
	}
	direct := does(words)
	t.add(name, direct...)
	tasks, instead := t.p.started(words, dir)
	for _, task := range tasks {
		t.task(task)
	}
	_, launches := launchers[name]
	if scriptRunners[name] && len(words) > 1 && filekind.IsSource(words[1]) {
		words = words[1:]
	}
	switch file := enter(dir, words[0]); {
	case name == "gradle", name == "mvn", name == "cmake":
		t.hint(words[1:]...)
		t.opaque = t.opaque || len(words) > 1 && strings.HasPrefix(words[1], "$")
		if t.Does(Build) && t.Does(Test) {
			t.hint("check") // plugins hang their checks on a full build
		}
	case direct != nil, len(tasks) > 0, chores[name]:
	case t.p.tree.Has(file):
		// A path alone is more often a mention than a command, unless it is a shell script's.
		if t.file(file, dir, depth) || len(written) > 1 || strings.HasPrefix(words[0], "./") {
			t.hint(path.Base(file))
			t.hint(words[1:]...)
		}
	case instead != nil:
		t.command(instead, dir, depth+1)
	case carriers[name] && carried(words) != nil:
		t.command(carried(words), dir, depth+1)
	case launches, goalRunners[name]:
		t.unknown++
		t.hint(words[1:]...)
		t.hinted[Build] = t.hinted[Build] || name == "make" && !slices.ContainsFunc(words[1:], isName)
		t.opaque = t.opaque || unreadGoal.MatchString(strings.Join(append([]string{name}, words[1:]...), " "))
	default:
		t.unknown++
		t.opaque = t.opaque || computed
	}
}

// maxCarrierWords is how far into a command line carried looks.
const maxCarrierWords = 12

// carriers run a command in an environment of theirs, after options too many to list.
var carriers = set("docker docker-compose podman conda mamba micromamba rye ddev lando direnv asdf")

// carried returns the known command that a carrier runs, as in "conda run -n dev pytest".
func carried(words []string) []string {
	told := false
	for i, word := range words[:min(len(words), maxCarrierWords)] {
		if told && len(does(words[i:])) > 0 {
			return words[i:]
		}
		told = told || word == "run" || word == "exec"
	}
	return nil
}

func isName(word string) bool { return strings.IndexAny(word, "-$0123456789") != 0 }

// file follows a script of the repository, and reports whether it is one for a shell.
func (t *trace) file(file, dir string, depth int) bool {
	text := t.p.text(file)
	shell := shebang.MatchString(text) || filekind.Language(file) == "shell"
	if shell && !t.files[file] {
		t.files[file] = true
		t.script(text, dir, depth)
	}
	t.opaque = t.opaque || !shell
	return shell
}

func (t *trace) task(task *Task) {
	if t.tasks[task] {
		return
	}
	t.tasks[task] = true
	before := t.unknown
	t.script(task.Body, task.cwd, 0)
	if t.unknown > before || t.opaque {
		t.hint(task.Name)
	}
	for _, name := range task.Needs {
		for _, need := range t.p.lookup(task.Runner, task.Dir, name) {
			t.task(need)
		}
	}
	// A task called test, that runs a program which no table knows, counts as running tests.
	if purpose := taskNames[task.Name]; purpose != "" && !t.Does(purpose) && t.p.runsUnknown(task) {
		t.add(task.Name, purpose)
	}
}

// runsUnknown reports whether a task's own body runs something other than chores and known programs.
func (p *Project) runsUnknown(task *Task) bool {
	return slices.ContainsFunc(split(task.Body, task.cwd), func(call Call) bool {
		words, dir := unwrap(call.Words, call.Dir)
		tasks, _ := p.started(words, dir)
		return !chores[words[0]] && len(tasks) == 0 && len(does(words)) == 0
	})
}

// taskNames gives the purpose of each customary task name.
var taskNames = map[string]string{
	"build": Build, "test": Test, "tests": Test, "lint": Lint, "format": Format, "fmt": Format,
	"typecheck": Typecheck, "type-check": Typecheck, "check-types": Typecheck, "check:types": Typecheck, "typing": Typecheck,
}

// hints matches the words that suggest a purpose, in the name of a task, a script or a step.
var hints = map[string]lazy.Regexp{
	Build:     lazy.Compile(`\b(build|compile)`),
	Test:      lazy.Compile(`\b(unittest|test|specs?\b|e2e|check$|verify$)`),
	Lint:      lazy.Compile(`lint|analy[sz]|\b(check|verify|validate|quality)$`),
	Format:    lazy.Compile(`format|fmt|style|\b(check|verify)$`),
	Typecheck: lazy.Compile(`\btyp(e|es|ing)\b|typecheck`),
}

func (t *trace) hint(words ...string) {
	for _, word := range words {
		if strings.HasPrefix(word, "-") {
			continue
		}
		word = strings.ReplaceAll(strings.ToLower(word), "_", "-")
		if filekind.IsSource(word) {
			word = strings.TrimSuffix(word, path.Ext(word))
		}
		for purpose, names := range hints {
			t.hinted[purpose] = t.hinted[purpose] || names.MatchString(word)
		}
	}
}
