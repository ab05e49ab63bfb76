package check

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// context is what the text around a reference says of it.
type context struct {
	negated   bool     // it is gone, forbidden, optional or somewhere else
	created   bool     // the reader or a tool is to make it
	consulted bool     // the reader is sent to it
	edited    bool     // the reader is to add something to it
	example   bool     // it illustrates
	doubtful  bool     // the wider passage is about making things, or is an example
	words     int      // how many its sentence has
	folders   []string // those named nearby that exist, the nearest first
}

const (
	maxFolders = 24  // kept for one block, which keeps the work per reference constant
	reach      = 240 // bytes of a sentence read on each side of a reference
)

// contextAt reads the surroundings of the reference that starts at offset.
func (d *document) contextAt(offset int) context {
	o := d.reading().outline
	if len(o) == 0 {
		return context{}
	}
	i := o.blockAt(offset)
	c := context{folders: d.foldersNear(i)}
	before, after := d.sentence(d.blocks[i], offset)
	near := nearWords(before, after)
	c.words = len(strings.Fields(before + after))
	// "Add a route in x" makes something, and "never add one in x" forbids something, but not x.
	c.edited = into.in(near) && authoring.in(before)
	c.negated = negating.in(near) || denying.in(lastWords(before, 7)) && !c.edited || absent.in(near) || elsewhere.in(before+after)
	c.created = made.in(near) || producing.in(lastWords(before, 6)) || authoring.in(lastWords(before, 4)) && !into.in(near)
	c.created = c.created && !maker.in(near)
	c.example = illustrating.in(before) || recounting.in(firstWord(before)) || d.quoted(offset)
	c.doubtful = authoring.in(before) || producing.in(before) || supposing.in(before) || strings.Contains(after, " would ") || placing.in(near) || namesARepo(before+after) || recounting.in(before) || fading.in(before+after) || denying.in(before) || absent.in(before+after) && !d.leadsBlock(offset)
	if intro := o[i].intro; intro >= 0 {
		lead, _ := d.sentence(d.blocks[intro], blockEnd(d.blocks[intro]))
		c.negated = c.negated || absent.in(lastWords(lead, 8)) || elsewhere.in(lead)
		c.negated = c.negated || d.isProcedure() && d.blocks[i].Kind == markdown.Item && probing.in(lead)
		c.example = c.example || illustrating.in(lead) && !d.blocks[i].IsCode()
		c.doubtful = c.doubtful || authoring.in(lead) || producing.in(lead) || illustrating.in(lead) || namesARepo(lead)
	}
	// Markup that follows "An example:" is that example.
	if i > 0 && d.blocks[i-1].Kind == markdown.Paragraph && strings.HasPrefix(d.text[o[i].start:], "<") {
		lead, _ := d.sentence(d.blocks[i-1], blockEnd(d.blocks[i-1]))
		c.example = c.example || illustrating.in(lead)
	}
	// A sentence that ends "x exists" is a condition to test.
	c.negated = c.negated || d.isProcedure() && (strings.HasSuffix(near, " exists ") || strings.HasSuffix(near, " exist "))
	if c.consulted = consulting.in(near) && !supposing.in(before); c.consulted {
		c.created, c.doubtful = false, false
	}
	if h := o[i].heading; h >= 0 {
		title, _ := d.sentence(d.blocks[h], blockEnd(d.blocks[h]))
		c.negated = c.negated || pastTitles.in(title) && !c.consulted
		c.created = c.created || futureTitles.in(title)
		c.doubtful = c.doubtful || sampleTitles.in(title)
	}
	// The entries of a log of changes may have headings of their own.
	for h := o[i].heading; h >= 0 && !c.negated; h = o[h].heading {
		c.negated = o[h].heading >= 0 && logTitles.in(captionOf(d.blocks[h]))
	}
	return c
}

func namesARepo(words string) bool { return someRepo.in(words) && !thisRepo.in(words) }

func firstWord(words string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(words), " ")
	return " " + first + " "
}

// quoted reports whether the prose at offset is inside a quotation, and so is not the document's own voice.
func (d *document) quoted(offset int) bool {
	o := d.reading().outline
	i := o.blockAt(offset)
	return !d.blocks[i].IsCode() && openQuotation.MatchString(d.text[max(min(o[i].start, offset), offset-reach):offset])
}

var openQuotation = lazy.Compile(`(^|[\s(*_|])["“][^\s"”][^"”]*\s[^"”]*$`)

func blockEnd(b markdown.Block) int {
	last := b.Lines[len(b.Lines)-1]
	return last.Start + len(strings.TrimRight(last.Text, ".:* "))
}

var comment = lazy.Compile(`(?s)<!--.*?(-->|$)`)

// sentence returns the plain words before and after offset in its sentence; in code, in its line.
func (d *document) sentence(b markdown.Block, offset int) (before, after string) {
	if len(b.Lines) == 0 {
		return "", ""
	}
	first, last := b.Lines[0], b.Lines[len(b.Lines)-1]
	from := min(offset, max(first.Start, offset-reach))
	to := max(offset, min(last.Start+len(last.Text), offset+reach))
	before, after = d.text[from:offset], d.text[offset:to]
	if b.IsCode() {
		before = before[strings.LastIndexByte(before, '\n')+1:]
		after, _, _ = strings.Cut(after, "\n")
	}
	before, after = comment.ReplaceAllString(before, " "), comment.ReplaceAllString(after, " ")
	before, after = plainWords(before), plainWords(after)
	after, _, _ = strings.Cut(after, " . ")
	return before[strings.LastIndex(before, " . ")+1:], after + " "
}

// plainWords returns text in lower case with a space around each word. A full stop
// becomes the word "." and a path the word "_", so that new/old.go is no cue.
func plainWords(text string) string {
	var out strings.Builder
	for _, field := range strings.Fields(strings.ToLower(strings.ReplaceAll(text, "’", "'"))) {
		word := strings.Trim(field, "*_()[]\"',.:;!?|#")
		switch {
		case word == "e.g" || word == "i.e" || word == "etc" || word == "vs":
			field = ""
		case strings.ContainsAny(word, "`/."):
			word = "_"
		}
		if word != "" {
			out.WriteString(" " + word)
		}
		if field = strings.TrimRight(field, "*_)\""); field != "" && strings.ContainsAny(field[len(field)-1:], ".!?;") {
			out.WriteString(" .")
		}
	}
	return out.String() + " "
}

func lastWords(words string, n int) string {
	// Each of a list of paths is as near to the verb as the first.
	list := slices.DeleteFunc(strings.Fields(words), func(w string) bool { return w == "_" })
	return " " + strings.Join(list[max(0, len(list)-n):], " ") + " "
}

// nearWords returns the few words on each side of a reference, with "*" for it and the paths listed with it.
func nearWords(before, after string) string {
	const window = 7
	listed := func(word string) bool { return word == "_" || word == "or" || word == "and" }
	left, right := strings.Fields(before), strings.Fields(after)
	for len(left) > 0 && listed(left[len(left)-1]) {
		left = left[:len(left)-1]
	}
	for len(right) > 0 && listed(right[0]) {
		right = right[1:]
	}
	return " " + strings.Join(left[max(0, len(left)-window):], " ") + " * " + strings.Join(right[:min(window, len(right))], " ") + " "
}
