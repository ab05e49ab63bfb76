//go:build linux || darwin

package artefacts

import "syscall"

func stampOf(abs string, link bool) stamp {
	var st syscall.Stat_t
	var err error = syscall.EINTR
	for err == syscall.EINTR {
		if link {
			err = syscall.Lstat(abs, &st)
		} else {
			err = syscall.Stat(abs, &st)
		}
	}
	if err != nil {
		return stamp{}
	}
	kind := uint32(st.Mode) & syscall.S_IFMT
	modified, changed := fileTimes(&st)
	return stamp{kind: kind, isLink: kind == syscall.S_IFLNK, size: st.Size, modified: modified, changed: changed, inode: st.Ino}
}
