package remediate

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/assess"
	"cortexbuild.local/cortexbuild/artefacts/rules"
)

const (
	journalDir    = artefacts.LocalDir + "/undo" // holds 1.json, 2.json and so on: a stack of records
	journalFormat = 1
)

// A record is what one apply replaced.
type record struct {
	Format int      `json:"format"`
	Plans  []string `json:"plans"`
	Files  []saved  `json:"files"`
}

type saved struct {
	Path   string `json:"path"`
	Before []byte `json:"before"` // null if the file was created
	After  string `json:"after"`  // its fingerprint as apply left it
}

// fingerprint is "" for an absent file, and does not change when a checkout converts line ends.
func fingerprint(raw []byte) string {
	if raw == nil {
		return ""
	}
	return artefacts.Digest(artefacts.Text(raw))
}

func isReport(name string) bool { return path.Dir(name) == path.Dir(assess.RemediationsPath) }

// bookkeeping reports whether apply writes a file only for the program's own use.
func bookkeeping(name string) bool {
	return isReport(name) || rules.IsBookkeeping(name)
}

func recordPath(n int) string { return fmt.Sprintf("%s/%d.json", journalDir, n) }

// latestRecord returns the number of the latest record, or 0.
func latestRecord(repo *artefacts.Repo) (int, error) {
	entries, err := repo.ReadDir(journalDir)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	latest := 0
	for _, e := range entries {
		if n, err := strconv.Atoi(strings.TrimSuffix(e.Name(), ".json")); err == nil {
			latest = max(latest, n)
		}
	}
	return latest, err
}

// remember returns the change that pushes a job's record.
func remember(repo *artefacts.Repo, job *Job) (artefacts.Change, error) {
	r := record{Format: journalFormat, Plans: job.Plans}
	for _, c := range job.changes {
		before, err := repo.ReadIfPresent(c.Path)
		if err != nil {
			return artefacts.Change{}, err
		}
		r.Files = append(r.Files, saved{c.Path, before, fingerprint(c.Data)})
	}
	n, err := latestRecord(repo)
	for repo.Exists(recordPath(n + 1)) { // it came through git, so latestRecord did not see it
		n++
	}
	return artefacts.Change{Path: recordPath(n + 1), Data: artefacts.EncodeJSON(r)}, err
}

// Undo takes back the latest apply that still stands, all or none.
func Undo(w *artefacts.Writer) (*Job, error) {
	n, err := latestRecord(w.Repo)
	if err != nil {
		return nil, err
	}
	if n == 0 {
		return nil, errors.New("there is nothing to undo: no plan stands applied in this clone")
	}
	name := recordPath(n)
	forget := "delete " + name + " to leave that apply in place"
	var r record
	if err := w.ReadJSON(name, forget, &r); err != nil {
		return nil, err
	}
	owners, err := readOwners(w.Repo)
	if err != nil {
		return nil, err
	}
	job := &Job{Plans: r.Plans, Files: []File{}, Warnings: []string{}}
	var refusals []error
	for _, s := range r.Files {
		if s.Path == artefacts.LocalIgnorePath {
			continue // it hides the other records too
		}
		// Without git to say so, a record can be anyone's, so it is trusted no more than a plan.
		arranged := s.Path == artefacts.ConfigPath && s.After == artefacts.Digest(rules.Arranged(artefacts.Text(s.Before)))
		ours := bookkeeping(s.Path) || owners.Instructs(s.Path) || rules.IsSkillFile(s.Path) || arranged
		if real, _ := w.Resolve(s.Path); real != s.Path || !ours {
			return nil, &artefacts.Error{Path: name, Cause: fmt.Sprintf("names %q, which is not an instruction file", s.Path), Remedy: forget}
		}
		now, err := w.ReadIfPresent(s.Path)
		if err != nil {
			return nil, err
		}
		switch state := fingerprint(now); {
		case isReport(s.Path): // a later assess is nobody's edit
			refusals = append(refusals, checkNotNewer(w.Repo, s.Path))
		case strings.HasPrefix(s.Path, artefacts.LocalDir+"/"): // nor is what a later render noted
		case state != s.After && state != fingerprint(s.Before):
			refusals = append(refusals, &artefacts.Error{Path: s.Path, Cause: "has changed since the apply, and undo would discard that", Remedy: "take the change back first, or " + forget})
		}
		job.add(artefacts.Change{Path: s.Path, Data: s.Before, Remove: s.Before == nil}, now)
	}
	if err := errors.Join(refusals...); err != nil {
		return nil, err
	}
	return job, w.Commit(append(job.changes, artefacts.Change{Path: name, Remove: true}))
}
