package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/wiring"
)

// A call is one run of one command. Results go to stdout; progress and warnings to stderr.
// Whatever its methods open is closed when the command returns.
type call struct {
	ctx    context.Context
	getenv func(string) string
	stdin  io.Reader
	stdout *output
	stderr lineWriter

	top     *command // the whole table, for the commands in it that parse other command lines
	command *command
	path    []string            // the words that name the command, from "cortexbuild" on
	args    []string            // positional arguments
	flags   map[string][]string // each flag's values, in the order given

	opened *artefacts.Repo
	locked *artefacts.Writer
	hangUp func() // ends the A2A conversations
}

var errNoRepo = errors.New(`no repository found: neither this folder nor any above it holds .cortexbuild or .git; ` +
	`pass --repo-root DIR, or run "cortexbuild init" to start here`)

// on reports whether a flag was given.
func (c *call) on(name string) bool { return len(c.flags[name]) > 0 }

// flag returns a flag's last value, or "" if it was not given.
func (c *call) flag(name string) string {
	if values := c.flags[name]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// list returns the items of a comma-separated flag, which may be repeated.
func (c *call) list(name string) []string {
	return strings.FieldsFunc(strings.Join(c.flags[name], ","), func(r rune) bool { return r == ',' || r == ' ' })
}

// root returns the repository's folder, or errNoRepo.
func (c *call) root() (string, error) {
	if !c.on("repo-root") {
		// A host that names the project in the environment may start its servers anywhere.
		for _, h := range wiring.Hosts {
			if c.command.name == "serve" && h.RootEnv != "" && c.getenv(h.RootEnv) != "" {
				if dir, ok := artefacts.Find(c.getenv(h.RootEnv)); ok {
					return dir, nil
				}
			}
		}
		here, err := os.Getwd()
		if err != nil {
			return "", fmt.Errorf("cannot tell the working directory: %w; pass --repo-root DIR", err)
		}
		if dir, ok := artefacts.Find(here); ok {
			return dir, nil
		}
		return "", errNoRepo
	}
	dir := c.flag("repo-root")
	info, err := os.Stat(dir)
	switch {
	case err == nil && info.IsDir():
		return dir, nil
	case err == nil:
		return "", fmt.Errorf("--repo-root %s is a file; name the repository's folder", dir)
	case !errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("--repo-root: %w", err)
	case strings.ContainsAny(dir, "$%~"):
		// Hosts start servers without a shell, and each expands different variables.
		return "", fmt.Errorf("--repo-root %s does not exist; it looks unexpanded, so give an absolute path", dir)
	}
	return "", fmt.Errorf("--repo-root %s does not exist; name the repository's folder", dir)
}

// orHere makes the working directory the root when no repository is found.
func (c *call) orHere() {
	if _, err := c.root(); errors.Is(err, errNoRepo) {
		c.flags["repo-root"] = []string{"."}
	}
}

// repo opens the repository for reading.
func (c *call) repo() (*artefacts.Repo, error) {
	if c.opened != nil {
		return c.opened, nil
	}
	dir, err := c.root()
	if err != nil {
		return nil, err
	}
	c.opened, err = artefacts.Open(dir)
	return c.opened, err
}

// repoIfAny is repo for commands that also work outside a repository, where it returns nil.
func (c *call) repoIfAny() (*artefacts.Repo, error) {
	repo, err := c.repo()
	if errors.Is(err, errNoRepo) {
		return nil, nil
	}
	return repo, err
}

// writer opens the repository for writing, and holds its lock until the command returns.
func (c *call) writer() (*artefacts.Writer, error) {
	if c.locked != nil {
		return c.locked, nil
	}
	dir, err := c.root()
	if err != nil {
		return nil, err
	}
	c.locked, err = artefacts.OpenWriter(dir)
	return c.locked, err
}

// with makes a command's run of a function that needs something opened first.
func with[T any](open func(*call) (T, error), run func(*call, T) error) func(*call) error {
	return func(c *call) error {
		opened, err := open(c)
		if err != nil {
			return err
		}
		return run(c, opened)
	}
}

func (c *call) close() {
	if c.hangUp != nil {
		c.hangUp()
	}
	if c.opened != nil {
		c.opened.Close()
	}
	if c.locked != nil {
		c.locked.Close()
	}
}

// untilSignal returns a context that Ctrl-C or SIGTERM ends. A second signal ends the process at once.
func untilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
