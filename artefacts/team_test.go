package artefacts_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/rules"
	"cortexbuild.local/cortexbuild/artefacts/servers"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// TestRandomHistoriesLoseNothing has two people edit, render, import, commit,
// branch and pull at random, with runs killed half way. It is here because only
// this package can stop a Commit. CORTEXBUILD_HISTORIES says how many to play.
func TestRandomHistoriesLoseNothing(t *testing.T) {
	histories, _ := strconv.Atoi(os.Getenv("CORTEXBUILD_HISTORIES"))
	for seed := range cmp.Or(histories, 6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			tm := newTeam(t, seed)
			if seed == 0 {
				tm.replaceLine()
			}
			for range 40 {
				tm.step()
			}
		})
	}
}

// Every line that a person writes holds a word of its own.
var wordPattern = regexp.MustCompile(`word\d+x`)

type words map[string]bool

type team struct {
	*testing.T
	rand       *rand.Rand
	dir, other string // the clone that is in use, and the other person's
	log        []string

	editsHostFiles bool
	written        int
	typed, erased  words // what people added to host files, and deleted from them
	inSources      words // what has ever been in a source
}

// The seed picks how the repository starts, and whether people edit host files.
var starts = []string{
	"-- .cortexbuild/rules/a.md --\n- word1x\n- word2x\n-- .cortexbuild/rules/b.md --\n- word3x\n\n- word4x\n",
	"-- .cortexbuild/rules/a.md --\n- word1x\n- word2x\n-- .cortexbuild/rules/b.md --\n- word3x\n-- .gitignore --\n/AGENTS.md\nCLAUDE.md\n.cursor/\n.agents/\n",
	"-- AGENTS.md --\n- word1x\n- word2x\n\n- word3x\n-- .cursor/rules/own.mdc --\n---\nglobs: own/**\n---\n- word4x\n",
}

// Every other history has two skills: one in our folder, and one that stays in a host's.
const (
	hostSkill = ".claude/skills/t"
	skills    = "-- .cortexbuild/skills/s/SKILL.md --\n---\nname: s\ndescription: S\n---\n- word6x\n- word7x\n" +
		"-- " + hostSkill + "/SKILL.md --\n---\ndescription: T\n---\n- word8x\n-- " + hostSkill + "/notes.md --\n- word9x\n- word10x\n"
)

// Two in five have two MCP servers, whose arguments are the words.
const serverList = "-- " + servers.Path + ` --
{"mcpServers": {
  "a": {"command": "a", "args": ["word11x", "word12x"]},

  "b": {"command": "b", "args": ["word13x"]}
}}
`

func newTeam(t *testing.T, seed int) *team {
	tm := &team{
		T: t, rand: rand.New(rand.NewPCG(uint64(seed), 15)), other: t.TempDir(), written: 13,
		editsHostFiles: true, typed: words{}, erased: words{}, inSources: words{},
	}
	tm.dir = fixture.Dir(t, starts[seed%len(starts)]+[]string{"", skills}[seed%2]+"-- .cortexbuild/rules/c.md --\n---\nglobs: src/**\n---\n- word5x\n"+
		"-- .cortexbuild/config.json --\n"+`{"hosts": ["claude", "codex", "cursor"]}`)
	if seed%5 < 2 {
		fixture.Write(t, tm.dir, serverList)
	}
	tm.git("init -q -b main")
	tm.typed = tm.wordsIn(isHostFile)
	tm.run("import", false)
	tm.run("render", false)
	tm.git("add -A")
	tm.git("commit -qm start")
	fixture.Git(t, tm.other, "clone -q "+tm.dir+" .")
	fixture.Git(t, tm.dir, "remote add origin "+tm.other)
	tm.editsHostFiles = seed%8 < 6
	return tm
}

func (tm *team) step() {
	switch n := tm.rand.IntN(24); {
	case n < 1:
		tm.addOrRemoveRule()
	case n < 4:
		tm.edit(isSource)
	case n < 7 && tm.editsHostFiles:
		tm.edit(isHostFile)
	case n < 11:
		tm.run("render", n == 10)
	case n < 14:
		tm.run("import", n == 13)
	case n < 17:
		tm.commit(pick(tm, []string{"-A", "-A", artefacts.Dir, instructions.RulesDir, "AGENTS.md"}))
	case n < 18:
		branch := pick(tm, []string{"main", "side"})
		_ = tm.git("checkout -q "+branch) || tm.git("checkout -qb "+branch)
	case n < 20:
		tm.merge(pick(tm, []string{"pull -q --no-rebase --no-edit origin main", "merge -q --no-edit side"}))
	case n < 21:
		tm.git("checkout -q -- " + pick(tm, []string{"AGENTS.md", ".cursor", ".agents", ".codex", ".mcp.json"}))
	case n < 22:
		tm.editFreshRender()
	default:
		tm.dir, tm.other = tm.other, tm.dir
		tm.note("the other person takes over")
	}
}

