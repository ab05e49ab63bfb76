package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts"
)

// newTable aligns the tab-separated cells that are written to it, once it is flushed.
func newTable(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

// printable keeps a repository's text from driving the terminal, one character for another.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r) && r < 0x3000:
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// count puts a number before a noun whose plural ends in s.
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// some names the first few items of a list.
func some(items []string) string {
	const shown = 4
	if len(items) <= shown {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:shown-1], ", "), len(items)-shown+1)
}

// suggestion returns a hint that names the nearest known word, or "" if none is near.
func suggestion(word string, known []string) string {
	if near := artefacts.Nearest(word, known); near != "" {
		return fmt.Sprintf("; did you mean %q?", near)
	}
	return ""
}

// section prints a titled list, unless it is empty.
func section[T any](c *call, title string, items []T, line func(T) string) {
	if len(items) > 0 {
		c.printf("\n%s:\n", title)
	}
	for _, item := range items {
		c.printf("  %s\n", printable(line(item)))
	}
}
