package check

import (
	"path"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// brief reports whether the document is short enough to be taken at its word.
// A longer one may excuse a reference anywhere, in any words.
func (d *document) brief() bool {
	const bytes = 1500
	return len(d.text) <= bytes
}

func (d *document) isProcedure() bool {
	return d.Kind == instructions.Skill || d.Kind == instructions.Command
}

// vouchedFor reports whether there is enough evidence, beyond the lack of an excuse, to call a missing path an error.
func (d *document) vouchedFor(c claim, p place, around context) bool {
	const longSentence = 25 // words
	to, terse := d.movedTo(p.full), around.words <= longSentence
	switch {
	case d.ownsFile(c, p) && (hasKind(c.text) || d.brief()):
		return true
	case d.brief() && to != "":
		return true
	case d.beyondCues(c.offset), c.certain && to == "" && d.showsUsage(c.offset):
		return false
	case d.brief() && terse && !d.isProcedure():
		return true
	case d.brief():
		return d.reading().grounded() && (around.consulted || d.inInventory(c.offset))
	case !terse, around.doubtful, p.depth == 0 && !strings.HasPrefix(c.text, "./"), d.abridges(c.text), d.hedged(c.offset):
		return false
	case to != "" && d.isProcedure() && !hasKind(c.text):
		return false // folders of one name are in many projects
	case to != "":
		return !containsAny(d.surroundings(c.offset), to+"/", to+" ", to+"`") // else it tells of the move
	case d.discursive(c.offset), d.titlesSample(c.offset):
		return false
	case c.certain && d.Kind == instructions.Always:
		return true
	}
	// Git keeps no empty folder, and people name folders that are yet to be filled.
	relied := around.consulted || d.inInventory(c.offset) || d.Kind == instructions.Always && filekind.IsSource(c.text)
	return hasKind(c.text) && relied && d.reading().grounded()
}

// vouchedForLink is vouchedFor for a link's target, whose syntax already says that it is a path.
func (d *document) vouchedForLink(m mention, p place, around context) bool {
	switch {
	case d.quoted(m.offset), d.showsLinking(m.offset), path.Ext(p.full) == ".html" && path.Ext(d.movedTo(p.full)) == ".md":
		return false // a sample, or a page that a site is built to have
	case d.movedTo(p.full) != "":
		return true
	case d.brief():
		return hasKind(p.full) || !around.doubtful
	case !hasKind(p.full), strings.HasPrefix(d.wholeLine(m.offset), ">"):
		return false
	}
	return !d.beyondCues(m.offset) && !d.discursive(m.offset) && !d.hedged(m.offset)
}

// discursive reports whether a reference is in a long passage of prose. That has room
// to say that it means another repository, a container or a user's project.
func (d *document) discursive(offset int) bool {
	const bytes = 300
	o := d.reading().outline
	i := o.blockAt(offset)
	return !d.blocks[i].IsCode() && blockEnd(d.blocks[i])-o[i].start > bytes
}

// showsUsage reports whether a command is said to show how one picks a file, so that any name will do.
func (d *document) showsUsage(offset int) bool {
	return picking.in(plainWords(d.commentAbove(offset) + " " + d.lineAt(offset)))
}

// showsLinking reports whether a link shows how one is written.
func (d *document) showsLinking(offset int) bool {
	before, _ := d.sentence(d.blocks[d.reading().outline.blockAt(offset)], offset)
	return linking.in(strings.ReplaceAll(before, "]", " "))
}

// ownsFile reports whether a path is in the folder of the skill that names it.
func (d *document) ownsFile(c claim, p place) bool {
	return d.Kind == instructions.Skill && strings.HasPrefix(p.full, d.dir+"/") && !strings.HasPrefix(c.text, "../")
}

var otherCheckout = lazy.Compile("[\\s`(](~/|\\.\\./[\\w.-]+/?[\\s`)])|github\\.com/")

// beyondCues reports whether the text around a reference may excuse it in ways that the cues
// cannot tell: it is not in English, or it speaks of another checkout.
func (d *document) beyondCues(offset int) bool {
	text := d.surroundings(offset)
	return strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }) ||
		otherCheckout.MatchString(text) || abroad.in(plainWords(text)) || d.possessed(offset)
}

var possessor = lazy.Compile("([\\w-]+)`?['’]s [`\\[]*$")

// possessed reports whether a reference is said to be that of an owner which is no part of this repository: acme's `make lint`.
func (d *document) possessed(offset int) bool {
	m := possessor.FindStringSubmatch(d.text[max(0, offset-reach):offset])
	return m != nil && !ownParts[strings.ToLower(m[1])] && len(d.index().endingIn(strings.ToLower(m[1]))) == 0
}

var ownParts = setOf("repo repository project package workspace root module crate skill it that")

// titlesSample reports whether a path is the caption of the code that follows, which is often invented.
func (d *document) titlesSample(offset int) bool {
	i := d.reading().outline.blockAt(offset)
	if i+1 == len(d.blocks) || d.blocks[i].IsCode() || len(d.blocks[i].Lines) > 1 {
		return false
	}
	language := d.blocks[i+1].Language
	return language != "" && !plainLanguages[language] && !d.blocks[i+1].IsShell() && strings.HasSuffix(strings.TrimRight(d.wholeLine(offset), "*"), "`):")
}

var (
	inProject = lazy.Compile("^[^`\\s]+` +in +[A-Z]")                         // `src/x.c` in Acme
	openList  = lazy.Compile("^[^`\\s]+`(, `[^`]+`)*,? (etc\\b|…|\\.\\.\\.)") // `a/`, `b/`, etc.
)

// hedged reports whether a reference's own passage tells a story, sets a condition, gives an example or names a project.
func (d *document) hedged(offset int) bool {
	o := d.reading().outline
	i := o.blockAt(offset)
	from, to := max(min(o[i].start, offset), offset-reach), max(offset, min(blockEnd(d.blocks[i]), offset+reach))
	return hedging.in(plainWords(d.text[from:to])) || inProject.MatchString(d.text[offset:to]) || openList.MatchString(d.text[offset:to])
}
