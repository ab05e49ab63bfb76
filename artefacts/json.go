package artefacts

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/data"
)

// format is the version of every stored file that this release reads and writes.
const format = 1

// ErrNewerFormat marks a file that a later release wrote. It is never rewritten.
var ErrNewerFormat = errors.New("newer format")

func newerFormat(name string, line, found int) error {
	return &Error{
		Path: name, Line: line, err: ErrNewerFormat,
		Cause:  fmt.Sprintf("has format %d, newer than the format %d that cortexbuild %s reads", found, format, Version),
		Remedy: "upgrade cortexbuild",
	}
}

// ReadJSON is ReadText followed by DecodeJSON.
func (r *Repo) ReadJSON(name, remedy string, v any) error {
	text, err := r.ReadText(name)
	if err != nil {
		return err
	}
	return DecodeJSON(name, text, remedy, v)
}

// DecodeJSON reads a stored JSON object, which must say "format": 1, into v.
// Damage is an *Error that carries remedy; a later format is ErrNewerFormat.
func DecodeJSON(name, text, remedy string, v any) error {
	damaged := func(line int, cause string) error {
		return &Error{Path: name, Line: line, Cause: cause, Remedy: remedy}
	}
	// The format comes first: a later one may have changed any field's type.
	var head struct {
		Format int `json:"format"`
	}
	content := []byte(text)
	err := json.Unmarshal(content, &head)
	if err == nil {
		line := lineAt(text, strings.Index(text, `"format"`))
		if head.Format > format {
			return newerFormat(name, line, head.Format)
		}
		if head.Format != format {
			return damaged(line, fmt.Sprintf(`does not say "format": %d`, format))
		}
		if err = json.Unmarshal(content, v); err == nil {
			return nil
		}
	}
	var syntax *json.SyntaxError
	var mismatch *json.UnmarshalTypeError
	switch line := ConflictLine(text); {
	case line > 0:
		return damaged(line, conflictCause)
	case errors.As(err, &syntax):
		return damaged(lineAt(text, int(syntax.Offset)-1), "is not valid JSON: "+syntax.Error())
	case errors.As(err, &mismatch):
		return damaged(lineAt(text, int(mismatch.Offset)-1), fmt.Sprintf("%s cannot be a JSON %s", cmp.Or(mismatch.Field, "the file"), mismatch.Value))
	}
	return damaged(1, err.Error())
}

const conflictCause = "holds git conflict markers"

// EncodeJSON returns v as stored files hold it: indented, without HTML escapes,
// ending in LF. It panics on a value that JSON cannot hold, which is a bug.
func EncodeJSON(v any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(v); err != nil {
		panic(err)
	}
	return out.Bytes()
}

// WriteJSON stores v, unless the file already has that value or a newer format.
// A damaged file is replaced.
func (w *Writer) WriteJSON(name string, v any) error {
	c := Change{Path: name, Data: EncodeJSON(v)}
	if done, err := w.holdsJSON(c); done || err != nil {
		return err
	}
	return w.Replace(name, c.Data)
}

// CommitJSON is WriteJSON for several encoded values in Dir, and stores all or none.
func (w *Writer) CommitJSON(changes []Change) error {
	needed := w.Setup()
	for _, c := range changes {
		done, err := w.holdsJSON(c)
		if err != nil {
			return err
		}
		if !done {
			needed = append(needed, c)
		}
	}
	return w.Commit(needed)
}

// holdsJSON reports whether a file already has a change's value, however it is laid out.
func (r *Repo) holdsJSON(c Change) (bool, error) {
	text, _ := r.ReadText(c.Path) // what cannot be read is damaged
	var old, next any
	err := DecodeJSON(c.Path, data.StripJSON(text), "", &old)
	if errors.Is(err, ErrNewerFormat) {
		return false, err
	}
	return err == nil && json.Unmarshal(c.Data, &next) == nil && reflect.DeepEqual(old, next), nil
}
