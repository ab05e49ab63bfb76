package assess

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check"
	"cortexbuild.local/cortexbuild/artefacts/evals"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
	"cortexbuild.local/cortexbuild/artefacts/lessons"
	"cortexbuild.local/cortexbuild/artefacts/rules"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// facts is what the four reports are drawn from.
type facts struct {
	repo     *artefacts.Repo
	tree     *artefacts.Tree
	project  *project.Project
	files    []instructions.File // the repository's own instruction and agent files
	reader   *instructions.Reader
	findings []check.Finding
	checked  map[string]int // how many references each rule verified
	owners   *rules.Owners
	drift    rules.Report
	driftErr error // a rule source or the lock is broken, so drift is empty
	loads    []instructions.Load
	evals    []evals.Summary // the latest run of each suite, by suite name

	recurring []lessons.Pair
	learnings []learning

	folders    map[string][]string // the files directly in each folder, by its lower-case path
	units      []unit              // the packages that ship, most source files first
	instructed map[string]bool     // the folders with instructions of their own
	told       *mentions           // read at first use
	texts      map[string]string   // every file read through text
}

// gather reads repo's facts.
func gather(repo *artefacts.Repo) (*facts, error) {
	if _, err := repo.Config(); err != nil {
		return nil, err
	}
	tree, err := repo.Walk()
	if err != nil {
		return nil, err
	}
	f := &facts{
		repo:    repo,
		tree:    tree,
		project: project.Detect(repo, tree),
		files:   instructions.Find(tree),
		reader:  instructions.NewReader(repo),
		owners:  rules.ReadOwners(repo, tree),
		folders: map[string][]string{},
		texts:   map[string]string{},
	}
	f.loads = f.reader.Loads(instructions.UsedHosts(repo, tree))
	for _, name := range tree.Files {
		dir := strings.ToLower(path.Dir(name))
		f.folders[dir] = append(f.folders[dir], name)
	}
	// Commands are quoted in reports, which are committed and sent to agents.
	f.project.Commands = slices.DeleteFunc(f.project.Commands, func(c project.Command) bool { return secret.In(c.Run) })
	f.units, f.instructed = findUnits(f), instructedDirs(f)
	result := check.Run(repo, tree, check.Options{Project: f.project})
	f.findings, f.checked = result.Findings, result.Checked
	if drift, err := rules.Drift(repo); err != nil {
		f.driftErr = err
	} else {
		f.drift = *drift
	}
	// A damaged trend is for the eval tool to report; it says nothing of conformance.
	f.evals, _ = evals.Status(repo)
	f.readLessons()
	return f, nil
}

// text returns a file's decoded text, or "" if it cannot be read. The file
// becomes one of the assessment's inputs.
func (f *facts) text(name string) string {
	text, ok := f.texts[name]
	if !ok {
		text = f.peek(name)
		f.texts[name] = text
	}
	return text
}

// peek is text for code, lockfiles and secrets: the file does not become an
// input, so an edit to it changes a report only by changing a finding.
func (f *facts) peek(name string) string {
	text, _ := f.repo.ReadText(name)
	return text
}

// inputs returns one digest over the files that were read through text.
func (f *facts) inputs() string {
	var all strings.Builder
	for _, name := range slices.Sorted(maps.Keys(f.texts)) {
		if text := strings.TrimSpace(f.texts[name]); text != "" {
			fmt.Fprintf(&all, "%s %q\n", artefacts.Digest(text), name)
		}
	}
	return artefacts.Digest(all.String())
}
