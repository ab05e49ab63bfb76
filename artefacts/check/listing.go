package check

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// A listing is a code block of entries, and the place in the repository that it fits best.
type listing struct {
	fit
	stated  fit // the best of the places that the text leads to
	entries []entry
	caption string // its heading and the text that leads into it, as plain words

	doubtful bool // that text is about making things, or is an example
	grounded bool // the document's other paths are found
}

var (
	// In a caption: the listing is a wish or a mistake, is one of many alike, is of a site, or is a map.
	wishedLayout = cuesOf(`recommended, suggested, proposed, planned, target structure, target layout, desired, ideal, future, might look, would look, could look,
		incorrect, wrong, bad, anti-pattern`)
	sampleLayout = cuesOf(`each, every, typical, typically, should, pattern, convention, conventions, scaffold, generated, template, example, examples, like, correct, good`)
	routeLayout  = cuesOf(`route, routes, routing, url, urls, endpoints`)
	actualLayout = cuesOf(`structure, layout, map, tree, organization, organisation, architecture, directories, files, existing`)
	// In a note: the entry need not be there.
	optionalEntry = cuesOf(`* if, * only if, * when, optional, submodule, generated, ignored, future, todo, to be, coming soon, * e.g, * built, build output, empty, downloaded`)
	// Such a folder is often empty, and so in no checkout.
	runTimeFolders = setOf(`log logs data cache output outputs results reports uploads downloads artifacts backups bin`)

	notedFile = lazy.Compile(`[\s(,]([a-zA-Z][\w.-]*\.[a-z]+)\b[^\s(),]*`)
)

// verifyListings checks each listing that is evidently of this repository.
func verifyListings(d *document) {
	heading, grounded := "", d.reading().grounded()
	for i, b := range d.blocks {
		if b.Kind == markdown.Heading {
			heading = captionOf(b)
		}
		entries := parseListing(b)
		if !slices.ContainsFunc(entries, func(e entry) bool { return !e.label }) {
			continue
		}
		around := d.contextAt(entries[0].offset)
		l := listing{entries: entries, caption: heading, doubtful: around.doubtful, grounded: grounded}
		if i > 0 && !d.blocks[i-1].IsCode() {
			l.caption += captionOf(d.blocks[i-1])
		}
		if !around.negated && !wishedLayout.in(l.caption) {
			l.stated, l.fit = d.bestFits(entries, around.folders)
			d.verifyListing(l)
			d.recallEntries(l)
			grounded = grounded || l.telling >= 3
		}
	}
}

// captionOf returns the last two lines of a block as plain words.
func captionOf(b markdown.Block) string {
	text := ""
	for _, line := range b.Lines[max(0, len(b.Lines)-2):] {
		text += line.Text + " "
	}
	return plainWords(text)
}

func (d *document) verifyListing(l listing) {
	missing := d.missingEntries(l)
	severity := d.listingSeverity(l, missing)
	if severity == "" {
		return
	}
	for range l.found + len(missing) {
		d.checked("path")
	}
	if top := l.entries[0]; d.titleIsStale(l) {
		d.report(Finding{Rule: "path", Severity: Warning, Subject: top.text, Message: top.text + " does not exist", Suggestion: l.base + "/"}, top.offset)
	}
	for _, e := range missing {
		p := l.placeOf(e)
		if state := inToolFolder(p.full) && !hostFile.MatchString(p.full); severity == Error || !state && !d.neverListed(l, e, p) {
			d.reading().judged[e.offset] = true
			d.reportMissing("path", severityIf(true, severity == Error && d.surelyMissing(l, e, p)), e.mention, p)
		}
	}
	if l.telling >= 2 {
		d.verifyNotes(l)
	}
}

func (l listing) placeOf(e entry) place {
	p := place{base: l.base, full: l.of(e), missing: strings.TrimPrefix(e.text, "/")}
	if e.parent >= 0 {
		p.base, p.drawn = l.of(l.entries[e.parent]), true
	}
	return p
}

