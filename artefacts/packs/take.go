package packs

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
)

// The size of one pack. Both are known before any file is read.
const (
	maxPackEntries = 2000     // files and folders
	maxPackBytes   = 16 << 20 // one write must hold it, with what it replaces
)

// An Offer is what a folder has for a pack.
type Offer struct {
	Pin
	Contents map[string][]byte // by path in the pack
	Warnings []string
}

// A taker lists the files to take from a folder, and reads nothing outside it.
type taker struct {
	*Offer
	from           *artefacts.Repo
	reals          map[string]string // each file, behind any link
	entries, bytes int64
}

// Take reads the rules, personas, skills and servers in a folder.
func Take(dir string) (*Offer, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, &artefacts.Error{Path: dir, Cause: "it is not a folder", Remedy: "give a checkout of the pack's repository, or an archive that is unpacked"}
	}
	from, err := artefacts.Open(dir)
	if err != nil {
		return nil, err
	}
	defer from.Close()
	t := &taker{Offer: &Offer{Pin: Pin{Format: 1, Files: map[string]string{}}, Contents: map[string][]byte{}}, from: from, reals: map[string]string{}}
	if err := t.take(); err != nil {
		return nil, fmt.Errorf("in %s, %w", dir, err)
	}
	return t.Offer, nil
}

// templateSuffixes mark an env file that has only placeholders.
var templateSuffixes = []string{".example", ".sample", ".template"}

// roots are all that is looked at.
var roots = []string{Rules, Personas, Skills, serversFile}

func (t *taker) take() error {
	for _, root := range roots {
		// To go on would take the items that are absent out of the pack.
		if t.from.NotCheckedOut(root) {
			return &artefacts.Error{Path: root, Cause: "it is not checked out in full", Remedy: `add it with "git sparse-checkout add"`}
		}
		if err := t.visit(root, nil); err != nil {
			return err
		}
	}
	if len(t.reals) == 0 {
		return errors.New("nothing is a part of a pack, which has rules/NAME.md, personas/NAME.md, skills/NAME/SKILL.md or " + serversFile)
	}
	for _, name := range slices.Sorted(maps.Keys(t.reals)) {
		content, err := t.from.ReadFile(t.reals[name])
		if err != nil {
			return err
		}
		t.Contents[name], t.Files[name] = append([]byte{}, content...), DigestOf(content)
		if t.from.ModeOf(t.reals[name]) == artefacts.Mode(true) && strings.HasPrefix(name, Skills+"/") {
			t.Executable = append(t.Executable, name)
		}
	}
	t.Digest = t.digest()
	return t.findCommit()
}

// visit notes the files to take at or below name. above is the real folders that lead to it.
func (t *taker) visit(name string, above []string) error {
	if t.entries++; t.entries > maxPackEntries {
		return tooLarge(name, fmt.Sprint(maxPackEntries, " files and folders"))
	}
	if t.from.EmptySubmodule(name) != "" {
		return &artefacts.Error{Path: name, Cause: "it is a submodule that is not checked out", Remedy: `run "git submodule update --init"`}
	}
	real, err := t.from.Resolve(name)
	if err != nil {
		t.skip(name, "it is a link to something outside the folder, or that git ignores")
		return nil
	}
	info, err := t.from.Stat(real)
	switch {
	case errors.Is(err, fs.ErrNotExist) && real == name:
	case err != nil:
		return err
	case t.from.Ignored(name, info.IsDir()):
	case info.IsDir():
		return t.enter(name, real, above)
	case filekind.IsPrivate(real) && !slices.Contains(templateSuffixes, path.Ext(real)):
		t.skip(name, "such a file holds keys or passwords")
	case !t.belongs(name):
		if !isReadme(name) {
			t.skip(name, "it is no rule or persona, and no part of a skill")
		}
	case !info.Mode().IsRegular() || artefacts.Printable(name) != name || strings.Contains(name, `\`):
		t.skip(name, "git cannot bring such a file to every system")
	default:
		t.reals[name], t.bytes = real, t.bytes+info.Size()
	}
	if t.bytes > maxPackBytes {
		return tooLarge(name, fmt.Sprint(maxPackBytes>>20, " MiB"))
	}
	return nil
}

func (t *taker) enter(name, real string, above []string) error {
	holdsItself := real == "." || slices.Contains(above, real)
	if holdsItself {
		t.skip(name, "it is a link to a folder that holds it")
		return nil
	}
	entries, err := t.from.ReadDir(real)
	for _, e := range entries {
		hidden := isLitter(e.Name()) || strings.HasPrefix(e.Name(), ".") && !t.inSkill(name)
		if err == nil && !hidden {
			err = t.visit(name+"/"+e.Name(), append(above, real))
		}
	}
	return err
}

// belongs reports whether a file is a rule, a persona, a part of a skill or the list of servers.
func (t *taker) belongs(name string) bool {
	if strings.HasPrefix(name, Skills+"/") {
		return t.inSkill(path.Dir(name))
	}
	return name == serversFile || strings.EqualFold(path.Ext(name), ".md") && !isReadme(name)
}

func (t *taker) inSkill(dir string) bool {
	for ; strings.HasPrefix(dir, Skills+"/"); dir = path.Dir(dir) {
		if t.from.Exists(dir + "/SKILL.md") {
			return true
		}
	}
	return false
}

func isReadme(name string) bool {
	return strings.HasPrefix(strings.ToUpper(path.Base(name)), "README.")
}

func (t *taker) skip(name, why string) {
	t.Warnings = append(t.Warnings, name+" is not taken, as "+why)
}

func tooLarge(name, limit string) error {
	return &artefacts.Error{Path: name, Cause: "with it, the pack has more than " + limit, Remedy: "move what agents do not need elsewhere, or make two packs"}
}

// findCommit pins the clone's commit, if that has exactly these files.
func (t *taker) findCommit() error {
	clone, index, err := t.from.Git()
	if clone == nil {
		return err
	}
	defer clone.Close()
	if len(index) == 0 { // the folder only lies in a clone
		return nil
	}
	// With no commit yet, or one that cannot be read, every file differs.
	head, _ := clone.Resolve("HEAD")
	tree, _ := clone.Tree(head)
	var differing []string
	for name, real := range t.reals {
		e, _, _ := tree.Find(real)
		if committed, err := clone.Blob(e.ID); err != nil || DigestOf(committed) != t.Files[name] {
			differing = append(differing, name)
		}
	}
	for _, root := range roots {
		committed, _ := tree.Files(root)
		for _, e := range committed {
			if _, err := t.from.Lstat(e.Path); err != nil {
				differing = append(differing, e.Path)
			}
		}
	}
	if len(differing) > 0 {
		t.Warnings = append(t.Warnings, slices.Min(differing)+" differs from the clone's last commit, so the pack is pinned by its digest alone")
	} else {
		t.Commit = head.String()
	}
	return nil
}
