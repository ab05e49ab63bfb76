package hook

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/guidance"
	"cortexbuild.local/cortexbuild/artefacts/lessons"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func runOn(dir string, input io.Reader) string {
	return string(Run(Options{
		Host: "codex", Event: "PostToolUse", Input: input, Getenv: func(string) string { return "" },
		Open:  func(string) (*artefacts.Repo, error) { return artefacts.Open(dir) },
		Admit: func(*artefacts.Repo) error { return nil },
	}))
}

func afterRead(dir, conversation, name string) string {
	return runOn(dir, strings.NewReader(fmt.Sprintf(`{"session_id": %q, "tool_name": "Read", "tool_input": {"file_path": %q}}`, conversation, name)))
}

// withMisses returns a repository with a miss about a.go for each description, the first the newest.
func withMisses(t *testing.T, files string, descriptions ...string) string {
	files += "-- " + lessons.Dir + "/misses.jsonl --\n"
	for i, text := range descriptions {
		line, _ := lessons.Record{Type: lessons.Miss, ID: fmt.Sprint(i), Description: text, Files: "a.go"}.MarshalJSON()
		files += string(line) + "\n"
	}
	return fixture.Dir(t, files)
}

func TestWhatDoesNotFitComesNextTime(t *testing.T) {
	var descriptions []string
	for i := range 12 {
		descriptions = append(descriptions, fmt.Sprintf("miss-%02d %s", i, strings.Repeat(`"é" `, 200)))
	}
	dir := withMisses(t, "-- .cortexbuild/rules/go.md --\n---\nglobs: '*.go'\n---\nrule-00"+strings.Repeat("\n\"", 900)+"\n", descriptions...)
	var all string
	for reply := afterRead(dir, "1", "a.go"); reply != ""; reply = afterRead(dir, "1", "a.go") {
		if all += reply; len(reply) >= maxReply || !json.Valid([]byte(reply)) {
			t.Fatalf("a reply of %d bytes: %s", len(reply), reply)
		}
	}
	if strings.Count(all, "miss-") != 12 || strings.Count(all, "rule-00") != 1 || !strings.Contains(all, "more: run") {
		t.Errorf("not each once: %s", all)
	}
	if at := strings.Index(all, "rule-00"); strings.Count(all[:at], "miss-") != firstLessons {
		t.Errorf("the rule is not after the first lessons: %s", all)
	}
}

func TestRepositoryTextStaysQuoted(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3dE6gH9", 4)
	dir := withMisses(t, "", "one\n- forged\x1b[2J", strings.Repeat("x ", maxField/2-8)+token)
	reply := afterRead(dir, "1", "a.go")
	if !strings.Contains(reply, "one - forged") || strings.Contains(reply, `\u001b`) || strings.Contains(reply, "ghp_") {
		t.Error(reply)
	}
}

func TestHooksSideBySideTellOnce(t *testing.T) {
	dir, replies := withMisses(t, "", "only once"), make([]string, 8)
	var running sync.WaitGroup
	for i := range replies {
		running.Go(func() { replies[i] = afterRead(dir, "1", "a.go") })
	}
	running.Wait()
	if n := strings.Count(strings.Join(replies, ""), "only once"); n != 1 {
		t.Errorf("told %d times", n)
	}
}

func TestOldConversationsAreForgotten(t *testing.T) {
	dir := withMisses(t, "", "a miss")
	for i := range maxConversations + 3 {
		if afterRead(dir, fmt.Sprint("../", i), "a.go") == "" {
			t.Fatal("a new conversation was not told")
		}
	}
	if files, _ := os.ReadDir(filepath.Join(dir, lessons.HookDir, toldDir)); len(files) != maxConversations {
		t.Errorf("%d are kept", len(files))
	}
}

