package code

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/digest"
)

const (
	maxSource = 4 << 20 // bytes; a larger source is generated, and its tokens would take many times that
	// JavaScript of at least minifiedSize bytes is minified if its lines average over minifiedLine.
	minifiedSize = 1000
	minifiedLine = 250
)

// content is what a file holds. Exactly one field is set.
type content struct {
	Digest  string `json:"digest,omitempty"`  // of its decoded text
	Skipped string `json:"skipped,omitempty"` // a Skip.Reason
}

// fileState is a file's content, and a stamp that changes when the file does.
type fileState struct {
	content
	Stamp string `json:"stamp,omitempty"` // "" if the file must be read to tell
}

// readState looks at a file, and reads it only if it may have changed since the last time.
func readState(repo *artefacts.Repo, name string, last fileState) fileState {
	stamp := settledStamp(repo, name) // before the read, so that a change during it is seen later
	if stamp != "" && stamp == last.Stamp {
		return last
	}
	text, skipped := readSource(repo, name)
	return fileState{contentOf(text, skipped), stamp}
}

func contentOf(text, skipped string) content {
	if skipped != "" {
		return content{Skipped: skipped}
	}
	return content{Digest: digest.Of(text)}
}

// readSource returns a file's text, or why it is skipped.
func readSource(repo *artefacts.Repo, name string) (text, skipped string) {
	switch info, err := lstat(repo, name); {
	case err != nil:
		return "", "unreadable"
	case info.Mode()&fs.ModeSymlink != 0:
		return "", "link"
	case info.Size() > maxSource:
		return "", "oversize"
	}
	raw, err := repo.ReadFile(name)
	if err != nil {
		return "", "unreadable"
	}
	text = strings.ToValidUTF8(artefacts.Text(raw), "\uFFFD") // Go's parser stops at a stray byte
	switch {
	case strings.Contains(text, "\x00"):
		return "", "binary"
	case minified(name, text):
		return "", "minified"
	}
	return text, ""
}

// minified judges only JavaScript: in other languages, long lines are data beside real declarations.
func minified(name, text string) bool {
	ext := path.Ext(name)
	if !slices.Contains([]string{".js", ".mjs", ".cjs"}, strings.ToLower(ext)) {
		return false
	}
	return strings.HasSuffix(name, ".min"+ext) || len(text) >= minifiedSize && len(text) > minifiedLine*(1+strings.Count(text, "\n"))
}

// lstat uses a plain path, since os.Root would cost a system call for each part of it. Nothing is opened.
func lstat(repo *artefacts.Repo, name string) (fs.FileInfo, error) {
	return os.Lstat(filepath.Join(repo.Dir(), name))
}

// settledStamp is "" if the file could change without changing its stamp.
func settledStamp(repo *artefacts.Repo, name string) string {
	if stamp, settled := repo.Stamp(name); settled {
		return stamp
	}
	return ""
}
