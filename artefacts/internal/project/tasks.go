package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

const taskfiles = "Taskfile.yml taskfile.yml Taskfile.yaml taskfile.yaml Taskfile.dist.yml taskfile.dist.yml Taskfile.dist.yaml taskfile.dist.yaml"

const miseFiles = "mise.toml .mise.toml mise/config.toml .mise/config.toml .config/mise.toml .config/mise/config.toml"

// runners lists the task runners, the ones that wrap the others first.
var runners = []struct {
	id    string
	files string // the runner reads the first that exists
	run   string // what to type before a task's name
	read  func(p *Project, dir, file string) []Task
}{
	{"just", justfiles, "just", justTasks},
	{"task", taskfiles, "task", taskfileTasks},
	{"mise", miseFiles, "mise run", miseTasks},
	{"make", "GNUmakefile makefile Makefile", "make", makeTasks},
	{"npm", "package.json", "npm run", npmTasks},
	{"composer", "composer.json", "composer run", composerTasks},
	{"rake", "rakefile Rakefile rakefile.rb Rakefile.rb", "rake", rakeTasks},
	{"poe", "pyproject.toml", "poe", poeTasks},
	{"pdm", "pyproject.toml", "pdm run", scriptsAt("tool", "pdm", "scripts")},
	{"hatch", "hatch.toml pyproject.toml", "hatch run", hatchTasks},
	{"nox", "noxfile.py", "nox -s", noxTasks},
	{"tox", "tox.ini", "tox -e", toxTasks},
	{"tox", "tox.toml pyproject.toml", "tox -e", toxTOMLTasks},
	{"pre-commit", ".pre-commit-config.yaml", "pre-commit run --all-files", hookTasks},
}

