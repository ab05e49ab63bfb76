package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

const justfiles = "justfile Justfile JUSTFILE .justfile"

var (
	justRecipe   = lazy.Compile(`^@?([A-Za-z_][\w-]*)((?:\s+(?:[^:'"]|'[^']*'|"[^"]*")*)?):($|[^=].*)`)
	justAlias    = lazy.Compile(`^alias\s+([\w-]+)\s*:=\s*([\w:-]+)`)
	justInclude  = lazy.Compile(`^(?:import\??|mod\??\s+([\w-]+))\s*(?:['"]([^'"]+)['"])?\s*(?:#.*)?$`)
	justUnread   = lazy.Compile(`^(import|mod)\b|^@?[\w-]+\s[^:]*$`) // an import or a recipe in a form that the others do not know
	justWorkDir  = lazy.Compile(`working-directory\s*(?::=?|\()\s*['"]([^'"]+)`)
	justNeed     = lazy.Compile(`\(\s*([\w:-]+)[^)]*\)|([\w:-]+)`)
	justDefaults = lazy.Compile(`\*\$?[\w-]+|[+$]*[\w-]+\s*=\s*('[^']*'|"[^"]*"|\S+)`)
)

func justTasks(p *Project, dir, file string) []Task {
	left := maxIncludes
	tasks := p.justfile(file, "", dir, nil, &left)
	if i := slices.IndexFunc(tasks, func(t Task) bool { return t.At.Path == file && t.cwd != "" }); i >= 0 {
		tasks[i].first = true
	}
	return tasks
}

// justfile reads the recipes of one file, which those in chain included. A module's are named module::recipe.
func (p *Project) justfile(file, prefix, cwd string, chain []string, left *int) []Task {
	if slices.Contains(chain, file) {
		return nil
	}
	if *left--; *left < 0 || !p.readable(file) {
		return unread(prefix, file)
	}
	chain = append(slices.Clip(chain), file)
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
			tasks = append(tasks, p.justfile(path.Join(path.Dir(file), m[2]), prefix, cwd, chain, left)...)
		} else if m != nil {
			base := path.Join(path.Dir(file), cmp.Or(m[2], m[1]))
			module := cmp.Or(p.first(base, "mod.just "+justfiles), p.first(".", base+".just"), base)
			tasks = append(tasks, p.justfile(module, prefix+m[1]+"::", path.Dir(module), chain, left)...)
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
		} else if justUnread.MatchString(l.text) {
			tasks = append(tasks, Task{Name: prefix + "*", unseen: true})
		}
		attributes = ""
	}
	return tasks
}
