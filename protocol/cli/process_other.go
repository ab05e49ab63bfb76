//go:build !unix

package cli

import "os/exec"

// cancelWhole can do nothing without process groups, so only the command itself is ended.
func cancelWhole(*exec.Cmd) {}
