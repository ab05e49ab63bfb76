package check

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/rules"
)

// reading is what has been learnt of one document's paths.
type reading struct {
	outline     outline
	bases       []string        // the folders that any of its paths may start from
	misses      []claim         // its prose's paths that are not found from those
	hits, dead  int             // how many of its paths with a folder in them are found, and not
	notClaiming map[string]bool // the paths that it somewhere says to create, or calls absent
}

// A claim is a mention that spells a path.
type claim struct {
	mention
	certain bool // it is known to be a path, whatever its shape
}

func (d *document) reading() *reading {
	if d.read != nil {
		return d.read
	}
	r := &reading{outline: newOutline(d.text, d.blocks), bases: d.bases(), notClaiming: map[string]bool{}}
	d.read = r
	for _, b := range d.blocks {
		for _, m := range d.mentions(b) {
			name, ok := pathOf(m.text)
			if m.text = name; !ok || !pathShaped(m) {
				continue
			}
			_, found := d.locate(name, r.bases)
			if found {
				d.checked("path")
			} else {
				r.misses = append(r.misses, claim{mention: m})
			}
			switch inner := strings.Trim(name, "./"); {
			case !strings.Contains(inner, "/"):
			case found || len(d.index().endingIn(inner)) > 0:
				r.hits++
			case hasKind(name) || strings.HasSuffix(name, "/"):
				r.dead++
			}
		}
	}
	for _, c := range r.misses {
		if around := d.contextAt(c.offset); around.created || around.negated {
			r.notClaiming[path.Clean(c.text)] = true
		}
	}
	return r
}

func pathShaped(m mention) bool {
	if m.bare {
		return strings.Contains(m.text, "/") && (hasKind(m.text) || strings.HasSuffix(m.text, "/") || strings.Count(m.text, "/") > 1)
	}
	return strings.Contains(m.text, "/") || hasKind(m.text)
}

// bases returns the document's package and those around it, its own folder, and the folders of its scope.
func (d *document) bases() []string {
	var bases []string
	for dir := d.home; dir != "."; dir = path.Dir(dir) {
		bases = append(bases, dir)
	}
	bases = append(bases, ".", d.dir)
	for _, g := range d.globs[:min(len(d.globs), maxFolders)] {
		for dir := fixedFolder(strings.TrimLeft(g, "/")); dir != "."; dir = path.Dir(dir) {
			bases = append(bases, dir)
		}
	}
	return slices.Compact(bases)
}

// describesRepo reports whether the document is of a kind that is about this
// repository. Skills, commands and personas are often written for any.
func (d *document) describesRepo() bool {
	return d.Kind == rules.Always || d.Kind == rules.Scoped || d.Kind == rules.RuleSource
}

// grounded reports whether most of the document's paths are found.
func (r *reading) grounded() bool { return r.hits >= 2 && r.hits >= 2*r.dead }

func verifyPaths(d *document) {
	for _, c := range d.reading().misses {
		d.judge(c, nil)
	}
}

// verifyPath checks a word that is known to be a path from the folder cwd, or "" if that is not known.
func (d *document) verifyPath(target, cwd string, offset int) {
	name, ok := pathOf(strings.TrimSuffix(target, "/..."))
	if !ok || strings.HasPrefix(name, "/") {
		return
	}
	var from []string
	if cwd != "" {
		if !d.tree.HasDir(cwd) {
			return
		}
		from = []string{cwd}
	}
	d.judge(claim{mention{text: name, offset: offset}, true}, from)
}

// judge looks for a path wherever its context allows, from first of all, and reports it if it is nowhere.
func (d *document) judge(c claim, from []string) {
	r, around := d.reading(), d.contextAt(c.offset)
	p, found := d.locate(c.text, slices.Concat(from, r.bases, around.folders))
	if found {
		d.checked("path")
		return
	}
	if p.depth < 0 || around.negated || around.created || r.notClaiming[path.Clean(c.text)] || standsIn(p.missing) {
		return
	}
	severity := ""
	if elsewhere := d.index().endingIn(strings.TrimPrefix(path.Clean(c.text), "/")); len(elsewhere) > 0 {
		severity = d.shorthandSeverity(c, p, elsewhere)
	} else {
		severity = d.severity(c, p)
	}
	moved := severity != "" && d.movedTo(p.full) != ""
	switch {
	case around.example && !moved && (p.depth < 2 || !r.grounded()):
		return
	case around.doubtful && !moved && (severity == Warning || !d.describesRepo()):
		return
	case severity == Error && (around.example || around.doubtful && !moved):
		severity = Warning
	}
	if severity != "" && !d.unknowable(p) {
		d.checked("path")
		d.reportMissing("path", severity, c.mention, p)
	}
}