// listingSeverity weighs the evidence that a listing is of this repository; "" if there is too little.
func (d *document) listingSeverity(l listing, missing []entry) string {
	gone, top := len(missing), l.entries[0]
	own := d.describesRepo() || d.Kind == instructions.Skill && l.found > 0 && within([]string{d.dir}, l.of(top))
	beyondDoubt := l.telling >= 6 && l.found >= 4*gone
	switch {
	case l.ofAnotherFolder():
		return severityIf(l.found >= 5 && l.found >= 3*gone, false)
	case l.doubtful:
		return severityIf(l.found >= 5 && l.found >= 3*gone || own && l.telling >= 2 && l.found >= gone, false)
	case sampleLayout.in(l.caption):
		return severityIf(l.telling >= 2 && l.found >= 2*gone, own && beyondDoubt)
	case own && l.found > 3 && l.found >= 2*gone && (l.telling >= 2 || l.found >= 4*gone):
		return severityIf(true, d.brief() || l.found >= 4*gone && l.telling >= 3)
	case own && (l.found >= max(2, gone) || l.base != "." && l.title == path.Base(l.base)), l.telling >= 2 && (own || l.found >= gone):
		return severityIf(true, beyondDoubt)
	}
	// Little or nothing of it is left, so the text around must vouch for it.
	captioned := actualLayout.in(l.caption)
	depth := 0
	for _, e := range missing {
		p, _ := d.locate(e.path, []string{l.base})
		depth = max(depth, p.depth)
	}
	if depth > 0 {
		return severityIf(own && (depth > 1 || l.telling > 0 || captioned || l.grounded) || captioned && l.grounded, false)
	}
	// All of it lay in one folder, whose name is no project's.
	whole := gone == 1 && missing[0].offset == top.offset && strings.HasSuffix(top.text, "/")
	usual := whole && (everyday[stem(top.path)] || commonplace[stem(top.path)] || d.movedTo(l.of(top)) != "")
	return severityIf(own && usual && (captioned || l.grounded), false)
}

// ofAnotherFolder reports whether a listing shows a template, a site's routes,
// or a folder such as my-plugin/, <name>/ or ~/.tool/.
func (l listing) ofAnotherFolder() bool {
	top := l.entries[0].text
	if l.distant && slices.ContainsFunc(strings.Split(l.base, "/"), func(folder string) bool { return asides[folder] }) {
		return true
	}
	if strings.HasPrefix(top, "/") {
		return l.title != "" || routeLayout.in(l.caption)
	}
	hidden := strings.IndexAny(l.title, ".~$") == 0 && l.title != "."
	return top == "project/" || hidden || l.entries[0].path != "." && standsIn(top)
}

// titleIsStale reports whether the top line is a path of this repository, but not the one where its entries are.
func (d *document) titleIsStale(l listing) bool {
	first, _, nested := strings.Cut(l.title, "/")
	if !plainName(l.entries[0].text) || l.title == "" || standsIn(l.title) || l.base == "." || len(d.index().endingIn(l.title)) > 0 {
		return false
	}
	return (nested && d.tree.HasDir(first) || l.distant) && !d.unknowable(place{full: l.title, missing: l.title})
}

