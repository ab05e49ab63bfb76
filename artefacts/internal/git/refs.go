package git

import (
	"errors"
	"maps"
	"slices"
	"strings"
)

// maxIndirections bounds symbolic refs that name each other, and tags of tags.
const maxIndirections = 16

const branchPrefix = "refs/heads/"

// A ref holds an id, or another ref's name; neither if it does not exist.
type ref struct {
	id     ID
	target string
}

// refs looks up refs for one call, and reads each of their large files only once.
type refs struct {
	*Repo
	tables map[string]string
}

func (r *Repo) refs() refs { return refs{r, map[string]string{}} }

func (r refs) table(d folder, name string) (string, error) {
	data, ok := r.tables[d.join(name)]
	if ok {
		return data, nil
	}
	data, _, err := d.read(name, maxTableBytes)
	if err == nil {
		r.tables[d.join(name)] = data
	}
	return data, err
}

// validRefName keeps other files of git's folder from being read as refs.
func validRefName(name string) bool {
	if !strings.HasPrefix(name, "refs/") {
		return strings.HasSuffix(name, "HEAD") && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
	}
	hidden := strings.Contains(name, "/.") || strings.HasSuffix(name, ".lock")
	return validPath(name) && !hidden && !strings.ContainsAny(name, "\x00\n\r\t :?*[\\")
}

// worktreeRefs are the refs of which each work tree has its own, besides those outside refs/.
var worktreeRefs = []string{"refs/bisect/", "refs/worktree/", "refs/rewritten/"}

func (r *Repo) usesReftables() bool { return r.format.last("extensions.refstorage") == "reftable" }

func (r refs) read(name string) (ref, error) {
	if !validRefName(name) {
		return ref{}, nil
	}
	home := r.common
	if !strings.HasPrefix(name, "refs/") || slices.ContainsFunc(worktreeRefs, func(p string) bool { return strings.HasPrefix(name, p) }) {
		home = r.admin
	}
	alwaysFile := name == "FETCH_HEAD" || name == "MERGE_HEAD"
	if r.usesReftables() && !alwaysFile {
		var found ref
		err := r.eachInReftables(home, func(key []byte, value ref) {
			if string(key) == name {
				found = value
			}
		})
		if err != nil {
			return ref{}, err
		}
		return found, nil
	}
	text, _, err := home.read(name, maxTextBytes)
	if absent(err) || errors.Is(err, errNotRegular) {
		return r.packed(name)
	}
	if err != nil {
		return ref{}, err
	}
	if target, ok := strings.CutPrefix(text, "ref:"); ok {
		return ref{target: strings.TrimSpace(target)}, nil
	}
	// FETCH_HEAD has more after the id.
	return r.direct(name, text[:min(len(text), 2*r.idSize)])
}

func (r refs) direct(name, digits string) (ref, error) {
	id, ok := parseID(digits, r.idSize)
	if !ok {
		return ref{}, damaged("ref " + name)
	}
	return ref{id: id}, nil
}

func (r refs) packed(name string) (ref, error) {
	text, err := r.table(r.common, "packed-refs")
	if absent(err) {
		return ref{}, nil
	}
	before, _, found := strings.Cut(text, " "+name+"\n")
	if !found {
		return ref{}, err
	}
	return r.direct(name, before[strings.LastIndexByte(before, '\n')+1:])
}

// follow returns the id that a ref leads to, or "" if it does not exist.
func (r refs) follow(name string) (ID, error) {
	for range maxIndirections {
		found, err := r.read(name)
		if found.target == "" {
			return found.id, err
		}
		name = found.target
	}
	return "", damaged("ref " + name)
}

// branch returns the name of the branch that is checked out, or "".
func (r refs) branch() string {
	head, _ := r.read("HEAD")
	if name, ok := strings.CutPrefix(head.target, branchPrefix); ok {
		return name
	}
	return ""
}

// Branches returns the commits at the tips of the local branches, sorted, each once.
func (r *Repo) Branches() ([]ID, error) {
	refs, tips := r.refs(), map[string]ID{}
	var err error
	if r.usesReftables() {
		err = refs.eachInReftables(r.common, func(name []byte, value ref) {
			if strings.HasPrefix(string(name), branchPrefix) {
				tips[string(name)] = value.id
			}
		})
	} else {
		err = errors.Join(refs.packedBranches(tips), refs.looseBranches(tips, branchPrefix))
	}
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(tips, func(_ string, id ID) bool { return id == "" })
	return slices.Compact(slices.Sorted(maps.Values(tips))), nil
}

func (r refs) packedBranches(tips map[string]ID) error {
	text, err := r.common.text("packed-refs", maxTableBytes)
	for line := range strings.Lines(text) {
		if digits, name, _ := strings.Cut(strings.TrimSpace(line), " "); strings.HasPrefix(name, branchPrefix) {
			tip, err := r.direct(name, digits)
			if err != nil {
				return err
			}
			tips[name] = tip.id
		}
	}
	return err
}

func (r refs) looseBranches(tips map[string]ID, dir string) error {
	r.common.watch(r.common.join(dir))
	entries, err := r.common.list(dir)
	for _, entry := range entries {
		name := dir + entry.Name()
		if entry.IsDir() {
			err = r.looseBranches(tips, name+"/")
		} else {
			tips[name], err = r.follow(name)
		}
		if err != nil {
			break
		}
	}
	return err
}
