package paths

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
)

// A Path is the name of a file or folder, and where it may start from.
type Path struct {
	Name     string // clean
	Bases    []string
	Folder   bool // it was written with a final slash
	Anchored bool // it cannot be the end of a longer path
}

// New returns the path that name spells from one of bases. A leading slash is the root, or the folder that the text is about.
func New(name string, bases []string) Path {
	return Path{Name: path.Clean(strings.TrimLeft(name, "/")), Bases: bases}
}

// Clues returns the deletions that may have broken the path.
func (p Path) Clues() []ref.Clue { return []ref.Clue{{Kind: ref.Deleted, Text: ref.Stem(p.Name)}} }

// Places returns the path from each base, as far as it stays in the repository.
func (p Path) Places() (places []string) {
	for _, base := range p.Bases {
		if full := path.Join(base, p.Name); !ref.Outside(full) {
			places = append(places, full)
		}
	}
	return places
}

// Find looks for the path from each base, and then as the end of a longer one.
func (p Path) Find(s *snapshot.Snapshot) ref.Match {
	for _, base := range p.Bases {
		if full := path.Join(base, p.Name); s.Exists(full) {
			return ref.Match{State: ref.Found, Path: full, Base: base}
		}
	}
	if ref.Outside(p.Name) && ref.Outside(path.Join(p.Bases[0], p.Name)) {
		return ref.Match{}
	}
	if full := s.EndingIn(p.Name); full != "" && !p.Anchored {
		return ref.Match{State: ref.Loose, Path: full, Base: path.Clean(strings.TrimSuffix(full, p.Name))}
	}
	return ref.Match{State: ref.Absent}
}

// Namesake returns the one other file that has the path's name, and how many do.
func (p Path) Namesake(s *snapshot.Snapshot) (string, int) {
	all := s.Named(path.Base(p.Name))
	for _, place := range p.Places() {
		if i := slices.IndexFunc(all, func(name string) bool { return strings.EqualFold(name, place) }); i >= 0 {
			return all[i], 1
		}
	}
	if len(all) == 1 && path.Base(all[0]) == path.Base(p.Name) && s.Has(all[0]) {
		return all[0], 1
	}
	return "", len(all)
}

// Relative spells the path to a file or folder from base, in the manner of written: with its ./, its slashes and its final one.
func Relative(written, base, to string) string {
	rel, _ := filepath.Rel(base, to) // both are relative to the root, so it cannot fail
	rel = filepath.ToSlash(rel)
	slashed := strings.ReplaceAll(written, `\`, "/")
	for _, start := range []string{"./", "/"} {
		if strings.HasPrefix(slashed, start) && !ref.Outside(rel) {
			rel = start + rel
		}
	}
	if strings.HasSuffix(slashed, "/") {
		rel += "/"
	}
	if slashed != written {
		return strings.ReplaceAll(rel, "/", `\`)
	}
	return rel
}
