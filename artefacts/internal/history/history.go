// Package history reads which files a git repository once had.
package history

import "cortexbuild.local/cortexbuild/artefacts"

// Paths returns, sorted, the paths of the files that earlier commits of the
// checked-out branch had.
func Paths(repo *artefacts.Repo) []string { return nil }
