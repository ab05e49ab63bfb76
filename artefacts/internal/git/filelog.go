package git

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// An Edit is what one commit did to a path. For a merge, Old is the first parent's.
type Edit struct {
	Commit Commit
	Change
}

// FileLog yields the commits that changed a file or folder, newest first. The path need not exist in from.
// A file is followed back through renames, and if it was renamed away, that edit has its new name.
//
// As in git log, a merge that took the path whole from one parent is passed over, and so are its other parents.
// If edits or renames may be missing, the last thing yielded is an error, such as ErrShallow or ErrPartial.
func (r *Repo) FileLog(from ID, name string) iter.Seq2[Edit, error] {
	return func(yield func(Edit, error) bool) {
		w := fileWalk{queue: r.newQueue(), seen: map[ID]bool{}}
		err := w.add(from, name)
		for err == nil && w.Len() > 0 {
			v := w.next()
			var change Change
			change, err = w.visit(v)
			if change != (Change{}) && !yield(Edit{v.Commit, change}, nil) {
				return
			}
		}
		if err = cmp.Or(err, w.incomplete); err != nil {
			yield(Edit{}, err)
		}
	}
}

type fileWalk struct {
	*queue
	seen       map[ID]bool
	incomplete error // what the walk went on without
}

func (w *fileWalk) follow(parent ID, name string) error {
	if w.seen[parent] {
		return nil
	}
	w.seen[parent] = true
	return w.add(parent, name)
}

// visit queues the parents that matter, and returns what the commit did to the path, if anything.
func (w *fileWalk) visit(v *visit) (Change, error) {
	if v.Shallow {
		w.incomplete = ErrShallow
		return Change{}, nil
	}
	changes, same, err := w.repo.againstParents(v.Commit, v.path)
	if err != nil {
		return Change{}, err
	}
	if same != "" {
		return Change{}, w.follow(same, v.path)
	}
	for i, id := range v.Parents {
		changes[i] = w.asRename(changes[i], id, v.ID)
		if err := w.follow(id, cmp.Or(changes[i].Old.Path, v.path)); err != nil {
			return Change{}, err
		}
	}
	return changes[0], nil
}

// Touches reports whether a commit has a file or folder otherwise than each of its parents. If it has none, it reports whether the path exists.
func (r *Repo) Touches(c Commit, name string) (bool, error) {
	changes, _, err := r.againstParents(c, name)
	return len(changes) > 0 && changes[0] != Change{}, err
}

// againstParents returns the first parent in which a path is the same, or else how it differs from each.
// A commit without parents is compared with nothing.
func (r *Repo) againstParents(c Commit, name string) (changes []Change, same ID, err error) {
	if len(c.Parents) == 0 {
		change, err := r.pathChange(treePair{"", c.tree}, name)
		return []Change{change}, "", err
	}
	for _, id := range c.Parents {
		parent, err := r.Commit(id)
		if err != nil {
			return nil, "", err
		}
		change, err := r.pathChange(treePair{parent.tree, c.tree}, name)
		if change == (Change{}) {
			return nil, id, err
		}
		changes = append(changes, change)
	}
	return changes, "", nil
}

// asRename returns the rename that an addition or deletion is half of, or else the change itself.
func (w *fileWalk) asRename(half Change, parent, commit ID) Change {
	if half.isFolder() || half.Added() == half.Deleted() {
		return half
	}
	renames, err := w.repo.renamesBetween(parent, commit)
	for _, c := range renames {
		if c.Old == half.Old || c.New == half.New {
			return c
		}
	}
	w.incomplete = cmp.Or(w.incomplete, err)
	return half
}

// renamesBetween caches its result, since one commit often moved many of the paths that a caller asks about.
func (r *Repo) renamesBetween(parent, commit ID) ([]Change, error) {
	before, errBefore := r.Tree(parent)
	after, errAfter := r.Tree(commit)
	if err := cmp.Or(errBefore, errAfter); err != nil {
		return nil, err
	}
	key := treePair{before.id, after.id}
	if known, ok := r.renames.get(key); ok {
		return known.renames, known.err
	}
	changes, err := r.Diff(before, after)
	if err == nil {
		changes, err = r.Renames(changes, nil)
	}
	renames := slices.Clone(slices.DeleteFunc(changes, func(c Change) bool { return !c.Renamed() }))
	r.renames.put(key, foundRenames{renames, err}, 3*entryBytes*len(renames))
	return renames, err
}

type foundRenames struct {
	renames []Change
	err     error
}

// pathChange returns how a path differs between two commits' whole trees; the zero Change if it does not.
func (r *Repo) pathChange(trees treePair, name string) (Change, error) {
	var found Change
	for part := range strings.SplitSeq(r.Prefix+name, "/") {
		changes, err := r.compare(trees)
		if err != nil {
			return Change{}, err
		}
		found = Change{}
		for _, c := range changes {
			if c.Old.Path == part {
				found.Old = c.Old
			}
			if c.New.Path == part {
				found.New = c.New
			}
		}
		if found == (Change{}) {
			return found, nil
		}
		trees = treePair{found.Old.folderID(), found.New.folderID()}
	}
	return found.under(name[:strings.LastIndexByte(name, '/')+1]), nil
}

func (e Entry) folderID() ID {
	if e.Mode != Folder {
		return ""
	}
	return e.ID
}
