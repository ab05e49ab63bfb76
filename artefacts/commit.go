package artefacts

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"sync"
)

const (
	journalPath = LocalDir + "/commit.json"
	sealPath    = LocalDir + "/commit.seal"
)

// Change gives a file new content, or removes it. Removing a link removes the
// link, not its target.
type Change struct {
	Path   string
	Data   []byte
	Remove bool
	Mode   fs.FileMode // as ModeOf gives it; 0 keeps the file's own
	// Needs are the real paths of the changes that this one describes. If a
	// killed Commit cannot be finished for one of them, it leaves this one out too.
	Needs []string
}

// Modes, before the umask.
const (
	privateMode    fs.FileMode = 0o600
	plainMode      fs.FileMode = 0o666
	executableMode fs.FileMode = 0o777
)

// ModeOf returns one of two modes, since all that git keeps of a file's is whether it is executable.
func (r *Repo) ModeOf(name string) fs.FileMode {
	info, err := r.Stat(name)
	return Mode(err == nil && info.Mode()&0o100 != 0)
}

// Mode returns the mode for a Change.
func Mode(executable bool) fs.FileMode {
	if executable {
		return executableMode
	}
	return plainMode
}

// Unfinished reports whether a Commit is under way, or was killed part-way.
func (r *Repo) Unfinished() bool { return r.Exists(journalPath) }

// journal is a Commit under way.
type journal struct {
	Format int `json:"format"`
	// Seal is the stamp of a file made beside the journal. No checkout can
	// reproduce it, so a journal that arrives through git writes nothing.
	Seal  string `json:"seal"`
	Steps []step `json:"steps"`
}

type step struct {
	Path   string      `json:"path"`   // with links resolved
	Before string      `json:"before"` // digest of what was there; empty if nothing was
	Data   []byte      `json:"data"`
	Remove bool        `json:"remove"`
	Needs  []string    `json:"needs,omitempty"`
	Mode   fs.FileMode `json:"mode,omitempty"` // 0 unless it changes

	old     []byte
	oldMode fs.FileMode
}

// Commit makes all of the changes or none. If the process is killed, the next
// OpenWriter makes the rest, except to files that were edited in between.
// Folders that a removal leaves empty are removed too.
func (w *Writer) Commit(changes []Change) error {
	defer w.dropEmptyLocal()
	return w.commit(append(w.setupFor(changes), changes...))
}

func (w *Writer) commit(changes []Change) error {
	steps, err := w.plan(changes)
	if err != nil || len(steps) == 0 {
		return err
	}
	if err := w.begin(steps); err != nil {
		w.end(nil)
		return err
	}
	done, err := w.apply(steps)
	if err != nil {
		if undoErr := w.undo(steps[:done]); undoErr != nil {
			return errors.Join(err, undoErr) // the journal stays, for the next writer to finish
		}
	}
	w.end(steps)
	return err
}

// plan checks every change, and drops those that would change nothing.
func (w *Writer) plan(changes []Change) ([]step, error) {
	var steps []step
	seen := map[string]Change{}
	for _, c := range changes {
		s, err := w.examine(c)
		if err != nil {
			return nil, err
		}
		if other, twice := seen[s.Path]; twice {
			if other.Remove != c.Remove || !bytes.Equal(other.Data, c.Data) {
				return nil, &Error{Path: c.Path, Cause: "is the same file as " + other.Path + ", but needs other content", Remedy: "replace the link between them with a file"}
			}
			continue
		}
		seen[s.Path] = c
		if s.changes() {
			steps = append(steps, s)
		}
	}
	return steps, nil
}

// examine finds where a change lands and what is there now.
func (w *Writer) examine(c Change) (s step, err error) {
	resolve := w.Resolve
	if c.Remove {
		resolve = w.resolveParent
	}
	s = step{Data: c.Data, Remove: c.Remove, Needs: c.Needs}
	if s.Path, err = w.target(c.Path, resolve); err != nil {
		return s, err
	}
	if link, err := w.root.Readlink(s.Path); err == nil {
		s.Before = "link to " + link
		return s, nil
	}
	if c.Mode != 0 && c.Mode != w.ModeOf(s.Path) {
		s.Mode, s.oldMode = c.Mode, w.ModeOf(s.Path)
	}
	if s.old, err = w.ReadFile(s.Path); errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	s.Before = Digest(string(s.old))
	return s, err
}

