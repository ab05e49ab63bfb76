package artefacts

import (
	"errors"
	"strconv"
	"strings"
	"unicode"
)

// Count gives a number with its noun, whose plural ends in s: "1 gap", "2 gaps".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Printable keeps text on one line and from driving a terminal. It gives one character for
// another, so columns hold: a space for a tab or any kind of line break, U+FFFD for other controls.
func Printable(text string) string {
	const wideSpace = '\u3000' // two cells, and the only space that is not one
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r) && r != wideSpace:
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// OneLine joins a text's words with single spaces, so that wrapping is no
// change to it and no control character reaches a terminal.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// Lines is a part of an error that is meant to span lines, such as a diff. Attach it with errors.Join.
type Lines string

func (l Lines) Error() string { return strings.TrimSuffix(string(l), "\n") }

// ErrorText returns err's message, made printable. Only errors.Join and Lines start a new line
// in it: any other line break came in with a name.
func ErrorText(err error) string { return strings.Join(MapStrings(splitError(err), Printable), "\n") }

func splitError(err error) (lines []string) {
	text := err.Error()
	switch e := err.(type) {
	case Lines:
		return strings.Split(text, "\n")
	case interface{ Unwrap() []error }:
		for _, part := range e.Unwrap() {
			lines = append(lines, splitError(part)...)
		}
		if strings.Join(lines, "\n") == text { // false for fmt.Errorf with several %w
			return lines
		}
	}
	if inner := errors.Unwrap(err); inner != nil {
		if before, after, found := strings.Cut(text, inner.Error()); found {
			lines = splitError(inner)
			lines[0] = before + lines[0]
			lines[len(lines)-1] += after
			return lines
		}
	}
	return []string{text}
}
