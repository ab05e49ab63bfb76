package ref

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// A fence is a line of three or more backticks.
type fence struct {
	start, end, ticks int
	language          string
}

var fenceLine = lazy.Compile("(?m)^[ \t]*(```+)([^`\r\n]*)\r?$")

// mendFences blanks the fences that make Markdown differ from what its writer meant and an agent reads:
// those inside a Markdown sample whose own fence is no longer, and one that is never closed.
func mendFences(text string) string {
	var fences []fence
	for _, at := range fenceLine.FindAllStringSubmatchIndex(text, -1) {
		fences = append(fences, fence{at[0], at[1], at[3] - at[2], strings.ToLower(strings.TrimSpace(text[at[4]:at[5]]))})
	}
	mended := []byte(text)
	erase := func(f fence) { copy(mended[f.start:], blank(text[f.start:f.end])) }
	for len(fences) > 0 {
		outer := fences[0]
		last := closing(text, fences, outer.language == "markdown" || outer.language == "md" || outer.language == "mdx")
		if last < 0 {
			// Where a heading follows the last fence of all, the code has ended.
			if len(fences) == 1 && strings.Contains(text[outer.end:], "\n## ") {
				erase(outer)
			}
			break
		}
		for _, inner := range fences[1:last] {
			if inner.ticks >= outer.ticks {
				erase(inner)
			}
		}
		fences = fences[last+1:]
	}
	return string(mended)
}

// closing returns the index of the fence that ends the block which the first one opens, or -1.
func closing(text string, fences []fence, nests bool) int {
	depth := 0
	for i, f := range fences {
		// A bare fence opens a block if text follows it at once, and two more are left to close both.
		next, _, _ := strings.Cut(strings.TrimPrefix(text[f.end:], "\n"), "\n")
		textFollows := strings.TrimSpace(next) != "" && next[0] != '#'
		twoLeft := i+2 < len(fences) && fences[i+1].language+fences[i+2].language == ""
		opens := f.language != "" || depth == 1 && textFollows && twoLeft
		switch {
		case f.ticks < fences[0].ticks:
		case i == 0, nests && opens:
			depth++
		case f.language == "":
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}
