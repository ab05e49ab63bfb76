package rules

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
)

const (
	maxStubSize = 255 // a longer file is not a link that git checked out as text
	maxLinks    = 16  // links followed for one path, and folders below a rules folder; it ends loops
)

// realPath returns the file that name stands for. Besides symlinks it follows
// stubs: where it cannot make a link, git writes a file holding the target's name.
func realPath(repo *artefacts.Repo, name string) (string, error) {
	real := name
	for range maxLinks {
		stub, target := firstStub(repo, real)
		if stub == "" {
			return repo.Resolve(real)
		}
		real = path.Join(path.Dir(stub), target, real[len(stub):])
		if path.IsAbs(target) || !fs.ValidPath(real) {
			return "", &artefacts.Error{Path: name, Cause: "it is a link to " + target + ", outside the repository", Remedy: "replace the link with a file"}
		}
	}
	return "", &artefacts.Error{Path: name, Cause: "its links go round in a loop", Remedy: "replace one of them with a file"}
}

// firstStub returns the leading part of name that is a stub, and the target that it holds.
func firstStub(repo *artefacts.Repo, name string) (stub, target string) {
	for stub = name; stub != "."; stub = path.Dir(stub) {
		info, err := repo.Stat(stub)
		if err != nil {
			continue
		}
		if !info.Mode().IsRegular() || info.Size() > maxStubSize {
			break
		}
		text, _ := repo.ReadText(stub)
		target = strings.TrimSuffix(text, "\n")
		if target == "" || strings.ContainsAny(target, " \t\n@#*[`<") {
			break
		}
		if dir, err := repo.Resolve(path.Dir(stub)); err == nil && (stub != name || strings.HasPrefix(path.Ext(target), ".md") || repo.Exists(path.Join(dir, target))) {
			return stub, target
		}
		break
	}
	return "", ""
}

// readThrough reads the text that a host file stands for.
func readThrough(repo *artefacts.Repo, name string) (string, error) {
	real, err := realPath(repo, name)
	if err != nil {
		return "", err
	}
	return repo.ReadText(real)
}

// listFiles returns the files at any depth in dir, through links. Hidden files are editors' own.
func listFiles(repo *artefacts.Repo, dir string, above ...string) ([]string, error) {
	real, err := realPath(repo, dir)
	if err != nil || slices.Contains(above, real) || len(above) > maxLinks {
		return nil, err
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
