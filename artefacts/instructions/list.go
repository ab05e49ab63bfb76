package instructions

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
)

// maxFolderDepth is far more than people nest rules, and ends a chain of linked folders.
const maxFolderDepth = 16

// ListFiles returns the files at any depth in dir, through links. Hidden files are editors' own.
func ListFiles(repo *artefacts.Repo, dir string, above ...string) ([]string, error) {
	real, err := RealPath(repo, dir)
	if err != nil || slices.Contains(above, real) {
		return nil, err
	}
	if len(above) > maxFolderDepth {
		return nil, &artefacts.Error{Path: dir, Cause: fmt.Sprintf("it lies more than %d folders deep", maxFolderDepth), Remedy: "move its files up"}
	}
	entries, err := repo.ReadDir(real)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	errs := []error{err}
	var names []string
	for _, e := range entries {
		name := dir + "/" + e.Name()
		switch {
		case strings.HasPrefix(e.Name(), "."):
		case e.IsDir() || (!e.Type().IsRegular() || path.Ext(name) == "") && IsFolder(repo, name):
			below, err := ListFiles(repo, name, append(above, real)...)
			names, errs = append(names, below...), append(errs, err)
		default:
			names = append(names, name)
		}
	}
	return names, errors.Join(errs...)
}

// IsFolder reports whether name leads to a folder.
func IsFolder(repo *artefacts.Repo, name string) bool {
	real, err := RealPath(repo, name)
	if err != nil {
		return false
	}
	info, err := repo.Stat(real)
	return err == nil && info.IsDir()
}

// HostFiles returns every file that is where we could render one. It does not walk the repository.
func HostFiles(repo *artefacts.Repo) []string {
	var always, rules, personas []string
	for _, host := range hosts.Names() {
		h := hosts.Get(host)
		for _, name := range append(slices.Clip(h.Always.Own), h.Always.Private) {
			if _, err := repo.Lstat(name); err == nil && name != "" && !slices.Contains(always, name) {
				always = append(always, name)
			}
		}
		rules, personas = append(rules, filesIn(repo, h.Rules.Folder)...), append(personas, filesIn(repo, h.Personas.Folder)...)
	}
	return slices.Concat(always, rules, personas)
}

// filesIn returns a host's files in one of its folders.
func filesIn(repo *artefacts.Repo, folder hosts.Folder) []string {
	if folder.Dir == "" {
		return nil
	}
	// A folder that cannot be listed becomes an error when something is rendered to it.
	names, _ := ListFiles(repo, folder.Dir)
	return slices.DeleteFunc(names, func(name string) bool {
		return !storable(name) || folder.Stem(name) == ""
	})
}
