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
	if found || d.exported(c.text) || d.cutAtSpace(c, p) {
		if !c.loose {
			d.checked("path")
		}
		return
	}
	if p.depth < 0 || d.supplied(c.text, p) || d.namesSymbol(c, p) || d.inOtherRepo(c, p) || d.showsSpelling(c) {
		return
	}
	severity, p := d.verdictOn(c, p, bases, around)
	if severity == "" {
		if p = d.outlived(c, bases, around); p.full == "" {
			return
		}
		severity = Warning
	}
	d.checked("path")
	d.reportMissing("path", severity, c.mention, p)
}

// verdictOn returns the severity of a missing path, if it has one, and the place that the text meant.
func (d *document) verdictOn(c claim, p place, bases []string, around context) (string, place) {
	if around.negated || d.reading().denied[path.Clean(c.text)] {
		return "", p
	}
	severity := d.weigh(c, p, around)
	if severity == "" && d.onlyRecased(c, p) {
		severity = Warning
	}
	if severity == "" && !around.example && !c.loose && d.miscounted(p) != "" {
		return severityIf(!d.unknowable(p), false), p
	}
	if severity != Error {
		if former := d.formerPlace(c, bases, around); former.full != "" {
			severity, p = Warning, former
		} else if severity != "" && d.past().long && d.restsOnLoss(c, p, around) && !miscasedHost.MatchString(c.text) && d.miscounted(p) == "" {
			return "", p // it never was here
		}
	}
	if severity != "" && d.unknowable(p) {
		return "", p
	}
	return severity, p
}

// onlyRecased reports whether a file's name, set as code or with its folder, is that of a file here in another case.
// A host's folder has one spelling, whether or not it is here.
func (d *document) onlyRecased(c claim, p place) bool {
	return miscasedHost.MatchString(c.text) || hasKind(c.text) && (!c.bare || strings.Contains(c.text, "/")) && d.describesRepo() &&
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
