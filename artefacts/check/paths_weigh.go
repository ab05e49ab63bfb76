package check

import (
	"path"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
)

// weigh returns how firmly the text and the tree alone show that a missing path is stale; "" if they do not.
func (d *document) weigh(c claim, p place, around context) string {
	r, longer := d.reading(), d.longerPaths(c.text, p)
	severity := ""
	switch {
	case standsIn(p.missing):
	case d.startsWithOwnName(c.text), p.depth == 0 && d.abridges(c.text):
	case around.created || r.notClaiming[path.Clean(c.text)]:
		// What is made is there, under another extension.
		to := d.movedTo(p.full)
		severity = severityIf(p.depth > 0 && filekind.IsSource(to) && path.Dir(to) == path.Dir(p.full) && d.describesRepo(), false)
	case d.inNamedPackage(c):
		d.checked("path")
	case c.loose:
		deep, moved := p.depth > 1 && r.grounded(), strings.Contains(c.text, "/") && d.movedTo(p.full) != ""
		likely := deep && moved || (deep || moved) && d.describesRepo()
		folder := strings.HasSuffix(c.text, "/") && p.depth > 1 && d.isRule() && !inToolFolder(p.full)
		severity = severityIf((likely && filekind.IsSource(c.text) || folder) && len(longer) == 0 && !around.example && !around.doubtful, false)
	case len(longer) > 0:
		severity = d.shorthandSeverity(c, p, longer)
	default:
		severity = d.severity(c, p)
		if severity == "" && d.namesSource(c, around) {
			severity = Warning
		}
	}
	if severity == "" {
		return ""
	}
	moved, listed := d.movedTo(p.full) != "", d.inInventory(c.offset)
	faint := severity == Warning && !moved
	switch {
	case faint && p.depth == 0 && (!listed && runTimePath.MatchString(d.lineAt(c.offset)) || d.inAbsentFolder(c)),
		p.depth == 0 && d.listsAlternatives(c.text),
		around.example && !(r.grounded() && (moved || p.depth > 1 || listed)) && !(d.Kind == instructions.Always && (p.depth > 1 || c.certain && p.depth > 0)),
		faint && around.doubtful && !listed && (p.depth == 0 || !r.grounded() && !d.describesRepo()),
		outputKinds[path.Ext(p.full)] && !moved && (around.doubtful || r.dead > 2+r.hits) && !listed:
		return ""
	case around.example, around.doubtful && !moved, d.mayAppear(c, p, moved), d.inOtherPackage(c, p), !moved && d.mayBeForeign(c, p),
		importsTypeScript(c.text, d.movedTo(p.full)), !d.vouchedFor(c, p, around):
		return Warning
	}
	return severity
}

// namesSource reports whether a text about this repository sets a source file as code, of a kind that
// the repository has, either with its folder or at the head of an item.
func (d *document) namesSource(c claim, around context) bool {
	ext := path.Ext(c.text)
	if c.bare || c.loose || !filekind.IsSource(ext) || d.index().kinds[ext] == 0 || strings.ContainsAny(c.text, "*(,") || strings.ContainsAny(c.text[:1], "./_") {
		return false
	}
	if dir := path.Dir(c.text); dir != "." {
		// People keep notes in folders that they never commit.
		return !strings.Contains(dir, ".") && (ext != ".md" || around.consulted) && (d.describesRepo() || d.reading().grounded())
	}
	_, listed := d.listLedBy(c.offset)
	return listed && d.describesRepo() && !d.oddlyCapitalised(c.text)
}

