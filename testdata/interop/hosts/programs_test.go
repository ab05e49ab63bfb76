//go:build linux && amd64

package hosts

import (
	"fmt"
	"strings"
)

// A host is how one coding agent is started, and how its model calls its tools.
type host struct {
	name    string
	program string   // below node_modules
	args    []string // for one task, with no terminal and no questions
	env     []string
	// home is a txtar archive of the user's settings: they name the mock model, turn all other traffic off, and trust $REPO.
	home string

	read  func(path string) step
	edit  func(path, oldLine, newLine string) step
	shell func(command string) step
	mcp   func(server, tool string, args object) step
}

var all = []*host{claude, codex, copilot, gemini, opencode}

const (
	prompt  = "Go."
	mockKey = "made-up-key"
)

var claude = &host{
	name: "claude", program: "@anthropic-ai/claude-code-linux-x64/claude",
	args: []string{"-p", prompt, "--permission-mode", "acceptEdits", "--allowedTools", "Bash,Read,Edit,Write,Skill,mcp__cortexbuild,mcp__near,mcp__far,mcp__old"},
	env: []string{
		"ANTHROPIC_BASE_URL=" + modelURL, "ANTHROPIC_API_KEY=" + mockKey,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1",
	},
	home: `-- .claude.json --
{"projects": {"$REPO": {"hasTrustDialogAccepted": true}}}
`,
	read: func(path string) step { return call("Read", object{"file_path": path}) },
	edit: func(path, oldLine, newLine string) step {
		return call("Edit", object{"file_path": path, "old_string": oldLine, "new_string": newLine})
	},
	shell: shellTool("Bash"),
	mcp:   mcpTool("mcp__%s__%s"),
}

var codex = &host{
	name: "codex", program: "@openai/codex/bin/codex.js",
	args: []string{"exec", prompt},
	env:  []string{"MOCK_KEY=" + mockKey},
	home: `-- .codex/config.toml --
model_provider = "mock"
model_providers.mock = { name = "mock", base_url = "` + modelURL + `/v1", env_key = "MOCK_KEY", wire_api = "responses" }
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel = { exporter = "none", metrics_exporter = "none" }
features = { plugins = false, apps = false }

[projects."$REPO"]
trust_level = "trusted"
`,
	read: func(path string) step { return script("exec_command", object{"cmd": "cat " + path}) },
	edit: func(path, oldLine, newLine string) step {
		return script("apply_patch", fmt.Sprintf("*** Begin Patch\n*** Update File: %s\n@@\n-%s\n+%s\n*** End Patch", path, oldLine, newLine))
	},
	shell: func(command string) step { return script("exec_command", object{"cmd": command}) },
	mcp:   func(server, tool string, args object) step { return script("mcp__"+server+"__"+tool, args) },
}

var copilot = &host{
	name: "copilot", program: "@github/copilot-linux-x64/copilot",
	args: []string{"-p", prompt, "--allow-all-tools"},
	env: []string{
		"COPILOT_PROVIDER_BASE_URL=" + modelURL + "/v1", "COPILOT_PROVIDER_API_KEY=" + mockKey, "COPILOT_MODEL=gpt-4.1",
		"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false",
	},
	home: `-- .copilot/config.json --
{"trustedFolders": ["$REPO"]}
`,
	read: func(path string) step { return call("view", object{"path": path}) },
	edit: func(path, oldLine, newLine string) step {
		return call("edit", object{"path": path, "old_str": oldLine, "new_str": newLine})
	},
	shell: shellTool("bash"),
	mcp:   mcpTool("%s-%s"),
}

var gemini = &host{
	name: "gemini", program: "@google/gemini-cli/bundle/gemini.js",
	args: []string{"-p", prompt, "-m", "gemini-2.5-pro", "--approval-mode", "yolo"},
	env:  []string{"GOOGLE_GEMINI_BASE_URL=" + modelURL, "GEMINI_API_KEY=" + mockKey},
	home: `-- .gemini/settings.json --
{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false}
}
-- .gemini/trustedFolders.json --
{"$REPO": "TRUST_FOLDER"}
`,
	read: func(path string) step { return call("read_file", object{"file_path": path}) },
	edit: func(path, oldLine, newLine string) step {
		return call("replace", object{"file_path": path, "old_string": oldLine, "new_string": newLine, "instruction": "edit"})
	},
	shell: shellTool("run_shell_command"),
	mcp:   mcpTool("mcp_%s_%s"),
}

var opencode = &host{
	name: "opencode", program: "opencode-linux-x64/bin/opencode",
	args: []string{"run", prompt},
	env: strings.Fields(`OPENCODE_DISABLE_AUTOUPDATE=true OPENCODE_DISABLE_MODELS_FETCH=true OPENCODE_DISABLE_LSP_DOWNLOAD=true
		OPENCODE_DISABLE_DEFAULT_PLUGINS=true OPENCODE_DISABLE_SHARE=true npm_config_offline=true`),
	home: `-- .config/opencode/opencode.json --
{
  "model": "mock/m",
  "provider": {"mock": {
    "npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "` + modelURL + `/v1", "apiKey": "` + mockKey + `"}, "models": {"m": {}}
  }},
  "autoupdate": false,
  "share": "disabled"
}
`,
	read: func(path string) step { return call("read", object{"filePath": path}) },
	edit: func(path, oldLine, newLine string) step {
		return call("edit", object{"filePath": path, "oldString": oldLine, "newString": newLine})
	},
	shell: shellTool("bash"),
	mcp:   mcpTool("%s_%s"),
}

func call(tool string, args object) step { return step{Tool: tool, Args: args} }

// script calls a tool from JavaScript, as Codex's default model does.
func script(tool string, args any) step {
	return step{Tool: "exec", Namespace: "functions", Script: fmt.Sprintf("text(await tools.%s(%s))", tool, toJSON(args))}
}

func shellTool(name string) func(string) step {
	return func(command string) step { return call(name, object{"command": command, "description": "run"}) }
}

func mcpTool(format string) func(server, tool string, args object) step {
	return func(server, tool string, args object) step { return call(fmt.Sprintf(format, server, tool), args) }
}
