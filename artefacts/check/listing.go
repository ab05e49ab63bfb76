package check

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// An entry is a line of a tree listing.
type entry struct {
	mention
	path   string // with the entries above it
	parent int    // -1 at the top
	note   string // the rest of its line
}

var listingLanguages = setOf("text txt plain plaintext tree ascii bash sh shell console markdown md")

var labelFolder = lazy.Compile(`^[\w &-]+ \(([\w./-]+/)\)`)

// parseListing returns the entries of a code block that draws or indents a tree, or lists paths.
func parseListing(b markdown.Block) []entry {
	if !b.IsCode() || b.Language != "" && !listingLanguages[b.Language] {
		return nil
	}
	const deepest, widestStep = 32, 8
	var entries []entry
	var open, columns []int
	for _, line := range b.Lines {
		text := strings.TrimLeft(line.Text, " \t\u00a0│├└┌─┬╰┃┣┗━|+-`\\*📁📂📄")
		word, note, _ := strings.Cut(strings.ReplaceAll(text, "\t", " "), " ")
		if word == "" || strings.HasPrefix(word, "#") || word == "//" {
			continue
		}
		drawn := line.Text[:len(line.Text)-len(text)]
		column := utf8.RuneCountInString(drawn)
		if len(open) > 0 && column > columns[len(open)-1]+widestStep {
			continue // the note of the entry above goes on
		}
		for len(open) > 0 && (columns[len(open)-1] >= column || len(open) > deepest) {
			open, columns = open[:len(open)-1], columns[:len(open)-1]
		}
		e := entry{mention: mention{text: strings.TrimRight(word, ",:*"), offset: line.Start + len(drawn)}, parent: lastOr(open, -1), note: note}
		if e.path = path.Clean("./" + e.text); e.parent >= 0 {
			e.path = path.Join(entries[e.parent].path, e.path)
		}
		// A label may give its folder from the root: Storage layer (src/store/).
		if at := labelFolder.FindStringSubmatchIndex(text); at != nil && !e.named() {
			e.text, e.offset = text[at[2]:at[3]], e.offset+at[2]
			e.path = path.Clean("./" + e.text)
		}
		open, columns, entries = append(open, len(entries)), append(columns, column), append(entries, e)
	}
	return entries
}

// named reports whether the entry is plainly a file or a folder, and not a word of a diagram or a command.
func (e entry) named() bool {
	name, ok := pathOf(e.text)
	return ok && name == e.text && (hasKind(name) || strings.HasSuffix(name, "/"))
}

// A fit is one guess at where a listing stands in the repository.
type fit struct {
	base  string
	title string // the first entry, if that only names the base
	found int
}

func (f fit) of(e entry) string {
	if rest, ok := strings.CutPrefix(e.path+"/", f.title+"/"); ok && f.title != "" {
		return path.Join(f.base, rest)
	}
	return path.Join(f.base, e.path)
}

// bestFit returns the place under which most of the entries exist.
func (d *document) bestFit(entries []entry, nearby []string) (best fit) {
	bases := slices.Concat(d.reading().bases, nearby)
	top := entries[0].path
	for _, p := range d.index().endingIn(top) {
		if base, ok := strings.CutSuffix(p, "/"+top); ok && len(bases) < 2*maxFolders {
			bases = append(bases, base)
		}
	}
	titles := []string{""}
	if !slices.ContainsFunc(entries[1:], func(e entry) bool { return e.parent < 0 }) {
		titles = append(titles, top)
	}
	for _, title := range titles {
		for _, base := range bases {
			f := fit{base: base, title: title}
			for _, e := range entries {
				if full := f.of(e); e.named() && e.path != title && (d.tree.Has(full) || d.tree.HasDir(full)) {
					f.found++
				}
			}
			if f.found > best.found {
				best = f
			}
		}
	}
	return best
}

// verifyListings checks each listing that is evidently of this repository, because most of it is found here.
func verifyListings(d *document) {
	for _, b := range d.blocks {
		entries := parseListing(b)
		if !slices.ContainsFunc(entries, entry.named) {
			continue
		}
		around := d.contextAt(entries[0].offset)
		f := d.bestFit(entries, around.folders)
		missing := d.missingEntries(entries, f)
		// A sketch of some other folder shares a README.md or a src/ with any.
		sketch := !d.describesRepo() || around.doubtful || f.title != "" && standsIn(f.title)
		if f.found < 2 || f.found < len(missing) || around.negated || sketch && (f.found < 5 || f.found < 3*len(missing)) {
			continue
		}
		for range f.found + len(missing) {
			d.checked("path")
		}
		for _, e := range missing {
			p := place{base: f.base, full: f.of(e)}
			if e.parent >= 0 {
				p.base = f.of(entries[e.parent])
			}
			d.reportMissing("path", severityIf(true, f.found >= 2*len(missing) && f.found > 3 && !sketch && !inToolFolder(p.full)), e.mention, p)
		}
	}
}

// missingEntries returns the entries that should exist and do not, but not those inside such a one.
func (d *document) missingEntries(entries []entry, f fit) []entry {
	var missing []entry
	for _, e := range entries {
		full, note := f.of(e), " *"+plainWords(e.note)
		if !e.named() || outside(full) || e.parent >= 0 && !d.tree.HasDir(f.of(entries[e.parent])) || d.finds(full, e.text) {
			continue
		}
		if !standsIn(e.text) && !strings.Contains(e.text, "*") && !absent.in(note) && !negating.in(note) && !made.in(note) &&
			!d.reading().notClaiming[full] && !d.supplied(full, place{full: full}) && !d.unknowable(place{full: full, missing: e.text}) {
			missing = append(missing, e)
		}
	}
	return missing
}
