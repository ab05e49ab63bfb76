package wiring

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var (
	gap        = lazy.Compile(`^(\s|(//|#)[^\r\n]*|/\*(?s:.*?)\*/)*`) // what may lie between two tokens
	headerLine = lazy.Compile(`(?m)^[ \t]*(\[[^\r\n#]*\])`)
)

// cutAll removes the member at a path of keys. TOML may scatter its parts over the file, and JSON may repeat it.
func (c Config) cutAll(path []string) (_ Config, err error) {
	for err == nil && c.tree.Get(path...) != nil {
		text := c.cutPart(path)
		if text == c.text {
			return c, errUnsafe
		}
		c, err = c.with(text)
	}
	return c, err
}

// cutPart takes out one assignment or header of the member at a path.
func (c Config) cutPart(path []string) string {
	if parts := assignments(c.tree.Get(path...)); len(parts) > 0 {
		for n := len(path) - 1; n > 0; n-- {
			if around := c.tree.Get(path[:n]...); c.braced(around) {
				return c.cutMember(around, parts[0])
			}
		}
		return cut(c.text, parts[0].KeyStart, parts[0].End)
	}
	for _, m := range headerLine.FindAllStringSubmatchIndex(c.text, -1) {
		start, end := m[2], m[3]
		if header, _ := data.ParseTOML(c.text[start:end]); header.Get(path...) == nil {
			continue
		}
		// A line that only looks like a header, in a long string, has no whole document before it.
		if _, err := data.ParseTOML(c.text[:start]); err != nil {
			continue
		}
		if nl := c.newline(); strings.HasSuffix("\n"+c.text[:start], "\n"+nl) {
			start -= len(nl) // the blank line above belongs to the table
		}
		return cut(c.text, start, end)
	}
	return c.text
}

// assignments returns the members, from n down, that are written as a key and a value.
func assignments(n *data.Node) (found []*data.Node) {
	if isAssigned(n) {
		return []*data.Node{n}
	}
	for _, item := range n.Items {
		found = append(found, assignments(item)...)
	}
	return found
}

// cutMember takes a member out of braces, with the comma after it or else the one before.
func (c Config) cutMember(parent, n *data.Node) string {
	next := func(at int) int { return at + len(gap.FindString(c.text[at:])) }
	if at := next(n.End); c.text[at] == ',' {
		return cut(c.text[:at]+c.text[at+1:], n.KeyStart, n.End)
	}
	text := cut(c.text, n.KeyStart, n.End)
	for _, item := range parent.Items {
		for _, other := range assignments(item) {
			if at := next(other.End); c.text[at] == ',' && next(at+1) == n.KeyStart {
				return text[:at] + text[at+1:]
			}
		}
	}
	return text
}

// cut deletes a span, and its line if nothing else is on it.
func cut(text string, start, end int) string {
	before, after := strings.TrimRight(text[:start], " \t"), strings.TrimLeft(text[end:], " \t")
	if before == "" || strings.HasSuffix(before, "\n") {
		if after == "" {
			return strings.TrimSuffix(strings.TrimSuffix(before, "\n"), "\r")
		}
		if rest, ok := strings.CutPrefix(strings.TrimPrefix(after, "\r"), "\n"); ok {
			return before + rest
		}
	}
	return text[:start] + text[end:]
}

// cutItem is the inverse of appendItem. Comments beside the item stay.
func (c Config) cutItem(list *data.Node, i int) string {
	item := list.Items[i]
	before, after := c.text[:item.Start], c.text[item.End:]
	mark := list.Start // the bracket or comma before it
	if i > 0 {
		mark = list.Items[i-1].End + len(gap.FindString(c.text[list.Items[i-1].End:]))
	}
	if strings.TrimSpace(before[mark+1:]) == "" {
		before = before[:mark+1]
	}
	if i > 0 {
		return before[:mark] + before[mark+1:] + after
	}
	if at := len(gap.FindString(after)); after[at] == ',' {
		after = after[:at] + after[at+1:]
	}
	return before + after
}