func (w *Writer) begin(steps []step) error {
	if err := w.replace(sealPath, nil, privateMode); err != nil {
		return err
	}
	return w.replace(journalPath, EncodeJSON(journal{Format: format, Seal: w.seal(), Steps: steps}), privateMode)
}

// seal is empty when there is no seal file.
func (w *Writer) seal() string {
	st := stampOf(filepath.Join(w.dir, sealPath), true)
	if st == (stamp{}) {
		return ""
	}
	return fmt.Sprint(st.inode, st.modified, st.changed)
}

// apply writes all new content before it moves any into place, so that a full
// disk is met while nothing has changed. A removed file is only moved aside.
func (w *Writer) apply(steps []step) (done int, err error) {
	if err := w.stageAll(steps); err != nil {
		return 0, err
	}
	folders := map[string]bool{}
	defer func() {
		for dir := range folders {
			w.syncFolder(dir)
		}
	}()
	for i, s := range steps {
		from, to := tempName(s.Path), s.Path
		if s.Remove {
			from, to = to, from
		}
		folders[path.Dir(s.Path)] = true
		if err := w.move(from, to); err != nil {
			return i, failure(s.Path, err, writeRemedy)
		}
	}
	return len(steps), nil
}

// maxStaging is how many files are written at once. A file system serves the syncs that wait together with one flush.
const maxStaging = 32

func (w *Writer) stageAll(steps []step) error {
	var group sync.WaitGroup
	errs, slots := make([]error, len(steps)), make(chan struct{}, maxStaging)
	for i, s := range steps {
		if !s.Remove {
			slots <- struct{}{}
			group.Go(func() {
				errs[i] = failure(s.Path, w.stage(s.Path, s.Data, s.Mode), writeRemedy)
				<-slots
			})
		}
	}
	group.Wait()
	return cmp.Or(errs...)
}

func (w *Writer) undo(steps []step) error {
	var errs []error
	for _, s := range slices.Backward(steps) {
		switch {
		case s.Remove:
			errs = append(errs, failure(s.Path, w.rename(tempName(s.Path), s.Path), writeRemedy))
		case s.Before == "":
			errs = append(errs, failure(s.Path, w.root.Remove(s.Path), writeRemedy))
		default:
			errs = append(errs, w.replace(s.Path, s.old, s.oldMode))
		}
	}
	return errors.Join(errs...)
}

// end clears away a Commit's working files, the journal last.
func (w *Writer) end(steps []step) {
	for _, s := range steps {
		w.discard(tempName(s.Path))
	}
	for _, name := range []string{journalPath, sealPath} {
		if real, err := w.target(name, w.Resolve); err == nil {
			w.discard(tempName(real))
			w.discard(real)
		}
	}
}

// remaining returns the steps of a killed Commit that are still to be made, and still may be.
func (w *Writer) remaining(steps []step) []step {
	var rest []step
	edited := map[string]bool{}
	for _, s := range steps {
		now, err := w.examine(Change{Path: s.Path, Data: s.Data, Remove: s.Remove, Mode: s.Mode})
		switch {
		case err != nil, now.Path != s.Path, slices.ContainsFunc(s.Needs, func(name string) bool { return edited[name] }):
			edited[s.Path] = true
		case now.Before == s.Before:
			rest = append(rest, now)
		default:
			edited[s.Path] = now.changes()
		}
	}
	return rest
}

// changes reports whether a step would leave its file other than it is.
func (s step) changes() bool {
	if s.Before == "" {
		return !s.Remove
	}
	return s.Remove || s.Mode != 0 || !bytes.Equal(s.old, s.Data)
}

// resume finishes the Commit that a killed process left, if there is one.
func (w *Writer) resume() error {
	seal := w.seal()
	if seal == "" {
		return nil
	}
	var j journal
	if err := w.ReadJSON(journalPath, "", &j); errors.Is(err, ErrNewerFormat) {
		return err
	} else if err != nil || j.Seal != seal {
		if errors.Is(err, fs.ErrNotExist) {
			w.end(nil) // killed before the journal was written, or after it was removed
		}
		return nil // ours are written whole, so any other is not ours
	}
	if _, err := w.apply(w.remaining(j.Steps)); err != nil {
		return fmt.Errorf("cannot finish the interrupted write in %s: %w", journalPath, err)
	}
	w.end(j.Steps)
	return nil
}
