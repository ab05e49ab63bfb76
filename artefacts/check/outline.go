package check

import (
	"path"
	"slices"
	"sort"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// An outline places each block of a document under those that introduce it.
type outline []passage

type passage struct {
	start   int
	intro   int // its list item, table header or the paragraph that leads into it; -1 if none
	heading int // -1 if none
	folders []string
	read    bool // folders is filled
}

func newOutline(blocks []markdown.Block) outline {
	o := make(outline, len(blocks))
	var headings, leads []int
	start := 0
	for i, b := range blocks {
		if len(b.Lines) > 0 {
			start = b.Lines[0].Start
		}
		depth := b.Depth
		if b.Kind == markdown.Heading {
			leads = nil
			headings = slices.DeleteFunc(headings, func(h int) bool { return blocks[h].Level >= b.Level })
		}
		leads = slices.DeleteFunc(leads, func(l int) bool {
			lead := blocks[l]
			switch {
			case lead.Kind == markdown.Row:
				return b.Kind != markdown.Row
			case lead.Depth != depth:
				return lead.Depth > depth
			}
			return b.Kind == markdown.Item || b.Kind == markdown.Paragraph && lead.Kind == markdown.Paragraph
		})
		o[i] = passage{start: start, intro: lastOr(leads, -1), heading: lastOr(headings, -1)}
		switch {
		case b.Kind == markdown.Heading:
			headings = append(headings, i)
		case b.Kind == markdown.Item, b.Kind == markdown.Paragraph,
			b.Kind == markdown.Row && (i == 0 || blocks[i-1].Kind != markdown.Row):
			leads = append(leads, i)
		}
	}
	return o
}

func lastOr(list []int, none int) int {
	if len(list) == 0 {
		return none
	}
	return list[len(list)-1]
}

// blockAt returns the index of the block that holds offset.
func (o outline) blockAt(offset int) int {
	return max(0, sort.Search(len(o), func(i int) bool { return o[i].start > offset })-1)
}

// foldersNear returns the folders named in a block, in what introduces it, and in its headings.
func (d *document) foldersNear(i int) []string {
	r := d.reading()
	p := &r.outline[i]
	if p.read {
		return p.folders
	}
	p.read = true
	var outer, own []string
	if up := max(p.intro, p.heading); up >= 0 {
		outer = d.foldersNear(up)
	}
	bases := slices.Concat(outer, r.bases)
	for _, m := range d.mentions(d.blocks[i]) {
		name, ok := pathOf(m.text)
		if !ok || len(own) >= maxFolders {
			continue
		}
		for _, base := range bases {
			full := path.Join(base, name)
			if d.tree.Has(full) {
				full = path.Dir(full)
			}
			if d.tree.HasDir(full) {
				own = append(own, full)
				break
			}
		}
	}
	p.folders = slices.Concat(slices.Compact(own), outer)
	p.folders = p.folders[:min(len(p.folders), maxFolders)]
	return p.folders
}

// sectionNames reports whether the text from the heading above offset to just
// past it, or a heading above that, holds word.
func (d *document) sectionNames(word string, offset int) bool {
	const farthest = 4000
	o, from := d.reading().outline, 0
	if len(o) == 0 {
		return false
	}
	word = strings.ToLower(word)
	for h := o[o.blockAt(offset)].heading; h >= 0; h = o[h].heading {
		from = max(from, o[h].start)
		if strings.Contains(strings.ToLower(d.blocks[h].Lines[0].Text), word) {
			return true
		}
	}
	return strings.Contains(strings.ToLower(d.text[max(from, offset-farthest):min(len(d.text), offset+reach)]), word)
}

// A list is the items or rows that one passage introduces.
type list struct{ heading, intro int }

// listLedBy returns the list of the item or row that starts with the reference at offset.
func (d *document) listLedBy(offset int) (list, bool) {
	o := d.reading().outline
	i := o.blockAt(offset)
	kind := d.blocks[i].Kind
	return list{o[i].heading, o[i].intro}, (kind == markdown.Item || kind == markdown.Row) && d.leadsBlock(offset)
}

// leadsBlock reports whether only markup comes before offset in its block, as in a list of files.
func (d *document) leadsBlock(offset int) bool {
	o := d.reading().outline
	return strings.Trim(d.text[min(offset, o[o.blockAt(offset)].start):offset], "`*| ") == ""
}

// surroundings returns the text just around offset, what leads into it, and its headings.
func (d *document) surroundings(offset int) string {
	o := d.reading().outline
	i := o.blockAt(offset)
	text := d.text[max(min(o[i].start, offset), offset-reach):offset] + " " + d.lineAt(offset)
	for i = max(o[i].intro, o[i].heading); i >= 0; i = max(o[i].intro, o[i].heading) {
		end := max(o[i].start, blockEnd(d.blocks[i]))
		text += " " + d.text[max(o[i].start, end-4*reach):end] + " "
	}
	return text
}

// introduces reports whether name is a word of the surroundings of offset.
func (d *document) introduces(name string, offset int) bool {
	words := func(s string) string {
		return " " + strings.Join(nameParts.FindAllString(strings.ToLower(s), -1), " ") + " "
	}
	return strings.Contains(words(d.surroundings(offset)), words(name))
}