// shorthandSeverity judges a path that is the end of a longer one. That is how
// people write of a package's files, but also what a move leaves behind.
func (d *document) shorthandSeverity(c claim, p place, elsewhere []string) string {
	name := path.Clean(c.text)
	first, _, nested := strings.Cut(name, "/")
	prefix, whole := strings.CutSuffix(elsewhere[0], "/"+name)
	if len(elsewhere) > 1 || !whole || !nested || !codeFolders[first] && p.depth == 0 ||
		!d.describesRepo() || d.sectionNames(path.Base(prefix), c.offset) {
		d.checked("path")
		return ""
	}
	return Warning
}

// severity weighs the evidence that a word found nowhere is a path of this repository; "" if there is too little.
func (d *document) severity(c claim, p place) string {
	r := d.reading()
	name := strings.TrimPrefix(path.Clean(c.text), "/")
	first, _, nested := strings.Cut(name, "/")
	shaped := c.certain || hasKind(name) || strings.HasSuffix(c.text, "/")
	moved := d.movedTo(p.full) != ""
	ours := r.grounded() || d.describesRepo() && r.hits >= r.dead
	switch {
	case strings.ContainsAny(p.missing, "(),"), p.depth == 0 && strings.HasPrefix(c.text, "/"), hasKind(path.Dir(name)):
		return "" // a call, a route, or two names with a slash for "or"
	case strings.Contains(name, "*"):
		return severityIf(ours && p.depth > 0 && !c.bare, false)
	case p.depth == 0 && !nested:
		return severityIf(ours && d.nameLooksLocal(c, moved), false)
	case p.depth == 0:
		local := sourceKinds[path.Ext(name)] && d.index().kinds[path.Ext(name)] > 0 || codeFolders[first]
		return severityIf(shaped && !strings.Contains(first[1:], ".") && (local && (ours || d.describesRepo() && codeFolders[first]) || moved && ours), false)
	case !shaped && !codeFolders[first] && p.depth < 2:
		return severityIf(ours && moved && !c.bare, false)
	case !shaped && c.bare, strings.HasPrefix(c.text, "/") && !hasKind(name):
		return severityIf(ours && moved, false)
	case strings.HasPrefix(first, ".") && first != ".github" && first != ".." && !moved && p.depth < 2:
		return severityIf(ours && sourceKinds[path.Ext(name)], false) // tools keep their state and settings in such folders
	case d.describesRepo():
		return severityIf(ours || moved || p.depth > 1 || r.dead < 3, ours || moved && p.depth > 1)
	case d.Kind == rules.Skill && p.base == d.dir:
		return Error // one of the skill's own files
	}
	return severityIf(ours || moved && r.hits >= r.dead || p.depth > 2, ours && (moved || p.depth > 1))
}

// nameLooksLocal reports whether a lone name is likely to be that of a file or folder here.
func (d *document) nameLooksLocal(c claim, moved bool) bool {
	name := path.Clean(c.text)
	ext := path.Ext(name)
	switch {
	case strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") || c.bare:
		return false
	case moved || c.certain && strings.HasPrefix(c.text, "./") && sourceKinds[ext]:
		return true
	case !d.describesRepo() || c.certain:
		return false
	case strings.HasSuffix(c.text, "/"):
		return d.leadsBlock(c.offset)
	}
	return sourceKinds[ext] && d.index().kinds[ext] > 0 && !everyday[stem(name)]
}

// leadsBlock reports whether only markup comes before offset in its block, as in a list of files.
func (d *document) leadsBlock(offset int) bool {
	o := d.reading().outline
	return strings.Trim(d.text[min(offset, o[o.blockAt(offset)].start):offset], "`*| ") == ""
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
