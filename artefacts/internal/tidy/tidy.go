// Package tidy makes text from a repository safe to show. It has one function, OneLine.
package tidy

import (
	"strings"
	"unicode"
)

// OneLine joins a text's words with single spaces, so that wrapping is no
// change to it and no control character reaches a terminal.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}
