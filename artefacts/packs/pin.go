package packs

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

// PinFile is in each pack's folder.
const PinFile = "pack.json"

// A Pin says exactly what was copied.
type Pin struct {
	Format     int               `json:"format"`
	Commit     string            `json:"commit,omitempty"` // of the clone that had these files
	Digest     string            `json:"digest"`           // of the two fields below
	Files      map[string]string `json:"files"`            // the digest of each
	Executable []string          `json:"executable,omitempty"`
}

func (pin Pin) digest() string {
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(pin.Files)) {
		fmt.Fprintf(&lines, "%s %s\n", pin.Files[name], name)
	}
	return artefacts.Digest(lines.String() + strings.Join(pin.Executable, "\n"))
}

// DigestOf is the same for a file however git or an editor has converted it.
func DigestOf(content []byte) string {
	if text, err := artefacts.Decode("", content); err == nil {
		return artefacts.Digest(text)
	}
	return artefacts.Digest(string(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))))
}

func (p *Pack) readPin(repo *artefacts.Repo) (Pin, error) {
	var pin Pin
	if err := repo.ReadJSON(p.Path(PinFile), p.remedy(), &pin); err != nil {
		return Pin{}, err
	}
	outside := func(name string) bool { return !fs.ValidPath(name) }
	if pin.Digest != pin.digest() || slices.ContainsFunc(slices.Collect(maps.Keys(pin.Files)), outside) {
		return Pin{}, p.edited(PinFile, "changed")
	}
	return pin, nil
}

func (p *Pack) remedy() string {
	return fmt.Sprintf(`make the change where the pack comes from, and undo it here with git or "cortexbuild pack update %s --force"`, p.Name)
}

func (p *Pack) edited(inside, how string) error {
	return &artefacts.Error{Path: p.Path(inside), Cause: fmt.Sprintf("it was %s by hand, but the pack %s is read-only here", how, p.Name), Remedy: p.remedy()}
}

// Verify fails if any pack is not as it was copied.
func Verify(repo *artefacts.Repo) error {
	entries, _ := repo.ReadDir(Dir) // All reports any fault
	var errs []error
	for _, e := range entries {
		p, err := Get(repo, e.Name())
		switch {
		case err == nil:
			errs = append(errs, p.Verify(repo))
		case !errors.Is(err, fs.ErrNotExist):
			errs = append(errs, err)
		case len(p.OnDisk(repo)) > 0:
			errs = append(errs, &artefacts.Error{Path: p.Path(PinFile), Cause: "it is missing, so its folder is no pack",
				Remedy: `restore it, or move the folder out and use "cortexbuild pack add"`})
		}
	}
	return joinFaults(repo, errs)
}

// joinFaults blames no person for a pack that a command has only half written.
func joinFaults(repo *artefacts.Repo, errs []error) error {
	err := errors.Join(errs...)
	if err != nil && repo.Unfinished() {
		return &artefacts.Error{Path: Dir, Cause: "a command is changing it, or was stopped part-way", Remedy: `run "cortexbuild render", which finishes the change`}
	}
	return err
}

// Verify names each file of the pack that was changed, deleted or added.
func (p *Pack) Verify(repo *artefacts.Repo) error {
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(p.Files)) {
		content, err := repo.ReadFile(p.Path(name))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			errs = append(errs, p.edited(name, "deleted, or left out of a commit,"))
		case err != nil:
			errs = append(errs, err)
		case DigestOf(content) != p.Files[name]:
			errs = append(errs, p.edited(name, "changed"))
		}
	}
	for _, name := range p.OnDisk(repo) {
		if p.Files[name] == "" && !repo.Ignored(p.Path(name), false) {
			errs = append(errs, p.edited(name, "added"))
		}
	}
	return joinFaults(repo, errs)
}

// OnDisk returns the files that are in the pack's folder now, its pin aside.
func (p *Pack) OnDisk(repo *artefacts.Repo) (files []string) {
	for dirs := []string{"."}; len(dirs) > 0; dirs = dirs[1:] {
		entries, _ := repo.ReadDir(p.Path(dirs[0])) // reading a pinned file reports any fault
		for _, e := range entries {
			if name := path.Join(dirs[0], e.Name()); e.IsDir() {
				dirs = append(dirs, name)
			} else if name != PinFile && !isLitter(e.Name()) {
				files = append(files, name)
			}
		}
	}
	return files
}

// isLitter reports whether a name is that of a file that git or a desktop keeps for itself.
func isLitter(name string) bool {
	return strings.HasPrefix(name, ".git") || strings.HasPrefix(name, "._") || name == ".DS_Store"
}
