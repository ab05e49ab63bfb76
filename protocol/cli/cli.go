// Package cli is the command line: flags, help and output for people.
//
// Begin with the commands table and Run in this file. Each group of commands
// has a file of its own, and call.go holds what a running command can use.
// ask.go answers a command with a tool. Help, completion and the reference page
// are all derived from the table.
package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
)

// commands is the whole command line, in the order that help lists it:
// first what produces artefacts, then what serves them.
var commands = []*command{
	initCommand,
	importCommand,
	renderCommand,
	driftCommand,
	ejectCommand,
	checkCommand,
	assessCommand,
	remediateCommands,
	evalCommands,
	reportCommand,
	codeCommands,
	lessonsCommands,
	mcpCommands,
	a2aCommands,
	authCommands,
	completionCommands,
	infoCommand,
	selfTestCommand,
	versionCommand,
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
}

// Exit codes.
const (
	exitOK      = 0
	exitFailure = 1 // findings, or the command failed
	exitUsage   = 2
)

// errFindings ends a command with exitFailure when it has already said why.
var errFindings = errors.New("findings were reported")

// A usageError ends a command with exitUsage and a pointer to its help.
type usageError string

func (e usageError) Error() string { return string(e) }

func usagef(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

// Run executes one command line, given without the program's name, and returns its exit code.
func Run(ctx context.Context, args []string, getenv func(string) string, stdin io.Reader, stdout, stderr io.Writer) int {
	out := &output{Writer: noEscapes{stdout}}
	stderr = noEscapes{stderr}
	c := &call{ctx: ctx, getenv: getenv, stdin: stdin, stdout: out, stderr: stderr}
	defer c.close()

	err := c.dispatch(args)
	if err == nil {
		err = out.err
	}
	var usage usageError
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errFindings):
		return exitFailure
	case errors.As(err, &usage):
		fmt.Fprintf(stderr, "%v\nRun %q for usage.\n", err, strings.Join(c.path, " ")+" --help")
		return exitUsage
	}
	fmt.Fprintln(stderr, err)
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

// output remembers the first failed write, so that a result lost to a full disk is not a success.
type output struct {
	io.Writer
	err error
}

func (o *output) Write(p []byte) (int, error) {
	n, err := o.Writer.Write(p)
	if o.err == nil {
		o.err = err
	}
	return n, err
}

// noEscapes keeps a file's name or text from sending escape sequences to the terminal. JSON never holds the byte.
type noEscapes struct{ io.Writer }

func (w noEscapes) Write(p []byte) (int, error) {
	if bytes.IndexByte(p, '\x1b') >= 0 {
		p = bytes.ReplaceAll(p, []byte("\x1b"), []byte("?"))
	}
	return w.Writer.Write(p)
}
