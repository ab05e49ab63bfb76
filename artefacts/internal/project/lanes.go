package project

import (
	"cmp"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var (
	laneStart    = lazy.Compile(`^(\s*)(private_)?lane[ (]+:["']?(\w+)`)
	laneAction   = lazy.Compile(`^\s*(?:\w+ = )?(\w+)`)
	quotedString = lazy.Compile(`"([^"\n]*)"|'([^'\n]*)'`)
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
			arguments := strings.NewReplacer(`"`, "", "'", "").Replace(strings.Join(quotedString.FindAllString(l.text, -1), " "))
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
