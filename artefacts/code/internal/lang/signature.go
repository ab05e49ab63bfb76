package lang

import (
	"strings"
	"unicode/utf8"
)

const (
	// maxLine bounds a signature or a summary, in bytes, as generated code has very long ones.
	maxLine = 200
	// MaxRead is how much text is looked at to fill that line: most of it may be indentation and comments.
	MaxRead = 8 * maxLine
)

// OneLine returns the start of a text, with each run of blanks as one space.
// It is a copy, so it does not keep the file in memory.
func OneLine(text string) string {
	line := strings.Join(strings.Fields(text[:min(len(text), MaxRead)]), " ")
	if len(line) <= maxLine {
		return strings.Clone(line)
	}
	end := maxLine
	for end > 0 && !utf8.RuneStart(line[end]) {
		end--
	}
	return line[:end] + "…"
}

// Signature returns the head of a declaration, in a language with C's comments,
// as it would have been written on one line: without the comments on its lines,
// the blanks inside its brackets, or the comma that ends a list.
func Signature(head string) string {
	joined := ""
	for line := range strings.Lines(head[:min(len(head), MaxRead)]) {
		if strings.HasSuffix(line, "\n") {
			line = withoutComment(line)
		}
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if strings.ContainsAny(line[:1], ")]>}") {
			joined = strings.TrimSuffix(joined, ",")
		}
		if joined != "" && !strings.ContainsAny(joined[len(joined)-1:], "([<") && !strings.ContainsAny(line[:1], ")]>") {
			joined += " "
		}
		joined += line
	}
	return OneLine(joined)
}

// withoutComment cuts the comment that ends a line or is all of it. After a quote the marks may be text, so they stay.
func withoutComment(line string) string {
	text := strings.TrimSpace(line)
	inBlock := text == "*" || text == "*/" || strings.HasPrefix(text, "* ")
	if inBlock || strings.HasPrefix(text, "/*") && !strings.Contains(strings.TrimSuffix(text, "*/"), "*/") {
		return ""
	}
	if before, _, _ := strings.Cut(" "+text, " //"); !strings.ContainsAny(before, "\"`") {
		return before
	}
	return line
}
