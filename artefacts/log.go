package artefacts

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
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

// Append adds lines to a log in one synced write. If the last line was left
// unfinished, it is ended first, so that it cannot spoil the new ones.
func (w *Writer) Append(name string, lines []byte) error {
	return w.withSetup(name, func() error { return w.append(name, lines) })
}

func (w *Writer) append(name string, lines []byte) error {
	real, err := w.target(name, w.Resolve)
	if err != nil {
		return err
	}
	if err := w.root.MkdirAll(path.Dir(real), 0o777); err != nil {
		return failure(name, err, writeRemedy)
	}
	f, err := w.root.OpenFile(real, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return failure(name, err, writeRemedy)
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return failure(name, err, writeRemedy)
	}
	var first [2]byte
	if n, _ := f.ReadAt(first[:], 0); utf16Order(first[:n]) != nil {
		// An editor saved the log as UTF-16. Adding UTF-8 would ruin it.
		text, err := w.ReadToRewrite(name)
		if err != nil {
			return err
		}
		f.Close()
		return w.Replace(name, fmt.Appendf(nil, "%s\n%s", strings.TrimSuffix(text, "\n"), lines))
	}
	var last [1]byte
	if n, _ := f.ReadAt(last[:], info.Size()-1); n == 1 && last[0] != '\n' {
		lines = append([]byte{'\n'}, lines...)
	}
	if info.Size()+int64(len(lines)) > MaxFileSize { // none of the log could be read again
		return tooLarge(name, "would be")
	}
	if _, err = f.Write(lines); err != nil {
		f.Truncate(info.Size()) // leave no half line, where that can be helped
	}
	return failure(name, cmp.Or(err, f.Sync()), writeRemedy)
}
