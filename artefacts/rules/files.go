package rules

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
)

// maxFolderDepth is far more than people nest rules, and ends a chain of linked folders.
const maxFolderDepth = 16

// listFiles returns the files at any depth in dir, through links. Hidden files are editors' own.
func listFiles(repo *artefacts.Repo, dir string, above ...string) ([]string, error) {
	real, err := realPath(repo, dir)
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
		case e.IsDir() || (!e.Type().IsRegular() || path.Ext(name) == "") && isFolder(repo, name):
			below, err := listFiles(repo, name, append(above, real)...)
			names, errs = append(names, below...), append(errs, err)
		default:
			names = append(names, name)
		}
	}
	return names, errors.Join(errs...)
}

func isFolder(repo *artefacts.Repo, name string) bool {
	real, err := realPath(repo, name)
	if err != nil {
		return false
	}
	info, err := repo.Stat(real)
	return err == nil && info.IsDir()
}

// hostFiles returns every file that is where we could render one. It does not walk the repository.
func hostFiles(repo *artefacts.Repo) []string {
	var names []string
	for _, h := range hosts {
		for _, name := range h.always {
			if _, err := repo.Lstat(name); err == nil {
				names = append(names, name)
			}
		}
	}
	for _, l := range layouts {
		// A folder that cannot be listed becomes an error when something is rendered to it.
		below, _ := listFiles(repo, l.dir)
		names = append(names, slices.DeleteFunc(below, func(name string) bool { return layoutOf(name) == nil })...)
	}
	return names
}

// listed reports whether one of the config's patterns names a file, or a folder above it.
func listed(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.Trim(path.Clean(strings.ReplaceAll(pattern, `\`, "/")), "/")
		return glob.Match(pattern, name) || glob.Match(pattern+"/**", name)
	})
}
