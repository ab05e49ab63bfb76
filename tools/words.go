package tools

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

// maxQuoted keeps an error short, however long the text that a caller sent.
const maxQuoted = 80

// excerpt cuts text to most bytes, and marks the cut.
func excerpt(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// unknown quotes a name that is not among known, with the one probably meant.
func unknown(name string, known []string) string {
	name = excerpt(name, maxQuoted)
	if near := artefacts.Nearest(name, known); near != "" {
		return fmt.Sprintf("%q (did you mean %q?)", name, near)
	}
	return strconv.Quote(name)
}

// askToRun words every suggestion of a command that writes.
func askToRun(command, purpose string) string {
	return fmt.Sprintf("Ask the user before running `%s` to %s; it writes files.", command, purpose)
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
