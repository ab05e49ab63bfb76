package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/wiring"
	"cortexbuild.local/cortexbuild/protocol/internal/doctor"
)

var hostOption = option{"host", "HOST", "one of " + strings.Join(hostNames(), ", ")}

var installCommand = &command{
	name:    "install",
	summary: "Add the server to a host's MCP configuration",
	details: `Every other byte of the file stays, and a file that cannot be parsed is not
written. An entry that is already there keeps what you added to it; only a
--repo-root that is missing, or is an absolute path, is corrected.`,
	options: []option{hostOption, {"print", "", "print the entry, and write nothing"}, jsonOption},
	examples: []string{
		"cortexbuild mcp install --host claude",
		"cortexbuild mcp install --host codex --print  # to paste into ~/.codex/config.toml",
	},
	run: install,
}

var uninstallCommand = &command{
	name:     "uninstall",
	summary:  "Take the server out of a host's MCP configuration",
	details:  "If the entry holds anything that install did not write, the file is backed up first.",
	options:  []option{hostOption, jsonOption},
	examples: []string{"cortexbuild mcp uninstall --host claude"},
	run:      uninstall,
}

func hostNames() (names []string) {
	for _, h := range wiring.Hosts {
		names = append(names, h.Name)
	}
	return names
}

// oneHost returns the index of the one among known that --host names.
func (c *call) oneHost(known []string) (int, error) {
	names := c.list("host")
	if len(names) != 1 {
		return 0, usagef("--host needs one of %s", strings.Join(known, ", "))
	}
	i := slices.Index(known, strings.ToLower(names[0]))
	if i < 0 {
		return 0, usagef("--host %q is not one of %s%s", names[0], strings.Join(known, ", "), suggestion(names[0], known))
	}
	return i, nil
}

func (c *call) host() (wiring.Host, error) {
	i, err := c.oneHost(hostNames())
	return wiring.Hosts[i], err
}

// hostAndRepo returns what install and uninstall act on.
func (c *call) hostAndRepo() (wiring.Host, *artefacts.Repo, error) {
	h, err := c.host()
	if err != nil {
		return h, nil, err
	}
	repo, err := c.repo()
	return h, repo, err
}

// commandFor returns what a host's entry runs. A desktop application lacks the
// shell's PATH, so it gets a path: PATH's if there is one, as that outlives upgrades.
func (c *call) commandFor(h wiring.Host) (string, error) {
	if !h.PerUser() {
		return wiring.Program, nil
	}
	if found, _ := doctor.FindProgram(wiring.Program, c.getenv("PATH"), ""); found != "" {
		return found, nil
	}
	return os.Executable()
}

func install(c *call) error {
	h, repo, err := c.hostAndRepo()
	if err != nil {
		return err
	}
	command, err := c.commandFor(h)
	if err != nil {
		return err
	}
	if c.on("print") {
		c.printLines(h.OwnSnippet(repo.Dir(), command))
		warnOfPath(c, command)
		return nil
	}
	r, err := h.Install(repo, c.getenv, command)
	if err != nil {
		return err
	}
	warnOfPath(c, r.Command)
	if !h.PerUser() && filepath.IsAbs(r.Root) {
		c.warnf("%s holds an absolute path, as the entry sets \"cwd\"; remove both, or leave the entry out of commits", r.File)
	}
	for _, hidden := range wiring.Hidden(repo) {
		c.warnf("%v", hidden)
	}
	if err := printWiring(c, r); err != nil || c.on("json") {
		return err
	}
	c.printf("Next: %s. If it does not start, run \"cortexbuild mcp doctor\".\n", h.Next)
	return nil
}

func warnOfPath(c *call, command string) {
	switch found, _ := doctor.FindProgram(command, c.getenv("PATH"), ""); {
	case command == "" || strings.Contains(command, "$") || found != "":
	case filepath.IsAbs(command):
		c.warnf("%s is not a program, so the host cannot start it; correct the entry's command", command)
	case filepath.Base(command) == command:
		c.warnf("%s is not on PATH, so the host cannot start it; add its folder to PATH", command)
	}
}

func uninstall(c *call) error {
	h, repo, err := c.hostAndRepo()
	if err != nil {
		return err
	}
	r, err := h.Uninstall(repo, c.getenv)
	if err != nil {
		return err
	}
	return printWiring(c, r)
}

func printWiring(c *call, r wiring.Result) error {
	if c.on("json") {
		return c.printJSON(r)
	}
	c.printf("%s: %s\n", r.File, map[string]string{
		"added":     fmt.Sprintf("added the server %q", r.Name),
		"updated":   fmt.Sprintf("set --repo-root of the server %q to %s", r.Name, cmp.Or(r.Root, "none, as the host starts it in the project")),
		"unchanged": fmt.Sprintf("already has the server %q; nothing changed", r.Name),
		"removed":   fmt.Sprintf("removed the server %q", r.Name),
		"absent":    "has no entry for this repository; nothing changed",
	}[r.Action])
	if r.Backup != "" {
		c.printf("The entry differed from what install writes, so the earlier file is kept as %s\n", r.Backup)
	}
	return nil
}
