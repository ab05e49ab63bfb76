package ref

import (
	"iter"
	"path"
	"slices"
	"sort"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// A Setting is where a text stands, and how hosts read it.
type Setting struct {
	Path       string   // the file itself, behind any link
	Home       string   // the folder that it is about
	Dirs       []string // where its links start: its own folder, then that of each symbolic link to it
	ImportDir  string   // where its @imports start
	Imports    bool     // a host expands them
	Globs      []string // its scope, if it is a scoped rule
	Spellers   []string // the hosts that get those as they are written
	Hosts      []string // who reads it
	IsRule     bool     // it describes this repository, where a skill or a persona may be written for any
	OwnsFolder bool     // it is a skill, whose paths may start beside it
}

// A Document is one text that instructs an agent.
type Document struct {
	Setting
	Text   string // the whole file with its front matter blanked, so that offsets hold
	Matter string // what was blanked
	Blocks []Block
	Bases  []string // the folders that its paths may start from, the likeliest first
	Steps  []Step
}

// A Block is a block of Markdown, with the spans, links and imports in it.
type Block struct {
	markdown.Block
	Refs       []markdown.Ref
	Start, End int
	lead       int // the block that introduces it, or -1
}

// A Word is a piece of the text.
type Word struct {
	Text   string
	Offset int
}

// maxBases bounds the work for each path of a rule with many globs.
const maxBases = 12

// Parse reads a text with LF line ends.
func Parse(text string, in Setting) *Document {
	d := &Document{Setting: in, Text: text}
	if doc, err := front.Parse("", text); err == nil && doc.Present {
		d.Matter = text[:len(text)-len(doc.Body)]
		d.Text = blank(d.Matter) + doc.Body
	}
	for _, b := range markdown.Blocks(d.Text) {
		if len(b.Lines) > 0 && b.Kind != markdown.Comment {
			last := b.Lines[len(b.Lines)-1]
			d.Blocks = append(d.Blocks, Block{b, b.Refs(d.Text), b.Lines[0].Start, last.Start + len(last.Text), d.leadOf(b)})
		}
	}
	bases := []string{in.Home}
	if in.OwnsFolder {
		bases = append(bases, in.Dirs...)
	}
	for dir := in.Home; dir != "."; dir = path.Dir(dir) {
		bases = append(bases, path.Dir(dir))
	}
	for _, pattern := range in.Globs {
		bases = append(bases, path.Join(in.Home, FixedFolder(pattern)))
	}
	if in.IsRule {
		bases = append(bases, in.Dirs...)
	}
	for _, dir := range bases {
		if len(d.Bases) < maxBases && !slices.Contains(d.Bases, dir) {
			d.Bases = append(d.Bases, dir)
		}
	}
	d.Steps = d.readSteps()
	return d
}

// leadOf returns the block that introduces the next one: the text above a fence, or above the list that an item is in.
func (d *Document) leadOf(next markdown.Block) int {
	i := len(d.Blocks) - 1
	if next.IsCode() {
		return i
	}
	if next.Kind != markdown.Item {
		return -1
	}
	for i >= 0 && d.Blocks[i].Depth >= next.Depth {
		i = d.Blocks[i].lead
	}
	return i
}

// blockAt returns the block that holds an offset.
func (d *Document) blockAt(offset int) (Block, bool) {
	i := sort.Search(len(d.Blocks), func(i int) bool { return d.Blocks[i].Start > offset }) - 1
	if i < 0 || offset > d.Blocks[i].End {
		return Block{}, false
	}
	return d.Blocks[i], true
}

// Spans yields the code spans.
func (d *Document) Spans() iter.Seq[Word] {
	return func(yield func(Word) bool) {
		for _, b := range d.Blocks {
			for _, r := range b.Refs {
				if r.Kind == markdown.Code && !yield(Word{r.Text, r.Start}) {
					return
				}
			}
		}
	}
}

// Prose returns the stretches of a block that lie outside its spans, link targets, imports and comments.
func (d *Document) Prose(b Block) (stretches []Word) {
	add := func(from, to int) {
		for from < to {
			text, rest, commented := strings.Cut(d.Text[from:to], "<!--")
			stretches = append(stretches, Word{text, from})
			_, rest, _ = strings.Cut(rest, "-->")
			if from = to - len(rest); !commented {
				return
			}
		}
	}
	at := b.Start
	for _, r := range b.Refs {
		add(at, r.Start)
		at = r.End
	}
	add(at, b.End)
	return stretches
}

// Fields yields the runs of letters, digits and marks in a piece of text.
// Scripts that put no space between words end a run, as a space would.
func (w Word) Fields(marks string) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		start := -1
		for i, r := range w.Text + " " {
			const firstUnspaced = 0x0e00 // Thai; Chinese, Japanese and Korean come later
			inside := r < firstUnspaced && (unicode.IsLetter(r) || unicode.IsDigit(r)) || strings.ContainsRune(marks, r)
			if inside && start < 0 {
				start = i
			} else if !inside && start >= 0 {
				if !yield(Word{w.Text[start:i], w.Offset + start}) {
					return
				}
				start = -1
			}
		}
	}
}

// Trim cuts some characters from the start of a word, and some from its end.
func (w Word) Trim(left, right string) Word {
	text := strings.TrimLeft(w.Text, left)
	return Word{strings.TrimRight(text, right), w.Offset + len(w.Text) - len(text)}
}

// FixedFolder returns the folders of a pattern or a template that come before its first wildcard or blank.
func FixedFolder(pattern string) string {
	if at := strings.IndexAny(pattern, "*?[{<$"); at >= 0 {
		pattern = pattern[:at] + "x"
	}
	return path.Dir(pattern)
}

// Stem returns a path's last name up to its first extension.
func Stem(name string) string {
	base := path.Base(name)
	if dot := strings.IndexByte(base[1:], '.'); dot >= 0 {
		return base[:dot+1]
	}
	return base
}

// IsFileName reports whether a name ends as files do, and not as a method or a domain does.
func IsFileName(name string) bool {
	return filekind.IsSource(name) || filekind.IsSettings(name) || filekind.IsData(name)
}

// Outside reports whether a clean path leaves the repository.
func Outside(name string) bool { return name == ".." || strings.HasPrefix(name, "../") }

// blank turns all but the line ends of a text into spaces.
func blank(text string) string {
	blanked := []byte(text)
	for i, c := range blanked {
		if c != '\n' {
			blanked[i] = ' '
		}
	}
	return string(blanked)
}
