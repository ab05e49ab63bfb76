package artefacts

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"iter"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// A log is a file with one JSON object on each line, which is only ever appended to.

// LogLines yields each distinct line of a log that is not blank, after its number.
// A merge can repeat a line, or move a byte order mark down the file.
func LogLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		seen := map[string]bool{"": true}
		number := 0
		for line := range strings.Lines(text) {
			number++
			line = strings.Trim(line, " \t\r\n\uFEFF")
			if seen[line] {
				continue
			}
			seen[line] = true
			if !yield(number, line) {
				return
			}
		}
	}
}

// ReadLog returns a log's records, and none if it is absent. Any damage is an error that carries remedy.
// check may tidy a record, and returns what is wrong with it, or "".
func ReadLog[T any](repo *Repo, name, remedy string, check func(record *T, line int) string) ([]T, error) {
	text, err := repo.ReadText(name)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := repo.Lstat(name); err == nil {
			return nil, &Error{Path: name, Cause: "is a link to nothing", Remedy: "restore the file from git"}
		}
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if line := ConflictLine(text); line > 0 {
		return nil, &Error{Path: name, Line: line, Cause: "holds a merge conflict",
			Remedy: "delete the marker lines and keep the lines of both sides"}
	}
	var records []T
	for number, line := range LogLines(text) {
		var record T
		if err := DecodeJSON(name, line, remedy, &record); err != nil {
			if fault := new(Error); errors.As(err, &fault) {
				fault.Line = number
			}
			return nil, err
		}
		if cause := check(&record, number); cause != "" {
			return nil, &Error{Path: name, Line: number, Cause: cause, Remedy: remedy}
		}
		records = append(records, record)
	}
	return records, nil
}

// AppendLog adds one record to a log.
func (w *Writer) AppendLog(name string, record any) error {
	var line bytes.Buffer
	if err := json.Compact(&line, EncodeJSON(record)); err != nil {
		return err
	}
	return w.Append(name, append(secret.MaskBytes(line.Bytes()), '\n'))
}
