package artefacts

import "strings"

// Nearest returns the known word that word is most likely a slip for, or "" if
// none is close.
func Nearest(word string, known []string) string {
	typed := []rune(strings.ToLower(word))
	best, limit := "", min(max(2, len(typed)/3), len(typed)-1)
	for _, k := range known {
		meant := []rune(strings.ToLower(k))
		if max(len(typed)-len(meant), len(meant)-len(typed)) > limit {
			continue
		}
		if d := distance(typed, meant); d <= limit {
			best, limit = k, d-1
		}
	}
	return best
}

// distance counts the insertions, deletions, changes and swaps from a to b.
func distance(a, b []rune) int {
	var older, old, row []int
	for i := range len(a) + 1 {
		older, old, row = old, row, make([]int, len(b)+1)
		for j := range row {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = old[j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				row[j] = 1 + min(older[j-2], old[j], row[j-1])
			default:
				row[j] = 1 + min(old[j-1], old[j], row[j-1])
			}
		}
	}
	return row[len(b)]
}
