package rules

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/packs"
)

// packOriginsDir says which folder this clone took each pack from. Another clone would have it elsewhere.
const packOriginsDir = artefacts.LocalDir + "/packs"

type packOrigin struct {
	Format int    `json:"format"`
	From   string `json:"from"`
}

func packOriginPath(name string) string { return packOriginsDir + "/" + name + ".json" }

// PackState is a pack, and what the repository makes of it.
type PackState struct {
	Name   string     `json:"name"`
	Commit string     `json:"commit,omitempty"`
	Digest string     `json:"digest"`
	Edited bool       `json:"edited"`
	Items  []PackItem `json:"items"`
}

// A PackChange is a Job that writes only one pack. Its steps begin with the files in Runs.
type PackChange struct {
	*Job
	Pack PackState `json:"pack"` // as the job leaves it
	Runs []string  `json:"runs"` // the new and changed files that a host would run, or take commands from
	// Servers are those that are new or changed, whether or not the config names them.
	Servers []PackItem `json:"servers"`
}

// ListPacks returns the state of every pack.
func ListPacks(repo *artefacts.Repo) ([]PackState, error) {
	all, err := packs.All(repo)
	states, v := []PackState{}, newView(repo)
	for _, p := range all {
		state, fault := v.packState(p)
		states, err = append(states, state), errors.Join(err, fault)
	}
	return states, err
}

func (v *view) packState(p *packs.Pack) (PackState, error) {
	items, err := v.packItems(p, packKinds...)
	return PackState{p.Name, p.Commit, p.Digest, p.Verify(v.repo) != nil, append([]PackItem{}, items...)}, err
}

// AddPack plans to copy a folder's items into a new pack, which by default takes the folder's name.
func AddPack(repo *artefacts.Repo, dir, name string) (*PackChange, error) {
	if name == "" {
		abs, _ := filepath.Abs(dir) // Take reports a folder that cannot be found
		if filepath.Base(abs) == artefacts.Dir {
			abs = filepath.Dir(abs)
		}
		name = slug(filepath.Base(abs))
	}
	if err := packs.CheckName(name); err != nil {
		return nil, err
	}
	p, err := packs.Get(repo, name)
	switch {
	case err == nil || len(p.OnDisk(repo)) > 0:
		return nil, fmt.Errorf(`%s is there already; run "cortexbuild pack update %s", or give another --name`, p.Path(""), name)
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	}
	return copyPack(repo, p, dir)
}

// UpdatePack plans to make a pack what a folder has now; by default, the one that this clone last took it from.
// Unless force is set, it refuses to replace an edit.
func UpdatePack(repo *artefacts.Repo, name, dir string, force bool) (*PackChange, error) {
	p, edits, err := findPack(repo, name)
	if err != nil {
		return nil, err
	}
	if edits != nil && !force {
		return nil, errors.Join(artefacts.Lines("nothing was changed:"), edits)
	}
	var origin packOrigin
	_ = repo.ReadJSON(packOriginPath(name), "", &origin) // one that cannot be read is as good as none
	if dir = cmp.Or(dir, origin.From); dir == "" {
		return nil, fmt.Errorf("this clone has not taken the pack %s from any folder; give one with --from", name)
	}
	return copyPack(repo, p, dir)
}

// RemovePack plans to delete a pack.
func RemovePack(repo *artefacts.Repo, name string) (*Job, error) {
	p, _, err := findPack(repo, name)
	if err != nil {
		return nil, err
	}
	job := newJob()
	for _, file := range append(p.OnDisk(repo), packs.PinFile) {
		if err := job.putInPack(repo, p, file, nil, 0); err != nil {
			return nil, err
		}
	}
	job.changes = append(job.changes, artefacts.Change{Path: packOriginPath(name), Remove: true})
	return job, nil
}

