package rules

import "testing"

func TestImportRemovesASkillsFileOnlyIfSomeoneDeletedItsCopy(t *testing.T) {
	const (
		first, source, copied = ".cortexbuild/skills/a/SKILL.md", ".cortexbuild/skills/a/notes.md", ".agents/skills/a/notes.md"

		bare    = codexOnly + "-- " + first + " --\nText.\n"
		skill   = bare + "-- " + source + " --\nNotes.\n"
		ignored = "-- .gitignore --\n.agents/\n"
		add     = "cp " + first + " " + source + "; render; "
	)
	for _, c := range []struct {
		name, start, story string
		removed            bool
	}{
		{"deleted in a fresh clone", skill, "clone; rm " + copied, true},
		{"deleted from an ignored copy", skill + ignored, "rm " + copied, true},
		{"deleted by a colleague", skill, "rm " + copied + "; commit; clone", true},

		{"the whole copy is gone", skill, "rm .agents", false},
		{"the source has changed", skill, "rm " + copied + "; edit " + source + " Notes. Newer.", false},
		{"left out of a commit", bare, add + "git add .cortexbuild; git commit -qm part; clone", false},
		{"removed on another branch", bare + ignored, "git checkout -qb side; " + add + "commit; git checkout -q main; render; git checkout -q side", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			b := newClone(t, c.start)
			b.play(c.story + "; import; render")
			if b.repo.Exists(source) == c.removed || b.repo.Exists(copied) == c.removed || b.repo.Exists(backupsDir) != c.removed {
				t.Errorf("the source is there: %t; the copy: %t; a backup: %t", b.repo.Exists(source), b.repo.Exists(copied), b.repo.Exists(backupsDir))
			}
		})
	}
}
