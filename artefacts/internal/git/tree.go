package git

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A Tree is the opened folder as one commit had it. The zero Tree is empty.
type Tree struct {
	repo *Repo
	id   ID
}

// Tree returns a commit's files. It is empty if the commit did not have the opened folder, or if the id is empty.
func (r *Repo) Tree(commit ID) (Tree, error) {
	if commit == "" {
		return Tree{}, nil
	}
	c, err := r.Commit(commit)
	if err != nil {
		return Tree{}, err
	}
	e, _, err := Tree{r, c.tree}.Find(strings.TrimSuffix(r.Prefix, "/"))
	if e.Mode != Folder {
		return Tree{}, err
	}
	return Tree{r, e.ID}, nil
}

// Find returns the file, link, submodule or folder at a clean path; "" and "." are the tree itself. It follows no link.
func (t Tree) Find(name string) (e Entry, found bool, err error) {
	e = Entry{ID: t.id, Mode: Folder}
	if name != "" && name != "." {
		for part := range strings.SplitSeq(name, "/") {
			if e.Mode != Folder {
				return Entry{}, false, nil
			}
			l, err := t.repo.listing(e.ID)
			if err != nil {
				return Entry{}, false, err
			}
			e = l.find(part)
		}
	}
	if e.ID == "" {
		return Entry{}, false, nil
	}
	e.Path = name
	return e, true, nil
}

// Files returns every file, link and submodule under a folder, "." for all, sorted by their whole paths.
func (t Tree) Files(dir string) (Index, error) {
	e, _, err := t.Find(dir)
	if e.Mode != Folder {
		return nil, err
	}
	return t.repo.appendFiles(nil, e.ID, strings.TrimPrefix(path.Clean(dir)+"/", "./"), t.repo.newBudget())
}

func (r *Repo) appendFiles(files []Entry, tree ID, dir string, b *budget) ([]Entry, error) {
	l, err := r.listing(tree)
	if err != nil {
		return nil, err
	}
	for _, record := range l {
		e := record.entry()
		e.Path = dir + e.Path
		if err := b.list(len(e.Path)); err != nil {
			return nil, err
		}
		if e.Mode != Folder {
			files = append(files, e)
		} else if files, err = r.appendFiles(files, e.ID, e.Path+"/", b); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// A listing is one tree object, in git's order: by name, with a slash after a folder's.
type listing []treeRecord

// A treeRecord is smaller than an Entry, since a walk of history parses millions.
type treeRecord struct {
	text     string // name, NUL, id
	mode     Mode
	nameSize uint32
}

func (t treeRecord) name() string { return t.text[:t.nameSize] }

// entry copies its strings, which would otherwise keep the whole tree object in memory.
func (t treeRecord) entry() Entry {
	text := strings.Clone(t.text)
	return Entry{Path: text[:t.nameSize], ID: ID(text[t.nameSize+1:]), Mode: t.mode}
}

func (t treeRecord) byteAt(i int) byte {
	if i == int(t.nameSize) && t.mode == Folder {
		return '/'
	}
	return t.text[i]
}

func treeOrder(a, b treeRecord) int {
	n := int(min(a.nameSize, b.nameSize))
	if order := strings.Compare(a.text[:n], b.text[:n]); order != 0 {
		return order
	}
	return cmp.Compare(a.byteAt(n), b.byteAt(n))
}

// find returns the zero Entry for a name that is not there.
func (l listing) find(name string) Entry {
	for _, mode := range []Mode{Folder, File} {
		i, found := slices.BinarySearchFunc(l, treeRecord{name + "\x00", mode, uint32(len(name))}, treeOrder)
		if found && l[i].name() == name {
			return l[i].entry()
		}
	}
	return Entry{}
}

func (r *Repo) listing(id ID) (listing, error) {
	if id == "" {
		return nil, nil
	}
	if l, ok := r.listings.get(id); ok {
		return l, nil
	}
	// Git knows the empty tree without storing it.
	if id == r.emptyTree {
		return nil, nil
	}
	data, err := r.content(id, treeKind)
	if err != nil {
		return nil, err
	}
	l, ok := parseTree(data, r.idSize)
	if !ok {
		return nil, damaged("tree " + id.String())
	}
	r.listings.put(id, l, 2*len(data))
	return l, nil
}

func parseTree(data string, idSize int) (listing, bool) {
	const usualRecord = 12 // bytes, besides the id
	l := make(listing, 0, len(data)/(idSize+usualRecord)+1)
	for c := (cursor{rest: data}); c.rest != ""; {
		mode, known := parseMode(c.until(' '))
		nameSize := strings.IndexByte(c.rest, 0)
		record := treeRecord{c.take(nameSize + 1 + idSize), mode, uint32(nameSize)}
		if c.failed || !known || nameSize < 1 {
			return nil, false
		}
		if name := record.name(); name == "." || name == ".." || strings.IndexByte(name, '/') >= 0 {
			return nil, false
		}
		l = append(l, record)
	}
	// Some old tools wrote trees out of order.
	if !slices.IsSortedFunc(l, treeOrder) {
		slices.SortFunc(l, treeOrder)
	}
	return l, true
}

func parseMode(octal string) (Mode, bool) {
	bits, _ := strconv.ParseUint(octal, 8, 32) // what is not one gives no known mode
	return canonicalMode(uint32(bits))
}