// findPack returns a pack, even one that was damaged by hand, and that damage.
func findPack(repo *artefacts.Repo, name string) (p *packs.Pack, edits, err error) {
	if _, err := repo.Config(); err != nil {
		return nil, nil, err
	}
	p, edits = packs.Get(repo, name)
	switch {
	case errors.Is(edits, artefacts.ErrNewerFormat):
		return nil, nil, edits
	case packs.CheckName(name) != nil || !repo.Exists(p.Path("")):
		return nil, nil, fmt.Errorf(`there is no pack %q; "cortexbuild pack list" shows those that there are`, name)
	case edits == nil:
		edits = p.Verify(repo)
	}
	return p, edits, nil
}

// copyPack plans to replace a pack's files, and fails if the repository could not be rendered with the new ones.
func copyPack(repo *artefacts.Repo, p *packs.Pack, dir string) (*PackChange, error) {
	offer, err := packs.Take(dir)
	if err != nil {
		return nil, err
	}
	c := &PackChange{Job: newJob(), Runs: []string{}}
	old, _ := newView(repo).packItems(p, packs.Servers) // if they cannot be read, each is new
	c.Warnings = append(c.Warnings, offer.Warnings...)
	names := union(slices.Collect(maps.Keys(offer.Files)), p.OnDisk(repo))
	for _, runs := range []bool{true, false} {
		for _, name := range names {
			if offer.Runs(name) == runs {
				err = cmp.Or(err, c.offerFile(repo, p, offer, name))
			}
		}
		if runs {
			c.Runs = append(c.Runs, c.paths()...)
		}
	}
	if err != nil {
		return nil, err
	}
	if offer.Digest != p.Digest { // a later commit with the same files is no update
		files := c.paths()
		if err := c.putInPack(repo, p, packs.PinFile, artefacts.EncodeJSON(offer.Pin), 0); err != nil {
			return nil, err
		}
		c.lastChange().Needs, p.Pin = files, offer.Pin
	}
	after := repo.With(c.changes)
	_, err = readPlan(after)
	if err = cmp.Or(err, c.checkCase(repo)); err != nil {
		return nil, errors.Join(artefacts.Lines("nothing was changed, because the result could not be rendered:"), err)
	}
	c.warnOfIgnored(repo)
	abs, _ := filepath.Abs(dir) // Take has opened it
	c.changes = append(c.changes, artefacts.Change{Path: packOriginPath(p.Name), Data: artefacts.EncodeJSON(packOrigin{1, abs})})
	if p, err = packs.Get(after, p.Name); err == nil {
		c.Pack, err = newView(after).packState(p)
	}
	c.Servers = slices.DeleteFunc(slices.Clone(c.Pack.Items), func(item PackItem) bool {
		return item.Entry == "" || slices.ContainsFunc(old, func(was PackItem) bool { return was.Name == item.Name && was.Entry == item.Entry })
	})
	return c, err
}

// offerFile plans to make one file of a pack what the offer has, unless it is that already.
func (j *Job) offerFile(repo *artefacts.Repo, p *packs.Pack, offer *packs.Offer, name string) error {
	content, executable := offer.Contents[name], slices.Contains(offer.Executable, name)
	old, err := repo.ReadFile(p.Path(name))
	unchanged := err == nil && packs.DigestOf(old) == offer.Files[name] && executable == slices.Contains(p.Executable, name)
	litter := content == nil && p.Files[name] == "" && repo.Ignored(p.Path(name), false)
	if unchanged || litter {
		return nil
	}
	return j.putInPack(repo, p, name, content, artefacts.Mode(executable))
}

// putInPack plans to write or remove a pack's file, with a backup of any that is not as it was pinned.
func (j *Job) putInPack(repo *artefacts.Repo, p *packs.Pack, name string, content []byte, mode fs.FileMode) error {
	file := p.Path(name)
	if real, err := repo.Resolve(file); err != nil || !strings.HasSuffix(real, strings.TrimPrefix(file, artefacts.Dir)) {
		return &artefacts.Error{Path: file, Cause: "it leads through a link, and a pack holds only copies", Remedy: "remove the link"}
	}
	old, err := repo.ReadIfPresent(file)
	if err != nil || old == nil && content == nil {
		return err
	}
	j.put(file, old, content, old != nil && name != packs.PinFile && packs.DigestOf(old) != p.Files[name])
	j.lastChange().Mode = mode
	return nil
}
