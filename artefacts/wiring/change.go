package wiring

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"cortexbuild.local/cortexbuild/artefacts"
)

// change makes one edit under the write lock of the folder that holds the file.
func (h Host) change(repo *artefacts.Repo, getenv func(string) string, edit func(Config) (Config, Result, bool, error)) (Result, error) {
	at, err := h.locate(repo, getenv)
	if err != nil {
		return Result{}, err
	}
	if _, err := os.Stat(at.dir); errors.Is(err, fs.ErrNotExist) {
		// The lock needs the folder. It goes again if nothing is put in it.
		if err := os.MkdirAll(at.dir, 0o700); err != nil {
			return Result{}, err
		}
		defer os.Remove(at.dir)
	}
	w, err := artefacts.OpenWriter(at.dir)
	if err != nil {
		return Result{}, err
	}
	defer w.Close()
	old, err := h.load(repo, at)
	if err != nil {
		return Result{}, err
	}
	next, r, backup, err := edit(old)
	if err != nil {
		return r, fmt.Errorf("%s: %w", at.shown, err)
	}
	r.Host, r.File = h.Name, at.shown
	err = w.AllOrNothing(func() (err error) {
		if backup {
			if r.Backup, err = backUp(w, at, old); err != nil {
				return err
			}
		}
		return h.save(w, at, old, next)
	})
	return r, err
}

func (h Host) save(w *artefacts.Writer, at place, old, next Config) error {
	switch {
	case next.text == old.text:
		return nil
	case next.exists:
		return w.Replace(at.name, next.Bytes())
	case isLink(w.Repo, at):
		// Deleting either end would break the user's link, so the file is emptied.
		return w.Replace(at.name, []byte(h.Empty()))
	}
	return w.Commit([]artefacts.Change{{Path: at.name, Remove: true}})
}

func isLink(repo *artefacts.Repo, at place) bool {
	name := at.shown
	if !filepath.IsAbs(name) {
		name = filepath.Join(repo.Dir(), name)
	}
	_, err := os.Readlink(name)
	return err == nil
}

// backUp copies a file, which may hold secrets, to where git does not see it.
func backUp(w *artefacts.Writer, at place, c Config) (shown string, err error) {
	content := c.Bytes()
	name := at.name + "." + artefacts.Digest(string(content))[:8] + ".bak"
	if c.host.PerUser() {
		return filepath.Join(at.dir, name), w.ReplacePrivate(name, content)
	}
	name = path.Join(artefacts.LocalDir, "backups", name)
	return name, w.ReplacePrivate(name, content)
}
