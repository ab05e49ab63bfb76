//go:build linux

package faults

import (
	"runtime"
	"syscall"
	"unsafe"
)

// killAt runs a command, and kills it as it begins its nth change, counting from 1. It returns how many it began.
// Tracing, unlike a timer, hits the same points however busy the machine is.
func (s scratch) killAt(c command, n int) (begun int) {
	const traceSeccomp, seccompEvent = 0x80, 7 // PTRACE_O_TRACESECCOMP, PTRACE_EVENT_SECCOMP
	runtime.LockOSThread()                     // only the thread that started a process may trace it
	defer runtime.UnlockOSThread()
	cmd := s.restricted(c, "stop-at-changes")
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true, Setpgid: true}
	must(s.T, cmd.Start())
	defer cmd.Wait() // only to release its pipes
	for pid := cmd.Process.Pid; ; {
		var status syscall.WaitStatus
		thread, err := syscall.Wait4(-pid, &status, syscall.WALL, nil)
		must(s.T, err)
		signal := 0
		switch stop := status.StopSignal(); {
		case !status.Stopped() && thread == pid:
			return begun
		case status.TrapCause() == seccompEvent:
			if begun++; begun == n {
				cmd.Process.Kill()
			}
		case stop == syscall.SIGTRAP || stop == syscall.SIGSTOP: // a new program or thread
			syscall.PtraceSetOptions(thread, traceSeccomp|syscall.PTRACE_O_TRACECLONE)
		default:
			signal = int(stop)
		}
		syscall.PtraceCont(thread, signal) // fails only for a thread that has ended
	}
}

// stopAtChanges has this thread, and the program that it becomes, stop for its tracer at each
// system call that changes a file. Between two of those, only an empty file can appear.
func stopAtChanges() error {
	const (
		noNewPrivileges, filterMode = 38, 2                  // PR_SET_NO_NEW_PRIVS, SECCOMP_MODE_FILTER
		allow, trace                = 0x7fff0000, 0x7ff00000 // SECCOMP_RET_ALLOW, SECCOMP_RET_TRACE
	)
	filter := []syscall.SockFilter{{Code: syscall.BPF_LD | syscall.BPF_W | syscall.BPF_ABS}} // the call's number
	for _, call := range []uint32{syscall.SYS_WRITE, syscall.SYS_RENAMEAT, syscall.SYS_UNLINKAT, syscall.SYS_MKDIRAT} {
		filter = append(filter, syscall.SockFilter{Code: syscall.BPF_JMP | syscall.BPF_JEQ, K: call, Jf: 1}, syscall.SockFilter{Code: syscall.BPF_RET, K: trace})
	}
	filter = append(filter, syscall.SockFilter{Code: syscall.BPF_RET, K: allow})
	program := syscall.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	syscall.Syscall6(syscall.SYS_PRCTL, noNewPrivileges, 1, 0, 0, 0, 0) // if it fails, so does the next
	if _, _, errno := syscall.Syscall(syscall.SYS_PRCTL, syscall.PR_SET_SECCOMP, filterMode, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return errno
	}
	return nil
}
