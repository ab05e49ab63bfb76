//go:build unix

package cli

import (
	"os/exec"
	"syscall"
)

// cancelWhole makes a cancelled command take with it whatever it started.
func cancelWhole(child *exec.Cmd) {
	child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	child.Cancel = func() error { return syscall.Kill(-child.Process.Pid, syscall.SIGKILL) }
}
