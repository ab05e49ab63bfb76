package git

import (
	"io/fs"
	"syscall"
)

func systemStat(info fs.FileInfo) fileStat {
	st, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return fileStat{}
	}
	return fileStat{changed: st.Ctim.Nano(), inode: uint32(st.Ino), owner: st.Uid}
}
