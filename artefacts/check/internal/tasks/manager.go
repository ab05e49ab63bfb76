package tasks

import (
	"slices"

	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

func (c command) manager() []ref.Reference {
	name := c.Words[0]
	lockfile := project.LockfileOf(name)
	if lockfile == "" || !c.doc.IsRule {
		return nil
	}
	clues := []ref.Clue{{Kind: ref.Deleted, Text: ref.Stem(lockfile)}}
	return []ref.Reference{{Rule: "package-manager", Subject: name, Offset: c.Starts[0], Clues: clues, Claim: manager{c}}}
}

// A manager is the program with which a command installs packages or runs tasks.
type manager struct{ command }

// rival returns the package whose lockfile is another manager's, if there is one wherever the command may run.
func (m manager) rival(s *snapshot.Snapshot) (pkg project.Package, found bool) {
	for _, dir := range slices.Backward(m.doc.DirsOf(m.Step, s)) {
		if pkg, found = s.Project().Rival(m.Words[0], dir); !found {
			break
		}
	}
	return pkg, found
}

func (m manager) Resolve(s *snapshot.Snapshot) ref.Match {
	if s.Project().Manager(m.in(".")) == "" {
		return ref.Match{}
	}
	pkg, found := m.rival(s)
	if !found {
		return ref.Match{State: ref.Found}
	}
	// A sentence that names both offers a choice, or forbids one. Any manager can run a script.
	before, after := m.doc.Sentence(ref.Reference{Offset: m.Starts[0]})
	runsScript := len(s.Project().Resolve(m.in(pkg.Dir))) > 0
	if snapshot.HasWord(before+after, pkg.Manager) || runsScript && snapshot.HasWord(m.doc.Text, pkg.Manager) {
		return ref.Match{}
	}
	return ref.Match{State: ref.Absent}
}

func (m manager) Explain(s *snapshot.Snapshot) ref.Fault {
	pkg, _ := m.rival(s)
	return ref.Fault{Near: true, Suggestion: "use " + pkg.Manager, Message: "this runs " + m.Words[0] + ", but " + pkg.Lockfile + " belongs to " + pkg.Manager}
}
