package markdown

import "strings"

const tabStop = 4

// A cursor is what is left of a line once its markers are read.
type cursor struct {
	Line
	column int // which may lie inside a tab that Text still starts with
}

func (c *cursor) advance(n int) {
	c.Text, c.Start, c.column = c.Text[n:], c.Start+n, c.column+n
}

// skip passes up to width columns of white space.
func (c *cursor) skip(width int) {
	for ; width > 0 && c.Text != "" && isBlank(c.Text[0]); width-- {
		if c.Text[0] == ' ' || (c.column+1)%tabStop == 0 {
			c.advance(1)
		} else {
			c.column++
		}
	}
}

// indent returns the width of the white space ahead.
func (c cursor) indent() int {
	from := c.column
	c.skip(tabStop * len(c.Text))
	return c.column - from
}

// trimmed returns the rest of the line without the white space around it.
func (c cursor) trimmed() Line {
	c.skip(tabStop * len(c.Text))
	c.Text = strings.TrimRight(c.Text, " \t")
	return c.Line
}

// stayIn passes the prefix that keeps the line inside an open quote or list item.
func (c *cursor) stayIn(width int) bool {
	if width == quoted {
		return c.quote()
	}
	ok := c.indent() >= width || c.trimmed().Text == ""
	if ok {
		c.skip(width)
	}
	return ok
}

func (c *cursor) quote() bool {
	if c.indent() >= codeIndent || !strings.HasPrefix(c.trimmed().Text, ">") {
		return false
	}
	c.skip(codeIndent)
	c.advance(1)
	c.skip(1)
	return true
}

// enter passes a quote or list marker, and returns what later lines need to stay in it.
func (c *cursor) enter() (width int, ok bool) {
	if c.quote() {
		return quoted, true
	}
	const maxDigits = 9 // as CommonMark says
	text, markers := c.trimmed().Text, "-+*"
	n := len(text) - len(strings.TrimLeft(text, "0123456789"))
	if n > 0 {
		markers = ".)"
	}
	marked := n < len(text) && strings.IndexByte(markers, text[n]) >= 0
	spaced := n+1 >= len(text) || isBlank(text[n+1])
	if !marked || !spaced || n > maxDigits || c.indent() >= codeIndent {
		return 0, false
	}
	from := c.column
	c.skip(codeIndent)
	c.advance(n + 1)
	gap := c.indent()
	if gap > codeIndent || n+1 == len(text) {
		gap = 1
	}
	width = c.column - from + gap
	c.skip(gap)
	return width, true
}

// fence returns the run of backticks or tildes that the line starts with, and the text after it.
func (c cursor) fence() (marker, info string) {
	text := c.trimmed().Text
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return "", ""
	}
	info = strings.TrimLeft(text, text[:1])
	if text[0] == '`' && strings.Contains(info, "`") {
		return "", "" // a code span
	}
	return text[:len(text)-len(info)], strings.TrimSpace(info)
}

// heading returns the level and title of a "#" heading; the level is 0 for any other line.
func (c cursor) heading() (level int, title Line) {
	c.Line = c.trimmed()
	level = len(c.Text) - len(strings.TrimLeft(c.Text, "#"))
	if level > 6 || level < len(c.Text) && !isBlank(c.Text[level]) {
		return 0, Line{}
	}
	c.advance(level)
	if open := strings.TrimRight(c.Text, "#"); open != "" && isBlank(open[len(open)-1]) {
		c.Text = open
	}
	return level, c.trimmed()
}

// isRule reports whether the line is a thematic break.
func (c cursor) isRule() bool {
	text := c.trimmed().Text
	if text == "" || strings.IndexByte("-*_", text[0]) < 0 {
		return false
	}
	return c.indent() < codeIndent && strings.Trim(text, text[:1]+" \t") == "" && strings.Count(text, text[:1]) >= 3
}

// isProse reports whether the line can continue a paragraph.
func (c cursor) isProse() bool {
	text := c.trimmed().Text
	marker, _ := c.fence()
	level, _ := c.heading()
	startsBlock := marker != "" || level > 0 || c.isRule() || strings.HasPrefix(text, "<!--")
	return text != "" && (!startsBlock || c.indent() >= codeIndent)
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' || b == '\r' || b == '\n' }
