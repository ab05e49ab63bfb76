package check

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// verifyGlobs finds the patterns of a rule's scope that match no file.
func verifyGlobs(d *document) {
	var live, dead []string
	for _, g := range d.globs {
		if strings.HasPrefix(g, "!") {
			continue
		}
		if d.checked("glob"); d.matchesFile(g) || d.mayMatch(g) {
			live = append(live, g)
		} else {
			dead = append(dead, g)
		}
	}
	shallow := func(g string) bool { return !strings.Contains(g, "/") && d.matchesFile("**/"+g) }
	aimed := len(live) > 0 || slices.ContainsFunc(dead, shallow) // the rule has files to be about
	for _, g := range dead {
		f := Finding{Rule: "glob", Severity: Error, Subject: g, Message: g + " matches no file"}
		fixed := fixedPart(g)
		switch {
		case shallow(g):
			f.Message, f.Replacement = g+" matches only at the root, where there is no such file", "**/"+g
			unsettled := func(host string) bool { return hosts.Get(host).Rules.Globs.DepthUnknown }
			if unsettled(d.Host) || !slices.ContainsFunc(d.hosts, func(h string) bool { return !unsettled(h) }) {
				if len(live) > 0 {
					continue
				}
				f.Severity, f.Message = Warning, "no file at the root matches "+g+", and Cursor may not look deeper"
			}
		case aimed && (fixed == "" || fixed != g && d.tree.HasDir(path.Join(d.home, fixed))):
			continue // one more spelling or extension, in case such a file is ever added
		case aimed && !strings.Contains(g, "/"), slices.Contains(live, strings.Replace(g, "s/", "/", 1)), slices.Contains(live, strings.Replace(g, "/", "s/", 1)):
			continue // likewise a customary name, such as a tool's config file, or tests/ beside test/
		case fixed == "":
			f.Severity = severityIf(true, d.brief() && len(dead) == 1) // a style guide may wait for the first file of its kind
		default:
			f.Replacement = d.movedGlob(fixed, g[len(fixed):])
			if aimed && (!d.brief() || fixed[0] == '.') && f.Replacement == "" && !strings.Contains(fixed, "/") {
				f.Severity = Warning // one of the layouts that projects of its kind have
			}
		}
		if slices.Contains(live, f.Replacement) || len(live) > 0 && f.Replacement != "" && fixed != g && d.covers(live, f.Replacement) {
			continue
		}
		if len(live) == 0 && f.Severity == Error {
			f.Message += ", so the rule never applies"
		}
		at := globOffset(d.matter, g)
		if at < 0 { // it is spelled with escapes
			at, f.Replacement = 0, ""
		}
		d.report(f, at)
	}
}

// covers reports whether some patterns already match every file that another would add.
func (d *document) covers(patterns []string, other string) bool {
	matcher := func(patterns ...string) func(string) bool {
		var all []func(string) bool
		for _, pattern := range patterns {
			for _, p := range d.globReadings(pattern) {
				all = append(all, glob.Git(p).Match)
			}
		}
		return func(name string) bool {
			return slices.ContainsFunc(all, func(match func(string) bool) bool { return match(name) })
		}
	}
	adds, has := matcher(other), matcher(patterns...)
	added := slices.DeleteFunc(slices.Clone(d.tree.Under(path.Join(d.home, fixedFolder(other)))), func(name string) bool { return !adds(name) })
	return len(added) > 0 && !slices.ContainsFunc(added, func(name string) bool { return !has(name) })
}

// globOffset returns where front matter has a pattern as a whole item of its scope, or -1.
func globOffset(matter, pattern string) int {
	item := lazy.Compile(`(?ms)^(?i:globs|paths|applyTo)\b.*?[\s"',:\[](` + regexp.QuoteMeta(pattern) + `)[\s"',\]]`)
	if at := item.FindStringSubmatchIndex(matter); at != nil {
		return at[2]
	}
	return -1
}

