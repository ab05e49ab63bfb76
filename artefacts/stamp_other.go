//go:build !linux && !darwin

package artefacts

import (
	"io/fs"
	"os"
)

func stampOf(abs string, link bool) stamp {
	stat := os.Stat
	if link {
		stat = os.Lstat
	}
	info, err := stat(abs)
	if err != nil {
		return stamp{}
	}
	kind := info.Mode().Type() | 1 // a regular file's type is zero, which means absent here
	return stamp{kind: uint32(kind), isLink: kind&fs.ModeSymlink != 0, size: info.Size(), modified: info.ModTime().UnixNano()}
}
