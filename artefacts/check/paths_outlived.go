package check

import (
	"path"
	"slices"
	"strings"
)

// outlived returns the place of a path that the instructions named while it was there. A text that is
// older than the loss meant that very place, whatever has since come to share its name or to hide it from git.
func (d *document) outlived(c claim, bases []string, around context) place {
	name := strings.TrimPrefix(path.Clean(c.text), "/")
	if !strings.Contains(name, "/") {
		return d.outlivedName(c, around)
	}
	excused := around.negated || around.created || around.example
	for _, base := range bases {
		p := place{base: base, full: path.Join(base, name), missing: name}
		if !d.past().gone[p.full] || d.outOfSight(p) {
			continue
		}
		// What tools write is often committed at first, and ignored later.
		made := excused || inToolFolder(p.full) || outputKinds[path.Ext(name)] && !d.describesRepo() || around.doubtful && hasKind(name)
		// An excuse may have been added for the loss, unless the whole line is older.
		if !(made && d.ignored(p)) && d.saidAtLoss(c.text, p.full) && (!excused || d.saidAtLoss(d.wholeLine(c.offset), p.full)) {
			return p
		}
	}
	return place{}
}

// outlivedName is outlived for a rule's lone name. It takes one of several words, which no file has any more.
func (d *document) outlivedName(c claim, around context) place {
	former := d.past().byName[c.text]
	if len(former) == 0 || around.negated || around.created || around.example || !d.isRule() || len(d.index().endingIn(c.text)) > 0 {
		return place{}
	}
	p := place{base: path.Dir(former[0]), full: former[0], missing: c.text}
	telling := hasKind(c.text) && !outputKinds[path.Ext(c.text)] && strings.ContainsAny(stem(c.text), "-_")
	if !telling || d.unknowable(p) || !d.saidAtLoss(c.text, p.full) {
		return place{}
	}
	return p
}

// saidAtLoss reports whether the document had some words, not as the end of a longer path, in the last
// commit that had a path. Projects move their text between AGENTS.md and CLAUDE.md, and from those into rules.
func (d *document) saidAtLoss(words, full string) bool {
	age := d.past().last(full)
	return slices.ContainsFunc([]string{d.Path, path.Join(d.home, "AGENTS.md"), path.Join(d.home, "CLAUDE.md")}, func(name string) bool {
		text := d.past().text(age, name)
		return strings.Count(text, words) > strings.Count(text, "/"+words)
	})
}

func (d *document) wholeLine(offset int) string {
	line, _, _ := strings.Cut(d.text[strings.LastIndexByte(d.text[:offset], '\n')+1:], "\n")
	return strings.TrimSpace(line)
}