// missingEntries returns the entries that should exist and do not, but not those inside such a one.
func (d *document) missingEntries(l listing) []entry {
	var missing []entry
	bare := 0
	for _, e := range l.entries {
		full := l.of(e)
		if e.label || outside(full) || e.parent >= 0 && !d.tree.HasDir(l.of(l.entries[e.parent])) || d.finds(full, e.text) || d.finds(l.stated.of(e), e.text) {
			continue
		}
		// A slash may stand for "or", and *.x for a convention.
		if d.standsAlone(e, l.base) || hasKind(path.Dir(path.Clean(e.text))) || standsIn(e.text) || excuses(e.note.text) || strings.HasPrefix(e.text, "*") || d.endsAName(e, l) ||
			d.reading().notClaiming[full] || d.supplied(full, place{full: full}) || d.unknowable(l.placeOf(e)) {
			continue
		}
		if missing = append(missing, e); e.bare {
			bare++
		}
	}
	// Bare words are names if those that exist outnumber them, if they start
	// in a folder that exists, or if they hang on a tree that is mostly found.
	return slices.DeleteFunc(missing, func(e entry) bool {
		inFolder := strings.Contains(path.Clean("./"+e.text), "/") && d.tree.HasDir(path.Dir(l.of(e)))
		among := inFolder && l.telling > 0 || e.drawn && l.telling >= 3 && l.found >= 3*bare
		return e.bare && !among && (l.bare < 2 || l.bare < bare)
	})
}

// endsAName reports whether an entry gives only how the name of a file beside it ends, as in "db_open.c / _close.c".
func (d *document) endsAName(e entry, l listing) bool {
	files := d.tree.Under(path.Dir(l.of(e)))
	return strings.ContainsAny(e.text[:1], "._-") && slices.ContainsFunc(files[:min(len(files), mostCandidates)], func(name string) bool { return strings.HasSuffix(name, e.text) })
}

// standsAlone reports whether a top entry, or one that repeats the folders above it, is found as prose would be.
func (d *document) standsAlone(e entry, base string) bool {
	_, found := d.locate(e.text, append([]string{base}, d.reading().bases...))
	return found && (e.parent < 0 || strings.Contains(path.Clean("./"+e.text), "/"))
}

// excuses reports whether a note says that its entry need not exist.
func excuses(note string) bool {
	words := " *" + plainWords(note)
	return absent.in(words) || negating.in(words) || made.in(words) || optionalEntry.in(words)
}

// surelyMissing reports whether a missing entry is not a mere word, a pattern, made at run time,
// an empty folder, short for a longer path, or only indented one step too far.
func (d *document) surelyMissing(l listing, e entry, p place) bool {
	filled := hasKind(e.text) || d.brief() || slices.ContainsFunc(l.entries, func(o entry) bool {
		return strings.HasPrefix(o.path, e.path+"/") && hasKind(o.text) && !d.repo.Ignored(l.of(o), false)
	})
	runTime := inToolFolder(p.full) || outputKinds[path.Ext(p.full)] || runTimeFolders[path.Base(p.full)] || runTimeFolders[path.Base(p.base)]
	misdrawn := d.present(path.Join(path.Dir(p.base), e.text))
	shorthand := e.parent < 0 && len(d.index().endingIn(e.path)) > 0 || !d.brief() && !hasKind(e.text) && strings.HasPrefix(d.movedTo(p.full), p.base+"/")
	return filled && !e.bare && !strings.Contains(e.text, "*") && !runTime && !shorthand && !misdrawn
}

// verifyNotes checks the source files that the note of a folder names. They may lie at any depth, or elsewhere.
func (d *document) verifyNotes(l listing) {
	for _, e := range l.entries {
		if e.label || !d.tree.HasDir(l.of(e)) || excuses(e.note.text) || illustrating.in(plainWords(e.note.text)) {
			continue
		}
		for _, at := range notedFile.FindAllStringSubmatchIndex(e.note.text, -1) {
			m := mention{text: e.note.text[at[2]:at[3]], offset: e.note.offset + at[2]}
			ext, p := path.Ext(m.text), place{base: l.of(e), full: path.Join(l.of(e), m.text), missing: m.text}
			// Libraries are named like Next.js.
			if at[3] != at[1] || !filekind.IsSource(ext) || ext == ".js" || standsIn(m.text) || len(d.index().endingIn(m.text)) > 0 || d.unknowable(p) {
				continue
			}
			if d.index().kinds[ext] > 0 {
				d.checked("path")
				d.reportMissing("path", Warning, m, p)
			}
		}
	}
}