func pick(tm *team, items []string) string { return items[tm.rand.IntN(len(items))] }

func (tm *team) note(format string, args ...any) {
	tm.log = append(tm.log, fmt.Sprintf(format, args...))
}

func (tm *team) fail(format string, args ...any) {
	tm.Helper()
	tm.Fatalf("%s, after\n%s", fmt.Sprintf(format, args...), strings.Join(tm.log, "\n"))
}

func (tm *team) must(err error) {
	tm.Helper()
	if err != nil {
		tm.fail("%v", err)
	}
}

func (tm *team) git(command string) bool {
	_, err := fixture.TryGit(tm, tm.dir, command)
	tm.note("git %s: %v", command, err)
	return err == nil
}

func isSource(name string) bool {
	return name == servers.Path || slices.ContainsFunc([]string{instructions.RulesDir, instructions.SkillsDir, hostSkill}, func(dir string) bool { return strings.HasPrefix(name, dir+"/") })
}

func isBackup(name string) bool   { return strings.HasSuffix(name, ".bak") }
func isHostFile(name string) bool { return !strings.HasPrefix(name, artefacts.Dir) && !isSource(name) }

// files returns the files that hold people's words, and that match.
func (tm *team) files(match func(string) bool) map[string]string {
	files, tree := map[string]string{}, os.DirFS(tm.dir)
	tm.must(fs.WalkDir(tree, ".", func(name string, d fs.DirEntry, err error) error {
		if name == ".git" {
			return fs.SkipDir
		}
		text, _ := fs.ReadFile(tree, name)
		if match(name) && !strings.HasSuffix(name, "-tmp") && wordPattern.Match(text) {
			files[name] = string(text)
		}
		return err
	}))
	return files
}

func (tm *team) wordsIn(match func(string) bool) words {
	all := words{}
	for _, text := range tm.files(match) {
		for _, word := range wordPattern.FindAllString(text, -1) {
			all[word] = true
		}
	}
	return all
}

// edit adds, replaces or deletes a line of some file, and returns the word that it wrote, if any.
func (tm *team) edit(match func(string) bool) (word string) {
	files := tm.files(match)
	if len(files) == 0 {
		return ""
	}
	name := pick(tm, slices.Sorted(maps.Keys(files)))
	found := wordPattern.FindAllString(files[name], -1)
	old := pick(tm, found)
	tm.written++
	word = fmt.Sprintf("word%dx", tm.written)
	with := pick(tm, []string{"- " + old + "\n- " + word + "\n", "- " + old + "\n\n- " + word + "\n", "- " + word + "\n", ""})
	if with == "" && len(found) == 1 {
		return ""
	}
	line := "- " + old + "\n"
	if !strings.Contains(files[name], line) { // it is a server's argument
		line = strconv.Quote(old)
		with = pick(tm, []string{line + ", " + strconv.Quote(word), strconv.Quote(word)})
	}
	tm.note("%s: %s becomes %q", name, old, with)
	tm.must(os.WriteFile(filepath.Join(tm.dir, name), []byte(strings.Replace(files[name], line, with, 1)), 0o666))
	if isHostFile(name) {
		tm.typed[word] = true
		tm.erased[old] = tm.erased[old] || !strings.Contains(with, old)
	}
	maps.Copy(tm.inSources, tm.wordsIn(isSource))
	return wordPattern.FindString(strings.ReplaceAll(with, old, ""))
}

func (tm *team) addOrRemoveRule() {
	name := pick(tm, []string{instructions.RulesDir + "/ab.md", instructions.RulesDir + "/d.md", hostSkill + "/notes.md"})
	tm.note("%s is added or removed", name)
	if os.Remove(filepath.Join(tm.dir, name)) != nil {
		tm.written++
		matter := pick(tm, []string{"", "---\nglobs: lib/**\n---\n"})
		fixture.Write(tm, tm.dir, fmt.Sprintf("-- %s --\n%s- word%dx\n", name, matter, tm.written))
	}
}

