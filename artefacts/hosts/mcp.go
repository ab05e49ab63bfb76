package hosts

// MCP is a file in which one of a host's programs finds its servers, and how it starts one.
type MCP struct {
	Name  string // as "mcp install --host" spells it
	Title string
	Next  string // what the user does to start the server
	// NotRun says that its facts come from its documents, though its host's may not.
	NotRun bool

	File      string // "" if the file is the user's own, outside any repository
	Else      string // the file that we write instead, if only that one exists
	HidesElse bool   // it reads Else only where File is absent
	OnlyRoot  bool   // it reads neither if it starts in a subfolder
	Schema    string // the "$schema" that it would add to a file without one

	Key        string // the top-level key that holds the servers
	TypedURL   bool   // an entry with a URL must name its transport
	StrictJSON bool   // it may refuse comments and trailing commas, in its settings too
	Merged     bool   // an entry is laid over the user's own, so it may be partial
	// SolutionKey is where Visual Studio keeps its servers, in a file of the same name.
	SolutionKey string

	Entry     Entry
	Variables Variables

	RootVariable string // what it replaces, in arguments, with the project's folder
	RootEnv      string // where it puts the project's folder in the server's environment
	Inherits     bool   // the server gets the host's environment
	InProject    bool   // the server starts in the project
	TakesCwd     bool   // an entry can name another folder to start in
}

// Entry is how a program spells one server.
type Entry struct {
	// The "type" that we write for each transport; "" if it needs none.
	Stdio, HTTP, SSE string
	NoSSE            bool
	HTTPKey          string // holds the address of a streamable HTTP server, if "url" does not
	CommandList      bool   // "command" is a list that holds the arguments too
	Env, Headers     string // the keys of those maps
	NoSpaces         bool   // it skips a server that has one in its name
}

// Variables is how an entry refers to the user's environment.
type Variables struct {
	// Pattern matches a variable that it expands. Two groups may hold the name, and a third any :-default.
	Pattern  string
	Format   string // of the reference that we write; "" if it expands none
	Defaults bool
	Inputs   bool // it asks its user for ${input:NAME}

	// A program that expands none has a key for each of these uses of a variable.
	Forward, Bearer, HeaderNames string
}

var (
	shellVariables  = Variables{Pattern: `\$(?:(\w+)|\{(\w+)(:-[^}]*)?\})`, Format: "${%s}", Defaults: true}
	editorVariables = `\$\{(?:env:(\w+)|(userHome))\}()`
	typedEntry      = Entry{HTTP: "http", SSE: "sse", Env: "env", Headers: "headers"}
)

var claudeMCP = MCP{
	Name: "claude", Title: "Claude Code", Next: "start Claude Code here and approve the server",
	File: ".mcp.json", Key: "mcpServers", TypedURL: true, StrictJSON: true, SolutionKey: "servers",
	Entry:     typedEntry,
	Variables: Variables{Pattern: `\$\{(\w+)()(:-[^}]*)?\}`, Format: "${%s}", Defaults: true},
	RootEnv:   "CLAUDE_PROJECT_DIR", Inherits: true, InProject: true,
}

var desktopMCP = MCP{
	Name: "claude-desktop", Title: "Claude Desktop", Next: "quit Claude Desktop and open it again", NotRun: true,
	Key: "mcpServers", Entry: Entry{Env: "env"},
}

var copilotMCP = MCP{
	Name: "copilot", Title: "Copilot CLI", Next: "start Copilot CLI here and trust the folder",
	File: ".mcp.json", Else: ".github/mcp.json", HidesElse: true, Key: "mcpServers",
	Entry: typedEntry, Variables: shellVariables,
	Inherits: true, InProject: true, TakesCwd: true,
}

var vscodeMCP = MCP{
	Name: "vscode", Title: "VS Code", Next: `run "MCP: List Servers" in VS Code and start the server`, NotRun: true,
	File: ".vscode/mcp.json", Key: "servers",
	Entry:        Entry{Stdio: "stdio", HTTP: "http", SSE: "sse", Env: "env", Headers: "headers"},
	Variables:    Variables{Pattern: editorVariables, Format: "${env:%s}", Inputs: true},
	RootVariable: "${workspaceFolder}", Inherits: true, InProject: true, TakesCwd: true,
}

var cursorMCP = MCP{
	Name: "cursor", Title: "Cursor", Next: "enable the server in Cursor's MCP settings", NotRun: true,
	File: ".cursor/mcp.json", Key: "mcpServers",
	Entry:        Entry{Env: "env", Headers: "headers"},
	Variables:    Variables{Pattern: editorVariables, Format: "${env:%s}"},
	RootVariable: "${workspaceFolder}", Inherits: true,
}

var codexMCP = MCP{
	Name: "codex", Title: "Codex", Next: "start Codex here and trust the project",
	File: ".codex/config.toml", Key: "mcp_servers", Merged: true,
	Entry:     Entry{NoSSE: true, Env: "env", Headers: "http_headers", NoSpaces: true},
	Variables: Variables{Forward: "env_vars", Bearer: "bearer_token_env_var", HeaderNames: "env_http_headers"},
	InProject: true, TakesCwd: true,
}

var geminiMCP = MCP{
	Name: "gemini", Title: "Gemini CLI", Next: "start Gemini CLI here and trust the folder",
	File: ".gemini/settings.json", OnlyRoot: true, Key: "mcpServers",
	Entry:     Entry{SSE: "sse", HTTPKey: "httpUrl", Env: "env", Headers: "headers"},
	Variables: shellVariables,
	Inherits:  true, InProject: true, TakesCwd: true,
}

var opencodeMCP = MCP{
	Name: "opencode", Title: "OpenCode", Next: "start OpenCode here",
	File: "opencode.json", Else: "opencode.jsonc", Schema: "https://opencode.ai/config.json", Key: "mcp", TypedURL: true, Merged: true,
	Entry:     Entry{Stdio: "local", HTTP: "remote", SSE: "remote", CommandList: true, Env: "environment", Headers: "headers"},
	Variables: Variables{Pattern: `\{env:(\w+)\}()()`, Format: "{env:%s}"},
	Inherits:  true, InProject: true, TakesCwd: true,
}
