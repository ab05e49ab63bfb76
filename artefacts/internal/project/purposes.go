package project

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var allPurposes = []string{Build, Test, Lint, Format, Typecheck}

// maxNesting bounds commands that are the arguments of others, as in sh -c.
const maxNesting = 8

// Purposes says what a command line or script does when started in dir. It
// follows tasks and the repository's shell scripts. The order is that of the constants.
func (p *Project) Purposes(line, dir string) []string {
	t := p.newTrace()
	t.script(line, dir, 0)
	return t.purposes()
}

// StepPurposes says what a CI step does: by its script, by the published
// action that it uses, or by the steps of the repository's own action.
func (p *Project) StepPurposes(step Step) []string {
	t := p.newTrace()
	t.script(step.Run, step.Dir, 0)
	t.action(step.Uses)
	return t.purposes()
}

// A trace follows one command through all that it starts, each thing once.
type trace struct {
	p     *Project
	found map[string]bool
	tasks map[*Task]bool
	files map[string]bool
}

func (p *Project) newTrace() *trace {
	return &trace{p: p, found: map[string]bool{}, tasks: map[*Task]bool{}, files: map[string]bool{}}
}

func (t *trace) purposes() []string {
	var purposes []string
	for _, purpose := range allPurposes {
		if t.found[purpose] {
			purposes = append(purposes, purpose)
		}
	}
	return purposes
}

func (t *trace) add(purposes []string) {
	for _, purpose := range purposes {
		t.found[purpose] = true
	}
}

func (t *trace) action(uses string) {
	name, _, _ := strings.Cut(uses, "@")
	t.add(actions[strings.ToLower(name)])
	if name == "pre-commit/action" || name == "j178/prek-action" {
		t.script("pre-commit run", ".", 0)
	}
	if file := t.p.first(name, "action.yml action.yaml"); strings.HasPrefix(name, "./") && !t.files[file] {
		t.files[file] = true
		for _, step := range t.p.doc(file).Get("runs", "steps").Each() {
			t.script(step.Get("run").String(), enter(".", step.Get("working-directory").String()), 0)
			t.action(step.Get("uses").String())
		}
	}
}

func (t *trace) script(text, dir string, depth int) {
	for _, call := range split(text, dir) {
		t.command(call.Words, call.Dir, depth)
	}
}

var (
	chores  = set("echo printf exit true false : set export rm rimraf mkdir")
	shebang = lazy.Compile(`^#!.*\b(ba|z|da)?sh\b`)
)

func (t *trace) command(words []string, dir string, depth int) {
	if depth > maxNesting {
		return
	}
	words, dir = unwrap(words, dir)
	if strings.Contains(words[0], " ") && !strings.ContainsAny(words[0][:1], "$`{") {
		t.script(words[0], dir, depth+1)
		return
	}
	if program(words[0]) == "concurrently" {
		for _, command := range words[1:] {
			t.script(strings.Replace(command, "npm:", "npm run ", 1), dir, depth+1)
		}
	}
	direct := does(words)
	t.add(direct)
	tasks, instead := t.p.started(words, dir)
	for _, task := range tasks {
		t.task(task)
	}
	if instead != nil && direct == nil {
		t.command(instead, dir, depth+1)
	}
	// Wrappers such as gradlew are known by name, and their text says nothing more.
	if file := enter(dir, words[0]); direct == nil && t.p.tree.Has(file) && !t.files[file] {
		t.files[file] = true
		if text := t.p.text(file); shebang.MatchString(text) || listed(".sh .bash .ps1", path.Ext(file)) {
			t.script(text, dir, depth)
		}
	}
}

func (t *trace) task(task *Task) {
	if t.tasks[task] {
		return
	}
	t.tasks[task] = true
	t.script(task.Body, task.cwd, 0)
	for _, name := range task.Needs {
		for _, need := range t.p.lookup(task.Runner, task.Dir, name) {
			t.task(need)
		}
	}
	// A task called test that runs a program we do not know is taken at its word.
	if purpose := taskNames[task.Name]; purpose != "" && !t.found[purpose] && t.p.acts(task) {
		t.found[purpose] = true
	}
}

// acts reports whether a task's own body runs something other than chores and known programs.
func (p *Project) acts(task *Task) bool {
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
