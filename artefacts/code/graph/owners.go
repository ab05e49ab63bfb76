package graph

import (
	"slices"
	"strings"
)

// Owners returns, for each line of a text, the index of the innermost of its symbols
// that the line is in, or -1. The comments and decorators above a symbol are its own.
func Owners(symbols []Symbol, text string) []int32 {
	var leads []bool
	for line := range strings.Lines(text) {
		leads = append(leads, strings.IndexAny(strings.TrimLeft(line, " \t"), "/*#@[") == 0)
	}
	owners := slices.Repeat([]int32{-1}, len(leads))
	for i, s := range symbols { // what surrounds a symbol comes before it
		from := max(min(s.Line, len(owners))-1, 0)
		for from > 0 && leads[from-1] && owners[from-1] == owners[from] {
			from--
		}
		for line := from; line < min(s.EndLine, len(owners)); line++ {
			owners[line] = int32(i)
		}
	}
	return owners
}
