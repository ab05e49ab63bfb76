package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

func poeTasks(p *Project, dir, file string) []Task {
	tasks, poe := scriptsAt("tool", "poe", "tasks")(p, dir, file), p.doc(file).Get("tool", "poe")
	if len(tasks) == 0 || cmp.Or(poe.Get("include"), poe.Get("include_script"), poe.Get("groups")) != nil {
		tasks = append(tasks, anyTask) // poe may find more elsewhere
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
			for _, step := range steps.Each() {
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

// settingsOf returns a tool's own file, or its table in pyproject.toml.
func (p *Project) settingsOf(tool, file string) *data.Node {
	if path.Base(file) == "pyproject.toml" {
		return p.doc(file).Get("tool", tool)
	}
	return p.doc(file)
}

// pixiTasks reads the shared tasks, and those of each feature.
func pixiTasks(p *Project, _, file string) []Task {
	doc := p.settingsOf("pixi", file)
	var tasks []Task
	for _, owner := range append([]*data.Node{doc}, doc.Get("feature").Members()...) {
		for _, n := range owner.Get("tasks").Members() {
			body := strings.Join(cmp.Or(n.Get("cmd"), n).Strings(), " ")
			tasks = append(tasks, Task{Name: n.Key, Body: body, Needs: n.Get("depends-on").Strings(), At: at(file, n.Line)})
		}
	}
	return tasks
}

// hatchTasks names a script env:script, except in the default environment.
func hatchTasks(p *Project, _, file string) []Task {
	var tasks []Task
	for _, env := range p.settingsOf("hatch", file).Get("envs").Members() {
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

func toxTasks(p *Project, dir, _ string) []Task {
	return append(toxINITasks(p, p.first(dir, "tox.ini")), toxTOMLTasks(p, p.first(dir, "tox.toml pyproject.toml"))...)
}

func toxTOMLTasks(p *Project, file string) []Task {
	doc := p.settingsOf("tox", file)
	var tasks []Task
	for _, env := range slices.Concat(doc.Get("env_run_base").Each(), doc.Get("env").Members()) {
		task := Task{Name: env.Key, At: at(file, env.Line), first: slices.Contains(doc.Get("env_list").Strings(), env.Key)}
		if env.Key == "env_run_base" {
			task.Name, task.first = "py", true
			tasks = append(tasks, Task{Name: "*", Needs: []string{"py"}, At: task.At})
		}
		for _, command := range cmp.Or(env.Get("commands"), doc.Get("env_run_base", "commands")).Each() {
			task.Body += strings.Join(command.Strings(), " ") + "\n"
		}
		tasks = append(tasks, task)
	}
	return tasks
}

var (
	noxSession = lazy.Compile(`(?ms)^@(?:nox\.)?session\b(.*?)^def (\w+)\(.*?:[^\n]*\n((?:(?:[ \t][^\n]*)?(?:\n|\z))*)`)
	noxRun     = lazy.Compile(`\.run\(([^)]*)`)
	noxWord    = lazy.Compile(`["']([^"'\n]*)["']`)
)

func noxTasks(p *Project, _, file string) []Task {
	var tasks []Task
	text, number, counted := p.text(file), 1, 0
	for _, m := range noxSession.FindAllStringSubmatchIndex(text, -1) {
		number += strings.Count(text[counted:m[4]], "\n")
		counted = m[4]
		task := Task{Name: cmp.Or(submatch(setupName, text[m[2]:m[3]]), text[m[4]:m[5]]), At: at(file, number)}
		for _, run := range noxRun.FindAllStringSubmatch(text[m[6]:m[7]], -1) {
			task.Body += strings.Join(noxWord.FindAllString(run[1], -1), " ") + "\n"
		}
		task.first = !strings.Contains(text[m[2]:m[3]], "default=False")
		tasks = append(tasks, task)
	}
	return tasks
}

var (
	toxKey    = lazy.Compile(`^(commands|env_?list)\s*=(.*)`)
	toxFactor = lazy.Compile(`^([\w,!{}.-]+):\s+(.*)`)
)

// toxINITasks reads tox.ini. The commands that environments share are the task
// "py", which is tox's name for the current interpreter.
func toxINITasks(p *Project, file string) []Task {
	var tasks []Task
	var listed []string
	section, number := "", 0
	lines := logicalLines(p.text(file))
	for i, l := range lines {
		if strings.HasPrefix(l.text, "[") {
			section, number = strings.Trim(l.text, "[] \t"), l.number
		}
		m := toxKey.FindStringSubmatch(l.text)
		if m == nil {
			continue
		}
		values := append([]string{strings.TrimSpace(m[2])}, indented(lines[i+1:])...)
		if names, ok := strings.CutPrefix(section, "testenv:"); ok {
			for _, name := range glob.Expand(names) {
				tasks = append(tasks, Task{Name: name, Body: strings.Join(values, "\n"), At: at(file, number)})
			}
		} else if section == "testenv" {
			for i, value := range values {
				values[i] = toxFactor.ReplaceAllString(value, "$2")
			}
			tasks = append(tasks, Task{Name: "py", Body: strings.Join(values, "\n"), At: at(file, number), first: true},
				Task{Name: "*", Needs: []string{"py"}, At: at(file, number)})
		} else if section == "tox" {
			listed = glob.Split(strings.Join(values, ","))
		}
	}
	for i := range tasks {
		tasks[i].first = tasks[i].first || slices.Contains(listed, tasks[i].Name)
	}
	return tasks
}