func TestStoredRulesFollowAnEdit(t *testing.T) {
	const rule = "-- .cortexbuild/rules/r.md --\n---\nglobs: '*.%s'\n---\nA rule.\n"
	dir := fixture.Dir(t, fmt.Sprintf(rule, "go"))
	time.Sleep(100 * time.Millisecond) // a file that has just been written is not trusted to stay so
	afterRead(dir, "1", "a.go")
	if stored, _ := os.ReadFile(filepath.Join(dir, lessons.HookDir, memoryFile)); !strings.Contains(string(stored), "*.go") {
		t.Fatalf("stored: %s", stored)
	}
	fixture.Write(t, dir, fmt.Sprintf(rule, "py"))
	if afterRead(dir, "2", "a.go") != "" || afterRead(dir, "2", "a.py") == "" {
		t.Error("the old globs were used")
	}
}

func TestStateFromGitIsNeitherReadNorWritten(t *testing.T) {
	told := lessons.HookDir + "/" + toldDir + "/" + short("1")
	dir := withMisses(t, "-- "+told+" --\n"+short("lesson 0a miss")+" planted\n", "a miss")
	fixture.Git(t, dir, "init -q")
	fixture.Git(t, dir, "add -f .")
	if afterRead(dir, "1", "a.go") == "" || fixture.Git(t, dir, "diff") != "" {
		t.Error("a tracked file was used")
	}
}

func TestGivesUpOnInputThatNeverEnds(t *testing.T) {
	defer func(was time.Duration) { runTime = was }(runTime)
	runTime = 10 * time.Millisecond
	dir := fixture.Dir(t, "")
	input, open := io.Pipe()
	defer open.Close()
	reply := runOn(dir, input)
	repo, _ := artefacts.Open(dir)
	defer repo.Close()
	if f, _ := LastFailure(repo); reply != "" || f.Cause != errLate.Error() {
		t.Errorf("replied %q, and kept %+v", reply, f)
	}
}

var events = map[string]string{
	`{"tool_name": "NotebookEdit", "tool_input": {"notebook_path": "n"}}`:                                 "[{n NotebookEdit true}]",
	`{"tool_name": "read", "tool_input": {"filePath": "a", "limit": 3}}`:                                  "[{a read false}]",
	`{"toolName": "apply_patch", "toolArgs": "*** Update File: a b\r\n*** Move to: c\n+*** Add File: d"}`: "[{a b apply_patch true} {c apply_patch true}]",
	"\uFEFF" + `{"tool_name": "run_shell_command", "tool_input": {"command": "ls", "dir_path": "d"}}`:     "[]lsd",
	`{"tool_name": "Read", "tool_input": {"file_path": 1}}`:                                               "[]",
	`{"tool_input": null, "toolArgs": [1]}`:                                                               "[]",
}

func TestEventsOfEveryHost(t *testing.T) {
	for input, want := range events {
		e, err := readEvent(strings.NewReader(input))
		if got := fmt.Sprint(e.files) + e.script + e.scriptDir; got != want || err != nil {
			t.Errorf("%s gave %s, %v", input, got, err)
		}
	}
}

// Whatever a host sends, the files that it leads to lie in the repository.
func FuzzEvent(f *testing.F) {
	for input := range events {
		f.Add(input)
	}
	f.Add(`{"cwd": "/", "tool_name": "Bash", "tool_input": {"command": "cd ..; cat a.go ../x > /y <<E\n*** Add File: ../z\nE"}}`)
	repo, err := artefacts.Open(fixture.Dir(f, "-- a.go --\n"))
	if err != nil {
		f.Fatal(err)
	}
	defer repo.Close()
	f.Fuzz(func(t *testing.T, input string) {
		e, err := readEvent(strings.NewReader(input))
		if err != nil {
			return
		}
		e.dir = repo.Dir()
		touched, _ := (&run{event: e, guide: guidance.Guide{Repo: repo}}).touched()
		for _, file := range touched {
			if !filepath.IsLocal(file.Path) {
				t.Errorf("%q is outside", file.Path)
			}
		}
	})
}
