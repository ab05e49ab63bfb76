// Package wiring puts the server into a host's MCP configuration, reads it
// back, and takes it out again.
//
// A configuration is the user's file, so it is never re-encoded: its text is
// spliced, and parsed again before it is written.
//
//	hosts.go    lists the programs that start servers; begin at Hosts
//	config.go   finds and parses a file, and entries.go reads our entries in it
//	install.go  decides what Install and Uninstall change, and change.go writes that
//	edit.go     splices the text, with cut.go to remove and spell.go to write values
//	hook.go     installs our hook likewise; hook_faults.go says why it would not run
package wiring

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
)

// Program is the command that an entry runs, and the entry's name.
const Program = "cortexbuild"

// Host is one program that starts MCP servers.
type Host struct{ hosts.MCP }

// Hosts lists every one.
var Hosts = func() (all []Host) {
	for _, h := range hosts.All {
		for _, m := range h.MCP {
			all = append(all, Host{m})
		}
	}
	return all
}()

func (h Host) toml() bool { return filepath.Ext(h.File) == ".toml" }

// script is true of a plugin, which is text to us.
func (h Host) script() bool { return filepath.Ext(h.File) == ".js" }

// PerUser reports whether one file, outside any repository, serves all of the user's projects.
func (h Host) PerUser() bool { return h.File == "" }

// root returns the value of --repo-root for the repository in dir, or "" if the host needs none.
func (h Host) root(dir string) string {
	if h.PerUser() {
		return dir
	}
	return h.RootVariable
}

// desktopFile returns where Claude Desktop keeps its servers on the system goos.
func desktopFile(goos string, getenv func(string) string) (string, error) {
	const file = "claude_desktop_config.json"
	if goos == "windows" && getenv("LOCALAPPDATA") != "" {
		// The MSIX build has a roaming folder of its own.
		packages := filepath.Join(getenv("LOCALAPPDATA"), "Packages")
		if found, _ := fs.Glob(os.DirFS(packages), "Claude_*/LocalCache/Roaming/Claude"); len(found) > 0 {
			return filepath.Abs(filepath.Join(packages, found[0], file))
		}
	}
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
	return filepath.Abs(filepath.Join(getenv(variable), below, "Claude", file))
}
