package artefacts

import (
	"errors"
	"io"
	"path/filepath"
	"strings"
	"syscall"
	"unsafe"
)

const errSharingViolation = syscall.Errno(32)

var createMutex = syscall.NewLazyDLL("kernel32.dll").NewProc("CreateMutexW")

// tryLock makes a named object, since Windows cannot lock a folder. Whoever made it holds the lock.
// Its name is the same for every user and environment, and it goes when the process dies.
func tryLock(r *Repo) (io.Closer, error) {
	dir, err := filepath.EvalSymlinks(r.dir)
	if err != nil {
		dir = r.dir
	}
	name, _ := syscall.UTF16PtrFromString(`Global\cortexbuild-` + Digest(strings.ToLower(dir))) // it holds no NUL
	handle, _, err := createMutex.Call(0, 0, uintptr(unsafe.Pointer(name)))
	switch {
	case err == syscall.ERROR_ALREADY_EXISTS:
		mutex(handle).Close()
		return nil, errLocked
	case handle != 0:
		return mutex(handle), nil
	case err == syscall.ERROR_ACCESS_DENIED: // another user made it
		return nil, errLocked
	}
	return nil, err
}

type mutex syscall.Handle

func (m mutex) Close() error { return syscall.CloseHandle(syscall.Handle(m)) }

// inUse reports whether a rename failed because an editor, a virus scanner or a server has the file open.
func inUse(err error) bool {
	return errors.Is(err, syscall.ERROR_ACCESS_DENIED) || errors.Is(err, errSharingViolation)
}
