package hosts

// All is every host.
var All = []*Host{claude, copilot, cursor, codex, gemini, opencode}

// SharedSkills is the folder of skills that is no one host's.
const SharedSkills = ".agents/skills"

// toolAbilities has the tools that change something, in any host's spelling, since people mix them.
var toolAbilities = map[string]Abilities{
	"*": Write,

	"apply_patch": Edit, "create": Edit, "edit": Edit, "editfiles": Edit, "multiedit": Edit, "notebookedit": Edit,
	"replace": Edit, "write": Edit, "write_file": Edit,

	"bash": Shell, "execute": Shell, "powershell": Shell, "run_shell_command": Shell, "runcommands": Shell,
	"runinterminal": Shell, "runtasks": Shell, "shell": Shell,
}

var claude = &Host{
	Name: "claude", Title: "Claude Code", Default: true,
	Seen:     "2.1.358",
	OnlyRead: []string{"Always.MaxFileBytes", "Personas.Choices", "Personas.Limits.DenyKey", "Personas.Limits.Switches"},
	Always: Always{
		Own:          []string{"CLAUDE.md", ".claude/CLAUDE.md"},
		Personal:     "CLAUDE.local.md",
		Fallback:     SharedFile,
		Nested:       []string{"CLAUDE.md", ".claude/CLAUDE.md"},
		MaxFileBytes: 4 << 20,
	},
	Imports: Imports{Hops: 4, InRules: true, Once: true, BelowStart: true},
	Rules: Rules{
		Folder:   Folder{".claude/rules", []string{".md"}},
		ScopeKey: "paths", Spelling: YAMLList, Nested: true,
		Globs: Globs{Gitignore: true, AtStart: []string{"**"}, StrictSets: true},
	},
	Personas: Personas{
		Folder:    Folder{".claude/agents", []string{".md"}},
		Required:  []string{"name", "description"},
		Name:      `^[a-z0-9-]+$`,
		Choices:   map[string][]string{"permissionMode": {"default", "acceptEdits", "auto", "dontAsk", "bypassPermissions", "plan"}},
		LooseYAML: true,
		Limits: Limits{
			Spelling: map[Abilities]string{
				Write: "tools: Read, Grep, Glob",
				Edit:  "tools: Read, Grep, Glob, Bash",
				Shell: "tools: Read, Grep, Glob, Edit, Write",
			},
			WithTools: "tools: Read, Grep, Glob, %s", Tool: "mcp__cortexbuild__%s",
			AllowKey: "tools",
			DenyKey:  "disallowedTools",
			Denied:   map[Abilities][]string{Edit: {"Edit", "Write"}, Shell: {"Bash"}},
			Switches: []Switch{{"permissionMode", "plan", Write}},
		},
	},
	Skills:   Skills{Dir: ".claude/skills", Loose: true, Nested: true},
	Commands: Commands{Folder{".claude/commands", []string{".md"}}},
	Hooks:    Hooks{Files: []string{".claude/settings.json", ".claude/settings.local.json"}},
	Events:   claudeEvents,
	MCP:      []MCP{claudeMCP, desktopMCP},
}