// severity weighs the evidence that a word found nowhere is a path of this repository; "" if there is too little.
func (d *document) severity(c claim, p place) string {
	r := d.reading()
	name := strings.TrimPrefix(path.Clean(c.text), "/")
	first, _, nested := strings.Cut(name, "/")
	shaped := c.certain || hasKind(name) || strings.HasSuffix(c.text, "/")
	moved := d.movedTo(p.full) != ""
	ours := r.grounded() || d.inInventory(c.offset) || d.describesRepo() && r.strange <= max(2, r.hits)
	switch {
	case strings.ContainsAny(p.missing, "(),"), !strings.ContainsFunc(path.Base(name), unicode.IsLetter), p.depth == 0 && strings.HasPrefix(c.text, "/"), hasKind(path.Dir(name)):
		return "" // a call, a number, a route, or two names with a slash for "or"
	case !shaped && first == path.Base(d.home), c.bare && p.depth == 0 && path.Ext(name) == ".js":
		return "" // what the package exports, or prose such as Deno/Node.js
	case !shaped && p.depth < 2 && (apiVersion.MatchString(p.missing) || rpcMethod.MatchString(name) && !codeFolders[first]):
		return ""
	case strings.Contains(name, "**/*.") && d.tree.HasDir(fixedFolder(p.full)):
		return "" // one more extension that a tool covers, should such a file be added
	case strings.Contains(name, "*"):
		return severityIf(ours && p.depth > 0 && !c.bare, false)
	case p.depth == 0 && !nested:
		return severityIf(ours && d.nameLooksLocal(c, moved), false)
	case p.depth == 0 && first == "..":
		return severityIf(hasKind(name) && (ours || d.describesRepo()), false)
	case p.depth == 0 && inToolFolder(name) && !hostFile.MatchString(name) && !moved:
		return "" // some tool's state
	case p.depth == 0 && ours && d.describesRepo() && d.home == "." && d.surelyLocal(c, p):
		return Error
	case p.depth == 0:
		// The first folder is gone too, or the path is another project's.
		familiar := codeFolders[first] || d.leadsBlock(c.offset) || len(d.index().endingIn(first)) > 0 || r.strange <= 1+r.hits/4
		source := filekind.IsSource(name) && d.index().kinds[path.Ext(name)] > 0
		local := moved || hostFile.MatchString(name) || d.inInventory(c.offset) || d.captions(c) || codeFolders[first] || familiar && (source || manifests[path.Base(name)])
		return severityIf(shaped && !strings.Contains(first[1:], ".") && local && (ours || d.describesRepo() && codeFolders[first]), false)
	case !shaped && !codeFolders[first] && p.depth < 2:
		return severityIf(ours && (moved || r.plainly[path.Dir(p.full)]) && !c.bare, false)
	case !shaped && c.bare, strings.HasPrefix(c.text, "/") && !hasKind(name):
		return severityIf(ours && moved, false)
	case first != ".." && inToolFolder(name) && !moved && p.depth < 2:
		// A host's files are written by people; other notes there appear at run time.
		if hostFile.MatchString(name) {
			return severityIf(filekind.IsSource(name) && (ours || len(d.index().endingIn(stem(name))) > 0), false)
		}
		if hostFile.MatchString(c.text) {
			return severityIf(ours, false) // the whole folder
		}
		return severityIf(ours && filekind.IsSource(name) && (path.Ext(name) != ".md" || d.inInventory(c.offset)), false)
	case d.describesRepo():
		return severityIf(true, ours && (moved || d.Kind == instructions.Always || r.dead <= 3+r.hits/2))
	case d.Kind == instructions.Skill && p.base == d.dir:
		return Error // one of the skill's own files
	}
	return severityIf(ours || r.strange <= r.hits && (moved || p.depth > 1 || r.hits >= r.dead) || p.depth > 2, ours && (moved || p.depth > 1))
}

// shorthandSeverity judges a path that is the end of a longer one. That is how
// people write of a package's files, but also what a move leaves behind.
func (d *document) shorthandSeverity(c claim, p place, longer []string) string {
	name := path.Clean(c.text)
	first, _, nested := strings.Cut(name, "/")
	prefix, whole := strings.CutSuffix(longer[0], "/"+name)
	below := d.home != "." && strings.HasPrefix(longer[0], d.home+"/") && (p.depth == 0 || p.base != d.home)
	if d.strayInInventory(c) {
		return Warning
	}
	if len(longer) > 1 || below || inToolFolder(name) && !hostFile.MatchString(name) || whole && d.dwellsOn(prefix) || !whole || !nested || !codeFolders[first] && p.depth == 0 ||
		!d.describesRepo() || d.sectionNames(path.Base(prefix), c.offset) {
		d.checked("path")
		return ""
	}
	return Warning
}

