package check

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/history"
)

// A past is what earlier commits had and the tree has not. It settles what the text leaves
// open: whether a word such as retry.go was ever a file here. Clones differ in how much
// history they hold, so it only adds and removes warnings; no error depends on it.
type past struct {
	gone   map[string]bool     // files and folders
	byName map[string][]string // the same, by their last name
	long   bool                // enough is gone for a path's absence from it to mean something
}

func (r *run) past() *past {
	if r.history != nil {
		return r.history
	}
	const enough = 20
	p := &past{gone: map[string]bool{}, byName: map[string][]string{}}
	if r.opts.History {
		for _, name := range history.Paths(r.repo) {
			if strings.Contains("/"+name, "/vendor/") || strings.Contains("/"+name, "/node_modules/") {
				continue // texts name such files as their packages do
			}
			for ; name != "." && name != "/" && !p.gone[name] && !r.tree.Has(name) && !r.tree.HasDir(name); name = path.Dir(name) {
				p.gone[name], p.byName[path.Base(name)] = true, append(p.byName[path.Base(name)], name)
			}
		}
	}
	p.long, r.history = len(p.gone) >= enough, p
	return p
}

// formerPlace returns where a missing path led in an earlier commit, if that is evidently what the text means.
func (d *document) formerPlace(c claim, bases []string, around context) place {
	name := strings.TrimPrefix(strings.TrimLeft(path.Clean(c.text), "*"), "/")
	lone := !strings.Contains(name, "/")
	longer := d.index().endingIn(name)
	if lone && c.text == "/"+name && path.Ext(name) == "" {
		return d.formerCommand(name)
	}
	if lone && strings.HasPrefix(d.lineAt(c.offset), "# "+c.text) && d.reading().outline.blockAt(c.offset) == 0 {
		return place{} // the document's own title, under a name that it once had
	}
	inHome := func(full string) bool { return d.home != "." && strings.HasPrefix(full, d.home+"/") }
	// A src/ or a README.md that several packages have is each one's, wherever else it once was.
	if slices.ContainsFunc(longer, inHome) || len(longer) > 0 && (lone && hasKind(name) || lone && len(longer) > 1 || !d.describesRepo()) && !d.inInventory(c.offset) {
		return place{}
	}
	// Skills have their agent write a plan.md or a report.md.
	note := lone && d.isProcedure() && path.Ext(name) == ".md" && name == strings.ToLower(name) && !strings.ContainsAny(name, "-_")
	note = note && !slices.ContainsFunc(d.past().byName[name], func(full string) bool { return path.Dir(d.movedTo(full)) == path.Dir(full) && d.movedTo(full) != "" })
	if note || outputKinds[path.Ext(name)] && (around.created || around.doubtful && lone && !d.describesRepo()) || c.loose && lone && around.created {
		return place{}
	}
	for _, base := range bases {
		if full := path.Join(base, name); d.past().gone[full] {
			return place{base: base, full: full, missing: name}
		}
	}
	// Any project has had a utils.py somewhere, and a result.json.
	code := sourceKinds[path.Ext(name)] && path.Ext(name) != ".md"
	folder := strings.HasSuffix(c.text, "/") && d.describesRepo()
	telling := !lone || (sourceKinds[path.Ext(name)] || folder) && !everyday[stem(name)] || d.leadsBlock(c.offset) && !outputKinds[path.Ext(name)]
	unsure := c.loose && !c.bare || around.doubtful || d.inAbsentFolder(c)
	if len(longer) > 0 || strings.HasPrefix(c.text, "/") || around.created && (lone || !code) || unsure && !(code && d.describesRepo()) {
		return place{}
	}
	for _, full := range d.past().byName[path.Base(name)] {
		if base, ok := strings.CutSuffix(full, "/"+name); ok && (telling || code && inHome(full)) {
			return place{base: base, full: full, missing: name}
		}
	}
	return place{}
}

// recallStart warns of a pattern or a template whose folder an earlier commit had.
func (d *document) recallStart(c claim) {
	r := d.reading()
	if len(d.past().byName[path.Base(c.text)]) == 0 || c.text[0] == '/' || len(d.index().endingIn(path.Clean(c.text))) > 0 || r.judged[c.offset] {
		return
	}
	around := d.contextAt(c.offset)
	p, _ := d.locate(c.text, r.bases)
	if p.depth < 0 || around.negated || around.created || !d.describesRepo() && p.depth == 0 {
		return
	}
	if p = d.formerPlace(c, r.bases, around); p.full != "" && !d.unknowable(p) {
		r.judged[c.offset] = true
		d.checked("path")
		d.reportMissing("path", Warning, c.mention, p)
	}
}

// formerCommand returns the skill or command file that /name called, unless one of that name is left.
func (d *document) formerCommand(name string) place {
	defines := func(full string) bool {
		return strings.HasSuffix(full, "/skills/"+name) || strings.HasSuffix(full, "/commands/"+name+".md")
	}
	former := slices.Concat(d.past().byName[name], d.past().byName[name+".md"])
	if i := slices.IndexFunc(former, defines); i >= 0 && len(d.index().endingIn(name)) == 0 {
		return place{base: ".", full: former[i], missing: name}
	}
	return place{}
}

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
		if plainName(m.text) && sourceKinds[path.Ext(m.text)] && len(d.past().byName[path.Base(m.text)]) > 0 {
			d.judge(claim{mention: m}, nil)
		}
	}
}
