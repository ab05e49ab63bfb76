package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/diff"
)

// backupsDir keeps what a person wrote whenever we replace or remove it.
const backupsDir = artefacts.LocalDir + "/backups"

// A Job is everything that one command will write, planned in full before any of it is.
type Job struct {
	Steps    []Step   `json:"files"`
	Warnings []string `json:"warnings"`

	changes []artefacts.Change
}

func newJob() *Job { return &Job{Steps: []Step{}, Warnings: []string{}} }

// Step is one file of a Job, for people.
type Step struct {
	Path   string `json:"path"`
	Action string `json:"action"` // create, update or remove
	Backup string `json:"backup,omitempty"`

	old, new []byte // nil for a file that does not exist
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

func (s Step) creates() bool { return s.old == nil }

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

// lastChange returns the write that put has just planned.
func (j *Job) lastChange() *artefacts.Change { return &j.changes[len(j.changes)-1] }

// checkCase fails if a job would make a file or folder whose name differs from another's only in case.
// Where file systems ignore case, as on macOS and Windows, a clone cannot have both.
func (j *Job) checkCase(repo *artefacts.Repo) error {
	if !slices.ContainsFunc(j.Steps, Step.creates) {
		return nil
	}
	after, listings := repo.With(j.changes), map[string]map[string][]string{}
	spellings := func(name string) []string {
		dir := path.Dir(name)
		if listings[dir] == nil {
			listings[dir] = map[string][]string{}
			entries, _ := after.ReadDir(dir) // the write reports a folder that cannot be read
			for _, e := range entries {
				key := strings.ToLower(e.Name())
				listings[dir][key] = append(listings[dir][key], path.Join(dir, e.Name()))
			}
		}
		return listings[dir][strings.ToLower(path.Base(name))]
	}
	for _, step := range j.Steps {
		for name := step.Path; step.creates() && !repo.Exists(name); name = path.Dir(name) {
			if all := spellings(name); len(all) > 1 {
				other := all[slices.IndexFunc(all, func(other string) bool { return other != name })]
				return &artefacts.Error{Path: name, Cause: "it would differ from " + other + " only in case, and macOS and Windows cannot have both",
					Remedy: `rename one, as with "git mv ` + other + " " + name + `"`}
			}
		}
	}
	return nil
}

// warnOfIgnored says which of a job's files will stay in this clone.
func (j *Job) warnOfIgnored(repo *artefacts.Repo) {
	const shown = 3 // enough to tell which folder
	var names []string
	for _, step := range j.Steps {
		if step.new != nil && repo.Ignored(step.Path, false) {
			names = append(names, step.Path)
		}
	}
	if len(names) == 0 {
		return
	}
	listed := strings.Join(names[:min(shown, len(names))], ", ")
	if len(names) > shown {
		listed += " and " + artefacts.Count(len(names)-shown, "more file")
	}
	j.Warnings = append(j.Warnings, "git ignores "+listed+`, so other clones will lack that text; stop ignoring it, or use "git add --force"`)
}
