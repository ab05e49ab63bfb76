package artefacts

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
)

// Evidence is a place in the repository. Lines count from 1.
type Evidence struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line,omitempty"`
}

// Error says what is wrong with a file, where, and what to do about it.
type Error struct {
	Path   string
	Line   int // 0 when the fault is the whole file's
	Cause  string
	Remedy string
	err    error
}

// Error prints "path:line: cause; remedy", without the parts that are unset.
func (e *Error) Error() string {
	text := e.Cause
	if e.Line > 0 {
		text = fmt.Sprintf("%s:%d: %s", e.Path, e.Line, text)
	} else if e.Path != "" {
		text = e.Path + ": " + text
	}
	if e.Remedy != "" {
		text += "; " + e.Remedy
	}
	return text
}

// Unwrap lets errors.Is see fs.ErrNotExist, ErrNewerFormat and the like.
func (e *Error) Unwrap() error { return e.err }

const readRemedy = "check the file and its permissions"

// failure restates a system error without the absolute path that it carries.
func failure(name string, err error, remedy string) error {
	if err == nil {
		return nil
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return &Error{Path: name, Cause: err.Error(), Remedy: remedy, err: err}
}

func readFailure(name string, err error) error {
	if absent(err) {
		return failure(name, fs.ErrNotExist, "")
	}
	return failure(name, err, readRemedy)
}

func notRegular(name string) error {
	return &Error{Path: name, Cause: "is not a regular file", Remedy: "move it out of the way, or name a file"}
}

// Nearest returns the known word that word is most likely a slip for, or "" if
// none is close.
func Nearest(word string, known []string) string {
	typed := []rune(strings.ToLower(word))
	best, limit := "", min(max(2, len(typed)/3), len(typed)-1)
	for _, k := range known {
		meant := []rune(strings.ToLower(k))
		if max(len(typed)-len(meant), len(meant)-len(typed)) > limit {
			continue
		}
		if d := distance(typed, meant); d <= limit {
			best, limit = k, d-1
		}
	}
	return best
}

// distance counts the insertions, deletions, changes and swaps from a to b.
func distance(a, b []rune) int {
	var older, old, row []int
	for i := range len(a) + 1 {
		older, old, row = old, row, make([]int, len(b)+1)
		for j := range row {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = old[j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				row[j] = 1 + min(older[j-2], old[j], row[j-1])
			default:
				row[j] = 1 + min(old[j-1], old[j], row[j-1])
			}
		}
	}
	return row[len(b)]
}