// fixedPart returns the leading folders of a pattern that hold no wildcard; all of it if it has none.
func fixedPart(pattern string) string {
	i := strings.IndexAny(pattern, `*?[{\`)
	if i < 0 {
		return pattern
	}
	return pattern[:max(0, strings.LastIndex(pattern[:i], "/"))]
}

// globReadings returns a pattern without braces, from each folder that a host may start it at.
func (d *document) globReadings(pattern string) []string {
	var readings []string
	for _, p := range glob.Expand(pattern) {
		readings = append(readings, path.Join(".", p), path.Join(d.home, p))
	}
	return slices.Compact(readings)
}

func (d *document) matchesFile(pattern string) bool {
	return slices.ContainsFunc(d.globReadings(pattern), func(p string) bool {
		// A folder's name may hold brackets, as the routes of some web frameworks do.
		if literal := strings.TrimRight(p, "/*"); literal == "." || d.tree.Has(literal) || d.tree.HasDir(literal) && !strings.HasSuffix(p, literal+"*") {
			return true
		}
		files := d.tree.Files
		if dir := fixedPart(p); dir != "" {
			files = d.tree.Under(dir)
		} else if name := path.Base(p); name[0] != '*' && !strings.Contains(name, "**") && !strings.HasSuffix(pattern, "/") {
			files = d.namesStarting(name[:strings.IndexAny(name+"*", `*?[]\`)])
		}
		// Hosts differ on ** within a name; the generous reading keeps an error certain.
		generous := strings.ReplaceAll(p, "**.", "**/*.")
		return slices.ContainsFunc(files, glob.Git(generous).Match) || strings.HasSuffix(pattern, "/") && slices.ContainsFunc(files, glob.Git(generous+"/**").Match)
	})
}

// mayMatch reports whether a pattern is about files that a clone need not have.
func (d *document) mayMatch(pattern string) bool {
	sample := strings.NewReplacer("**/", "", "**", "x", "*", "x", "?", "x")
	return slices.ContainsFunc(d.globReadings(pattern), func(p string) bool {
		name := sample.Replace(p)
		inSubmodule := len(d.tree.Submodules) > 0 && (within(d.tree.Submodules, name) || d.holdsSubmodule(fixedPart(p)))
		return inSubmodule || d.repo.Ignored(name, false) || d.repo.Exists(name) ||
			strings.ContainsAny(p, "()<>$") || strings.HasPrefix(p, "..") || d.tree.Has(fixedPart(p)) || fixedPart(p) == ".changeset" && d.tree.HasDir(".changeset")
	})
}

// movedGlob returns a pattern whose fixed part has moved, at the one place where it matches again; otherwise "".
func (d *document) movedGlob(fixed, rest string) string {
	places := []string{d.movedTo(path.Join(d.home, fixed))}
	if places[0] == "" && rest != "" {
		places = slices.Clone(d.index().endingIn(path.Base(fixed)))
	}
	if len(places) > mostCandidates {
		return ""
	}
	if places = slices.DeleteFunc(places, func(to string) bool { return to == "" || !d.matchesFile(to+rest) }); len(places) != 1 {
		return ""
	}
	return strings.TrimPrefix(places[0], d.home+"/") + rest
}

// namesStarting returns the files whose own name has a prefix, so that a glob
// such as **/user-*.ts need not be tried on every file.
func (r *run) namesStarting(prefix string) []string {
	base := func(file string) string { return file[strings.LastIndexByte(file, '/')+1:] }
	if r.sortedByName == nil {
		r.sortedByName = slices.Clone(r.tree.Files)
		slices.SortFunc(r.sortedByName, func(a, b string) int { return strings.Compare(base(a), base(b)) })
	}
	find := func(name string) int {
		i, _ := slices.BinarySearchFunc(r.sortedByName, name, func(file, name string) int { return strings.Compare(base(file), name) })
		return i
	}
	return r.sortedByName[find(prefix):find(prefix+"\xff")]
}
