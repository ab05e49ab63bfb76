package artefacts

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
)

// With returns the repository as it would read after the changes, whose paths
// must have their links resolved. Nothing is written, and only r needs closing.
func (r *Repo) With(changes []Change) *Repo {
	after := *r
	after.overlay = overlay{}
	maps.Copy(after.overlay, r.overlay)
	for _, c := range changes {
		after.overlay[c.Path] = c
	}
	return &after
}

// An overlay is changes that are not on disk, by path.
type overlay map[string]Change

// pending returns the change that the overlay makes to name, if any.
func (r *Repo) pending(name string) (Change, bool) {
	c, ok := r.overlay[r.overlaid(name)]
	return c, ok
}

// overlaid returns name as the overlay spells it, or "" if there is no overlay.
func (r *Repo) overlaid(name string) string {
	if r.overlay == nil {
		return ""
	}
	real, _, _ := r.follow(name)
	return real
}

// stat corrects what the disk said of the file or folder at real.
func (o overlay) stat(real string, info fs.FileInfo, err error) (fs.FileInfo, error) {
	switch c, ok := o[real]; {
	case ok && c.Remove:
		return nil, readFailure(real, fs.ErrNotExist)
	case ok:
		return pendingInfo{path.Base(real), int64(len(c.Data)), c.Mode}, nil
	case err != nil && len(o.list(real, nil)) > 0:
		return pendingInfo{path.Base(real), 0, fs.ModeDir}, nil
	}
	return info, err
}

// list corrects the entries that the disk has in dir.
func (o overlay) list(dir string, entries []fs.DirEntry) []fs.DirEntry {
	for name, c := range o {
		below, inside := strings.CutPrefix(name, dir+"/")
		if !inside && dir != "." {
			continue
		}
		first, _, deeper := strings.Cut(below, "/")
		switch {
		case c.Remove:
			entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == below })
		case named(entries, first) != nil:
		case deeper:
			entries = append(entries, fs.FileInfoToDirEntry(pendingInfo{first, 0, fs.ModeDir}))
		default:
			entries = append(entries, fs.FileInfoToDirEntry(pendingInfo{first, int64(len(c.Data)), 0}))
		}
	}
	return entries
}

// pendingInfo describes a file or folder of an overlay.
type pendingInfo struct {
	name string
	size int64
	mode fs.FileMode
}

func (p pendingInfo) Name() string       { return p.name }
func (p pendingInfo) Size() int64        { return p.size }
func (p pendingInfo) Mode() fs.FileMode  { return p.mode }
func (p pendingInfo) ModTime() time.Time { return time.Time{} }
func (p pendingInfo) IsDir() bool        { return p.mode.IsDir() }
func (p pendingInfo) Sys() any           { return nil }
