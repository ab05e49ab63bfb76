package check

import (
	"path"
	"slices"
	"strings"
)

// A fit is one guess at where a listing stands in the repository.
type fit struct {
	base    string
	title   string // the first entry, if that only names the base
	distant bool   // the text does not lead to the base; only the entries do

	found   int // how many entries exist there
	telling int // how many of those not every project has
	bare    int // and how many are bare
}

func (f fit) of(e entry) string {
	if rest, ok := strings.CutPrefix(e.path+"/", f.title+"/"); ok && f.title != "" {
		return path.Join(f.base, rest)
	}
	return path.Join(f.base, e.path)
}

// commonplace names are in the sketch of any project.
var commonplace = setOf(`license changelog contributing makefile dockerfile pyproject cargo go tsconfig .github .gitignore
	scripts assets examples references components hooks public cmd internal pkg packages apps`)

// bestFits returns the place under which most of the entries exist: of those that the text leads to, and of all.
func (d *document) bestFits(entries []entry, nearby []string) (stated, best fit) {
	// The top line may be a project's name, or that of a folder before it moved.
	titles := []string{""}
	if next := slices.IndexFunc(entries[1:], func(e entry) bool { return e.parent < 0 }); next < 0 || 3*next >= 2*len(entries) {
		titles = append(titles, entries[0].path)
	}
	best = fit{base: d.home}
	near := slices.Concat(d.reading().bases, nearby)
	for _, title := range titles {
		for _, base := range near {
			f := d.measure(fit{base: base, title: title}, entries)
			if f.found > best.found && (title == "" || title == path.Base(base) || f.found >= 2) {
				best = f
			}
		}
	}
	// Among all the folders of a repository, some share a few names with any listing.
	stated = best
	for _, title := range titles {
		for _, base := range d.distantBases(entries, title) {
			f := d.measure(fit{base: base, title: title, distant: true}, entries)
			moved := f.found >= 2*stated.found && 2*f.found >= len(entries)-1 && (strings.Contains(title, "/") || within([]string{d.home}, base))
			if f.found > best.found && f.telling >= 2 && (title == "" || moved) {
				best = f
			}
		}
	}
	return stated, best
}

// distantBases returns some of the folders that hold one of the outermost entries below a title.
func (d *document) distantBases(entries []entry, title string) []string {
	const mostNames = 6
	var bases []string
	names := 0
	for _, e := range entries {
		if outermost := title == "" && e.parent < 0 || title != "" && e.parent == 0; outermost && !e.label && names < mostNames {
			bases = append(bases, d.foldersHolding(path.Clean("./"+e.text))...)
			names++
		}
	}
	return bases
}

// foldersHolding returns some of the folders in which name exists.
func (d *document) foldersHolding(name string) []string {
	var folders []string
	for _, p := range d.index().endingIn(name) {
		if folder, ok := strings.CutSuffix(p, "/"+name); ok && len(folders) < maxFolders {
			folders = append(folders, folder)
		}
	}
	return folders
}

// measure counts the entries that exist where f puts them.
func (d *document) measure(f fit, entries []entry) fit {
	for _, e := range entries {
		if full := f.of(e); e.label || e.path == f.title || !d.tree.Has(full) && !d.tree.HasDir(full) {
			continue
		}
		f.found++
		if name := stem(e.path); !everyday[name] && !commonplace[name] || strings.Contains(path.Clean("./"+e.text), "/") {
			f.telling++
		}
		if e.bare {
			f.bare++
		}
	}
	return f
}
