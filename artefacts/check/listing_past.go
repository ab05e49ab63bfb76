package check

import (
	"path"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
)

// recallEntries warns of a listing's entries that earlier commits had, but not of those inside such a one.
func (d *document) recallEntries(l listing) {
	if l.ofAnotherFolder() || !d.describesRepo() && !l.grounded {
		return
	}
	lost := make([]bool, len(l.entries))
	anywhere := d.describesRepo() && !l.doubtful && !sampleLayout.in(l.caption) && nests(l.entries)
	for i, e := range l.entries {
		p := l.placeOf(e)
		if lost[i] = d.reading().judged[e.offset] || e.parent >= 0 && lost[e.parent]; lost[i] || excuses(e.note.text) {
			continue
		}
		placed := !e.label && d.tree.HasDir(p.base) && d.past().gone[p.full]
		if lost[i] = placed && !d.finds(p.full, e.text) && !d.standsAlone(e, l.base) && !d.reading().denied[p.full] && !d.supplied(p.full, p) && !d.unknowable(p); lost[i] {
			d.reportMissing("path", Warning, e.mention, p)
		} else if anywhere && !d.finds(p.full, e.text) && e.note.offset > 0 {
			d.recallNames(mention{text: d.text[e.offset : e.note.offset+len(e.note.text)], offset: e.offset})
		}
	}
}

// recallNames warns of the source files in a listing's line that were once here and now are nowhere, whatever the lines above.
func (d *document) recallNames(line mention) {
	for _, at := range codeWord.FindAllStringIndex(line.text, -1) {
		m := mention{text: strings.TrimRight(line.text[at[0]:at[1]], ".:"), offset: line.offset + at[0], loose: true, bare: true}
		if plainName(m.text) && filekind.IsSource(m.text) && len(d.past().byName[path.Base(m.text)]) > 0 {
			d.judge(claim{mention: m}, nil)
		}
	}
}

// neverListed reports whether a long history has no trace of an entry whose listing may be a sketch.
func (d *document) neverListed(l listing, e entry, p place) bool {
	sketch := l.doubtful || sampleLayout.in(l.caption) || e.bare || !d.describesRepo()
	return sketch && d.past().long && !d.past().gone[p.full]
}
