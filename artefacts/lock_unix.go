//go:build unix

package artefacts

import (
	"os"
	"syscall"
)

// tryLock locks the root folder itself: there is no file to leave behind, and
// the system lets go when the process dies.
func tryLock(r *Repo) (*os.File, error) {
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
