package check

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// An entry is a name in a tree listing. It is bare if, like a Makefile or a
// folder without its slash, it could as well be a word of a diagram.
type entry struct {
	mention
	path   string  // with the entries above it
	parent int     // -1 at the top
	note   mention // the rest of its line
	label  bool    // it is no name of a file or folder
	drawn  bool    // a branch leads to it
}

var (
	plainLanguages = setOf("text txt plain plaintext tree ascii markdown md")

	branch  = lazy.Compile("[├└╰┣┗][─━]|[|+`\\\\]-- ")
	drawing = lazy.Compile("^(?:[\\s\u00a0│├└┌─┬╰┃┣┗━|+`\\\\📁📂📄-]|\\* )*")
	// noteStart is a gap, a comment sign, a dash, an arrow or a bracket.
	noteStart   = lazy.Compile(`\t|  |:( |$)| (#|//|--? |<|\(|[—–←→])`)
	listedName  = lazy.Compile(`(?:\{\S*\}|[^\s,])+`)
	bareName    = lazy.Compile(`^[./]?[a-zA-Z_][\w./-]*\w$`)
	spacedName  = lazy.Compile(`^\w+( \w+)+/$`)
	labelFolder = lazy.Compile(`^[\w &-]+ \(([\w./-]+/)\)`)
)

// isListing reports whether a code block may list files. One in a shell's or a
// program's language does so only if it draws branches or starts with a folder.
func isListing(b markdown.Block) bool {
	if !b.IsCode() || len(b.Lines) == 0 {
		return false
	}
	first, _, _ := strings.Cut(strings.TrimSpace(b.Lines[0].Text), " ")
	return b.Language == "" || plainLanguages[b.Language] || strings.HasSuffix(first, "/") && plainName(first) ||
		slices.ContainsFunc(b.Lines, func(l markdown.Line) bool { return branch.MatchString(drawing.FindString(l.Text)) })
}

// parseListing returns the entries of a code block that draws or indents a tree, or lists paths.
func parseListing(b markdown.Block) []entry {
	if !isListing(b) {
		return nil
	}
	const deepest, widestStep = 32, 8
	var entries []entry
	var open, columns []int
	for _, line := range b.Lines {
		drawn := drawing.FindString(line.Text)
		text := strings.TrimRight(line.Text[len(drawn):], " \t\r")
		boxed := strings.HasSuffix(text, "|") || strings.Contains(text, "│")
		if text == "" || boxed || strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//") {
			continue
		}
		column := utf8.RuneCountInString(drawn)
		if len(open) > 0 && column > columns[len(open)-1]+widestStep {
			continue // the note of the entry above goes on
		}
		for len(open) > 0 && (columns[len(open)-1] >= column || len(open) > deepest) {
			open, columns = open[:len(open)-1], columns[:len(open)-1]
		}
		parent := -1
		if len(open) > 0 {
			parent = open[len(open)-1]
		}
		open, columns = append(open, len(entries)), append(columns, column)
		for _, e := range entriesOfLine(text, line.Start+len(drawn)) {
			if e.parent = parent; e.path == "" && parent >= 0 {
				e.path = path.Join(entries[parent].path, e.text)
			} else {
				e.path = path.Clean("./" + e.text)
			}
			e.drawn = branch.MatchString(drawn)
			entries = append(entries, e)
		}
	}
	return entries
}

// entriesOfLine returns at least one entry. Only one that does not depend on the lines above has its path.
func entriesOfLine(text string, offset int) []entry {
	// A label may give its folder from the root: Storage layer (src/store/).
	if at := labelFolder.FindStringSubmatchIndex(text); at != nil {
		return []entry{{mention: mention{text: text[at[2]:at[3]], offset: offset + at[2]}, path: text[at[2]:at[3]]}}
	}
	head := text
	if at := noteStart.FindStringIndex(text); at != nil {
		head = text[:at[0]]
	}
	var names []mention
	for _, at := range listedName.FindAllStringIndex(head, -1) {
		if word := strings.TrimSuffix(head[at[0]:at[1]], "`"); len(word) > 1 || len(names) == 0 {
			names = append(names, mention{text: word, offset: offset + at[0], bare: !plainName(word)})
		}
	}
	switch {
	case len(names) == 0 || spacedName.MatchString(head):
		return []entry{{mention: mention{text: head, offset: offset, bare: true}, label: len(names) == 0}}
	case strings.Contains(path.Clean(names[0].text), "/") || strings.HasSuffix(names[0].text, "/") && hasKind(names[len(names)-1].text) || slices.ContainsFunc(names, func(m mention) bool { return m.bare }):
		// The other words are a note, or names that may start from either of two folders.
		names = names[:1]
	}
	last := names[len(names)-1]
	end := last.offset + len(last.text)
	entries := make([]entry, len(names))
	for i, m := range names {
		label := m.bare && (m.text != head || !bareName.MatchString(head))
		entries[i] = entry{mention: m, note: mention{text: text[end-offset:], offset: end}, label: label}
	}
	return entries
}

// nests reports whether some entries start from the lines above them, and so are no paths by themselves.
func nests(entries []entry) bool {
	return slices.ContainsFunc(entries, func(e entry) bool { return e.parent >= 0 && !e.label && !e.bare })
}

// plainName reports whether a word can only be a file or a folder.
func plainName(word string) bool {
	name, ok := pathOf(word)
	return ok && name == word && (hasKind(name) || strings.HasSuffix(name, "/") || strings.HasSuffix(name, ".*"))
}
