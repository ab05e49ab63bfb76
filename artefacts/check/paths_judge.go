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
