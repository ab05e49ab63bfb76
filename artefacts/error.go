package artefacts

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"
)

// Evidence is a place in the repository. Lines count from 1.
type Evidence struct {
	Path    string `json:"path" usual:""`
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

// absent also holds for a path that runs through a file as if it were a folder.
func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func tooLarge(name, verb string) error {
	return &Error{Path: name, Cause: fmt.Sprintf("%s larger than the limit of %d MiB", verb, MaxFileSize>>20), Remedy: "shorten or split it"}
}
