package rules

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

const (
	ruleA    = ".cortexbuild/rules/a.md"
	ruleZ    = ".cortexbuild/rules/z.md"
	twoRules = "-- " + ruleA + " --\nFirst.\n\nSecond.\n\nThird.\n-- " + ruleZ + " --\nLast.\n" + codexOnly
	adopted  = "-- AGENTS.md --\nFirst.\n\nSecond.\n\nThird.\n" + codexOnly

	codexOnly    = "-- .cortexbuild/config.json --\n" + `{"hosts": ["codex"]}` + "\n"
	ignoreAgents = "-- .gitignore --\nAGENTS.md\n"
)

// newClone returns a repository with its host files imported, rendered and committed.
func newClone(t *testing.T, txtar string) *bench {
	b := newBench(t, txtar+"-- .cortexbuild/.gitignore --\nlocal/\n-- .cortexbuild/.gitattributes --\n* text=auto eol=lf\n")
	b.play("git init -q -b main; import; render; commit")
	return b
}

// play takes the steps of a story, which are separated by semicolons.
func (b *bench) play(story string) {
	b.Helper()
	for step := range strings.SplitSeq(story, "; ") {
		verb, rest, _ := strings.Cut(step, " ")
		words := strings.Fields(rest)
		switch verb {
		case "git":
			fixture.Git(b, b.dir, rest)
		case "commit":
			b.play("git add -A; git commit -qm work")
		case "render":
			b.render()
		case "import":
			b.importFiles()
		case "rm":
			b.must(os.RemoveAll(filepath.Join(b.dir, rest)))
		case "forget": // as in a clone where only 0.1.0 has run
			b.play("rm " + recordsDir)
		case "edit":
			b.write(words[0], strings.Replace(b.read(words[0]), words[1], strings.ReplaceAll(words[2], "+", "\n"), 1))
		case "cp":
			b.write(words[1], b.read(words[0]))
		case "crlf":
			b.write(rest, strings.ReplaceAll(b.read(rest), "\n", "\r\n"))
		case "clone":
			dir := b.TempDir()
			fixture.Git(b, dir, "clone -q "+rest+" file://"+filepath.ToSlash(b.dir)+" .")
			b.dir, b.repo = dir, open(b, dir)
		default:
			b.Fatalf("unknown step %q", step)
		}
	}
}

func (b *bench) read(name string) string {
	raw, err := b.repo.ReadFile(name)
	b.must(err)
	return string(raw)
}

func (b *bench) state(name string) string {
	b.Helper()
	report, err := Drift(b.repo)
	b.must(err)
	if i := slices.IndexFunc(report.Files, func(f FileState) bool { return f.Path == name }); i >= 0 {
		return report.Files[i].State
	}
	return ""
}

func TestTellsAnEditFromAnEarlierRender(t *testing.T) {
	const (
		change   = "edit " + ruleA + " Third. Third.+Newer.; render; "
		leftOut  = change + "git add .cortexbuild; git commit -qm part; "
		branch   = "git checkout -qb side; " + change + "commit; git checkout -q main; "
		appended = "edit AGENTS.md Third. Third.+Mine."
		reworded = "edit AGENTS.md Newer. Mine."
	)
	for _, c := range []struct{ name, start, story, want string }{
		{"ignored, from another branch", twoRules + ignoreAgents, branch + "crlf AGENTS.md", Outdated},
		{"the same, with no record", twoRules + ignoreAgents, branch + "forget", Outdated},
		{"left out of a commit", twoRules, leftOut + "clone", Outdated},
		{"the same, with no banner", adopted, strings.Replace(leftOut, ruleA, ".cortexbuild/rules/010-first.md", 1) + "clone; crlf AGENTS.md", Outdated},
		{"the same, too shallow to tell", twoRules, leftOut + "clone --depth=1", Conflict},
		{"restored from a copy", twoRules + ignoreAgents, "cp AGENTS.md old; rm .git; " + change + "cp old AGENTS.md", Outdated},

		{"edit of an ignored old render", twoRules + ignoreAgents, branch + reworded, Conflict},
		{"edit of one that git restored", twoRules, change + "git checkout AGENTS.md; " + appended, Conflict},
		{"committed edit of an old render", twoRules, leftOut + "clone; " + appended + "; commit", Conflict},
		{"edit in a stale buffer", twoRules, change + "cp AGENTS.md old; edit " + ruleA + " Newer. Newest.; render; cp old AGENTS.md; edit AGENTS.md Last. Mine.", Conflict},

		{"edit of the newest line", twoRules, change + reworded, Edited},
		{"the same, in another clone", twoRules, change + "commit; clone --depth=1; " + reworded, Edited},
		{"the same, committed", twoRules, change + "commit; " + reworded + "; commit; clone", Edited},
		{"edit committed with its render", twoRules, change + "edit AGENTS.md Last. Mine.; commit; clone", Edited},
		{"edit after a stash and a render", twoRules, change + "git stash -q; git stash pop -q; git add .cortexbuild; render; " + reworded, Edited},
		{"edit whose import was undone", twoRules, appended + "; import; render; git checkout .cortexbuild", Edited},
		{"edit that another branch imported", twoRules, appended + "; commit; git checkout -qb side; import; commit; git checkout -q main", Edited},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			b := newClone(t, c.start)
			b.play(c.story)
			if got := b.state("AGENTS.md"); got != c.want {
				t.Fatalf("it is %q, want %q", got, c.want)
			}
			im, err := ImportFiles(b.repo)
			if (err != nil) != (c.want == Conflict) {
				t.Fatalf("import gave the error %v", err)
			}
			if err == nil && (len(im.Steps) > 0) != (c.want == Edited) {
				t.Errorf("import would write %v", im.Steps)
			}
		})
	}
}

