package check

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var changesDirTo = lazy.Compile(`\bcd +(\w[\w./-]*) *&&`)

// judge looks for a path wherever its context allows, from first of all, and reports it if it is nowhere.
func (d *document) judge(c claim, from []string) {
	r := d.reading()
	if r.judged[c.offset] {
		return
	}
	r.judged[c.offset] = true
	around := d.contextAt(c.offset)
	if cd := changesDirTo.FindStringSubmatch(d.lineAt(c.offset)); c.loose && cd != nil {
		from = []string{path.Join(d.home, cd[1]), path.Clean(cd[1])}
	}
	bases := slices.Concat(from, r.bases, around.folders)
	p, found := d.locate(c.text, bases)
	if found || d.exported(c.text) {
		if !c.loose {
			d.checked("path")
		}
		return
	}
	if p.depth < 0 || around.negated || r.denied[path.Clean(c.text)] || d.supplied(c.text, p) || d.namesSymbol(c, p) || d.inOtherRepo(c, p) {
		return
	}
	severity := d.weigh(c, p, around)
	if severity == "" && d.onlyRecased(c, p) {
		severity = Warning
	}
	if severity != Error {
		if former := d.formerPlace(c, bases, around); former.full != "" {
			severity, p = Warning, former
		} else if severity != "" && d.past().long && d.restsOnLoss(c, p, around) {
			return // it never was here
		}
	}
	if severity != "" && !d.unknowable(p) {
		d.checked("path")
		d.reportMissing("path", severity, c.mention, p)
	}
}

// onlyRecased reports whether a file's name, set as code or with its folder, is that of a file here in another case.
func (d *document) onlyRecased(c claim, p place) bool {
	return hasKind(c.text) && (!c.bare || strings.Contains(c.text, "/")) && d.describesRepo() &&
		d.index().recased(p.full) != "" && len(d.index().endingIn(path.Clean(c.text))) == 0
}

// restsOnLoss reports whether a warning is worth giving only if the path was once here:
// otherwise it is likelier a shorthand, an example, an import, a tool's state or another project's than a slip.
func (d *document) restsOnLoss(c claim, p place, around context) bool {
	to := d.movedTo(p.full)
	switch {
	case len(d.longerPaths(c.text, p)) > 0, importsTypeScript(c.text, to), strings.Contains(c.text, "*"):
		return true
	case to != "":
		return strings.HasPrefix(c.text, "/") || p.depth == 0 && !sourceKinds[path.Ext(c.text)] && !strings.HasSuffix(c.text, "/")
	case around.example, inToolFolder(p.full) && !hostFile.MatchString(p.full), strings.HasPrefix(c.text, "/") && !sourceKinds[path.Ext(c.text)]:
		return true
	}
	relied := c.certain || d.inInventory(c.offset) || d.namesSource(c)
	if p.depth == 0 {
		return !relied && !d.besideItsKind(c)
	}
	deep := p.depth > 2 || p.depth > 1 && sourceKinds[path.Ext(c.text)]
	return !relied && !deep && (!d.describesRepo() || around.doubtful || d.beyondCues(c.offset))
}

// besideItsKind reports whether a rule's line names a lone source file beside another of its kind that is here.
func (d *document) besideItsKind(c claim) bool {
	ext := path.Ext(c.text)
	return sourceKinds[ext] && ext != ".md" && d.describesRepo() && !strings.Contains(c.text, "/") && slices.ContainsFunc(codeWord.FindAllString(d.lineAt(c.offset), -1), func(word string) bool {
		return path.Ext(word) == ext && !everyday[stem(word)] && len(d.index().endingIn(word)) > 0
	})
}

// importsTypeScript reports whether x.js may be how an import names the file to.
func importsTypeScript(name, to string) bool {
	return path.Ext(name) == ".js" && strings.HasPrefix(path.Ext(to), ".ts")
}

// exported reports whether name is a subpath that a package around the document exports.
func (d *document) exported(name string) bool {
	return strings.HasPrefix(name, "./") && slices.ContainsFunc(d.reading().bases, func(dir string) bool {
		manifest, _ := d.repo.ReadText(path.Join(dir, "package.json")) // without one, nothing is exported
		return strings.Contains(manifest, `"`+name+`":`)
	})
}

// inNamedPackage reports whether a path is found whole in a package that the text around it names.
func (d *document) inNamedPackage(c claim) bool {
	name := path.Clean(c.text)
	longer := d.index().endingIn(name)
	return d.home != "." && strings.Contains(name, "/") && len(longer) <= mostCandidates && slices.ContainsFunc(longer, func(full string) bool {
		pkg, whole := strings.CutSuffix(full, "/"+name)
		return whole && d.introduces(path.Base(pkg), c.offset)
	})
}

// longerPaths returns the paths that name may be short for. A package's own
// src/x.ts is not short for that of another package.
func (d *document) longerPaths(name string, p place) []string {
	longer := d.index().endingIn(strings.TrimPrefix(path.Clean(name), "/"))
	if len(longer) > mostCandidates {
		return longer
	}
	ownFolder := p.depth > 0 && p.base == d.home && d.home != "."
	return slices.DeleteFunc(slices.Clone(longer), func(full string) bool {
		return ownFolder && !strings.HasPrefix(full, d.home+"/") || strings.HasSuffix(name, "/") && hasKind(full)
	})
}
