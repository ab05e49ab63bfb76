package instructions

import (
	"io/fs"
	"path"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

const (
	maxStubSize = 255 // a longer file is not a link that git checked out as text
	maxLinks    = 16  // stubs followed for one path; it ends loops
)

// RealPath returns the file that name stands for. Besides symlinks it follows
// stubs: where it cannot make a link, git writes a file holding the target's name.
func RealPath(repo *artefacts.Repo, name string) (string, error) {
	real, stubs := name, []string{}
	for range maxLinks {
		stub, target := firstStub(repo, real)
		if stub == "" {
			return resolveAfter(repo, name, real, stubs)
		}
		stubs = append(stubs, stub)
		real = path.Join(path.Dir(stub), target, real[len(stub):])
		if path.IsAbs(target) || !fs.ValidPath(real) {
			return "", &artefacts.Error{Path: name, Cause: "it is a link to " + target + ", outside the repository", Remedy: "replace the link with a file"}
		}
	}
	return "", &artefacts.Error{Path: name, Cause: "its links go round in a loop", Remedy: "replace one of them with a file"}
}

// resolveAfter resolves the path that name's stubs led to. They may lead only where a link may.
func resolveAfter(repo *artefacts.Repo, name, target string, stubs []string) (string, error) {
	real, err := repo.Resolve(target)
	if err == nil {
		err = repo.CheckLinks(name, real, stubs...)
	}
	if err != nil {
		return "", err
	}
	return real, nil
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
		if target == "" || strings.ContainsAny(target, " \t\n@#*[`<\"") {
			break
		}
		if dir, err := repo.Resolve(path.Dir(stub)); err == nil && (stub != name || strings.HasPrefix(path.Ext(target), ".md") || repo.Exists(path.Join(dir, target))) {
			return stub, target
		}
		break
	}
	return "", ""
}

// ReadText reads the text that a host file stands for.
func ReadText(repo *artefacts.Repo, name string) (string, error) {
	real, err := RealPath(repo, name)
	if err != nil {
		return "", err
	}
	return repo.ReadText(real)
}

// A Resolver is RealPath for many files in few folders. It lists each folder once, and
// so knows a file that is neither link nor stub without following its path again.
type Resolver struct {
	repo    *artefacts.Repo
	folders map[string]bool   // those listed so far
	plain   map[string]string // the real paths of their ordinary files
}

// NewResolver returns a Resolver that has listed nothing yet.
func NewResolver(repo *artefacts.Repo) *Resolver {
	return &Resolver{repo, map[string]bool{}, map[string]string{}}
}

// RealPath returns the file that name stands for.
func (r *Resolver) RealPath(name string) (string, error) {
	if dir := path.Dir(name); !r.folders[dir] && dir != "." {
		r.folders[dir] = true
		r.list(dir)
	}
	if real, ok := r.plain[name]; ok {
		return real, nil
	}
	return RealPath(r.repo, name)
}

// list passes over any fault, which RealPath then reports.
func (r *Resolver) list(dir string) {
	real, err := RealPath(r.repo, dir)
	if err != nil {
		return
	}
	entries, _ := r.repo.ReadDir(real)
	for _, e := range entries {
		if info, err := e.Info(); err == nil && info.Mode().IsRegular() && info.Size() > maxStubSize {
			r.plain[path.Join(dir, e.Name())] = path.Join(real, e.Name())
		}
	}
}
