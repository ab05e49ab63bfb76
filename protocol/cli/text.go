package cli

import (
	"fmt"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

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
		c.printf("  %s\n", line(item))
	}
}
