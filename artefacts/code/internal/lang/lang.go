// Package lang holds what every language package needs to make its records.
// Begin with Keys, which names symbols, and Signature, which spells them.
package lang

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// Keys hands out the keys of one file's symbols.
type Keys map[string]int

// Take returns key, numbered if the file already has it.
func (k Keys) Take(key string) string {
	if k[key]++; k[key] > 1 {
		return k.Take(key + "~" + strconv.Itoa(k[key])) // which a quoted name may have taken
	}
	return key
}

// Copies holds one copy of each name in a file, so that its records do not keep its text in memory.
type Copies map[string]string

// Of returns the copy of a name.
func (c Copies) Of(name string) string {
	kept, ok := c[name]
	if !ok {
		kept = strings.Clone(name)
		c[kept] = kept
	}
	return kept
}

// Warning is a graph.File's: the first reason why only part of it could be read.
type Warning string

// Note records a reason, unless there is one already.
func (w *Warning) Note(line int, reason string) {
	if *w == "" {
		*w = Warning(fmt.Sprintf("line %d: %s", line, reason))
	}
}

// Lines counts the lines of a text, the last of which need not be ended.
func Lines(text string) int {
	return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + min(len(text), 1)
}

// SortByLine puts relations in the order of the text.
func SortByLine(relations []graph.Relation) {
	slices.SortStableFunc(relations, func(a, b graph.Relation) int { return a.Line - b.Line })
}
