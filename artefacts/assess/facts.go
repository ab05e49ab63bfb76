package assess

import (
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
	checked  *check.Result
	config   artefacts.Config
	owners   *rules.Owners
	rendered map[string][]string // the sources of each rendered file
	drift    rules.Report
	driftErr error           // a rule source or the lock is broken, so drift is empty
	reach    []Reach         // one for each host in use
	evals    []evals.Summary // the latest run of each suite, by suite name

	recurring []lessons.Pair
	learnings []learning

	folders    map[string][]string // the files directly in each folder, by its lower-case path
	language   string              // of most of the source files; "" if there are none
	units      []unit              // the packages that ship, most source files first
	homes      map[home]bool
	instructed map[string]bool // the folders with instructions of their own
	told       *mentions
	texts      map[string]string // every file read through text
}

// gather reads repo's facts.
func gather(repo *artefacts.Repo) (*facts, error) {
	config, err := repo.Config()
	if err != nil {
		return nil, err
	}
	if err := knownChecks(config.DisabledChecks); err != nil {
		return nil, err
	}
	tree, err := repo.Walk()
	if err != nil {
		return nil, err
	}
	f := &facts{
		repo:     repo,
		tree:     tree,
		config:   config,
		project:  project.Detect(repo, tree),
		files:    instructions.Find(tree),
		reader:   instructions.NewReader(repo),
		owners:   rules.ReadOwners(repo, tree),
		rendered: rules.Rendered(repo),
		folders:  map[string][]string{},
		texts:    map[string]string{},
	}
	for _, name := range tree.Files {
		dir := strings.ToLower(path.Dir(strings.TrimSuffix(name, "/project.pbxproj"))) // with its .xcodeproj
		f.folders[dir] = append(f.folders[dir], name)
	}
	// Commands are quoted in reports, which are committed and sent to agents.
	f.project.Commands = slices.DeleteFunc(f.project.Commands, func(c project.Command) bool { return secret.In(c.Run) })
	f.language, f.units = identify(f)
	f.homes = homesOf(f.units)
	f.instructed = instructedDirs(f)
	f.checked = check.Run(repo, tree, check.Options{Project: f.project})
	if drift, err := rules.Drift(repo); err != nil {
		f.driftErr = err
	} else {
		f.drift = *drift
	}
	f.reach, f.told = findReach(f), readMentions(f)
	// A damaged trend is for the eval tool to report; it says nothing of conformance.
	f.evals, _ = evals.Status(repo)
	f.readLessons()
	return f, nil
}

// text is read for a file that is asked for again and again.
func (f *facts) text(name string) string {
	text, ok := f.texts[name]
	if !ok {
		text = f.read(name)
		f.texts[name] = text
	}
	return text
}

// read returns a file's text, or "" if it cannot be read.
func (f *facts) read(name string) string {
	text, _ := f.repo.ReadText(name)
	return text
}
