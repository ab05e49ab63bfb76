package artefacts

// CommitUntilKilled leaves what Commit would if its process were killed after the share, from 0 to 1, of its steps.
func (w *Writer) CommitUntilKilled(changes []Change, share float64) error {
	steps, err := w.plan(changes)
	if err != nil {
		return err
	}
	if err := w.begin(steps); err != nil {
		return err
	}
	_, err = w.apply(steps[:int(share*float64(len(steps)+1))])
	return err
}