var copilot = &Host{
	Name: "copilot", Title: "Copilot", Default: true,
	Seen:     "1.0.102",
	OnlyRead: []string{"Always.Standalone", "Personas.Choices", "Personas.MaxBody", "Commands", "Rules.Globs.DepthUnknown", "Rules.Globs.InVSCode", "MCP.TakesCwd"},
	Always: Always{
		Own:          []string{".github/copilot-instructions.md"},
		Others:       []string{SharedFile, "CLAUDE.md", "GEMINI.md"},
		Nested:       []string{SharedFile, "CLAUDE.md", "GEMINI.md", ".claude/CLAUDE.md", ".github/copilot-instructions.md"},
		MergesCopies: true,
		Standalone:   true,
	},
	Imports: Imports{Hops: 8, NotIn: []string{"GEMINI.md"}},
	Rules: Rules{
		Folder:   Folder{".github/instructions", []string{".instructions.md"}},
		ScopeKey: "applyTo", Spelling: QuotedCommas, Describes: true, AlwaysGlob: "**",
		UnscopedAtStart: true, Others: []string{"claude"}, OtherScope: "paths",
		Globs: Globs{AtStart: []string{"**", "**/*", "*"}, DepthUnknown: true, InVSCode: true},
	},
	Personas: Personas{
		Folder:   Folder{".github/agents", []string{".agent.md", ".md"}},
		Others:   []string{"claude"},
		Fixed:    "include-custom-instructions: true",
		Required: []string{"description"},
		Choices:  map[string][]string{"target": {"vscode", "github-copilot"}},
		MaxBody:  30000, StrictYAML: true,
		Limits: Limits{
			Spelling: map[Abilities]string{
				Write: "tools: [read, search]",
				Edit:  "tools: [read, search, execute]",
				Shell: "tools: [read, search, edit]",
			},
			WithTools: "tools: [read, search, %s]", Tool: "cortexbuild/%s",
			AllowKey: "tools",
		},
	},
	Skills: Skills{
		Dir: ".github/skills", Others: []string{SharedSkills, ".claude/skills"}, Groups: true, Commands: []string{"claude"},
		Drops: NoMatter | LongName | LongDescription | BareColon | BadYAML | HintList | KeyTwice,
	},
	Commands: Commands{Folder{".github/prompts", []string{".prompt.md"}}},
	Events:   copilotEvents,
	Hooks:    Hooks{Files: []string{".github/hooks/*.json"}},
	MCP:      []MCP{vscodeMCP, copilotMCP},
}

var cursor = &Host{
	Name: "cursor", Title: "Cursor", Default: true,
	Always: Always{
		Own: []string{".cursorrules"}, Legacy: true,
		Others: []string{SharedFile, "CLAUDE.md"},
		Nested: []string{SharedFile}, LinksTwice: true,
	},
	Imports: Imports{FromRoot: true, LinkScheme: "mdc:"},
	Rules: Rules{
		Folder: Folder{".cursor/rules", []string{".mdc"}}, Skipped: ".md",
		ScopeKey: "globs", Spelling: BareCommas, Describes: true, AlwaysKey: "alwaysApply", Nested: true,
		Globs: Globs{DepthUnknown: true},
	},
	Personas: Personas{
		Folder:   Folder{".cursor/agents", []string{".md"}},
		Booleans: []string{"readonly"},
		Limits: Limits{
			Spelling: map[Abilities]string{Write: "readonly: true", Edit: "readonly: true"},
			Switches: []Switch{{"readonly", "true", Write}},
		},
	},
	Skills:   Skills{Dir: ".cursor/skills", Others: []string{SharedSkills, ".claude/skills", ".codex/skills"}},
	Commands: Commands{Folder{".cursor/commands", []string{".md"}}},
	Hooks:    Hooks{Files: []string{".cursor/hooks.json"}, FromSettings: true},
	MCP:      []MCP{cursorMCP},
}

var codex = &Host{
	Name: "codex", Title: "Codex", Default: true,
	Seen:     "0.177.4",
	OnlyRead: []string{"Personas.Choices", "Personas.DeclaredIn", "Personas.Limits.Switches", "Hooks", "MCP.Entry.NoSSE", "MCP.TakesCwd"},
	Always: Always{
		Own:      []string{SharedFile},
		Override: "AGENTS.override.md",
		Nested:   []string{SharedFile}, OnlyAtStart: true,
		MoreNames: Setting{".codex/config.toml", "project_doc_fallback_filenames"},
		Cap:       Cap{32768, Setting{".codex/config.toml", "project_doc_max_bytes"}},
	},
	Personas: Personas{
		Folder:     Folder{".codex/agents", []string{".toml"}},
		Required:   []string{"name", "description", "developer_instructions"},
		Choices:    map[string][]string{"sandbox_mode": {"read-only", "workspace-write", "danger-full-access"}},
		DeclaredIn: ".codex/config.toml",
		Limits: Limits{
			Spelling: map[Abilities]string{Write: `sandbox_mode = "read-only"`, Edit: `sandbox_mode = "read-only"`},
			Ignored:  true,
			Switches: []Switch{{"sandbox_mode", "read-only", Write}, {"default_permissions", ":read-only", Write}},
		},
	},
	Skills: Skills{
		Dir: ".codex/skills", Others: []string{SharedSkills}, Groups: true, Namesakes: true,
		Drops: NoMatter | NoDescription | LongName | KeyTwice | ByteOrderMark,
	},
	Events: codexEvents,
	Hooks:  Hooks{Files: []string{".codex/hooks.json", ".codex/config.toml"}},
	MCP:    []MCP{codexMCP},
}

