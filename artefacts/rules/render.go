package rules

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/diff"
	"cortexbuild.local/cortexbuild/artefacts/packs"
)

// backupsDir keeps what a person wrote whenever we replace or remove it.
const backupsDir = artefacts.LocalDir + "/backups"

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

// paths returns the files of the steps so far.
func (j *Job) paths() []string {
	var paths []string
	for _, s := range j.Steps {
		paths = append(paths, s.Path)
	}
	return paths
}

// Apply writes the job's files, all or none.
func (j *Job) Apply(w *artefacts.Writer) error {
	if len(j.changes) == 0 {
		return nil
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
		step.Backup = fmt.Sprintf("%s/%s.%.8s.bak", backupsDir, real, artefacts.Digest(string(old)))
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
	job, moves := newJob(), p.moves(statuses)
	if err := p.checkMoves(moves); err != nil && !force {
		return nil, err
	}
	if err := p.repoint(job, m, moves); err != nil {
		return nil, err
	}
	if len(job.changes) > 0 {
		if p, m, statuses, err = survey(repo.With(job.changes)); err != nil {
			return nil, err
		}
	}
	next := maps.Clone(m.lock)
	maps.DeleteFunc(next, func(name string, _ []lockEntry) bool { return !leftOut(repo, name) })
	var refusals []error
	for _, st := range statuses {
		switch {
		case st.state == Unmanaged:
			continue
		case st.state == Orphaned:
			p.sweep(job, m, st)
			continue
		case !st.ours && !force:
			refusals = append(refusals, st.refusal(m))
		case st.state != "" && st.layout == skillLayout:
			job.putSkillFile(st, m.needsBackup(st))
		case st.state != "":
			job.put(st.real, st.raw, st.bytes(), m.needsBackup(st))
		}
		job.recordRender(m, st)
		next[st.name] = st.entries()
	}
	if err := errors.Join(append(refusals, p.renderEntries(job, m, next, force))...); err != nil {
		return nil, err
	}
	if err := cmp.Or(job.checkCase(repo), p.checkLoads(job)); err != nil {
		return nil, err
	}
	job.saveLock(repo, next)
	p.warnOfUnread()
	p.warnOfPackConfig()
	job.warnOfIgnored(repo)
	job.Warnings = append(job.Warnings, p.warnings...)
	return job, nil
}

// survey is the first step of every command that writes. It gets past a damaged lock, which they rebuild.
func survey(repo *artefacts.Repo) (*plan, *memory, []*status, error) {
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

func (p *plan) survey() (*memory, []*status, error) {
	l, err := readLock(p.repo)
	if l == nil || errors.Is(err, artefacts.ErrNewerFormat) { // what cannot be read cannot be rebuilt either
		return nil, nil, err
	}
	m := newMemory(p, l)
	if err := cmp.Or(p.checkPresent(m), packs.Verify(p.repo)); err != nil {
		return nil, nil, err
	}
	statuses, err := p.compare(m)
	return m, statuses, err
}

// needsBackup reports whether replacing a file could lose a line that a person put there.
func (m *memory) needsBackup(st *status) bool {
	if !st.ours {
		return true
	}
	if st.raw == nil || len(linesLacking(st.fresh, st.meaning)) == 0 {
		return false
	}
	r := m.record(st)
	if st.sameAs(r.Imported) { // an import leaves out what was done to generated lines
		return true
	}
	// An earlier render that neither we nor git put there may be a deliberate way back.
	return !m.lock.knows(st.name, st.meaning) && !st.sameAs(m.lastWritten(st))
}

// bytes returns the file's next content. One with our banner is written with LF; one that a person saved stays as saved.
func (st *status) bytes() []byte {
	if st.disk == nil || st.disk.banner != "" || st.twin != nil {
		return []byte(st.next())
	}
	return artefacts.EncodeLike(st.next(), st.raw)
}

// sweep removes a file whose source is gone, unless someone edited it.
func (p *plan) sweep(job *Job, m *memory, st *status) {
	if !st.ours && st.layout == skillLayout && st.disk.banner == "" {
		p.warn("%s is in a copy of a skill, and not in its source; import it if it is new, or else move it there or delete it", st.name)
		return
	}
	if !st.ours {
		p.warn("%s is kept, because it may hold a hand edit; its source is gone, so delete it, import it, or remove its banner", st.name)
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
	job.put(st.real, st.raw, content, st.disk.banner == "" && st.layout != skillLayout || m.needsBackup(st))
}

func (st *status) refusal(m *memory) error {
	const force = `"cortexbuild render --force" to replace it, keeping a backup`
	source := st.report(m).Source
	switch {
	case st.editedPack() != "":
		return packRefusal(st.name, st.editedPack())
	case st.fault != nil:
		return fmt.Errorf("%w, or run %s", st.fault, force)
	case artefacts.ConflictLine(st.was) > 0:
		return fmt.Errorf("%s:%d: a merge left a conflict, with text that no source has; copy what you want to keep into %s, then run %s",
			st.name, artefacts.ConflictLine(st.was), source, force)
	case st.state == Edited:
		return fmt.Errorf(`%s was edited by hand; run "cortexbuild import" to keep the edit, or %s`, st.name, force)
	case st.unsure:
		return fmt.Errorf(`%s differs from %s, and this shallow clone cannot tell whether it was edited or is only old; run "git fetch --unshallow", or %s`, st.name, source, force)
	case st.locked || st.hasBanner():
		return fmt.Errorf(`%s was edited by hand, and %s changed too; run "cortexbuild import" to see both, make the edit in the source, then run %s`, st.name, source, force)
	}
	return fmt.Errorf(`%s was not written by cortexbuild; run "cortexbuild import" to adopt it, list it under "unmanaged" in %s to leave it alone, or run %s`,
		st.name, artefacts.ConfigPath, force)
}
