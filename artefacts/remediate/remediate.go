// Package remediate carries out the plans that assess makes, and takes them back.
//
// Begin at Prepare, which works out every byte in memory: the edits, the host
// files rendered from them, and the reports on the result. Apply commits those
// together with the record that undo.go reads. plans.go decides whether a plan
// can be trusted.
package remediate

import (
	"errors"
	"fmt"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/assess"
	"cortexbuild.local/cortexbuild/artefacts/rules"
)

// A Job is what applying or undoing some plans does.
type Job struct {
	Plans    []string `json:"plans"`
	Files    []File   `json:"files"` // those that people read: not the lock or the reports
	Warnings []string `json:"warnings"`

	changes []artefacts.Change
}

// File is one file of a Job.
type File struct {
	Path   string `json:"path"`
	Action string `json:"action"` // create, update or remove
	Diff   string `json:"diff"`
}

// Prepare works out what applying the plans would write, and writes nothing.
func Prepare(repo *artefacts.Repo, ids []string) (*Job, error) {
	plans, err := choose(repo, ids)
	if err != nil {
		return nil, err
	}
	owners, err := readOwners(repo)
	if err != nil {
		return nil, err
	}
	edits, err := merge(repo, owners, plans)
	if err != nil {
		return nil, err
	}
	job := &Job{Warnings: []string{}}
	for _, plan := range plans {
		job.Plans = append(job.Plans, plan.ID)
	}
	if slices.ContainsFunc(edits, func(c artefacts.Change) bool { return owners.IsSource(c.Path) }) {
		render, err := rules.Render(repo.With(edits), false)
		if err != nil {
			return nil, fmt.Errorf("nothing was changed, because the result cannot be rendered: %w", err)
		}
		edits, job.Warnings = append(edits, render.Changes()...), render.Warnings
	}
	for _, c := range edits {
		old, err := repo.ReadIfPresent(c.Path)
		if err != nil {
			return nil, err
		}
		if copied := c.Mode != 0; old != nil && !c.Remove && !copied {
			text, err := artefacts.Decode(c.Path, c.Data)
			if err != nil {
				return nil, err
			}
			c.Data = artefacts.EncodeLike(text, old)
		}
		job.add(c, old)
	}
	return job, nil
}

// add plans a change to a file that holds old.
func (j *Job) add(c artefacts.Change, old []byte) {
	j.changes = append(j.changes, c)
	if !bookkeeping(c.Path) {
		step := rules.NewStep(c.Path, old, c.Data)
		j.Files = append(j.Files, File{c.Path, step.Action, step.Diff()})
	}
}

// Apply carries out the plans, all or none. Stored reports are made anew, so
// that the remaining plans fit the files as they then are.
func Apply(w *artefacts.Writer, ids []string) (*Job, error) {
	job, err := Prepare(w.Repo, ids)
	if err != nil {
		return nil, err
	}
	if w.Exists(assess.RemediationsPath) {
		reports, err := assess.Run(w.With(job.changes))
		if err != nil {
			return nil, err
		}
		for _, c := range reports.Changes() {
			if err := checkNotNewer(w.Repo, c.Path); err != nil {
				return nil, err
			}
			job.changes = append(job.changes, c)
		}
	}
	record, err := remember(w.Repo, job)
	if err != nil {
		return nil, err
	}
	// One commit, which the next writer finishes if this one is killed: no edit lands without its record.
	return job, w.Commit(append([]artefacts.Change{record}, job.changes...))
}

func readOwners(repo *artefacts.Repo) (*rules.Owners, error) {
	tree, err := repo.Walk()
	if err != nil {
		return nil, err
	}
	return rules.ReadOwners(repo, tree), nil
}

// checkNotNewer returns an error only if a later release wrote the stored file.
func checkNotNewer(repo *artefacts.Repo, name string) error {
	if err := repo.ReadJSON(name, "", &struct{}{}); errors.Is(err, artefacts.ErrNewerFormat) {
		return err
	}
	return nil
}
