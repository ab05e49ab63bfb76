// Package diff compares texts line by line. Begin with Lines, which is Myers's
// algorithm with a bound on its cost; Unified prints the result as a patch.
package diff

import "slices"

// maxEdits is how many edits one search looks ahead. Within it the result is as
// short as can be. Past it the search settles for its furthest path and starts
// again from there, so time grows with lines*maxEdits and memory stays fixed.
const maxEdits = 512

// Hunk says that a[A0:A1] gives way to b[B0:B1]. Either range may be empty.
type Hunk struct{ A0, A1, B0, B1 int }

// match is a line of a and its equal in b.
type match struct{ a, b int }

// Lines returns the hunks that turn a into b, in order, with at least one
// unchanged line between each two.
func Lines(a, b []string) []Hunk {
	ids := map[string]int{}
	aIDs, aLines := shared(a, b, ids)
	bIDs, bLines := shared(b, a, ids)
	var hunks []Hunk
	var next match
	keep := func(i, j int) {
		if i > next.a || j > next.b {
			hunks = append(hunks, Hunk{next.a, i, next.b, j})
		}
		next = match{i + 1, j + 1}
	}
	for x, y := 0, 0; x < len(aIDs) && y < len(bIDs); {
		matches, end := search(aIDs[x:], bIDs[y:])
		for _, m := range matches {
			keep(aLines[x+m.a], bLines[y+m.b])
		}
		x, y = x+end.a, y+end.b
	}
	keep(len(a), len(b))
	return hunks
}

// shared numbers the lines that other also has, and returns their positions.
// The rest cannot match, and leaving them out makes a rewritten text cheap.
func shared(lines, other []string, ids map[string]int) (numbers, positions []int) {
	present := make(map[string]bool, len(other))
	for _, line := range other {
		present[line] = true
	}
	for i, line := range lines {
		if !present[line] {
			continue
		}
		if ids[line] == 0 {
			ids[line] = len(ids) + 1
		}
		numbers, positions = append(numbers, ids[line]), append(positions, i)
	}
	return numbers, positions
}

// search follows the cheapest path through a and b to their ends, or as far as
// maxEdits allow. It returns the matches on the way and the point it reached.
func search(a, b []int) ([]match, match) {
	// rows[d][i] is how far into a a path gets with d edits, i of them deletions.
	var rows [][]int
	bestD, bestI, best := 0, 0, match{}
	for d := 0; d <= maxEdits && best != (match{len(a), len(b)}); d++ {
		row := make([]int, d+1)
		for i := range row {
			x, _ := step(rows, d, i)
			y := x + d - 2*i
			for x < len(a) && y < len(b) && a[x] == b[y] {
				x, y = x+1, y+1
			}
			row[i] = x
			if x <= len(a) && y <= len(b) && x+y > best.a+best.b {
				bestD, bestI, best = d, i, match{x, y}
			}
		}
		rows = append(rows, row)
	}
	var matches []match
	for d, i := bestD, bestI; d >= 0; d-- {
		start, from := step(rows, d, i)
		for x := rows[d][i] - 1; x >= start; x-- {
			matches = append(matches, match{x, x + d - 2*i})
		}
		i = from
	}
	slices.Reverse(matches)
	return matches, best
}

// step picks the edit that leads furthest into rows[d][i]. It returns the
// position in a after that edit, and the entry of the row before that it extends.
func step(rows [][]int, d, i int) (x, from int) {
	switch {
	case d == 0:
		return 0, 0
	case i == 0 || i < d && rows[d-1][i-1] < rows[d-1][i]:
		return rows[d-1][i], i
	}
	return rows[d-1][i-1] + 1, i - 1
}
