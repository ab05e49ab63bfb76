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
	name := strings.TrimPrefix(path.Clean(c.text), "/")
	lone := !strings.Contains(name, "/")
	longer := d.index().endingIn(name)
	if lone && c.text == "/"+name && path.Ext(name) == "" {
		return d.formerCommand(name)
	}
	inHome := func(full string) bool { return d.home != "." && strings.HasPrefix(full, d.home+"/") }
	// A src/ or a README.md that several packages have is each one's, wherever else it once was.
	if slices.ContainsFunc(longer, inHome) || lone && len(longer) > 0 && (len(longer) > 1 || !d.describesRepo()) && !d.inInventory(c.offset) {
		return place{}
	}
	if (outputKinds[path.Ext(name)] || c.loose && lone) && (around.created || around.doubtful) {
		return place{}
	}
	for _, base := range bases {
		if full := path.Join(base, name); d.past().gone[full] {
			return place{base: base, full: full, missing: name}
		}
	}
	// Any project has had a utils.py somewhere, and a result.json.
	telling := !lone || sourceKinds[path.Ext(name)] && !everyday[stem(name)] || d.leadsBlock(c.offset) && !outputKinds[path.Ext(name)]
	if len(longer) > 0 || !telling || strings.HasPrefix(c.text, "/") || c.loose && !c.bare || around.created || around.doubtful || d.inAbsentFolder(c) {
		return place{}
	}
	for _, full := range d.past().byName[path.Base(name)] {
		if base, ok := strings.CutSuffix(full, "/"+name); ok {
			return place{base: base, full: full, missing: name}
		}
	}
	return place{}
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
	for _, e := range l.entries {
		p := l.placeOf(e)
		if !e.label && d.tree.HasDir(p.base) && !d.finds(p.full, e.text) && !d.standsAlone(e, l.base) && !excuses(e.note.text) &&
			!d.reading().denied[p.full] && !d.supplied(p.full, p) && !d.unknowable(p) && d.past().gone[p.full] {
			d.reportMissing("path", Warning, e.mention, p)
		}
	}
}
