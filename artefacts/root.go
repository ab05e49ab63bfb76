package artefacts

import (
	"io/fs"
	"os"
	"sync/atomic"
)

// shared is what a Repo has in common with the copies that With and Memo make of it.
type shared struct {
	opened atomic.Pointer[openRoot]
	clone  Memo[*clone]
	config Memo[ignoreRules]
}

// openRoot is the root's folder, and its identity when it was opened.
type openRoot struct {
	*os.Root
	info fs.FileInfo
}

func openFolder(abs string) (*openRoot, error) {
	root, err := os.OpenRoot(abs)
	if err != nil {
		return nil, err
	}
	info, err := root.Stat(".")
	if err != nil {
		root.Close()
		return nil, err
	}
	return &openRoot{root, info}, nil
}

// current returns the folder that has the root's path now. A server outlives
// a clone that is deleted and made again, and must not answer from the old one.
func (r *Repo) current() (*os.Root, error) {
	was := r.opened.Load()
	info, err := os.Stat(r.dir)
	if err == nil && os.SameFile(info, was.info) {
		return was.Root, nil
	}
	if err == nil && info.IsDir() {
		if now, err := openFolder(r.dir); err == nil {
			r.opened.Store(now) // reads may still be using the old one, which the collector closes
			return now.Root, nil
		}
	}
	return nil, &Error{Cause: "the repository's folder is gone, or cannot be opened", Remedy: "restore it, or start again with another --repo-root"}
}

// Present returns an error if the repository's folder is no longer there.
func (r *Repo) Present() error {
	_, err := r.current()
	return err
}
