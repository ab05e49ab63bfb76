package project

import (
	"strings"
)

// A line is a logical line of a file, with its continuations joined.
type line struct {
	text   string
	number int
}

func logicalLines(text string) []line {
	var lines []line
	var parts []string
	for i, part := range strings.Split(text+"\n", "\n") {
		if len(parts) > 0 {
			part = strings.TrimLeft(part, " \t")
		}
		part, continued := strings.CutSuffix(part, `\`)
		if parts = append(parts, part); !continued {
			lines = append(lines, line{strings.Join(parts, " "), i + 2 - len(parts)})
			parts = nil
		}
	}
	return lines
}

// indented returns the indented lines that lines begins with, without their quiet and ignore-errors marks.
func indented(lines []line) []string {
	var body []string
	for _, l := range lines {
		if l.text != "" && l.text[0] != ' ' && l.text[0] != '\t' {
			break
		}
		if text := strings.TrimLeft(l.text, " \t@-"); text != "" {
			body = append(body, text)
		}
	}
	return body
}
