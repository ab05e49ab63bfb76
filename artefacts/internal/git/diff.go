package git

import "cmp"

// A Change is a path that differs between two trees. Old is zero if it was added, and New is zero if it was deleted.
type Change struct{ Old, New Entry }

// Added reports whether there was no such path before.
func (c Change) Added() bool { return c.Old.Path == "" }

// Deleted reports whether the path is gone, and not known to be renamed.
func (c Change) Deleted() bool { return c.New.Path == "" }

// Renamed reports whether Old became New under another path.
func (c Change) Renamed() bool { return !c.Added() && !c.Deleted() && c.Old.Path != c.New.Path }

// Path returns the path after the change, or the one that was deleted.
func (c Change) Path() string { return cmp.Or(c.New.Path, c.Old.Path) }

// under puts a folder's path, with its slash, before the names.
func (c Change) under(dir string) Change {
	if !c.Added() {
		c.Old.Path = dir + c.Old.Path
	}
	if !c.Deleted() {
		c.New.Path = dir + c.New.Path
	}
	return c
}

// Diff returns the files, links and submodules that differ, sorted by path. It reads no file and no folder that is
// the same in both. A rename is a deletion and an addition, until [Repo.Renames] pairs them.
func (r *Repo) Diff(before, after Tree) ([]Change, error) {
	return r.appendChanges(nil, treePair{before.id, after.id}, "", r.newBudget())
}

// A treePair is two states of a folder; the id is empty where it did not exist.
type treePair struct{ before, after ID }

func (r *Repo) appendChanges(all []Change, trees treePair, dir string, b *budget) ([]Change, error) {
	changes, err := r.compare(trees)
	if err != nil {
		return nil, err
	}
	for _, c := range changes {
		c = c.under(dir)
		if err := b.list(len(c.Path())); err != nil {
			return nil, err
		}
		if c.Old.Mode != Folder && c.New.Mode != Folder {
			all = append(all, c)
		} else if all, err = r.appendChanges(all, treePair{c.Old.ID, c.New.ID}, c.Path()+"/", b); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// compare returns the names that differ directly in a folder. A file that became a folder is two changes.
// The result is far smaller than the trees, so a second walk of history finds it all in the cache.
func (r *Repo) compare(trees treePair) ([]Change, error) {
	if trees.before == trees.after {
		return nil, nil
	}
	changes, ok := r.compared.get(trees)
	if ok {
		return changes, nil
	}
	after, errAfter := r.listing(trees.after)
	before, errBefore := r.listing(trees.before)
	if err := cmp.Or(errAfter, errBefore); err != nil {
		return nil, err
	}
	r.objects.work.Add(int64(len(before) + len(after)))
	for len(before)+len(after) > 0 {
		var order int
		switch {
		case len(before) == 0:
			order = 1
		case len(after) == 0:
			order = -1
		case before[0] == after[0]:
			before, after = before[1:], after[1:]
			continue
		default:
			order = treeOrder(before[0], after[0])
		}
		var c Change
		if order <= 0 {
			c.Old, before = before[0].entry(), before[1:]
		}
		if order >= 0 {
			c.New, after = after[0].entry(), after[1:]
		}
		changes = append(changes, c)
	}
	r.compared.put(trees, changes, 2*entryBytes*len(changes))
	return changes, nil
}
