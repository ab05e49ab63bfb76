package git

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"sort"
	"strings"
)

// An Entry is a path in the index or in a tree. Only the index sets the flags.
type Entry struct {
	Path string
	ID   ID
	Mode Mode

	SkipWorktree bool // git does not expect it on disk, as in a sparse checkout
	IntentToAdd  bool // added with "git add -N"; ID is that of an empty file
	Conflict     bool // not merged yet; ID and Mode are our side's, if that has the file

	stage uint8
	stat  string // as stored; see the offsets below
	racy  bool   // written no earlier than the index, so a second write may have left stat the same
}

// Offsets in an entry's stat data. A time is seconds, then nanoseconds.
const (
	statChanged  = 0
	statModified = 8
	statInode    = 20
	statMode     = 24
	statSize     = 36
	statBytes    = 40
)

// fileStat is what only some systems tell about a file; it is zero on the others.
type fileStat struct {
	changed      int64
	inode, owner uint32
}

func (e Entry) statNumber(at int) uint32 { return uint32(bigEndian(e.stat[at : at+4])) }

func (e Entry) statTime(at int) int64 { return int64(e.statNumber(at))*1e9 + int64(e.statNumber(at+4)) }

// Modified returns the time of the file when git last wrote or looked at it, in nanoseconds since 1970; 0 if it never did.
func (e Entry) Modified() int64 {
	if e.stat == "" {
		return 0
	}
	return e.statTime(statModified)
}

func (e Entry) sameSizeAndTime(info fs.FileInfo) bool {
	if e.stat == "" {
		return false
	}
	return e.statNumber(statSize) == uint32(info.Size()) && e.Modified() == info.ModTime().UnixNano()
}

// Unchanged reports whether a file, as Lstat describes it, is surely what git stored as ID.
// If not, it may still be: compare its content.
func (e Entry) Unchanged(info fs.FileInfo) bool {
	if e.racy || e.Conflict || e.IntentToAdd {
		return false
	}
	if !e.sameSizeAndTime(info) {
		return false
	}
	// Git marks an entry that it found racy by setting its size to zero.
	if info.Size() == 0 && e.ID != objectID(len(e.ID), blobKind, nil) {
		return false
	}
	st := systemStat(info)
	return st == fileStat{} || st.changed == e.statTime(statChanged) && st.inode == e.statNumber(statInode)
}

// An Index is the tracked paths, sorted, each once. None is a Folder.
type Index []Entry

// Find returns the entry of a path.
func (x Index) Find(name string) (Entry, bool) {
	if i, found := search(x, name); found {
		return x[i], true
	}
	return Entry{}, false
}

func search(entries []Entry, name string) (int, bool) {
	return sort.Find(len(entries), func(i int) int { return strings.Compare(name, entries[i].Path) }) // by index, as an Entry is large
}

func byPath(a, b Entry) int {
	return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.stage, b.stage))
}

// Index reads what is tracked. It is empty until something has been added.
func (r *Repo) Index() (Index, error) {
	entries, err := r.readIndex()
	if err == nil && slices.ContainsFunc(entries, func(e Entry) bool { return e.Mode == Folder }) {
		entries, err = r.expandSparse(entries)
	}
	if err != nil {
		return nil, err
	}
	const ours = 2
	index, previous := entries[:0], ""
	for _, e := range entries {
		if e.Path < previous || !validPath(e.Path) {
			return nil, badIndex(r.admin.join("index"))
		}
		repeated := e.Path == previous
		previous = e.Path
		name, inside := strings.CutPrefix(e.Path, r.Prefix)
		e.Path = name
		switch {
		case !inside:
		case !repeated:
			index = append(index, e)
		case e.stage == ours:
			index[len(index)-1] = e
		}
	}
	return index, nil
}

// expandSparse replaces each folder that a sparse index has as one entry with the files in it.
func (r *Repo) expandSparse(entries []Entry) (files []Entry, err error) {
	b := r.newBudget()
	for _, e := range entries {
		switch {
		case e.Mode != Folder:
			files = append(files, e)
		case strings.HasPrefix(e.Path, r.Prefix), strings.HasPrefix(r.Prefix, e.Path):
			first := len(files)
			if files, err = r.appendFiles(files, e.ID, e.Path, b); err != nil {
				return nil, err
			}
			for i := first; i < len(files); i++ {
				files[i].SkipWorktree = true
			}
		}
	}
	return files, nil
}

func badIndex(name string) error {
	return fmt.Errorf(`%s is damaged, or of a later format; "git status" tells which`, name)
}

// readIndex returns the entries of the whole work tree, with every stage of a conflict.
func (r *Repo) readIndex() ([]Entry, error) {
	own, err := r.readIndexFile("index")
	if absent(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	link := cursor{rest: own.link}
	sharedID := ID(link.take(r.idSize))
	if strings.Trim(string(sharedID), "\x00") == "" {
		return own.entries, nil
	}
	shared, err := r.readIndexFile("sharedindex." + sharedID.String())
	if err != nil {
		return nil, err
	}
	entries, ok := joinSplitIndex(shared.entries, own.entries, &link)
	if !ok {
		return nil, badIndex(r.admin.join("index"))
	}
	return entries, nil
}

func (r *Repo) readIndexFile(name string) (indexFile, error) {
	data, info, err := r.admin.read(name, maxTableBytes)
	if err != nil {
		return indexFile{}, err
	}
	file, ok := parseIndex(data, r.idSize)
	if !ok {
		return indexFile{}, badIndex(r.admin.join(name))
	}
	written := info.ModTime().UnixNano()
	for i := range file.entries {
		e := &file.entries[i]
		e.racy = e.Modified() >= written
	}
	return file, nil
}
