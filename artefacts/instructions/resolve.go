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
		if !mayBeTarget(target) {
			break
		}
		if dir, err := repo.Resolve(path.Dir(stub)); err == nil && (stub != name || strings.HasPrefix(path.Ext(target), ".md") || repo.Exists(path.Join(dir, target))) {
			return stub, target
		}
		break
	}
	return "", ""
}

func mayBeTarget(text string) bool { return text != "" && !strings.ContainsAny(text, " \t\n@#*[`<\"") }

// RealPath returns the file that name stands for. It lists each folder once, and
// so knows a file that is neither link nor stub without following its path again.
func (r *Reader) RealPath(name string) (string, error) {
	if dir := path.Dir(name); !r.few && !r.folders[dir] && dir != "." {
		r.folders[dir] = true
		r.list(dir)
	}
	if r.small[name] {
		text, _ := r.repo.ReadText(name)
		r.small[name], r.plain[name] = false, !mayBeTarget(strings.TrimSuffix(text, "\n"))
	}
	if r.plain[name] {
		return name, nil
	}
	return RealPath(r.repo, name)
}

// SameFile reports whether two names stand for one file.
func (r *Reader) SameFile(a, b string) bool {
	realA, err := r.RealPath(a)
	realB, _ := r.RealPath(b)
	return err == nil && realA == realB
}

// list passes over any fault, which RealPath then reports.
func (r *Reader) list(dir string) {
	if real, err := r.RealPath(dir); err != nil || real != dir { // a link may lead to some of a folder's files and not to others
		return
	}
	entries, _ := r.repo.ReadDir(dir)
	for _, e := range entries {
		name := path.Join(dir, e.Name())
		switch info, err := e.Info(); {
		case err != nil:
		case info.IsDir(), info.Mode().IsRegular() && info.Size() > maxStubSize:
			r.plain[name] = true
		case info.Mode().IsRegular():
			r.small[name] = true
		}
	}
}
