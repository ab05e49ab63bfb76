// Package front splits a Markdown file into its front matter and its body.
//
// Begin at Parse. Hosts accept front matter that is not YAML, such as
// "globs: *.ts", so each key is read on its own: as YAML if it is, and
// otherwise as the text that follows the colon. Every byte is kept, so that
// a file can be rewritten around the keys that did not change.
package front

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
)

// Doc is a parsed file.
type Doc struct {
	Present  bool // it has front matter, even if empty
	Entries  []Entry
	Tail     string // comments and blank lines after the last entry
	Body     string
	BodyLine int
}

// Entry is one top-level key. A key may be repeated.
type Entry struct {
	Key    string
	Line   int
	Above  string     // the comments and blank lines before it
	Raw    string     // its own lines, each with its line end
	Value  *data.Node // never nil
	Strict bool       // Raw is valid YAML
}

// Get returns the first entry with that key, or nil.
func (d *Doc) Get(key string) *Entry {
	for i := range d.Entries {
		if d.Entries[i].Key == key {
			return &d.Entries[i]
		}
	}
	return nil
}

// Booleans are the ways in which people write true and false, in lower case.
var Booleans = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

// IsTrue reports whether the entry, which may be nil, says true.
func (e *Entry) IsTrue() bool { return e != nil && Booleans[strings.ToLower(e.Value.String())] }

// Parse splits decoded text; name is for errors. Blank lines may precede the front matter.
func Parse(name, text string) (*Doc, error) {
	lines := strings.SplitAfter(text, "\n")
	open := 0
	for open < len(lines)-1 && strings.TrimSpace(lines[open]) == "" {
		open++
	}
	if !isFence(lines[open]) {
		return &Doc{Body: text, BodyLine: 1}, nil
	}
	for i := open + 1; i < len(lines); i++ {
		if isFence(lines[i]) {
			doc := &Doc{Present: true, Body: strings.Join(lines[i+1:], ""), BodyLine: i + 2}
			doc.Entries, doc.Tail = Entries(strings.Join(lines[open+1:i], ""), open+2)
			return doc, nil
		}
	}
	return nil, &artefacts.Error{Path: name, Line: open + 1, Cause: "front matter is not closed", Remedy: "add a line holding only ---"}
}

func isFence(line string) bool { return strings.TrimRight(line, " \t\n") == "---" }

// Entries reads front matter without its fences, whose first line has the given number.
// Text before the first key counts as a comment.
func Entries(text string, line int) (entries []Entry, tail string) {
	// The open entry is text[start:end]; what lies between end and at is not yet anyone's.
	start, end, at := 0, 0, 0
	finish := func() {
		if n := len(entries); n > 0 {
			entries[n-1].read(text[start:end])
		}
	}
	for l := range strings.Lines(text) {
		if key, ok := keyOf(l); ok {
			finish()
			entries = append(entries, Entry{Key: key, Line: line, Above: text[end:at]})
			start, end = at, at+len(l)
		} else if len(entries) > 0 && strings.TrimSpace(l) != "" && l[0] != '#' {
			end = at + len(l)
		}
		at += len(l)
		line++
	}
	finish()
	return entries, text[end:]
}

// keyOf returns the key that a line starts, if it starts one.
func keyOf(line string) (string, bool) {
	key, rest, ok := strings.Cut(line, ":")
	if !ok || strings.HasPrefix(rest, "//") {
		return "", false
	}
	key = strings.Trim(strings.TrimRight(key, " \t"), `"'`)
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.$"
	return key, key != "" && key[0] != '-' && strings.Trim(key, allowed) == ""
}

func (e *Entry) read(raw string) {
	e.Raw = raw
	if node, err := data.ParseYAML(raw); err == nil && len(node.Members()) == 1 && node.Get(e.Key) != nil {
		e.Value, e.Strict = node.Get(e.Key), true
		return
	}
	_, rest, _ := strings.Cut(raw, ":")
	var parts []string
	list := &data.Node{Kind: data.List}
	for l := range strings.Lines(rest) {
		if l = strings.TrimSpace(l); l != "" {
			parts = append(parts, l)
		}
		if item, ok := strings.CutPrefix(l, "- "); ok {
			list.Items = append(list.Items, &data.Node{Kind: data.Scalar, Text: strings.TrimSpace(item)})
		}
	}
	e.Value = &data.Node{Kind: data.Scalar, Text: strings.Join(parts, " ")}
	if len(parts) > 0 && len(list.Items) == len(parts) {
		e.Value = list
	}
}
