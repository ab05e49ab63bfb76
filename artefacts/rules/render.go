package rules

import (
	"errors"
	"fmt"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/diff"
)

// BackupsDir keeps what a person wrote whenever we replace or remove it.
const BackupsDir = artefacts.Dir + "/local/backups"

// A Job is everything that one command will write, planned in full before any of it is.
type Job struct {
	Steps    []Step   `json:"files"`
	Warnings []string `json:"warnings"`

	changes []artefacts.Change
}

// Step is one file of a Job, for people.
type Step struct {
	Path   string `json:"path"`
	Action string `json:"action"` // create, update or remove
	Backup string `json:"backup,omitempty"`

	old, new []byte // nil for a file that does not exist
}

// Diff returns the step as a patch. What is not text is shown as empty.
func (s Step) Diff() string {
	before, _ := artefacts.Decode(s.Path, s.old)
	after, _ := artefacts.Decode(s.Path, s.new)
	return patch(s.Path, before, after, s.old != nil, s.new != nil)
}

// patch returns a diff that git can apply, given whether the file exists before and after.
func patch(name, before, after string, existed, exists bool) string {
	from, to := "/dev/null", "/dev/null"
	if existed {
		from = "a/" + name
	}
	if exists {
		to = "b/" + name
	}
	return diff.Unified(from, to, before, after)
}

func newJob() *Job { return &Job{Steps: []Step{}, Warnings: []string{}} }

// Changes returns what Apply would write, for a caller that commits more with it.
func (j *Job) Changes() []artefacts.Change { return j.changes }

// Apply writes the job's files, all or none.
func (j *Job) Apply(w *artefacts.Writer) error {
	if len(j.changes) == 0 {
		return nil
	}
	if err := w.Prepare(); err != nil {
		return err
	}
	return w.Commit(j.changes)
}

// NewStep describes a change of content, where nil is an absent file.
func NewStep(real string, old, new []byte) Step {
	step := Step{Path: real, Action: "update", old: old, new: new}
	if old == nil {
		step.Action = "create"
	}
	if new == nil {
		step.Action = "remove"
	}
	return step
}

// put plans to give the file at real, which holds old (nil if absent), new content; nil removes it.
func (j *Job) put(real string, old, new []byte, backup bool) {
	step := NewStep(real, old, new)
	if backup {
		// Named by content, so that no backup replaces another; by suffix, so that no host loads one.
		step.Backup = fmt.Sprintf("%s/%s.%.8s.bak", BackupsDir, real, artefacts.Digest(string(old)))
		j.changes = append(j.changes, artefacts.Change{Path: step.Backup, Data: old})
	}
	j.Steps = append(j.Steps, step)
	j.changes = append(j.changes, artefacts.Change{Path: real, Data: new, Remove: new == nil})
}

// Render plans the writes that bring the host files in step with the sources.
// Unless force is set, it refuses to replace text that it did not write.
func Render(repo *artefacts.Repo, force bool) (*Job, error) {
	p, m, statuses, err := survey(repo)
	if err != nil {
		return nil, err
	}
	job := newJob()
	var entries []lockEntry
	var refusals []error
	for _, st := range statuses {
		switch {
		case st.state == Unmanaged:
			continue
		case st.state == Orphaned:
			p.sweep(job, st)
			continue
		case !st.ours && !force:
			refusals = append(refusals, st.refusal(m))
		case st.state != "":
			job.put(st.real, st.raw, st.bytes(), !st.ours)
		}
		entries = append(entries, lockEntry{st.name, st.sourcePaths(), st.digest(st.doc)})
	}
	if len(refusals) > 0 {
		return nil, errors.Join(refusals...)
	}
	if err := p.checkLoads(job); err != nil {
		return nil, err
	}
	job.changes = append(job.changes, lockChange(repo, entries)...)
	job.Warnings = append(job.Warnings, p.warnings...)
	return job, nil
}

// survey is the first step of every command that writes. It gets past a damaged lock, which they rebuild.
func survey(repo *artefacts.Repo) (*plan, memory, []*status, error) {
	if !repo.Exists(artefacts.Dir) {
		return nil, nil, nil, fmt.Errorf(`%s has no %s; run "cortexbuild init" first`, repo.Dir(), artefacts.Dir)
	}
	p, err := readPlan(repo)
	if err != nil {
		return nil, nil, nil, err
	}
	m, statuses, err := p.survey()
	return p, m, statuses, err
}

func (p *plan) survey() (memory, []*status, error) {
	m, damage := readLock(p.repo)
	if errors.Is(damage, artefacts.ErrNewerFormat) {
		return nil, nil, damage
	}
	if damage != nil {
		if _, err := p.repo.ReadFile(LockPath); err != nil { // what cannot be read cannot be rebuilt either
			return nil, nil, err
		}
	}
	statuses, err := p.compare(m, damage != nil)
	return m, statuses, err
}

// bytes returns the file's next content. One with our banner is written with LF; one that a person saved stays as saved.
func (st *status) bytes() []byte {
	if st.disk == nil || st.disk.banner != "" {
		return []byte(st.next())
	}
	return artefacts.EncodeLike(st.next(), st.raw)
}

// sweep removes a file whose source is gone, unless someone edited it.
func (p *plan) sweep(job *Job, st *status) {
	if !st.ours {
		p.warn("%s is kept, because it was edited by hand; its source is gone, so it is yours to delete or import", st.name)
		return
	}
	var content []byte
	isLink := func(name string) bool {
		real, _ := instructions.RealPath(p.repo, name)
		return name != real && real == st.real && layoutOf(name).plain()
	}
	if st.layout.plain() && slices.ContainsFunc(instructions.HostFiles(p.repo), isLink) {
		content = []byte{} // emptied, so that the link still leads somewhere
	}
	job.put(st.real, st.raw, content, st.disk.banner == "")
}

func (st *status) refusal(m memory) error {
	const force = `"cortexbuild render --force" to replace it, keeping a backup`
	source := st.report(m).Source
	switch {
	case st.fault != nil:
		return fmt.Errorf("%w, or run %s", st.fault, force)
	case artefacts.ConflictLine(st.was) > 0:
		return fmt.Errorf("%s:%d: a merge left a conflict, with text that no source has; copy what you want to keep into %s, then run %s",
			st.name, artefacts.ConflictLine(st.was), source, force)
	case st.state == Edited:
		return fmt.Errorf(`%s was edited by hand; run "cortexbuild import" to keep the edit, or %s`, st.name, force)
	case st.locked:
		return fmt.Errorf(`%s was edited by hand, and %s changed too; run "cortexbuild import" to see both, make the edit in the source, then run %s`, st.name, source, force)
	}
	return fmt.Errorf(`%s was not written by cortexbuild; run "cortexbuild import" to adopt it, list it under "unmanaged" in %s to leave it alone, or run %s`,
		st.name, artefacts.ConfigPath, force)
}