func (p *Project) findTasks(dirs []string) {
	for _, dir := range dirs {
		for _, r := range runners {
			file := p.first(dir, r.files)
			if file == "" && r.id != "mise" { // whose tasks may be files alone
				continue
			}
			for _, task := range r.read(p, dir, file) {
				task.Runner, task.Dir, task.cwd = r.id, dir, cmp.Or(task.cwd, dir)
				if task.Body = strings.TrimSpace(task.Body); task.Name != "" && task.gap == "" {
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

// unread stands for the tasks of a file that is absent, remote or damaged. Their names begin with prefix.
func unread(prefix, file string) []Task {
	return []Task{{Name: prefix + "*", gap: file + " could not be read"}}
}

func aliases(names *data.Node, prefix, target, file string) []Task {
	var tasks []Task
	for _, name := range names.Strings() {
		tasks = append(tasks, Task{Name: prefix + name, Needs: []string{target}, At: at(file, names.Line)})
	}
	return tasks
}

// maxIncludes bounds a Taskfile's includes, which may bring one file in under many names.
const maxIncludes = 500

func taskfileTasks(p *Project, dir, file string) []Task {
	left := maxIncludes
	return p.taskfile(file, "", dir, nil, &left)
}

var taskVariable = lazy.Compile(`\{\{\s*\.(\w+)\s*\}\}`)

// taskfile reads one Taskfile, which the files in chain included.
func (p *Project) taskfile(file, prefix, cwd string, chain []string, left *int) []Task {
	if *left--; *left < 0 || slices.Contains(chain, file) || p.doc(file) == nil {
		return unread(prefix, file)
	}
	var tasks []Task
	doc := p.doc(file)
	for _, n := range doc.Get("tasks").Members() {
		task := Task{Name: prefix + n.Key, At: at(file, n.Line), cwd: cmp.Or(enter(cwd, n.Get("dir").String()), cwd),
			first: prefix+n.Key == "default", private: n.Get("internal").String() == "true" || n.Get("requires") != nil}
		for _, dep := range items(n.Get("deps")) {
			task.Needs = append(task.Needs, taskName(prefix, cmp.Or(dep.Get("task"), dep).String()))
		}
		for _, step := range items(cmp.Or(n.Get("cmds"), n.Get("cmd"), n)) {
			if name := step.Get("task"); name != nil {
				task.Needs = append(task.Needs, taskName(prefix, name.String()))
			} else {
				task.Body += cmp.Or(step.Get("cmd"), step).String() + "\n"
			}
		}
		task.Body = taskVariable.ReplaceAllStringFunc(task.Body, func(reference string) string {
			name := submatch(taskVariable, reference)
			return cmp.Or(n.Get("vars", name).String(), doc.Get("vars", name).String(), reference)
		})
		tasks = append(append(tasks, task), aliases(n.Get("aliases"), prefix, task.Name, file)...)
		if n.Key == "default" && prefix != "" {
			tasks = append(tasks, Task{Name: strings.TrimSuffix(prefix, ":"), Needs: []string{task.Name}, At: task.At})
		}
	}
	for _, n := range doc.Get("includes").Members() {
		included := path.Join(path.Dir(file), cmp.Or(n.Get("taskfile"), n).String())
		included = cmp.Or(p.first(included, taskfiles), included)
		for _, name := range append([]string{n.Key}, n.Get("aliases").Strings()...) {
			if name += ":"; n.Get("flatten").String() == "true" {
				name = ""
			}
			for _, task := range p.taskfile(included, prefix+name, cmp.Or(enter(cwd, n.Get("dir").String()), cwd), append(slices.Clip(chain), file), left) {
				if !slices.Contains(n.Get("excludes").Strings(), strings.TrimPrefix(task.Name, prefix+name)) {
					task.private = task.private || n.Get("internal").String() == "true"
					tasks = append(tasks, task)
				}
			}
		}
	}
	return tasks
}

// taskName resolves a name used in an included Taskfile, where a leading colon means the root's.
func taskName(prefix, name string) string {
	if name, ok := strings.CutPrefix(name, ":"); ok {
		return name
	}
	return prefix + name
}

var miseAlias = lazy.Compile(`(?m)^(?:#|//) ?\[?MISE\]? alias(?:es)?\s*=(.*)`)

// miseConfigs returns the files that mise merges in dir, those of every environment included.
func (p *Project) miseConfigs(dir, first string) []string {
	if first == "" {
		return nil
	}
	var configs []string
	for name := range strings.FieldsSeq(miseFiles + " mise.*.toml .mise.*.toml .config/mise/conf.d/*.toml .mise/conf.d/*.toml mise/conf.d/*.toml") {
		configs = append(configs, p.matching(path.Join(dir, name))...)
	}
	return slices.DeleteFunc(configs, func(file string) bool { return !p.tree.Has(file) })
}

func miseTasks(p *Project, dir, file string) []Task {
	var tasks []Task
	var folders []string
	for _, config := range p.miseConfigs(dir, file) {
		if p.doc(config) == nil {
			tasks = append(tasks, unread("", config)...)
		}
		tasks = append(tasks, miseTable(p.doc(config).Get("tasks"), dir, config)...)
		for _, included := range p.doc(config).Get("task_config", "includes").Strings() {
			if name := path.Join(dir, included); !p.tree.Has(name) && !p.tree.HasDir(name) {
				tasks = append(tasks, unread("", included)...)
			}
			folders = append(folders, included)
		}
	}
	if len(folders) == 0 {
		folders = []string{"mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"}
	}
	for _, folder := range folders {
		if folder = path.Join(dir, folder); path.Ext(folder) == ".toml" {
			tasks = append(tasks, miseTable(p.doc(folder), dir, folder)...)
		}
		for _, script := range p.tree.Under(folder) {
			if text := p.text(script); strings.HasPrefix(text, "#!") {
				name := strings.TrimSuffix(strings.TrimSuffix(within(folder, script), path.Ext(script)), "/_default")
				name = strings.ReplaceAll(name, "/", ":")
				tasks = append(tasks, Task{Name: name, Body: text, At: at(script, 1)})
				for _, alias := range strings.FieldsFunc(submatch(miseAlias, text), func(r rune) bool { return strings.ContainsRune(`[]"', `, r) }) {
					tasks = append(tasks, Task{Name: alias, Needs: []string{name}, At: at(script, 1)})
				}
			} else if path.Ext(script) == ".toml" {
				tasks = append(tasks, miseTable(p.doc(script), dir, script)...)
			}
		}
	}
	return tasks
}

func miseTable(table *data.Node, dir, file string) []Task {
	var tasks []Task
	for _, n := range table.Members() {
		task := Task{Name: n.Key, At: at(file, n.Line), cwd: enter(dir, n.Get("dir").String()), first: n.Key == "default",
			Needs: slices.Concat(n.Get("depends").Strings(), n.Get("depends_post").Strings())}
		for _, step := range items(cmp.Or(n.Get("run"), n.Get("file"), n)) {
			task.Body += step.String() + "\n"
			task.Needs = append(task.Needs, cmp.Or(step.Get("task"), step.Get("tasks")).Strings()...)
		}
		tasks = append(append(tasks, task), aliases(n.Get("alias"), "", n.Key, file)...)
	}
	return tasks
}

func poeTasks(p *Project, dir, file string) []Task {
	tasks, poe := scriptsAt("tool", "poe", "tasks")(p, dir, file), p.doc(file).Get("tool", "poe")
	if len(tasks) == 0 || cmp.Or(poe.Get("include"), poe.Get("include_script"), poe.Get("groups")) != nil {
		tasks = append(tasks, Task{Name: "*", gap: "poe may find it elsewhere"})
	}
	return tasks
}

// scriptsAt reads poe's or pdm's table: a string is a command, and a sequence names other tasks.
func scriptsAt(keys ...string) func(*Project, string, string) []Task {
	return func(p *Project, _, file string) []Task {
		var tasks []Task
		table := p.doc(file).Get(keys...)
		for _, n := range table.Members() {
			if strings.HasPrefix(n.Key, "_") && n.Get("env") != nil {
				continue // pdm's shared options
			}
			task := Task{Name: n.Key, Needs: n.Get("deps").Strings(), At: at(file, n.Line)}
			steps := cmp.Or(n.Get("sequence"), n.Get("composite"), n.Get("ref"), n)
			for _, step := range items(steps) {
				command := strings.Join(cmp.Or(step.Get("cmd"), step.Get("shell"), step.Get("ref"), step).Strings(), " ")
				if name, _, _ := strings.Cut(command, " "); step != n && name != n.Key && table.Get(name) != nil {
					task.Needs = append(task.Needs, name)
				} else {
					task.Body += command + "\n"
				}
			}
			tasks = append(tasks, task)
		}
		return tasks
	}
}

// hatchTasks names a script env:script, except in the default environment.
func hatchTasks(p *Project, _, file string) []Task {
	var tasks []Task
	for _, env := range cmp.Or(p.doc(file).Get("tool", "hatch"), p.doc(file)).Get("envs").Members() {
		prefix := strings.TrimPrefix(env.Key+":", "default:")
		for _, script := range env.Get("scripts").Members() {
			task := Task{Name: prefix + script.Key, At: at(file, script.Line)}
			for _, step := range script.Strings() {
				step = strings.TrimPrefix(step, "- ")
				if name, _, _ := strings.Cut(step, " "); name != script.Key && env.Get("scripts", name) != nil {
					task.Needs = append(task.Needs, prefix+name)
				} else {
					task.Body += step + "\n"
				}
			}
			tasks = append(tasks, task)
		}
	}
	return tasks
}

func toxTOMLTasks(p *Project, _, file string) []Task {
	doc := p.doc(file)
	if path.Base(file) == "pyproject.toml" {
		doc = doc.Get("tool", "tox")
	}
	var tasks []Task
	for _, env := range slices.Concat(items(doc.Get("env_run_base")), doc.Get("env").Members()) {
		task := Task{Name: env.Key, At: at(file, env.Line), first: slices.Contains(doc.Get("env_list").Strings(), env.Key)}
		if env.Key == "env_run_base" {
			task.Name, task.first = "py", true
			tasks = append(tasks, Task{Name: "*", Needs: []string{"py"}, At: task.At})
		}
		for _, command := range items(cmp.Or(env.Get("commands"), doc.Get("env_run_base", "commands"))) {
			task.Body += strings.Join(command.Strings(), " ") + "\n"
		}
		tasks = append(tasks, task)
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
	for _, repo := range items(p.doc(file).Get("repos")) {
		for _, hook := range items(repo.Get("hooks")) {
			id, stages := hook.Get("id").String(), hook.Get("stages").Strings()
			onCommit := len(stages) == 0 || slices.Contains(stages, "pre-commit") || slices.Contains(stages, "commit")
			tasks = append(tasks, Task{Name: id, Body: cmp.Or(hook.Get("entry").String(), hookCommands[id], id),
				At: at(file, hook.Line), first: onCommit, private: !onCommit})
		}
	}
	return tasks
}
