package code

import (
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/digest"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

const (
	maxSource = 4 << 20 // bytes; a larger file is generated, and its tokens would take many times that
	// JavaScript of at least minifiedSize bytes is minified if its lines average over minifiedLine.
	minifiedSize = 1000
	minifiedLine = 250
)

// A Text is one file, from one change of it to the next.
type Text struct {
	listed
	fileState // its content is known only if it is claimed
	size      int64
	link      bool

	searches atomic.Int32
	words    atomic.Pointer[wordFilter]
}

// content is what a file holds. At most one field is set.
type content struct {
	Digest  string `json:"digest,omitempty"`  // of its decoded text
	Skipped string `json:"skipped,omitempty"` // a Skip.Reason
}

// fileState is a file's content, and a stamp that changes when the file does.
type fileState struct {
	content
	Stamp string `json:"stamp,omitempty"` // "" if the file must be read to tell
}

// restamp returns last, which may be nil, if the file is as it was. Otherwise its content is left to be
// read, after the stamp was taken, so that a change during the read is seen later.
func restamp(repo *artefacts.Repo, file listed, last *Text) *Text {
	stamp := repo.Stamp(file.Path)
	same := last != nil && stamp.Settled && stamp.Text == last.Stamp
	if same && last.listed == file {
		return last
	}
	t := &Text{listed: file, size: stamp.Size, link: stamp.Link}
	if same {
		t.fileState = last.fileState
	} else if stamp.Settled {
		t.Stamp = stamp.Text
	}
	return t
}

// cost is the bytes that count against maxBytes.
func (t *Text) cost() int64 {
	if t.size > maxSource {
		return 0
	}
	return t.size
}

// Read returns the file's text, with LF line ends and its secrets masked. It is "" for one that a Skip
// would describe. It still holds the doc comments that were rejected: see claims.Gate.Redact.
func (t *Text) Read(repo *artefacts.Repo) string {
	text, _ := readSource(repo, t.Path)
	return secret.Mask(text)
}

func contentOf(text, skipped string) content {
	if skipped != "" {
		return content{Skipped: skipped}
	}
	return content{Digest: digest.Of(text)}
}

// readSource returns a file's text, or why it is skipped.
func readSource(repo *artefacts.Repo, name string) (text, skipped string) {
	switch stamp := repo.Stamp(name); {
	case stamp.Link:
		return "", "link"
	case stamp.Size > maxSource:
		return "", "oversize"
	}
	text, err := repo.ReadText(name)
	switch {
	case err != nil:
		return "", "unreadable"
	case strings.Contains(text, "\x00"):
		return "", "binary"
	case minified(name, text):
		return "", "minified"
	case !utf8.ValidString(text):
		return strings.ToValidUTF8(text, "\uFFFD"), "" // Go's parser stops at a stray byte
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
