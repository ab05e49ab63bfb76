package paths

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

var (
	branch  = lazy.Compile("[├└╰┣┗][─━]|[|+`\\\\]-- ")
	drawing = lazy.Compile("^(?:[\\s\u00a0│├└┌─┬╰┃┣┗━|+`\\\\📁📂📄-]|\\* )*")
	// entry is a name, then nothing or the start of a note: a gap, a comment sign, a dash, an arrow or a bracket.
	entry = lazy.Compile(`^([^\s,:#]+)($|\t|  |,|:( |$)| (#|//?|--? |<|\(|[—–←→]))`)
)

// isListing reports whether a code block draws branches, or starts with a folder.
func isListing(b ref.Block) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(b.Lines[0].Text), " ")
	draws := func(l markdown.Line) bool { return branch.MatchString(drawing.FindString(l.Text)) }
	return b.IsCode() && (strings.HasSuffix(first, "/") && plainPath.MatchString(first) || slices.ContainsFunc(b.Lines, draws))
}

// A level is an entry that later ones may lie under.
type level struct {
	column int
	path   string
	label  bool // it is a word of a diagram, or a folder that is not ours
}

// listing adds the entries of a drawn or indented tree, each with the folders above it.
func (x *extraction) listing(b ref.Block) {
	const maxDepth, maxIndent = 32, 8
	if !isListing(b) {
		return
	}
	open := []level{{column: -1, path: "."}}
	for _, line := range b.Lines {
		drawn := drawing.FindString(line.Text)
		text, column := strings.TrimRight(line.Text[len(drawn):], " \t"), utf8.RuneCountInString(drawn)
		noteGoesOn := len(open) > 1 && column > open[len(open)-1].column+maxIndent
		if text == "" || text[0] == '#' || noteGoesOn {
			continue
		}
		for open[len(open)-1].column >= column || len(open) > maxDepth {
			open = open[:len(open)-1]
		}
		parent := open[len(open)-1]
		name := ""
		if m := entry.FindStringSubmatch(text); m != nil {
			name = m[1]
		}
		self := level{column, path.Join(parent.path, name), parent.label || !plainPath.MatchString(name)}
		open = append(open, self)
		if self.label {
			continue
		}
		c := claim{form: inSample, under: parent.path}
		if hasExtension(name) || strings.HasSuffix(name, "/") {
			c.form = asCode
		}
		x.add(ref.Word{Text: name, Offset: line.Start + len(drawn)}, c)
	}
}
