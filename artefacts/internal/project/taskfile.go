package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

const taskfiles = "Taskfile.yml taskfile.yml Taskfile.yaml taskfile.yaml Taskfile.dist.yml taskfile.dist.yml Taskfile.dist.yaml taskfile.dist.yaml"

// maxIncludes bounds the includes of a Taskfile or justfile, which may bring one file in under many names.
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
		for _, dep := range n.Get("deps").Each() {
			task.Needs = append(task.Needs, taskName(prefix, cmp.Or(dep.Get("task"), dep).String()))
		}
		for _, step := range cmp.Or(n.Get("cmds"), n.Get("cmd"), n).Each() {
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
