package project

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var (
	mixAliases = lazy.Compile(`(?s)\baliases(?:\(\))?(?: do|:)\s*\[(.*?)(?:\n\s*end\b|$)`)
	mixAlias   = lazy.Compile(`"?([\w.]+)"?:\s*(\[[^\]]*\]|"[^"]*")`)
)

// mixTasks reads the aliases of a mix.exs.
func mixTasks(p *Project, _, file string) []Task {
	text := p.text(file)
	list := mixAliases.FindStringSubmatchIndex(text)
	if list == nil {
		return nil
	}
	var tasks []Task
	number := 1 + strings.Count(text[:list[0]], "\n")
	for _, alias := range mixAlias.FindAllStringSubmatch(text[list[2]:list[3]], -1) {
		task := Task{Name: alias[1], At: at(file, number)}
		for _, step := range quotedString.FindAllStringSubmatch(alias[2], -1) {
			task.Body += strings.TrimPrefix("mix "+step[1], "mix cmd ") + "\n"
		}
		tasks = append(tasks, task)
	}
	return tasks
}
