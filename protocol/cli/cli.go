// Package cli is the command line: flags, help and output for people.
//
// Begin with the sections table and Run in this file. Each group of commands
// has a file of its own, and call.go holds what a running command can use.
// ask.go answers a command with a tool, and output.go is the only way out.
// Help, completion and the reference page are all derived from the table.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
)

// sections is the whole command line, as help lists it.
var sections = []struct {
	title    string
	commands []*command
}{
	{"Everyday commands", []*command{checkCommand, explainCommand, initCommand, renderCommand, importCommand}},
	{"Keep instructions true", []*command{assessCommand, remediateCommands, reportCommand, lessonsCommands, evalCommands}},
	{"Write once for every host", []*command{driftCommand, packCommands, ejectCommand}},
	{"Give an agent the code", []*command{mcpCommands, codeCommands, hookCommands}},
	{"Serve a team", []*command{authCommands, a2aCommands}},
	{"This program", []*command{infoCommand, completionCommands, selfTestCommand, versionCommand}},
}

// A command either runs or is a group of other commands.
type command struct {
	name     string   // one word
	summary  string   // one line, with no full stop
	details  string   // optional paragraphs for help, wrapped at 80 columns
	args     string   // positional arguments, such as "FILE", "[PATH...]" or "ID..."; their count is checked
	options  []option // besides globalOptions
	examples []string // whole command lines, each with an optional "  # comment"
	ungated  bool     // runs without a licence
	tool     string   // the tool that answers it, whose arguments its flags are
	run      func(*call) error
	sub      []*command

	alwaysExit0 bool // a host takes any other code as an order to stop its agent
}

// Exit codes.
const (
	exitOK      = 0
	exitFailure = 1 // findings, or the command failed
	exitUsage   = 2
)

// errFindings ends a command with exitFailure when it has already said why.
var errFindings = errors.New("findings were reported")

// findingsIf ends a command that has printed its result. Run notices if that could not be written.
func findingsIf(found bool) error {
	if found {
		return errFindings
	}
	return nil
}

// A usageError ends a command with exitUsage and a pointer to its help.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Run executes one command line, given without the program's name, and returns its exit code.
func Run(ctx context.Context, args []string, getenv func(string) string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := &call{ctx: ctx, getenv: getenv, stdin: stdin, stdout: &output{raw: stdout}, stderr: lineWriter{stderr}}
	defer c.close()

	err := c.dispatch(args)
	if c.command.alwaysExit0 {
		if err != nil {
			c.printError(err)
		}
		return exitOK
	}
	if err == nil || errors.Is(err, errFindings) {
		err = cmp.Or(c.stdout.err, err)
	}
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errFindings):
		return exitFailure
	}
	c.printError(err)
	if errors.As(err, new(usageError)) {
		fmt.Fprintf(c.stderr, "Run %q for usage.\n", strings.Join(c.path, " ")+" --help")
		return exitUsage
	}
	return exitFailure
}

func (c *call) dispatch(args []string) error {
	if err := c.parse(program(), args); err != nil {
		return err
	}
	switch {
	case c.on("help"):
		writeHelp(c.stdout, c.path, c.command)
		return nil
	case c.command.run == nil:
		writeHelp(c.stderr, c.path, c.command)
		fmt.Fprintln(c.stderr)
		return usagef("%s needs a command", strings.Join(c.path, " "))
	}
	if err := c.checkArgs(); err != nil {
		return err
	}
	if !c.command.ungated {
		if err := c.checkLicense(); err != nil {
			return err
		}
	}
	return c.command.run(c)
}
