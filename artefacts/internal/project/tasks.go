package project

import (
	"cmp"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/data"
)

// A runner is a program that runs tasks.
type runner struct {
	id        string
	ecosystem string // "" if projects of any kind use it
	files     string // it reads the first that exists
	run       string // what to type before a task's name
	read      func(p *Project, dir, file string) []Task
}

// runners has the ones that wrap the others first.
var runners = []runner{
	{"just", "", justfiles, "just", justTasks},
	{"task", "", taskfiles, "task", taskfileTasks},
	{"mise", "", miseFiles, "mise run", miseTasks},
	{"make", "", "GNUmakefile makefile Makefile", "make", makeTasks},
	{"npm", "javascript", "package.json", "npm run", npmTasks},
	{"composer", "php", "composer.json", "composer run", composerTasks},
	{"rake", "", "rakefile Rakefile rakefile.rb Rakefile.rb", "rake", rakeTasks},
	{"fastlane", "", "fastlane/Fastfile", "fastlane", laneTasks},
	{"mix", "elixir", "mix.exs", "mix", mixTasks},
	{"poe", "python", "pyproject.toml", "poe", poeTasks},
	{"pdm", "python", "pyproject.toml", "pdm run", scriptsAt("tool", "pdm", "scripts")},
	{"hatch", "python", "hatch.toml pyproject.toml", "hatch run", hatchTasks},
	{"pixi", "", "pixi.toml pyproject.toml", "pixi run", pixiTasks},
	{"nox", "python", "noxfile.py", "nox -s", noxTasks},
	{"tox", "python", "tox.ini tox.toml pyproject.toml", "tox -e", toxTasks},
	{"pre-commit", "", ".pre-commit-config.yaml", "pre-commit run --all-files", hookTasks},
}

// runnerNamed must be given the id of a row.
func runnerNamed(id string) runner {
	return runners[slices.IndexFunc(runners, func(r runner) bool { return r.id == id })]
}

// Ecosystem returns the one that a task's runner belongs to, or "" if projects of any kind use it.
func (t *Task) Ecosystem() string { return runnerNamed(t.Runner).ecosystem }

// A taskList is all that one runner offers in one folder.
type taskList struct {
	file  string
	tasks []Task
}

func (p *Project) readTasks(r runner, dir string) taskList {
	file := p.first(dir, r.files)
	if file == "" && r.id != "mise" { // whose tasks may be files alone
		return taskList{}
	}
	return taskList{file, r.read(p, dir, file)}
}

func (p *Project) findTasks(dirs []string) {
	for _, dir := range dirs {
		for _, r := range runners {
			for _, task := range p.readTasks(r, dir).tasks {
				task.Runner, task.Dir, task.cwd = r.id, dir, cmp.Or(task.cwd, dir)
				if task.Body = strings.TrimSpace(task.Body); task.Name != "" && !task.unseen {
					p.Tasks = append(p.Tasks, task)
				}
			}
		}
	}
	p.tasks, p.patterns, p.named = map[place][]*Task{}, map[place][]*Task{}, map[place][]*Task{}
	for i := range p.Tasks {
		t := &p.Tasks[i]
		all, one, name := place{t.Runner, t.Dir, ""}, place{t.Runner, t.Dir, t.Name}, place{t.Runner, "", t.Name}
		p.tasks[all], p.tasks[one], p.named[name] = append(p.tasks[all], t), append(p.tasks[one], t), append(p.named[name], t)
		if strings.ContainsAny(t.Name, "%*") && t.Runner != "npm" {
			p.patterns[all] = append(p.patterns[all], t)
		}
	}
}

func npmTasks(p *Project, _, file string) []Task {
	var tasks []Task
	scripts, defined := p.doc(file).Get("scripts").Members(), map[string]bool{}
	for _, script := range scripts {
		defined[script.Key] = true
	}
	for _, script := range scripts {
		hooks := slices.DeleteFunc([]string{"pre" + script.Key, "post" + script.Key}, func(hook string) bool { return !defined[hook] })
		tasks = append(tasks, Task{Name: script.Key, Body: script.String(), Needs: hooks, At: at(file, script.Line)})
	}
	return tasks
}

func composerTasks(p *Project, _, file string) []Task {
	var tasks []Task
	for _, script := range p.doc(file).Get("scripts").Members() {
		task := Task{Name: script.Key, At: at(file, script.Line)}
		for _, step := range script.Strings() {
			command, reference := strings.CutPrefix(step, "@")
			if name, _, _ := strings.Cut(command, " "); reference && name != "php" && name != "composer" && name != "putenv" {
				task.Needs = append(task.Needs, name)
			} else {
				task.Body += command + "\n"
			}
		}
		tasks = append(tasks, task)
	}
	for _, entry := range p.doc(file).Get("scripts-aliases").Members() {
		tasks = append(tasks, aliases(entry, "", entry.Key, file)...)
	}
	return tasks
}

// anyTask stands for tasks that may have any name.
var anyTask = Task{Name: "*", unseen: true}

// unread stands for the tasks of a file that is absent, remote or damaged. Their names begin with prefix.
func unread(prefix, file string) []Task {
	return []Task{{Name: prefix + "*", unseen: true, At: at(file, 1)}}
}

func aliases(names *data.Node, prefix, target, file string) []Task {
	var tasks []Task
	for _, name := range names.Strings() {
		tasks = append(tasks, Task{Name: prefix + name, Needs: []string{target}, At: at(file, names.Line)})
	}
	return tasks
}

// hookCommands gives the command of published hooks whose id is not their program's name.
var hookCommands = map[string]string{
	"ruff": "ruff check", "ruff-check": "ruff check", "ruff-format": "ruff format", "black-jupyter": "black",
	"golangci-lint": "golangci-lint run", "golangci-lint-full": "golangci-lint run", "go-fmt": "gofmt", "go-vet": "go vet",
	"fmt": "cargo fmt", "clippy": "cargo clippy", "biome-check": "biome check",
}

func hookTasks(p *Project, _, file string) []Task {
	var tasks []Task
	for _, repo := range p.doc(file).Get("repos").Each() {
		for _, hook := range repo.Get("hooks").Each() {
			id, stages := hook.Get("id").String(), hook.Get("stages").Strings()
			onCommit := len(stages) == 0 || slices.Contains(stages, "pre-commit") || slices.Contains(stages, "commit")
			tasks = append(tasks, Task{Name: id, Body: cmp.Or(hook.Get("entry").String(), hookCommands[id], id),
				At: at(file, hook.Line), first: onCommit, private: !onCommit})
		}
	}
	return tasks
}
