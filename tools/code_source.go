package tools

import (
	"fmt"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/query"
)

// source returns a symbol's text. If that does not fit in some bytes, it returns its
// first line and the whole lines around focus, with a line that says so for each gap.
func (l *lookup) source(s query.Symbol, focus, room int) string {
	lines := strings.Split(strings.TrimSuffix(l.text(s.Path), "\n"), "\n")
	first, last := s.Line, min(s.EndLine, len(lines))
	if first < 1 || first > last {
		return ""
	}
	text := func(from, to int) string { return strings.Join(lines[from-1:to], "\n") }
	size := func(line int) int { return len(encode(lines[line-1])) } // its quotes stand for the escaped line end
	if whole := text(first, last); len(encode(whole)) <= room {
		return whole
	}
	gap := func(from, to int) string { return fmt.Sprintf("… [lines %d-%d are left out]", from, to) }
	if room -= 2*len(encode(gap(last, last))) + size(first); room < 0 {
		return ""
	}
	from := min(max(focus, first+1), last)
	to := from - 1
	for grown := true; grown; {
		grown = false
		if to < last && size(to+1) <= room {
			to, room, grown = to+1, room-size(to+1), true
		}
		if from > first+1 && size(from-1) <= room {
			from, room, grown = from-1, room-size(from-1), true
		}
	}
	parts := []string{lines[first-1]}
	if from > first+1 {
		parts = append(parts, gap(first+1, from-1))
	}
	parts = append(parts, lines[from-1:to]...)
	if to < last {
		parts = append(parts, gap(to+1, last))
	}
	return strings.Join(parts, "\n")
}
