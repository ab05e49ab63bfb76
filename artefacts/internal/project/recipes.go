package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

const justfiles = "justfile Justfile JUSTFILE .justfile"

var (
	justRecipe   = lazy.Compile(`^@?([A-Za-z_][\w-]*)((?:\s+(?:[^:'"]|'[^']*'|"[^"]*")*)?):($|[^=].*)`)
	justAlias    = lazy.Compile(`^alias\s+([\w-]+)\s*:=\s*([\w:-]+)`)
	justInclude  = lazy.Compile(`^(?:import\??|mod\??\s+([\w-]+))\s*(?:['"]([^'"]+)['"])?\s*(?:#.*)?$`)
	justWorkDir  = lazy.Compile(`working-directory\s*(?::=?|\()\s*['"]([^'"]+)`)
	justNeed     = lazy.Compile(`\(\s*([\w:-]+)[^)]*\)|([\w:-]+)`)
	justDefaults = lazy.Compile(`\*\$?[\w-]+|[+$]*[\w-]+\s*=\s*('[^']*'|"[^"]*"|\S+)`)
)

func justTasks(p *Project, dir, file string) []Task {
	tasks := p.justfile(file, "", dir, map[string]bool{})
	if i := slices.IndexFunc(tasks, func(t Task) bool { return t.At.Path == file && t.cwd != "" }); i >= 0 {
		tasks[i].first = true
	}
	return tasks
}

// justfile reads one file's recipes. Those of a module are named module::recipe.
func (p *Project) justfile(file, prefix, cwd string, read map[string]bool) []Task {
	if read[file] {
		return nil
	}
	if !p.tree.Has(file) {
		return unread(prefix, file)
	}
	read[file] = true
	var tasks []Task
	attributes := ""
	lines := logicalLines(p.text(file))
	for i, l := range lines {
		if strings.HasPrefix(l.text, "[") {
			attributes += l.text
			continue
		}
		if m := justAlias.FindStringSubmatch(l.text); m != nil {
			tasks = append(tasks, Task{Name: prefix + m[1], Needs: []string{prefix + m[2]}, At: at(file, l.number)})
		} else if m := justInclude.FindStringSubmatch(l.text); m != nil && m[1] == "" {
			tasks = append(tasks, p.justfile(path.Join(path.Dir(file), m[2]), prefix, cwd, read)...)
		} else if m != nil {
			base := path.Join(path.Dir(file), cmp.Or(m[2], m[1]))
			module := cmp.Or(p.first(base, "mod.just "+justfiles), p.first(".", base+".just"), base)
			tasks = append(tasks, p.justfile(module, prefix+m[1]+"::", path.Dir(module), read)...)
		} else if m := justRecipe.FindStringSubmatch(l.text); m != nil {
			task := Task{Name: prefix + m[1], At: at(file, l.number), cwd: path.Join(cwd, submatch(justWorkDir, attributes))}
			task.private = strings.TrimSpace(justDefaults.ReplaceAllString(m[2], "")) != ""
			needs, _, _ := strings.Cut(m[3], "#")
			for _, need := range justNeed.FindAllStringSubmatch(needs, -1) {
				task.Needs = append(task.Needs, prefix+need[1]+need[2])
			}
			task.Body = strings.Join(indented(lines[i+1:]), "\n")
			tasks = append(tasks, task)
		} else if strings.HasPrefix(l.text, "set ") {
			cwd = path.Join(cwd, submatch(justWorkDir, l.text))
		}
		attributes = ""
	}
	return tasks
}

// indented returns the indented lines that lines begins with, without their quiet and ignore-errors marks.
func indented(lines []line) []string {
	var body []string
	for _, l := range lines {
		if l.text != "" && l.text[0] != ' ' && l.text[0] != '\t' {
			break
		}
		if text := strings.TrimLeft(l.text, " \t@-"); text != "" {
			body = append(body, text)
		}
	}
	return body
}

