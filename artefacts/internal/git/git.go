// Package git reads a clone's index, settings, refs and objects straight from disk. It runs no git and writes nothing.
//
// Begin with [Open], on the top of a work tree or on any folder in it. Every path, given or returned, is relative
// to that folder, and what lies outside it is left out.
//
//   - What is tracked and ignored now: [Repo.Index] and [Repo.Settings].
//   - A commit: [Repo.Resolve], [Repo.Commit] and [Repo.MergeBase].
//   - Its files: [Repo.Tree], then [Tree.Find], [Tree.Files] and [Repo.Blob].
//   - What changed: [Repo.Diff], [Repo.Renames] and [Repo.Log].
//
// Nothing that is read is trusted. Ids are not checked against content, so objects may form cycles, and every walk
// has a limit. What cannot be read is an error, never an empty answer: see [ErrShallow] and [ErrPartial].
// Replacement refs and grafts are not applied, and GIT_DIR and GIT_INDEX_FILE are not read:
// the answer depends on the folder, not on who started the program.
package git

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
)

var (
	// ErrNoRepository means that no clone holds the folder.
	ErrNoRepository = errors.New("not in a git repository")
	// ErrNoGitFolder means that .git names a folder that is not there, so git cannot work here either.
	ErrNoGitFolder = errors.New("leads to no git folder")
	// ErrUnknownRevision means that a name stands for no commit.
	ErrUnknownRevision = errors.New("no such commit")
	// ErrShallow means that the answer lies in history that the clone left out.
	ErrShallow = errors.New(`this clone is shallow; run "git fetch --unshallow"`)
	// ErrPartial means that the answer needs an object that git would download on demand.
	ErrPartial = errors.New(`this clone is partial; run "git fetch --refetch --no-filter"`)
	// ErrTooLarge means that a limit was reached.
	ErrTooLarge = errors.New("too large to read")

	errDamaged = errors.New(`git's data is damaged; run "git fsck"`)
)

// maxPath is the longest path in bytes. It also bounds the depth of folders.
const maxPath = 4096

func damaged(what string) error { return fmt.Errorf("%s: %w", what, errDamaged) }

// An ID names an object. It holds the hash's raw bytes; the empty ID names nothing.
type ID string

// String returns the id as git prints it.
func (id ID) String() string { return hex.EncodeToString([]byte(id)) }

func parseID(digits string, idSize int) (ID, bool) {
	raw, err := hex.DecodeString(digits)
	if err != nil || len(raw) != idSize {
		return "", false
	}
	return ID(raw), true
}

// A Mode says what kind of thing a path is.
type Mode uint32

// The modes that git records.
const (
	Folder     Mode = 0o040000
	File       Mode = 0o100644
	Executable Mode = 0o100755
	Symlink    Mode = 0o120000
	Submodule  Mode = 0o160000
)

// IsFile reports whether the mode is File or Executable.
func (m Mode) IsFile() bool { return m == File || m == Executable }

// canonicalMode drops the permission bits that early versions of git stored.
func canonicalMode(bits uint32) (Mode, bool) {
	switch kind := Mode(bits & 0o170000); kind {
	case Folder, Symlink, Submodule:
		return kind, true
	case 0o100000:
		if bits&0o100 != 0 {
			return Executable, true
		}
		return File, true
	}
	return 0, false
}

// validPath reports whether a path stays inside a work tree and out of its .git.
func validPath(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if part == "" {
			return false
		}
		if part[0] != '.' {
			continue
		}
		if part == "." || part == ".." || strings.EqualFold(part, ".git") {
			return false
		}
	}
	return len(name) <= maxPath
}
