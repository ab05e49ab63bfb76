package glob

import "strings"

// maxExpansions is the most patterns that one pattern's braces may stand for. Groups
// multiply, and Claude Code stops at the same number.
const maxExpansions = 1000

// Expand returns the patterns that pattern's braces stand for, in order. One
// that stands for more than 1,000 is returned as it is, its braces plain text.
func Expand(pattern string) []string {
	var done []string
	for todo := []string{pattern}; len(todo) > 0; {
		p := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		start, end := firstGroup(p)
		if start < 0 {
			done = append(done, p)
			continue
		}
		choices := splitCommas(p[start+1 : end])
		if len(done)+len(todo)+len(choices) > maxExpansions {
			return []string{pattern}
		}
		for i := len(choices) - 1; i >= 0; i-- {
			todo = append(todo, p[:start]+choices[i]+p[end+1:])
		}
	}
	return done
}

// firstGroup finds the leftmost pair of braces with a comma of its own, or -1.
func firstGroup(p string) (start, end int) {
	type group struct {
		start int
		comma bool
	}
	var open []group
	start = -1
	for i := 0; i < len(p); i++ {
		switch top := len(open) - 1; {
		case p[i] == '\\':
			i++
		case p[i] == '{':
			open = append(open, group{start: i})
		case p[i] == ',' && top >= 0:
			open[top].comma = true
		case p[i] == '}' && top >= 0:
			if g := open[top]; g.comma && (start < 0 || g.start < start) {
				start, end = g.start, i
			}
			open = open[:top]
		}
	}
	return start, end
}

// Split cuts a comma-separated list of patterns, leaving braces whole.
func Split(list string) []string {
	var patterns []string
	for _, p := range splitCommas(list) {
		if p = strings.TrimSpace(p); p != "" {
			patterns = append(patterns, p)
		}
	}
	return patterns
}

func splitCommas(s string) []string {
	var parts []string
	start, depth := 0, 0
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == '\\':
			i++
		case s[i] == '{':
			depth++
		case s[i] == '}' && depth > 0:
			depth--
		case s[i] == ',' && depth == 0:
			parts, start = append(parts, s[start:i]), i+1
		}
	}
	return append(parts, s[start:])
}