var (
	rakeTask      = lazy.Compile(`^(?:multi)?task[ (]+([:"']*)([\w:-]*\w)["']?(.*)`)
	rakeLibrary   = lazy.Compile(`^(?:::)?(\w[\w:]*Task)\.(?:new|create)\b[ (]*(?:[:"']+([\w:-]*\w))?`)
	rakeNamespace = lazy.Compile(`^namespace[ (]+[:"']+([\w-]+)`)
	rakeNeeds     = lazy.Compile(`^(?::|.*?=>)\s*(.*?)(?:\s+do\b.*|\s*[{#].*)?$`)
	rakeLiteral   = lazy.Compile(`%[wi][\[(]([\w:\s-]*)|(?:^|[\[,]\s*)(?::(\w+)|:?["']([\w:-]+)["'])`)
	rakeComputed  = lazy.Compile(`^[:/-]?#\{`)
	rakeShell     = lazy.Compile(`^(?:sh|system|exec)[ (]+["'](.*)["']`)
	// rakeLibraries gives each task library's default name, and a command that does the same.
	rakeLibraries = map[string][2]string{
		"Rake::TestTask": {"test", "testrb"}, "Minitest::TestTask": {"test", "testrb"},
		"RSpec::Core::RakeTask": {"spec", "rspec"}, "RuboCop::RakeTask": {"rubocop", "rubocop"},
	}
)

// rakeTasks reads the tasks whose names are written out. Blocks are told by their indentation.
func rakeTasks(p *Project, dir, file string) []Task {
	var tasks []Task
	for _, file := range slices.Concat([]string{file}, p.matching(path.Join(dir, "rakelib/*.rake")), p.matching(path.Join(dir, "lib/tasks/**/*.rake"))) {
		type block struct {
			indent, task int
			prefix       string
		}
		open := []block{{indent: -1, task: -1}}
		for _, l := range logicalLines(p.text(file)) {
			text := strings.TrimLeft(l.text, " \t")
			if text == "" || text[0] == '#' {
				continue
			}
			indent := len(l.text) - len(text)
			for open[len(open)-1].indent >= indent {
				open = open[:len(open)-1]
			}
			in := open[len(open)-1]
			if name := submatch(rakeNamespace, text); name != "" {
				open = append(open, block{indent, -1, in.prefix + name + ":"})
			} else if m := rakeTask.FindStringSubmatch(text); m != nil && (m[1] != "" || strings.HasPrefix(m[3], ": ")) && !rakeComputed.MatchString(m[3]) {
				open = append(open, block{indent, len(tasks), in.prefix})
				tasks = append(tasks, Task{Name: in.prefix + m[2], At: at(file, l.number), first: in.prefix+m[2] == "default"})
				for _, need := range rakeLiteral.FindAllStringSubmatch(submatch(rakeNeeds, m[3]), -1) {
					tasks[len(tasks)-1].Needs = append(tasks[len(tasks)-1].Needs, strings.Fields(need[1]+need[2]+need[3])...)
				}
			} else if m := rakeLibrary.FindStringSubmatch(text); m != nil && m[2]+rakeLibraries[m[1]][0] != "" {
				library := rakeLibraries[m[1]]
				tasks = append(tasks, Task{Name: in.prefix + cmp.Or(m[2], library[0]), Body: library[1], At: at(file, l.number)})
			} else if command := submatch(rakeShell, text); command != "" && in.task >= 0 {
				tasks[in.task].Body += command + "\n"
			}
		}
	}
	// Rake looks for a prerequisite in the task's own namespace first.
	defined := map[string]bool{}
	for _, task := range tasks {
		defined[task.Name] = true
	}
	for _, task := range tasks {
		for i, need := range task.Needs {
			if local := task.Name[:strings.LastIndex(task.Name, ":")+1] + need; defined[local] {
				task.Needs[i] = local
			}
		}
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

// toxTasks reads tox.ini. The commands that environments share are the task
// "py", which is tox's name for the current interpreter.
func toxTasks(p *Project, _, file string) []Task {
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
