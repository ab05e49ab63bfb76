// Package packs keeps copies of an organisation's rules, personas, skills and
// servers, each pinned to what was copied. Package rules renders them.
//
//	packs.go   reads the packs that a repository has; begin at All
//	pin.go     says what a pack holds, and finds edits
//	take.go    reads the folder that a pack comes from
//	review.go  says what a change of pack would have a host run
package packs

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// Dir holds a folder for each pack.
const Dir = artefacts.Dir + "/packs"

// The kinds of item, each named after the folder that a pack keeps it in.
const (
	Rules    = "rules"
	Personas = "personas"
	Skills   = "skills"
	Servers  = "mcp"
)

// serversFile lists a pack's servers.
const serversFile = Servers + "/servers.json"

var validName = lazy.Compile(`^[a-z0-9][a-z0-9._-]{0,63}$`)

// A Pack is one folder in Dir, and what the repository chose of it.
type Pack struct {
	Name string
	Pin
	artefacts.PackConfig
}

// All returns a repository's packs, by name. Its error names each that cannot be read; the others are still returned.
func All(repo *artefacts.Repo) ([]*Pack, error) {
	entries, err := repo.ReadDir(Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	errs := []error{err}
	var all []*Pack
	for _, e := range entries {
		if p, err := Get(repo, e.Name()); err == nil {
			all = append(all, p)
		} else if !errors.Is(err, fs.ErrNotExist) { // Verify reports a folder with no pin
			errs = append(errs, err)
		}
	}
	return all, errors.Join(errs...)
}

// Get returns one pack. With an error it has only its name; if there is no such pack, that is fs.ErrNotExist.
func Get(repo *artefacts.Repo, name string) (*Pack, error) {
	p := &Pack{Name: name}
	if !validName.MatchString(name) {
		return p, fs.ErrNotExist
	}
	config, err := repo.Config()
	if err != nil {
		return p, err
	}
	pin, err := p.readPin(repo)
	p.Pin, p.PackConfig = pin, config.Packs[name]
	return p, err
}

// CheckName returns why a pack cannot have a name, or nil.
func CheckName(name string) error {
	if !validName.MatchString(name) || strings.HasSuffix(name, ".") {
		return errors.New("a pack's name is up to 64 small letters, digits, dots, hyphens and underscores; give one with --name")
	}
	return nil
}

// Of returns the pack that holds a file, and the file's path in it; "" for any other file.
func Of(file string) (pack, inside string) {
	if rest, ok := strings.CutPrefix(file, Dir+"/"); ok {
		pack, inside, _ = strings.Cut(rest, "/")
	}
	return pack, inside
}

// AsOwn returns the path that a pack's file would have among the repository's own sources. Any other path stays as it is.
func AsOwn(file string) string {
	if pack, inside := Of(file); pack != "" {
		return artefacts.Dir + "/" + inside
	}
	return file
}

// Path returns the path from the root of something in the pack.
func (p *Pack) Path(inside string) string { return path.Join(Dir, p.Name, inside) }

// Paths returns, from the root, the pinned files of one kind.
func (p *Pack) Paths(kind string) (files []string) {
	for _, name := range slices.Sorted(maps.Keys(p.Files)) {
		if strings.HasPrefix(name, kind+"/") {
			files = append(files, p.Path(name))
		}
	}
	return files
}

// WhyLeftOut says why the config keeps an item from being rendered; "" if it does not.
// An item that starts programs is rendered only once the config names it.
func (p *Pack) WhyLeftOut(kind, name string, startsPrograms bool) string {
	names := func(entry string) bool { return Names(entry, kind, name) }
	switch {
	case slices.ContainsFunc(p.Exclude, names):
		return "excluded in " + artefacts.ConfigPath
	case startsPrograms && !slices.ContainsFunc(p.Servers, names):
		return `not named under "servers" in ` + artefacts.ConfigPath
	}
	return ""
}

// Names reports whether an entry of the config, NAME or KIND/NAME, means an item.
func Names(entry, kind, name string) bool {
	entry = strings.TrimSuffix(entry, ".md")
	return strings.EqualFold(entry, name) || strings.EqualFold(entry, kind+"/"+name)
}
