package filekind

import (
	"path"
	"slices"
	"strings"
)

var (
	proseExtensions = strings.Fields(".md .mdx .mdc .markdown .rst .adoc .txt .rdoc .po")
	proseNames      = strings.Fields("readme changelog changes history news authors contributors license licence copying notice")
	lockfile        = strings.Fields(".lock .lockb .sum -lock.json -lock.yaml .lock.json .lockfile")
)

// IsProse reports whether a file is named as text for people to read.
func IsProse(name string) bool {
	base := strings.ToLower(path.Base(name))
	if base == "cmakelists.txt" || strings.HasPrefix(base, "requirements") {
		return false
	}
	return slices.Contains(proseExtensions, path.Ext(base)) || slices.Contains(proseNames, base)
}

// IsLockfile reports whether a file is named as a package manager's record of versions.
func IsLockfile(name string) bool {
	return slices.ContainsFunc(lockfile, func(end string) bool { return strings.HasSuffix(name, end) })
}
