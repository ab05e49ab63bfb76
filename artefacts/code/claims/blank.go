package claims

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var (
	// opener finds where a comment or a docstring opens, and closers says what ends each kind. The rest end with their lines.
	opener  = lazy.Compile(`"""|'''|/\*|=begin|//|#|"|'`)
	closers = map[string]string{`"""`: `"""`, `'''`: `'''`, "/*": "*/", "=begin": "=end", `"`: `"`, "'": "'"}

	// Each of these matches a line on which a further part of a doc may open. Its group is what stands before the part.
	outerPart  = lazy.Compile(`^(\s*|\s*(?:@|#?\[)[^"']*?)(?://|/\*|# |#\[doc *=)`)
	innerPart  = lazy.Compile(`^(\s*)(?://!|/\*!|#!\[doc *=)`) // in Rust
	stringPart = lazy.Compile(`^([\s(\\]*[rRuU]?)["']`)        // Python joins strings that follow one another
)

// nesting holds the languages in which a block comment may hold another.
var nesting = []string{"kotlin", "rust", "swift"}

// blankDoc removes the doc whose text starts at a line and column. A language may join it from
// several comments, so those among the subject's decorators or attributes go too.
func blankDoc(lines []string, s subject, at, column int) {
	mark := opener.FindStringIndex(lines[at][:column])
	for mark == nil && at > 0 { // it opened on a line of its own
		at--
		mark = opener.FindStringIndex(lines[at])
	}
	if mark == nil {
		return
	}
	nests, declared := slices.Contains(nesting, s.file.Language), min(max(s.symbol.Line, 1), len(lines))-1
	blankPart := func(part lazy.Regexp, line int) (last int, found bool) {
		m := part.FindStringSubmatch(lines[line])
		if m == nil {
			return line, false
		}
		return blankComment(lines, line, len(m[1]), nests), true
	}
	top := leadStart(lines, declared, at)
	last := blankComment(lines, at, mark[0], nests)
	for line := top; at <= declared && line < declared; line++ {
		blankPart(outerPart, line)
	}
	switch s.file.Language {
	case "rust":
		for line := declared + 1; line < len(lines) && isBlankOrComment(lines[line]); line++ {
			blankPart(innerPart, line)
		}
	case "python":
		for found := at >= declared; found; {
			if last, found = blankPart(stringPart, last); !found && last+1 < len(lines) {
				last, found = blankPart(stringPart, last+1)
			}
		}
	}
}

// leadStart returns the first line of the comments and decorators above a declaration. A blank line ends them, once above doc.
func leadStart(lines []string, declared, doc int) int {
	top := decorated(lines, declared)
	for top > 0 && isBlankOrComment(lines[top-1]) && (top > doc || strings.TrimSpace(lines[top-1]) != "") {
		top--
	}
	return top
}

// blankComment removes the comment or string that opens at a line and column, and returns its last line.
func blankComment(lines []string, at, column int, nests bool) int {
	opens := opener.FindString(lines[at][column:])
	rest := lines[at][column+len(opens):]
	lines[at] = strings.TrimRight(lines[at][:column], " \t")
	closer, isBlock := closers[opens]
	if !isBlock {
		for at+1 < len(lines) && strings.HasPrefix(strings.TrimSpace(lines[at+1]), opens) && isBlankOrComment(lines[at+1]) {
			at++
			lines[at] = ""
		}
		return at
	}
	for depth := 1; depth > 0; {
		skip := 1
		switch {
		case rest == "" && at+1 == len(lines):
			return at
		case rest == "":
			at, skip = at+1, 0
			rest, lines[at] = lines[at], ""
		case strings.HasPrefix(rest, closer):
			depth, skip = depth-1, len(closer)
		case nests && strings.HasPrefix(rest, opens):
			depth, skip = depth+1, len(opens)
		case rest[0] == '\\' && opens == closer: // an escape in a string
			skip = min(2, len(rest))
		}
		rest = rest[skip:]
	}
	lines[at] += rest
	return at
}
