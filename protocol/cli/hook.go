package cli

import (
	"errors"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/auth"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/wiring"
	"cortexbuild.local/cortexbuild/protocol/internal/hook"
)

var hookHostOption = option{"host", "HOST", "one of " + strings.Join(hookedNames(), ", ")}

var hookCommands = &command{
	name:    "hook",
	summary: "Tell an agent what is known of a file, as it works on it",
	sub: []*command{{
		name:    "install",
		summary: "Add the hook to a host's configuration",
		details: `Every other byte of the file stays. The change is fit to commit: for someone
who lacks cortexbuild, the hook does nothing.`,
		options:  []option{hookHostOption, jsonOption},
		examples: []string{"cortexbuild hook install --host claude"},
		run:      func(c *call) error { return changeHook(c, wiring.Hook.Install) },
	}, {
		name:     "uninstall",
		summary:  "Take the hook out of a host's configuration",
		options:  []option{hookHostOption, jsonOption},
		examples: []string{"cortexbuild hook uninstall --host claude"},
		run:      func(c *call) error { return changeHook(c, wiring.Hook.Uninstall) },
	}, {
		name:    "run",
		summary: "Answer one event of a host, given on standard input",
		details: `This is what the host runs. It always exits 0, gives up after two seconds, and
writes only under .cortexbuild/local/. "cortexbuild mcp doctor" shows its last
failure.`,
		options:     []option{hookHostOption, {"event", "EVENT", "as the host names it, such as PostToolUse or Stop"}},
		examples:    []string{"cortexbuild hook run --host claude --event PostToolUse"},
		ungated:     true, // it asks the gate itself, once the event has named the repository
		alwaysExit0: true,
		run:         runHook,
	}},
}

func hookedNames() (names []string) {
	for _, h := range hosts.Hooked() {
		names = append(names, h.Name)
	}
	return names
}

func changeHook(c *call, change func(wiring.Hook, *artefacts.Repo) (wiring.Result, error)) error {
	i, err := c.oneHost(hookedNames())
	if err != nil {
		return err
	}
	h := hosts.Hooked()[i]
	repo, err := c.repo()
	if err != nil {
		return err
	}
	r, err := change(wiring.Hook{Host: h}, repo)
	if err != nil {
		return err
	}
	if c.on("json") {
		return c.printJSON(r)
	}
	c.printf("%s: %s\n", r.File, map[string]string{
		"added":     "added the hook",
		"unchanged": "already has the hook; nothing changed",
		"removed":   "removed the hook",
		"absent":    "has no hook of ours; nothing changed",
	}[r.Action])
	if r.Backup != "" {
		c.printf("It differed from what install writes, so it is kept as %s\n", r.Backup)
	}
	if r.Action == "added" {
		warnOfPath(c, wiring.Program)
		c.printf("Next: %s. If it says nothing, run \"cortexbuild mcp doctor\".\n", h.Events.Next)
	}
	return nil
}

func runHook(c *call) error {
	signal.Ignore(syscall.SIGPIPE) // the host may have stopped listening
	// The process is short, and collecting its garbage would take a third of its time.
	defer debug.SetGCPercent(debug.SetGCPercent(1000))
	c.stdout.Write(hook.Run(hook.Options{
		Host: c.flag("host"), Event: c.flag("event"), Input: c.stdin, Getenv: c.getenv, LessonsDir: c.lessonsDir(),
		Open:  c.openNear,
		Admit: func(repo *artefacts.Repo) error { return auth.Check(repo, c.getenv, time.Now()) },
	}))
	return nil
}

// openNear opens the repository that --repo-root names, or that holds dir or else the working directory.
func (c *call) openNear(dir string) (*artefacts.Repo, error) {
	if root, found := artefacts.Find(dir); found && !c.on("repo-root") {
		return artefacts.Open(root)
	}
	root, err := c.root()
	if errors.Is(err, errNoRepo) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return artefacts.Open(root)
}
