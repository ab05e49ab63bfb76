package project

import (
	"cmp"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var (
	laneStart  = lazy.Compile(`^(\s*)(private_)?lane[ (]+:["']?(\w+)`)
	laneAction = lazy.Compile(`^\s*(?:\w+ = )?(\w+)`)
	laneString = lazy.Compile(`"([^"\n]*)"|'([^'\n]*)'`)
	// laneActions gives a command that does what one of fastlane's actions does.
	laneActions = map[string]string{
		"scan": "xcodebuild test", "run_tests": "xcodebuild test", "multi_scan": "xcodebuild test", "swiftlint": "swiftlint",
		"gym": "xcodebuild build", "build_app": "xcodebuild build", "build_ios_app": "xcodebuild build", "build_mac_app": "xcodebuild build",
	}
)

// laneTasks reads a Fastfile. A lane ends where its indentation does.
func laneTasks(p *Project, _, file string) []Task {
	var tasks []Task
	text := p.text(file)
	needsPlatform := strings.Contains(text, "\nplatform ") && !strings.Contains(text, "default_platform")
	lines := logicalLines(text)
	for i, l := range lines {
		m := laneStart.FindStringSubmatch(l.text)
		if m == nil {
			continue
		}
		task := Task{Name: m[3], At: at(file, l.number), private: m[2] != "" || needsPlatform}
		program := ""
		for _, l := range lines[i+1:] {
			if strings.HasPrefix(l.text, m[1]+"end") || laneStart.MatchString(l.text) {
				break
			}
			action := submatch(laneAction, l.text)
			arguments := strings.NewReplacer(`"`, "", "'", "").Replace(strings.Join(laneString.FindAllString(l.text, -1), " "))
			switch action {
			case "gradle", "sh":
				program = strings.TrimPrefix(action, "sh")
				fallthrough
			case "task", "tasks": // an argument on a line of its own
				task.Body += program + " " + arguments + "\n"
			case "", "puts", "UI":
			default:
				task.Body += cmp.Or(laneActions[action], "an-unknown-action") + "\n"
				task.Needs = append(task.Needs, action) // if it is a lane
			}
		}
		tasks = append(tasks, task)
	}
	return tasks
}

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
		for _, step := range laneString.FindAllStringSubmatch(alias[2], -1) {
			task.Body += strings.TrimPrefix("mix "+step[1], "mix cmd ") + "\n"
		}
		tasks = append(tasks, task)
	}
	return tasks
}
