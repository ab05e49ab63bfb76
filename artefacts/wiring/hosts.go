// Package wiring puts the server into a host's MCP configuration, reads it
// back, and takes it out again.
//
// Begin with Hosts, then Install and Uninstall in install.go. A configuration
// is the user's file, so it is never re-encoded: edit.go splices its text, and
// every edit is parsed again before it is written. entries.go only reads.
package wiring

import (
	"cmp"
	"fmt"
	"path/filepath"
)

// Program is the command that an entry runs, and the entry's name.
const Program = "cortexbuild"

// Host is one program that starts MCP servers.
type Host struct {
	Name  string // as --host spells it
	Title string
	File  string // from the repository's root; "" if the file is the user's own
	// RootVariable is what the host replaces, in arguments, with the project's folder.
	RootVariable string
	// RootEnv is where the host puts the project's folder in the server's environment.
	RootEnv string
	Next    string // what the user does to start the server

	key   string // the top-level key that holds the servers
	typed bool   // an entry names its transport
	toml  bool
}

// Hosts lists every host. One with neither RootVariable nor RootEnv gets an absolute path.
var Hosts = []Host{
	{Name: "claude", Title: "Claude Code", File: ".mcp.json", key: "mcpServers", RootEnv: "CLAUDE_PROJECT_DIR",
		Next: "start Claude Code here and approve the server"},
	{Name: "claude-desktop", Title: "Claude Desktop", key: "mcpServers",
		Next: "quit Claude Desktop and open it again"},
	{Name: "vscode", Title: "VS Code", File: ".vscode/mcp.json", key: "servers", typed: true, RootVariable: "${workspaceFolder}",
		Next: `run "MCP: List Servers" in VS Code and start the server`},
	{Name: "cursor", Title: "Cursor", File: ".cursor/mcp.json", key: "mcpServers", RootVariable: "${workspaceFolder}",
		Next: "enable the server in Cursor's MCP settings"},
	{Name: "codex", Title: "Codex", File: ".codex/config.toml", key: "mcp_servers", toml: true,
		Next: "start Codex here and trust the project"},
	{Name: "gemini", Title: "Gemini CLI", File: ".gemini/settings.json", key: "mcpServers",
		Next: "start Gemini CLI here and trust the folder"},
}

// PerUser reports whether one file, outside any repository, serves all of the user's projects.
func (h Host) PerUser() bool { return h.File == "" }

// root returns the value of --repo-root for the repository in dir, or "" if the host needs none.
func (h Host) root(dir string) string {
	if h.RootEnv != "" {
		return ""
	}
	return cmp.Or(h.RootVariable, dir)
}

// desktopFile returns where Claude Desktop keeps its servers on the system goos.
func desktopFile(goos string, getenv func(string) string) (string, error) {
	variable, below := "HOME", ".config"
	switch {
	case goos == "windows":
		variable, below = "APPDATA", ""
	case goos == "darwin":
		below = "Library/Application Support"
	case filepath.IsAbs(getenv("XDG_CONFIG_HOME")):
		variable, below = "XDG_CONFIG_HOME", ""
	}
	if getenv(variable) == "" {
		return "", fmt.Errorf("cannot find Claude Desktop's configuration: %s is not set; set it, or use --print and add the entry by hand", variable)
	}
	return filepath.Abs(filepath.Join(getenv(variable), below, "Claude", "claude_desktop_config.json"))
}
