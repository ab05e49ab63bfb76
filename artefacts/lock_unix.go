//go:build unix

package artefacts

import (
	"io"
	"syscall"
)

// tryLock locks the root folder itself: there is no file to leave behind, and
// the system lets go when the process dies.
func tryLock(r *Repo) (io.Closer, error) {
	f, err := r.opened.Load().Open(".")
	if err != nil {
		return nil, err
	}
	if err = syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
		return f, nil
	}
	f.Close()
	if err == syscall.EWOULDBLOCK || err == syscall.EINTR {
		return nil, errLocked
	}
	return nil, err
}

// inUse is never true here: a reader does not keep a file from being replaced.
func inUse(error) bool { return false }
