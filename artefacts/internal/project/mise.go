package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

const miseFiles = "mise.toml .mise.toml mise/config.toml .mise/config.toml .config/mise.toml .config/mise/config.toml"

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
			if p.doc(folder) == nil {
				tasks = append(tasks, unread("", folder)...)
			}
			tasks = append(tasks, miseTable(p.doc(folder), dir, folder)...)
		}
		for _, script := range p.tree.Under(folder) {
			if text := p.text(script); strings.HasPrefix(text, "#!") {
				name := strings.TrimSuffix(strings.TrimSuffix(pathFrom(folder, script), path.Ext(script)), "/_default")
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
		for _, step := range cmp.Or(n.Get("run"), n.Get("file"), n).Each() {
			task.Body += step.String() + "\n"
			task.Needs = append(task.Needs, cmp.Or(step.Get("task"), step.Get("tasks")).Strings()...)
		}
		tasks = append(append(tasks, task), aliases(n.Get("alias"), "", n.Key, file)...)
	}
	return tasks
}
