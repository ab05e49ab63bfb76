// Package markdown finds the structure of an instruction file and the things
// that it refers to, each with its exact place in the text.
//
// Begin at Blocks, which reads one line at a time; Refs (refs.go) then looks
// inside each block. Both take time linear in the text and accept any bytes.
// They follow CommonMark and GitHub's tables as far as that decides what is
// code, comment or prose. Emphasis and HTML other than comments are plain text.
package markdown

import (
	"slices"
	"strings"
)

// BlockKind says what a Block is.
type BlockKind int

// The kinds of block.
const (
	Paragraph BlockKind = iota
	Heading
	Item // the paragraph that follows a list marker
	Row  // of a table, the header included
	Fenced
	Indented
	Comment
)

// Block is a run of lines of one kind. Lists and quotes are not blocks
// themselves: they give the blocks inside them a Depth.
type Block struct {
	Kind     BlockKind
	Level    int    // of a heading, 1 to 6
	Depth    int    // how many list items and quotes enclose it
	Language string // of a fence, in lower case
	Line     int    // where it starts, from 1; a fence starts at its opening line
	Lines    []Line // without fences, underlines, and heading, list and quote markers
}

// Line is one line of a block, without its line end.
type Line struct {
	Text   string
	Number int // from 1
	Start  int // the offset of Text in the document
}

// IsCode reports whether the block's text is shown verbatim.
func (b Block) IsCode() bool { return b.Kind == Fenced || b.Kind == Indented }

var shells = strings.Fields("bash sh shell zsh fish console terminal shell-session shellsession sh-session powershell pwsh ps1 bat cmd")

// IsShell reports whether the block's fence says that it holds commands.
func (b Block) IsShell() bool { return slices.Contains(shells, b.Language) }

// MayBeShell reports whether the block is code that may hold commands: its fence names a shell, or no language.
func (b Block) MayBeShell() bool {
	return b.IsShell() || b.IsCode() && slices.Contains([]string{"", "text", "txt"}, b.Language)
}

const (
	// maxDepth bounds the work per line; deeper markers are plain text.
	maxDepth   = 32
	codeIndent = 4
	quoted     = 0 // in scanner.open, a quote; a list item is its indentation
)

type scanner struct {
	blocks []Block
	open   []int  // the enclosing quotes and list items, outermost first
	live   bool   // the last block may take more lines
	fence  string // the marker that opened the live fence
	indent int    // and its indentation, which the code's lines shed
}

// Blocks returns the blocks of text, in order.
func Blocks(text string) []Block {
	var s scanner
	body := strings.TrimPrefix(text, "\uFEFF")
	start, number := len(text)-len(body), 0
	for raw := range strings.Lines(body) {
		number++
		s.scan(cursor{Line: Line{strings.TrimRight(raw, "\r\n"), number, start}})
		start += len(raw)
	}
	return s.blocks
}

func (s *scanner) scan(c cursor) {
	depth := 0
	for depth < len(s.open) && c.stayIn(s.open[depth]) {
		depth++
	}
	if depth == len(s.open) && s.verbatim(c) {
		return
	}
	inProse := s.in(Paragraph) || s.in(Item)
	if inProse && depth == len(s.open) && s.underline(c) {
		return
	}

	kind, open := Paragraph, s.open[:depth]
	for len(open) < maxDepth && !c.isRule() {
		width, ok := c.enter()
		if !ok {
			break
		}
		open, inProse, s.live = append(open, width), false, false
		if kind = Item; width == quoted {
			kind = Paragraph
		}
	}
	if inProse && c.isProse() {
		// A paragraph goes on even where its indentation or ">" is left out.
		s.add(c.trimmed())
		return
	}
	if depth < len(s.open) {
		s.live = false
	}
	s.open = open
	s.begin(kind, c)
}

// verbatim takes a line that belongs to a live fence or comment.
func (s *scanner) verbatim(c cursor) bool {
	switch {
	case s.in(Fenced):
		marker, info := c.fence()
		if c.indent() < codeIndent && strings.HasPrefix(marker, s.fence) && info == "" {
			s.live = false
		} else {
			c.skip(s.indent)
			s.add(c.Line)
		}
	case s.in(Comment):
		s.comment(c.Line)
	default:
		return false
	}
	return true
}

// comment adds a line to the live comment. What follows its end is prose.
func (s *scanner) comment(l Line) {
	end := strings.Index(l.Text, "-->")
	if end < 0 {
		s.add(l)
		return
	}
	end += len("-->")
	s.add(Line{l.Text[:end], l.Number, l.Start})
	s.live = false
	rest := cursor{Line: Line{l.Text[end:], l.Number, l.Start + end}}
	if after := rest.trimmed(); after.Text != "" {
		s.start(Block{Kind: Paragraph}, after)
		s.live = false
	}
}

// underline takes a line that makes a heading or a table's header of the prose above.
func (s *scanner) underline(c cursor) bool {
	last, text := s.last(), c.trimmed().Text
	switch {
	case text == "" || c.indent() >= codeIndent:
		return false
	case strings.Trim(text, "=") == "":
		last.Kind, last.Level, s.live = Heading, 1, false
	case strings.Trim(text, "-") == "":
		last.Kind, last.Level, s.live = Heading, 2, false
	case strings.Trim(text, "|-: \t") == "" && strings.Contains(text, "|") && strings.Contains(text, "-"):
		header := last.Lines[len(last.Lines)-1]
		if last.Lines = last.Lines[:len(last.Lines)-1]; len(last.Lines) == 0 {
			s.blocks = s.blocks[:len(s.blocks)-1]
		}
		s.start(Block{Kind: Row}, header)
	default:
		return false
	}
	return true
}

// begin reads a line that does not continue prose; kind is what its own prose would be.
func (s *scanner) begin(kind BlockKind, c cursor) {
	line := c.trimmed()
	marker, info := c.fence()
	level, title := c.heading()
	switch {
	case line.Text == "" || c.isRule():
		s.live = line.Text == "" && s.in(Indented)
	case c.indent() >= codeIndent:
		c.skip(codeIndent)
		if s.in(Indented) {
			s.add(c.Line)
		} else {
			s.start(Block{Kind: Indented}, c.Line)
		}
	case marker != "":
		language := strings.TrimLeft(info, "{.")
		if end := strings.IndexAny(language, " \t,{}"); end >= 0 {
			language = language[:end]
		}
		s.blocks = append(s.blocks, Block{Kind: Fenced, Depth: len(s.open), Language: strings.ToLower(language), Line: c.Number})
		s.live, s.fence, s.indent = true, marker, c.indent()
	case level > 0:
		s.start(Block{Kind: Heading, Level: level}, title)
	case strings.HasPrefix(line.Text, "<!--"):
		s.blocks = append(s.blocks, Block{Kind: Comment, Depth: len(s.open), Line: c.Number})
		s.live = true
		s.comment(line)
	case s.in(Row):
		s.start(Block{Kind: Row}, line)
	default:
		s.start(Block{Kind: kind}, line)
	}
}

func (s *scanner) start(b Block, first Line) {
	b.Depth, b.Line, b.Lines = len(s.open), first.Number, []Line{first}
	s.blocks, s.live = append(s.blocks, b), true
}

func (s *scanner) last() *Block           { return &s.blocks[len(s.blocks)-1] }
func (s *scanner) in(kind BlockKind) bool { return s.live && s.last().Kind == kind }
func (s *scanner) add(l Line)             { s.last().Lines = append(s.last().Lines, l) }