// surelyLocal reports whether a path is this repository's although even its first folder is gone:
// it is run from here, it is the forge's, or its file is now in one other place.
func (d *document) surelyLocal(c claim, p place) bool {
	first, _, _ := strings.Cut(path.Clean(c.text), "/")
	if strings.HasPrefix(c.text, "./") {
		script := path.Ext(c.text) == ".sh" || c.certain && filekind.IsSource(c.text)
		if script && codeFolders[first] || c.certain && goPackage.MatchString(d.lineAt(c.offset)) {
			return true
		}
	}
	to := d.index().soleNamesake(p.full)
	return first == ".github" || to != "" && to == d.movedTo(p.full) && !c.bare && !strings.Contains(first, ".")
}

// nameLooksLocal reports whether a lone name is likely to be that of a file or folder here.
func (d *document) nameLooksLocal(c claim, moved bool) bool {
	name := path.Clean(c.text)
	ext := path.Ext(name)
	switch {
	case c.bare, strings.ContainsAny(name[:1], "._") && !d.inInventory(c.offset) && !strings.HasPrefix(c.text, "./"):
		return false
	case filekind.IsSource(ext) && d.index().kinds[ext] == 0 && !strings.Contains(ext, "js") && !c.certain && !d.inInventory(c.offset):
		return false // a member, such as sandbox.fs
	case ext == "" && (codeFolders[name] || everyday[name]) && !d.describesRepo():
		return false // a folder that any project may have
	case moved || d.inInventory(c.offset) || d.captions(c) || d.amongFolders(c):
		return true
	case c.certain:
		return filekind.IsSource(ext) && strings.HasPrefix(c.text, "./") || d.describesRepo() && hasKind(name) && !outputKinds[ext] && !everyday[stem(name)]
	case d.oddlyCapitalised(name):
		return false
	case ext == ".js" && !strings.ContainsAny(name, "-_"):
		return false // libraries are named so
	case strings.HasPrefix(d.text[c.offset+len(c.text):], "::") && !strings.ContainsAny(name, "-_"):
		return false // as is the place in a library's source where something happens
	}
	return d.describesRepo() && filekind.IsSource(ext) && d.index().kinds[ext] > 0 && !everyday[strings.ToLower(strings.TrimSuffix(name, ext))]
}

// oddlyCapitalised reports whether no file of its kind is named as this is: it is a library's, or a member such as Bun.sql.
func (d *document) oddlyCapitalised(name string) bool {
	return capitalised(name) && !d.index().capitals[path.Ext(name)] && path.Ext(name) != ".md"
}

// mayAppear reports whether a path is of a kind that tools and their users make as they work.
func (d *document) mayAppear(c claim, p place, moved bool) bool {
	installed := hostFile.MatchString(p.full) && strings.Contains(p.missing, "/") && !moved
	first, _, _ := strings.Cut(c.text, "/")
	built := (runTimeFolders[path.Base(path.Dir(p.full))] || runTimeFolders[first] && !moved) && !filekind.IsSource(p.full)
	return (inToolFolder(p.full) || installed || built) && !d.ownsFile(c, p) || outputKinds[path.Ext(p.full)] && !moved && !d.inInventory(c.offset)
}

// mayBeForeign reports whether a path may start in one of this repository's folders by chance:
// a library such as lib/pq, or a nested file's path whose first folder only the root has.
func (d *document) mayBeForeign(c claim, p place) bool {
	r := d.reading()
	short := !hasKind(c.text) && strings.Count(c.text, "/") == 1 && !strings.HasPrefix(c.text, "src/") && !strings.HasPrefix(c.text, ".")
	return short && !r.plainly[path.Dir(p.full)] && !d.inInventory(c.offset) || d.home != "." && p.base == "." && p.depth < 2 && !r.grounded()
}

// inOtherPackage reports whether a package's path that is missing there is found whole in another.
func (d *document) inOtherPackage(c claim, p place) bool {
	return p.base != "." && !c.certain && len(d.index().endingIn(path.Clean(c.text))) > 0
}

// dwellsOn reports whether the document names a package so often that its paths may start there.
func (d *document) dwellsOn(pkg string) bool {
	const often = 3
	if !strings.Contains(pkg, "/") {
		pkg += "/"
	}
	return strings.Count(d.text, pkg) >= often
}

func severityIf(likely, certain bool) string {
	switch {
	case certain:
		return Error
	case likely:
		return Warning
	}
	return ""
}
