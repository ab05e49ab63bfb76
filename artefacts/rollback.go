package artefacts

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
)

// AllOrNothing runs a command whose later writes depend on its earlier ones, so
// that they cannot be one Commit. If it fails, what it wrote is taken back.
// If it is killed, each write that it made stands whole.
func (w *Writer) AllOrNothing(run func() error) error {
	if w.undone != nil {
		return run() // the outer call takes it back
	}
	w.undone = map[string]Change{}
	err := run()
	undone := slices.Collect(maps.Values(w.undone))
	w.undone = nil
	if err == nil {
		return nil
	}
	if undoErr := w.commit(undone); undoErr != nil {
		return errors.Join(err, undoErr)
	}
	return err
}

// remember notes what a file holds before AllOrNothing first writes it.
func (w *Writer) remember(name, real string) {
	_, known := w.undone[real]
	isJournal := name == journalPath || name == sealPath
	if w.undone == nil || known || isJournal {
		return
	}
	if old, err := w.ReadFile(real); err == nil || errors.Is(err, fs.ErrNotExist) {
		w.undone[real] = Change{Path: real, Data: old, Remove: err != nil}
	}
}
