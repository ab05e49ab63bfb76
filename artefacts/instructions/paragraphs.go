package instructions

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// A Paragraph is a stretch of text that could be a rule of its own.
type Paragraph struct {
	Text string
	Line int // where it starts, from 1
}

// Paragraphs cuts a text at each lone empty line outside code. Rules are
// joined by one such line, so joining the pieces gives the same text back.
func Paragraphs(text string) []Paragraph {
	verbatim := map[int]bool{}
	for _, b := range markdown.Blocks(text) {
		if (b.IsCode() || b.Kind == markdown.Comment) && len(b.Lines) > 0 {
			for n := b.Line; n <= b.Lines[len(b.Lines)-1].Number; n++ {
				verbatim[n] = true
			}
		}
	}
	lines := strings.Split(strings.TrimRight(text, " \t\n"), "\n")
	var all []Paragraph
	start := 0
	for i := 1; i < len(lines)-1; i++ {
		// A rule cannot end in white space, and an indented line belongs to the list item above.
		before, after := lines[i-1], lines[i+1]
		ends := before != "" && before == strings.TrimRight(before, " \t")
		starts := after != "" && after == strings.TrimLeft(after, " \t")
		if lines[i] == "" && !verbatim[i+1] && ends && starts {
			all, start = append(all, Paragraph{strings.Join(lines[start:i], "\n"), start + 1}), i+1
		}
	}
	return append(all, Paragraph{strings.Join(lines[start:], "\n"), start + 1})
}
