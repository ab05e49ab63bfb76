//go:build !linux && !darwin

package git

import "io/fs"

func systemStat(fs.FileInfo) fileStat { return fileStat{} }
