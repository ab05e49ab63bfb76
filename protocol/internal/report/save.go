package report

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

// A page's generator tag holds these two, which is how Save knows its own work.
const (
	generator = "cortexbuild report, format "
	format    = 1
)

// Save puts page at name, which may be anywhere, in one step. It replaces only
// an earlier report or an empty file.
func Save(name string, page []byte) error {
	dir, base := filepath.Split(name)
	if base == "" || base == "." || base == ".." {
		return &artefacts.Error{Path: name, Cause: "names a folder", Remedy: "name a file, such as report.html"}
	}
	dir = filepath.Clean(dir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("cannot make the folder for %s: %w", name, err)
	}
	w, err := artefacts.OpenWriter(dir)
	if err != nil {
		return err
	}
	defer w.Close()
	if _, err := w.Resolve(base); err != nil {
		return &artefacts.Error{Path: name, Cause: "is not a path that stays in its folder", Remedy: "name a plain file, or - for stdout"}
	}
	old, err := w.ReadFile(base)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	switch found := formatOf(artefacts.Text(old)); {
	case found > format:
		return &artefacts.Error{Path: name, Cause: "is a report of a newer format", Remedy: "upgrade cortexbuild, or name another file"}
	case found == 0 && len(old) > 0:
		return &artefacts.Error{Path: name, Cause: "exists, and is not a report that cortexbuild wrote", Remedy: "name another file, or delete this one"}
	}
	return w.Replace(base, page)
}

// formatOf returns the format of a page, or 0 if text is not one of ours.
func formatOf(text string) (found int) {
	head, _, _ := strings.Cut(text, "<title>")
	if _, rest, ok := strings.Cut(head, `<meta name="generator" content="`+generator); ok && strings.HasPrefix(head, "<!doctype html>") {
		fmt.Sscanf(rest, "%d", &found)
	}
	return found
}
