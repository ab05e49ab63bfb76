package artefacts

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// ReadUpTo returns the start of a file that the user named, which may be a pipe or lie anywhere.
func ReadUpTo(name string, limit int64) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// A NotInRepoError says that a name which the user gave leads to nothing in the repository.
type NotInRepoError string

func (e NotInRepoError) Error() string { return string(e) }

// PathsOf turns names from the working directory into paths from the root.
// A link stands for both itself and its target, as a finding may be under either name.
func (r *Repo) PathsOf(names []string) (paths []string, err error) {
	root, err := filepath.EvalSymlinks(r.Dir())
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		abs, err := filepath.Abs(name)
		if err == nil {
			_, err = os.Lstat(abs)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil, NotInRepoError(fmt.Sprintf("%s does not exist; name a file or folder, from the working directory", name))
		} else if err != nil {
			return nil, err
		}
		parent, _ := filepath.EvalSymlinks(filepath.Dir(abs))
		target, _ := filepath.EvalSymlinks(abs)
		before := len(paths)
		for _, place := range slices.Compact([]string{filepath.Join(parent, filepath.Base(abs)), target}) {
			if rel, err := filepath.Rel(root, place); err == nil && filepath.IsLocal(rel) {
				paths = append(paths, filepath.ToSlash(rel))
			}
		}
		if len(paths) == before {
			return nil, NotInRepoError(fmt.Sprintf("%s lies outside the repository at %s; to check another, pass --repo-root DIR", name, r.Dir()))
		}
	}
	return paths, nil
}

// PathOf turns a name from the working directory into a path from the root. It need not exist yet.
func (r *Repo) PathOf(name string) (string, error) {
	if _, err := os.Lstat(name); err != nil && filepath.Dir(name) != name {
		dir, err := r.PathOf(filepath.Dir(name))
		return path.Join(dir, filepath.Base(name)), err
	}
	paths, err := r.PathsOf([]string{name})
	if err != nil {
		return "", err
	}
	return paths[0], nil
}
