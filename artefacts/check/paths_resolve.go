package check

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
)

// A place is one reading of a path: from one folder, as far as that leads.
type place struct {
	base    string
	full    string // from the root
	depth   int    // how many of the path's own folders exist
	missing string // the rest of it
	drawn   bool   // it is an entry of a listing, under base
}

func outside(full string) bool { return full == ".." || strings.HasPrefix(full, "../") }

// present reports whether a file or folder is there. The disk knows what the
// tree leaves out: force-added files, and what lies behind a link.
func (r *run) present(full string) bool {
	if r.tree.Has(full) || r.tree.HasDir(full) {
		return true
	}
	// Some disks ignore case, and the answer must not depend on that.
	return r.repo.Exists(full) && r.index().recased(full) == ""
}

// matches is present for a path as prose writes it: as a pattern, or as a module without its extension.
func (r *run) matches(full string) bool {
	if r.present(full) {
		return true
	}
	if strings.ContainsAny(full, "*{") {
		return r.globMatches(full)
	}
	if hasKind(full) {
		return false
	}
	// What follows a dot may be a symbol: pkg/store.Open.
	member, _, _ := strings.Cut(path.Base(full)[1:], ".")
	module := path.Join(path.Dir(full), path.Base(full)[:1]+member)
	return r.tree.HasDir(module) || r.startsAName(module+".")
}

func (r *run) startsAName(prefix string) bool {
	next, _ := slices.BinarySearch(r.tree.Files, prefix)
	return next < len(r.tree.Files) && strings.HasPrefix(r.tree.Files[next], prefix)
}

// finds is matches, in the light of how the path was written.
func (r *run) finds(full, written string) bool {
	if strings.HasSuffix(written, "/") && !strings.ContainsAny(written, "*{") {
		return r.present(full)
	}
	// A TypeScript import names x.ts as ./x.js.
	source, script := strings.CutSuffix(full, ".js")
	imported := strings.HasPrefix(written, "./") || strings.HasPrefix(written, "../")
	return r.matches(full) || script && imported && (r.tree.Has(source+".ts") || r.tree.Has(source+".tsx"))
}

// fixedFolder returns the folders of a pattern that come before its first wildcard.
func fixedFolder(pattern string) string {
	if at := strings.IndexAny(pattern, "*?[{"); at >= 0 {
		pattern = pattern[:at] + "x"
	}
	return path.Dir(pattern)
}

func (r *run) globMatches(pattern string) bool {
	const mostFiles = 2000 // a larger folder is taken to hold a match
	files := r.tree.Under(fixedFolder(pattern))
	if len(files) > mostFiles {
		return true
	}
	answers := r.index().globs
	if found, known := answers[pattern]; known {
		return found
	}
	// In prose, src/*.go often means any depth.
	deep := path.Dir(pattern) + "/**/" + path.Base(pattern)
	answers[pattern] = slices.ContainsFunc(glob.Expand(deep), func(p string) bool {
		file, folder := glob.Git(strings.TrimPrefix(p, "./")), glob.Git(strings.TrimPrefix(p, "./")+"/**")
		return slices.ContainsFunc(files, func(name string) bool { return file.Match(name) || folder.Match(name) })
	})
	return answers[pattern]
}

// locate reads name from each base. If no reading finds it, the result is the one that gets farthest.
func (r *run) locate(name string, bases []string) (best place, found bool) {
	best.depth = -1
	for _, base := range bases {
		p := place{base: base, full: path.Join(base, name)}
		if outside(p.full) {
			continue
		}
		if r.finds(p.full, name) {
			return p, true
		}
		known := path.Dir(p.full)
		for known != "." && !r.tree.HasDir(known) {
			known = path.Dir(known)
		}
		p.missing = strings.TrimPrefix(p.full, known+"/")
		p.depth = max(0, strings.Count(strings.TrimLeft(path.Clean(name), "./"), "/")-strings.Count(p.missing, "/"))
		if p.depth > best.depth {
			best = p
		}
	}
	return best, false
}

// unknowable reports whether a path may be absent here and present in a working copy.
func (r *run) unknowable(p place) bool { return r.outOfSight(p) || r.ignored(p) }

// outOfSight reports whether a path leads where the tree does not, or to what comes and goes in any project.
func (r *run) outOfSight(p place) bool {
	if r.holdsSubmodule(p.full) {
		return true
	}
	for dir := p.full; dir != "." && dir != "/"; dir = path.Dir(dir) {
		_, submodule := slices.BinarySearch(r.tree.Submodules, dir)
		// A folder that is a file in the tree is a link, which may lead out of the repository.
		if submodule || r.tree.Has(dir) || strings.HasPrefix(path.Dir(dir)+"/", ".git/") {
			return true
		}
	}
	if r.index().sparse && r.repo.NotCheckedOut(p.full) {
		return true
	}
	first, _, _ := strings.Cut(p.missing, "/")
	return transient[first] || transient[path.Base(p.full)] && hasKind(p.full) || path.Base(path.Dir(p.full)) == ".changeset" && path.Base(p.full) != "config.json"
}

func (r *run) holdsSubmodule(dir string) bool {
	return slices.ContainsFunc(r.tree.Submodules, func(name string) bool { return strings.HasPrefix(name, dir+"/") })
}

// ignored reports whether git ignores a path. Ignoring "logs/*" leaves no trace of the folder either.
func (r *run) ignored(p place) bool {
	return r.repo.Ignored(p.full, false) || !hasKind(p.full) && (r.repo.Ignored(p.full, true) || r.repo.Ignored(p.full+"/x", false))
}

// reportMissing reports a reference that leads nowhere, with its new place if that is clear.
func (d *document) reportMissing(rule, severity string, m mention, p place) {
	f := Finding{Rule: rule, Severity: severity, Subject: m.text, Message: m.text + " does not exist"}
	if severity == Warning && d.past().gone[p.full] {
		f.Message += "; an earlier commit had " + p.full
	} else if p.drawn && p.base != "." {
		f.Message += " in " + p.base
	}
	if strings.Contains(m.text, "*") {
		f.Message = m.text + " matches no file"
	} else if to := d.movedTo(p.full); to != "" {
		f.Suggestion = respell(m.text, p.base, to)
		if rule == "path" && strings.HasPrefix(f.Suggestion, "../") && !strings.HasPrefix(m.text, "../") {
			f.Suggestion = to
		}
		if !p.drawn || within([]string{p.base}, to) { // else the entry belongs under another
			f.Replacement = f.Suggestion
		}
	} else if near := d.miscounted(p); near != "" {
		f.Suggestion = respell(m.text, p.base, near)
	}
	d.report(f, m.offset)
}
