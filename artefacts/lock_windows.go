package artefacts

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// tryLock opens a file that it shares with nobody. Windows cannot lock a
// folder, and the temporary folder keeps the file out of the repository.
func tryLock(r *Repo) (*os.File, error) {
	const sharingViolation = syscall.Errno(32)
	dir, err := filepath.EvalSymlinks(r.dir)
	if err != nil {
		dir = r.dir
	}
	name := filepath.Join(os.TempDir(), "cortexbuild-"+Digest(strings.ToLower(dir))+".lock")
	wide, err := syscall.UTF16PtrFromString(name)
	if err != nil {
		return nil, err
	}
	handle, err := syscall.CreateFile(wide, syscall.GENERIC_WRITE, 0, nil, syscall.OPEN_ALWAYS, syscall.FILE_ATTRIBUTE_NORMAL, 0)
	if err == sharingViolation {
		return nil, errLocked
	}
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), name), nil
}
