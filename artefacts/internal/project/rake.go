package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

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