const geminiTools = `^(\*|mcp_\*|mcp_[^_]+_.+|discovered_tool_.*|tracker_\w+|(enter|exit)_plan_mode|activate_skill|ask_user|complete_task` +
	`|get_internal_docs|glob|google_web_search|grep_search|invoke_agent|list_directory|list_mcp_resources|read_file|read_many_files` +
	`|read_mcp_resource|replace|run_shell_command|search_file_content|update_topic|web_fetch|write_file|write_todos)$`

var gemini = &Host{
	Name: "gemini", Title: "Gemini CLI",
	Seen:     "0.72.0",
	OnlyRead: []string{"Personas.Only"},
	Always: Always{
		Own: []string{"GEMINI.md"}, Private: ".gemini/always-on.md",
		Nested:  []string{"GEMINI.md"},
		Renamed: Setting{".gemini/settings.json", "context.fileName"},
	},
	Imports: Imports{Hops: 5, Pointer: "@./", BreaksWords: true},
	Personas: Personas{
		Folder:   Folder{".gemini/agents", []string{".md"}},
		Required: []string{"name", "description"},
		Only:     []string{"name", "description", "kind", "display_name", "tools", "mcp_servers", "model", "temperature", "max_turns", "timeout_mins"},
		Name:     `^[a-z0-9_-]+$`, StrictYAML: true, Tools: geminiTools,
		Limits: Limits{
			Spelling: map[Abilities]string{
				Write: "tools: [read_file, grep_search, glob, list_directory]",
				Edit:  "tools: [read_file, grep_search, glob, list_directory, run_shell_command]",
				Shell: "tools: [read_file, grep_search, glob, list_directory, write_file, replace]",
			},
			WithTools: "tools: [read_file, grep_search, glob, list_directory, %s]", Tool: "mcp_cortexbuild_%s",
			AllowKey: "tools",
		},
	},
	Skills:   Skills{Dir: ".gemini/skills", Others: []string{SharedSkills}, OnlyHere: true, Drops: NoMatter | NoName | NoDescription},
	Commands: Commands{Folder{".gemini/commands", []string{".toml"}}},
	Hooks:    Hooks{Files: []string{".gemini/settings.json"}},
	Events:   geminiEvents,
	MCP:      []MCP{geminiMCP},
}

var opencode = &Host{
	Name: "opencode", Title: "OpenCode",
	Seen: "1.19.5",
	Always: Always{
		Own:      []string{SharedFile},
		Fallback: "CLAUDE.md", FallbackPerFolder: true,
		Nested: []string{SharedFile},
	},
	Personas: Personas{
		Folder: Folder{".opencode/agents", []string{".md"}},
		Fixed:  "mode: subagent",
		Limits: Limits{
			Spelling: map[Abilities]string{
				Write: "permission: {edit: deny, bash: deny}",
				Edit:  "permission: {edit: deny}",
				Shell: "permission: {bash: deny}",
			},
			WithTools: `permission: {edit: deny, bash: deny, "cortexbuild_*": deny, %s}`, Tool: "cortexbuild_%s: allow",
			Switches: []Switch{
				{"permission", "deny", Write}, {"permission.*", "deny", Write},
				{"permission.edit", "deny", Edit}, {"permission.edit.*", "deny", Edit},
				{"permission.bash", "deny", Shell}, {"permission.bash.*", "deny", Shell},
				{"tools.*", "false", Write}, {"tools.edit", "false", Edit}, {"tools.write", "false", Edit}, {"tools.bash", "false", Shell},
			},
		},
	},
	Skills: Skills{
		Dir: ".opencode/skills", Others: []string{SharedSkills, ".claude/skills"}, Groups: true,
		Drops: NoMatter | NoName | NoDescription | BadYAML | KeyTwice,
	},
	Commands: Commands{Folder{".opencode/commands", []string{".md"}}},
	Events:   opencodeEvents,
	MCP:      []MCP{opencodeMCP},
}