// commit never takes a render without the edit behind it: in another clone, nothing could tell that from a hand edit.
func (tm *team) commit(part string) {
	if part == "AGENTS.md" && fixture.Git(tm, tm.dir, "status --porcelain "+instructions.RulesDir) != "" {
		return
	}
	tm.git("add " + part)
	tm.git("commit -qm work")
}

// replaceLine makes sure that some import has text to back up, however few histories are played.
func (tm *team) replaceLine() {
	const name = ".claude/rules/c.md"
	fixture.Write(tm, tm.dir, "-- "+name+" --\n"+strings.Replace(tm.files(isHostFile)[name], "word5x", "word0x", 1))
	tm.typed["word0x"], tm.erased["word5x"] = true, true
	tm.run("import", false)
}

// editFreshRender keeps the test from passing because every import is refused.
func (tm *team) editFreshRender() {
	if !tm.editsHostFiles || !tm.run("render", false) {
		return
	}
	// An ignored MCP configuration is its user's own, and is never imported.
	word := tm.edit(func(name string) bool {
		return isHostFile(name) && (name != ".cursor/mcp.json" || !tm.git("check-ignore -q "+name))
	})
	if tm.run("import", false); word != "" && !tm.wordsIn(isSource)[word] {
		tm.fail("%s was added to a fresh render, and not imported", word)
	}
}

// merge gives up where people must resolve a conflict; any other is for render to mend.
func (tm *team) merge(command string) {
	if tm.git(command) {
		return
	}
	conflicts := strings.Fields(fixture.Git(tm, tm.dir, "diff --name-only --diff-filter=U"))
	if slices.Contains(conflicts, rules.LockPath) {
		tm.fail("the lock has a conflict")
	}
	if len(conflicts) > 0 && !slices.ContainsFunc(conflicts, isSource) && tm.run("render", false) {
		tm.git("commit -qam merge")
	} else {
		tm.git("merge --abort")
	}
}

// run runs a command, checks what it did, and reports whether it succeeded.
func (tm *team) run(command string, killed bool) bool {
	sources, hosts := tm.wordsIn(isSource), tm.wordsIn(isHostFile)
	maps.Copy(tm.inSources, sources)
	w, err := artefacts.OpenWriter(tm.dir)
	tm.must(err)
	defer w.Close()
	tm.checkDrift(w.Repo)

	var job *rules.Job
	if command == "render" {
		job, err = rules.Render(w.Repo, false)
	} else if im, refusal := rules.ImportFiles(w.Repo); refusal == nil {
		job = im.Job
	} else {
		err = refusal
	}
	tm.note("%s (killed: %t): %.120v", command, killed, err)
	if err == nil && killed {
		tm.must(w.CommitUntilKilled(job.Changes(), tm.rand.Float64()))
	} else if err == nil {
		tm.must(job.Apply(w))
	}
	tm.checkKept(sources, hosts)
	return err == nil
}

// checkDrift fails if a file that nobody edited is called edited.
func (tm *team) checkDrift(repo *artefacts.Repo) {
	report, err := rules.Drift(repo)
	tm.must(err)
	files := tm.files(isHostFile)
	for _, f := range report.Files {
		// A file that was edited after its source was deleted is imported whole.
		found := wordPattern.FindAllString(files[f.Path], -1)
		if f.State == rules.Orphaned && slices.ContainsFunc(found, func(word string) bool { return tm.typed[word] && !tm.inSources[word] }) {
			for _, word := range found {
				tm.typed[word] = true
			}
		}
		calledEdited := f.State == rules.Edited || f.State == rules.Conflict
		if calledEdited && !tm.editsHostFiles {
			tm.fail("nobody edited %s, but its state is %s:\n%s%s", f.Path, f.State, files[f.Path], f.Diff)
		}
	}
}

// checkKept compares the tree with the words that its sources and host files had before a command.
func (tm *team) checkKept(sources, hosts words) {
	now, backups, hostsNow := tm.wordsIn(isSource), tm.wordsIn(isBackup), tm.wordsIn(isHostFile)
	for word := range sources {
		if !now[word] && !tm.erased[word] {
			tm.fail("%s left the sources, though nobody deleted it from a host file", word)
		}
		if !now[word] && !backups[word] {
			tm.fail("%s left the sources with no backup", word)
		}
	}
	for word := range now {
		if !sources[word] && !tm.typed[word] {
			tm.fail("%s came back into the sources from an older render", word)
		}
	}
	maps.Copy(tm.inSources, now)
	for word := range hosts {
		if kept := tm.inSources[word] || hostsNow[word] || backups[word]; !kept {
			tm.fail("%s was typed into a host file, and is gone", word)
		}
	}
}