func TestBranchesMergeWhenTheirSourcesDo(t *testing.T) {
	for name, c := range map[string]struct{ start, ours, theirs, merge string }{
		"different rules, on a forge that ignores merge drivers": {twoRules, ruleA + " Third.", ruleZ + " Last.", "rm " + attributesPath + "; commit; "},
		"one rule":                  {twoRules, ruleA + " First.", ruleA + " Third.", ""},
		"the lock's last line, too": {adopted, ".cortexbuild/rules/010-first.md First.", ".cortexbuild/rules/010-first.md Third.", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newClone(t, c.start)
			b.play("git checkout -qb side; edit " + c.theirs + " Theirs.; render; commit; git checkout -q main")
			b.play("edit " + c.ours + " Ours.; render; commit; " + c.merge + "git merge -q --no-edit side; clone")
			if got := b.state("AGENTS.md"); got != "" {
				t.Fatalf("after the merge it is %s", got)
			}
			b.play("edit " + strings.Fields(c.ours)[0] + " Second. Later.; render")
		})
	}
}

func TestLockKnowsOnlyTheWholeText(t *testing.T) {
	b := newBench(t, twoRules)
	b.render()
	l, err := readLock(b.repo)
	b.must(err)
	const text = "\nFirst.\n\nSecond.\n\nThird.\n\nLast."
	whole := lock{"AGENTS.md": {{SHA256: artefacts.Digest(text)}}} // as 0.1.0 wrote it
	for _, l := range []lock{l, whole} {
		for _, other := range []string{text, text + "\n\nMore.", "\nFirst.\n\nSecond.\n\nThird.", "\nLast.\n\nFirst.\n\nSecond.\n\nThird.", ""} {
			if l.knows("AGENTS.md", other) != (other == text) {
				t.Errorf("%d entries are wrong about %q", len(l["AGENTS.md"]), other)
			}
		}
	}
}

func TestRefusesSourcesThatAreOnlyAbsent(t *testing.T) {
	const linked = ".cortexbuild/rules/linked"
	for want, hide := range map[string]func(*bench){
		"submodule": func(b *bench) {
			b.write(".cortexbuild/rules/org/a.md", "Ours.\n")
			b.play("git -C .cortexbuild/rules/org init -q; git -C .cortexbuild/rules/org add a.md; git -C .cortexbuild/rules/org commit -qm a; render; commit; clone")
		},
		"sparse-checkout": func(b *bench) { b.play("git sparse-checkout set --no-cone /* !z.md") },
		"link to shared, which does not exist": func(b *bench) {
			b.write("shared/a.md", "Shared.\n")
			b.write(linked, "../../shared") // as Git for Windows checks a link out
			b.play("render; rm shared")
		},
		"outside the repository": func(b *bench) {
			if err := os.Symlink(b.TempDir(), filepath.Join(b.dir, linked)); err != nil {
				b.Skip(err)
			}
		},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			b := newClone(t, twoRules)
			hide(b)
			if _, err := Render(b.repo, true); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestHostFileThatIsNotCheckedOutIsNotMissing(t *testing.T) {
	b := newClone(t, twoRules)
	b.play("git sparse-checkout set --no-cone /* !AGENTS.md")
	if got := b.state("AGENTS.md"); got != "" {
		t.Errorf("it is %s", got)
	}
}

func TestImportDoesNotBringBackADeletedRule(t *testing.T) {
	b := newClone(t, "-- "+ruleA+" --\n---\nglobs: a/**\nhosts: cursor\n---\nGone.\n")
	b.play("rm " + ruleA + "; render; commit; git checkout HEAD~ -- .cursor; import")
	if b.repo.Exists(ruleA) || b.state(".cursor/rules/a.mdc") != Orphaned {
		t.Errorf("got %q", fixture.Snapshot(t, filepath.Join(b.dir, artefacts.Dir)))
	}
}

func FuzzLock(f *testing.F) {
	f.Add(string(lock{"AGENTS.md": {{"AGENTS.md", []string{ruleA}, artefacts.Digest("\na")}, {Path: "AGENTS.md"}}}.encode()), "\na\n\nb")
	f.Fuzz(func(t *testing.T, text, meaning string) {
		l, _ := parseLock(text)
		again, err := parseLock(string(l.encode()))
		if err != nil || again.knows("AGENTS.md", meaning) != l.knows("AGENTS.md", meaning) {
			t.Fatalf("%q does not come back: %v", text, err)
		}
	})
}

func TestCommandsCloseGitsPacks(t *testing.T) {
	const openFiles = "/proc/self/fd"
	if _, err := os.Stat(openFiles); err != nil {
		t.Skip(err)
	}
	b := newClone(t, twoRules)
	b.play("git gc -q; edit AGENTS.md Last. Mine.")
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // the collector would close them
	for name, run := range map[string]func(){
		"Drift":       func() { Drift(b.repo) },
		"Eject":       func() { Eject(b.repo) },
		"ImportFiles": func() { ImportFiles(b.repo) },
		"Init":        func() { Init(b.repo, nil, nil) },
		"Render":      func() { Render(b.repo, false) },
		"Renditions":  func() { Renditions(b.repo) },
	} {
		before, _ := os.ReadDir(openFiles)
		run()
		if after, _ := os.ReadDir(openFiles); len(after) > len(before) {
			t.Errorf("%s left %d files open", name, len(after)-len(before))
		}
	}
}
