package hosts

// Events is how a host runs our hook. File is "" for a host that we cannot hook.
type Events struct {
	File string // where the hook is installed
	Form HookForm
	Next string // what the user does to make it run

	AfterTool []string // the events that follow a tool call
	Tools     []string // the tools that read or edit a file, or run a command
	Finish    string   // the event at which the agent is about to finish

	// Loading names the tools, and the programs in a shell, after which it loads a file's own rules.
	Loading    []string
	OnlyAtRoot bool // it runs hooks only if it was started there

	// Runs names another host whose hooks it runs too, and Marker a variable that it then sets.
	Runs, Marker string

	Off     Off
	Trust   Trust
	HomeEnv string // a variable that stands for its folder in ~/
}

// HookForm is the shape of a host's hooks, and of their replies.
type HookForm int

// The forms.
const (
	Grouped HookForm = iota + 1 // a matcher has a list of commands; a reply names its event
	Listed                      // each command has its matcher
	Plugin                      // a JavaScript module, which is ours alone
)

// Off is a setting that turns all hooks off. A file that starts with ~/ is the user's own.
type Off struct {
	Files      []string // the first that has the key decides
	Key, Value string
}

// Trust is where a host keeps what a person has approved. It skips other hooks in silence.
type Trust struct {
	File    string   // "" if it asks for no approval, or always asks on starting
	Folders []string // the keys that lead to the folders
	Hooks   []string // and to each hook's digest, if it approves them one by one
}

var claudeEvents = Events{
	File: ".claude/settings.json", Form: Grouped,
	Next: "start Claude Code in the repository's root",
	// A command that moves a file and then fails has the second event only.
	AfterTool: []string{"PostToolUse", "PostToolUseFailure"}, Finish: "Stop",
	Tools:   []string{"Read", "Edit", "Write", "MultiEdit", "NotebookEdit", "Bash", "PowerShell"},
	Loading: []string{"Read", "Edit", "Write", "MultiEdit", "NotebookEdit", "cat", "head", "sed"}, OnlyAtRoot: true,
	Off:     Off{[]string{".claude/settings.local.json", ".claude/settings.json", "~/.claude/settings.json"}, "disableAllHooks", "true"},
	HomeEnv: "CLAUDE_CONFIG_DIR",
}

var codexEvents = Events{
	File: ".codex/hooks.json", Form: Grouped,
	Next:      "start Codex here on a terminal, and trust the project and its hooks",
	AfterTool: []string{"PostToolUse"}, Finish: "Stop",
	Tools: []string{"Edit", "Write", "Bash"},
	Off:   Off{[]string{".codex/config.toml", "~/.codex/config.toml"}, "features.hooks", "false"},
	Trust: Trust{"~/.codex/config.toml", []string{"projects"}, []string{"hooks", "state"}}, HomeEnv: "CODEX_HOME",
}

var geminiEvents = Events{
	File: ".gemini/settings.json", Form: Grouped,
	Next:      "start Gemini CLI in the repository's root, and trust the folder",
	AfterTool: []string{"AfterTool"}, Finish: "AfterAgent",
	Tools:   []string{"read_file", "write_file", "replace", "run_shell_command"},
	Loading: []string{"read_file", "write_file", "replace"}, OnlyAtRoot: true,
	Off:   Off{[]string{".gemini/settings.json", "~/.gemini/settings.json"}, "hooksConfig.enabled", "false"},
	Trust: Trust{File: "~/.gemini/trustedFolders.json"},
}

var copilotEvents = Events{
	File: ".github/hooks/cortexbuild.json", Form: Listed,
	Next:      "start Copilot here, and trust the folder",
	AfterTool: []string{"postToolUse"}, Finish: "agentStop",
	Tools:   []string{"view", "edit", "create", "apply_patch", "bash", "powershell"},
	Loading: []string{"view", "Read"},
	Runs:    "claude", Marker: "COPILOT_CLI",
	Trust: Trust{File: "~/.copilot/config.json", Folders: []string{"trustedFolders"}}, HomeEnv: "COPILOT_HOME",
}

var opencodeEvents = Events{
	File: ".opencode/plugins/cortexbuild.js", Form: Plugin,
	Next:      "start OpenCode again",
	AfterTool: []string{"tool.execute.after"}, Finish: "session.idle",
	Loading: []string{"read"},
}

// Hooked returns the hosts that can run our hook.
func Hooked() (hooked []*Host) {
	for _, name := range names(func(h *Host) bool { return h.Events.File != "" }) {
		hooked = append(hooked, Get(name))
	}
	return hooked
}
