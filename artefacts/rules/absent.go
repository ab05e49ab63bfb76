package rules

import (
	"path"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
)

// checkPresent fails if a source is absent without having been deleted.
// Rendering without it would take its text out of every host file.
func (sv *survey) checkPresent() error {
	if sv.repo.Exists(artefacts.Dir) && !instructions.IsFolder(sv.repo, artefacts.Dir) {
		return &artefacts.Error{Path: artefacts.Dir, Cause: "it is not a folder, so the sources cannot be read", Remedy: "restore the folder"}
	}
	names := []string{artefacts.ConfigPath, LockPath}
	for _, dir := range []string{instructions.RulesDir, instructions.PersonasDir} {
		below, _ := instructions.ListFiles(sv.repo, dir) // the plan has reported any fault
		names = append(append(names, dir), below...)
	}
	for name := range sv.lock {
		if !leftOut(sv.repo, name) {
			names = append(names, sv.lock.sources(name)...)
		}
	}
	_, index := sv.git()
	for _, e := range index {
		if strings.HasPrefix(e.Path, instructions.RulesDir+"/") || strings.HasPrefix(e.Path, instructions.PersonasDir+"/") {
			names = append(names, e.Path)
		}
	}
	read := map[string]bool{}
	for _, s := range sv.sources.all() {
		read[s.Path] = true
	}
	for _, name := range union(names) {
		if read[name] || sv.skillFiles[name] != nil {
			continue
		}
		if err := whyAbsent(sv.repo, name); err != nil {
			return err
		}
	}
	return nil
}

// leftOut reports whether a copy of a nested file is outside a sparse checkout, and with it its source.
func leftOut(repo *artefacts.Repo, name string) bool {
	return layoutOf(name) == nil && repo.NotCheckedOut(name)
}

// whyAbsent returns what hides a path, or nil if it is there or was deleted.
func whyAbsent(repo *artefacts.Repo, name string) error {
	real, err := instructions.RealPath(repo, name)
	if err != nil {
		return err
	}
	const incomplete = ", so the sources are incomplete"
	if dir := repo.EmptySubmodule(real); dir != "" {
		return &artefacts.Error{Path: dir, Cause: "it is a submodule that is not checked out" + incomplete, Remedy: `run "git submodule update --init"`}
	}
	if repo.NotCheckedOut(real) {
		return &artefacts.Error{Path: real, Cause: "it is not checked out" + incomplete, Remedy: `add it with "git sparse-checkout add"`}
	}
	if real == name || repo.Exists(real) {
		return nil
	}
	for link := name; link != "."; link = path.Dir(link) {
		_, absent := repo.Lstat(link)
		inside, _ := instructions.RealPath(repo, link+"/file") // only a path through it shows that a stub is one
		if target := path.Dir(inside); absent == nil && !repo.Exists(target) {
			return &artefacts.Error{Path: link, Cause: "it is a link to " + target + ", which does not exist" + incomplete, Remedy: "restore that, or remove the link"}
		}
	}
	return nil
}
