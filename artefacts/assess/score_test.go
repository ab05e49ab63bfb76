package assess

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/internal/diff"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/reference/checks.md")

func TestLevelsAreClimbedInOrder(t *testing.T) {
	files := goApp + archive("app_test.go", "package app", "README.md", "Run `go install .`", "LICENSE", advice, ".gitignore", "/app")
	if got := reportsOf(t, fixture.Dir(t, files)).Conformance; got.Level != 1 || strings.Join(got.NextLevel, " ") != "root-instructions commands-named" {
		t.Errorf("without instructions: level %d, before the next %v", got.Level, got.NextLevel)
	}
	files += archive("AGENTS.md", "Run `go build ./...` and `go test ./...`.")
	if got := reportsOf(t, fixture.Dir(t, files)).Conformance; got.Level != 3 || got.LevelName != "Standardized" {
		t.Errorf("with instructions: level %d %s", got.Level, got.LevelName)
	}
}

func TestLengthEarnsNothing(t *testing.T) {
	score := func(lines int) int {
		return reportsOf(t, fixture.Dir(t, goApp+archive("AGENTS.md", strings.Repeat(advice+"\n", lines)))).Conformance.Score
	}
	if short, long, over, far := score(1), score(150), score(300), score(401); long != short || over >= short || far >= over {
		t.Errorf("1, 150, 300 and 401 lines score %d, %d, %d and %d", short, long, over, far)
	}
}

func TestMoreAgentFilesEarnNothing(t *testing.T) {
	files := goApp + archive("CLAUDE.md", advice)
	more := files + toolingOf("---\nname: a\ndescription: Reviews.\n---\n"+advice, "mcpServers") +
		archive("hook.sh", "date", ".claude/rules/go.md", "---\npaths: [\"*.go\"]\n---\nBe brief.")
	if got, want := reportsOf(t, fixture.Dir(t, more)).Conformance.Score, reportsOf(t, fixture.Dir(t, files)).Conformance.Score; got != want {
		t.Errorf("the score went from %d to %d", want, got)
	}
}

// keptGo passes every check up to level 4.
var keptGo = goApp + workflowOf("pull_request", "[{run: go vet ./...}, {run: go test ./...}]") +
	archive("app_test.go", "package app", "go.sum", "a", ".gitignore", "/app", "README.md", "Run `go install .`", "LICENSE", advice)

const goCommands = "Run `go build ./...`, `go vet ./...` and `go test ./...`.\n"

func TestEachUntrueStatementCosts(t *testing.T) {
	text := goCommands
	clean := reportsOf(t, fixture.Dir(t, keptGo+archive("AGENTS.md", text))).Conformance
	if clean.Score < 85 || clean.Level != 4 {
		t.Fatalf("true instructions score %d at level %d", clean.Score, clean.Level)
	}
	last := clean
	for i := range halfTruth {
		text += fmt.Sprintf("\nRead [this](docs/gone-%d.md), then [the code](app.go).\n", i)
		got := reportsOf(t, fixture.Dir(t, keptGo+archive("AGENTS.md", text))).Conformance
		if got.Score >= last.Score || got.Level > trustLevel || !slices.Contains(got.NextLevel, "links-resolve") {
			t.Errorf("with %d untrue: score %d after %d, level %d, before the next %v", i+1, got.Score, last.Score, got.Level, got.NextLevel)
		}
		last = got
	}
	if last.Score != clean.Score/2 {
		t.Errorf("%d untrue statements leave %d of %d", halfTruth, last.Score, clean.Score)
	}
}

func TestUnknownProjectSaysSoAndStaysLow(t *testing.T) {
	got := reportsOf(t, fixture.Dir(t, luaApp+workflowOf("pull_request", "[{run: busted}]")+
		archive("AGENTS.md", "Run `busted`.", ".claude/skills/a/SKILL.md", "---\nname: a\ndescription: Reviews.\n---\n"+advice))).Conformance
	if got.Level != trustLevel || !strings.HasPrefix(got.Summary, "Most source files are Lua, whose tools are not known") {
		t.Errorf("level %d: %s", got.Level, got.Summary)
	}
}

func TestMisspeltDisabledCheckIsRefused(t *testing.T) {
	if err := knownChecks([]string{"ci", "codeowner"}); err == nil || !strings.Contains(err.Error(), `write "codeowners"`) {
		t.Errorf("got %v", err)
	}
}

func TestUnrelatedEditsLeaveStoredReportsAlone(t *testing.T) {
	text := movedGuide + "\n" + advice
	base := goApp + guide + workflowOf("push", "[{uses: a/b@v1}]") + archive("app_test.go", "package app", "go.sum", "a", "AGENTS.md", text)
	stored := func(files string) (all string) {
		for _, c := range reportsOf(t, fixture.Dir(t, files)).Changes() {
			all += string(c.Data)
		}
		return all
	}
	want := stored(base)
	if lines := strings.Count(want, "\n"); lines > 300 || !strings.Contains(want, `"+Read [the guide](docs/dev/guide.md)."`) {
		t.Errorf("%d lines:\n%s", lines, want)
	}
	for name, files := range map[string]string{
		"CRLF and a BOM":    archive("AGENTS.md", "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")+"\r"),
		"new code":          archive("app.go", "package app // edited", "a_test.go", "package app", "go.sum", "b"),
		"our own output":    archive(ConformancePath, "{", ".cortexbuild/local/note", "x"),
		"more instructions": archive("AGENTS.md", "Be brief.\n\n"+text+"\nBe kind.", "api/AGENTS.md", advice),
		"another CI step":   workflowOf("push", "\n    - uses: c/d@v1\n    - uses: a/b@v2"),
	} {
		if got := stored(base + files); got != want {
			t.Errorf("%s changed the reports:\n%s", name, diff.Unified("a", "b", want, got))
		}
	}
	if stored(base+archive("AGENTS.md", advice)) == want {
		t.Error("mending a link left the reports as they were")
	}
}

func TestBranchesThatEachAssessedMerge(t *testing.T) {
	text := movedGuide + "\n\n" + advice + "\n\nBe brief.\n"
	dir := fixture.Dir(t, goApp+guide+archive("AGENTS.md", text, "api/AGENTS.md", advice))
	commit := func(files string) {
		fixture.Write(t, dir, files)
		for _, c := range reportsOf(t, dir).Changes() {
			fixture.Write(t, dir, "-- "+c.Path+" --\n"+string(c.Data))
		}
		fixture.Git(t, dir, "add -A")
		fixture.Git(t, dir, "commit -m change")
	}
	fixture.Git(t, dir, "init -b main")
	commit("")
	branches := map[string]string{
		"above":   archive("AGENTS.md", "# Notes\n\n"+text),
		"below":   archive("AGENTS.md", text+"\nBe kind."),
		"nested":  archive("api/AGENTS.md", "Validate bodies.", "api/api.go", "package api"),
		"verdict": archive("LICENSE", advice),
	}
	for name, files := range branches {
		fixture.Git(t, dir, "checkout -b "+name+" main")
		commit(files)
	}
	for name := range branches {
		fixture.Git(t, dir, "merge --no-edit "+name)
	}
	merged := fixture.Snapshot(t, dir)
	for _, c := range reportsOf(t, dir).Changes() {
		if merged[c.Path] != string(c.Data) {
			t.Errorf("the merged %s is stale:\n%s", c.Path, diff.Unified("a", "b", merged[c.Path], string(c.Data)))
		}
	}
}

func TestScoringPageIsCurrent(t *testing.T) {
	const page, marker = "../../docs/reference/checks.md", "<!-- Generated from here on: go test ./artefacts/assess -update -->\n"
	old, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	text, _, _ := strings.Cut(string(old), marker)
	text += marker
	for _, d := range dimensions {
		text += "\n## " + d.id + "\n\n| Check | Level | Weight | Priority | Passes when |\n|---|---|---|---|---|\n"
		for _, c := range d.criteria {
			text += fmt.Sprintf("| `%s` | %d | %d | %s | %s |\n", c.id, c.level, c.weight, strings.Trim(fmt.Sprint(c.priority), "0"), c.asks)
		}
	}
	if *update {
		if err := os.WriteFile(page, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if text != string(old) {
		t.Error("docs/reference/checks.md is out of date; run go test ./artefacts/assess -update")
	}
}

func TestLosingAParagraphAboutTheHostCosts(t *testing.T) {
	const rule = "Claude must never push to the main branch, or rewrite its history."
	score := func(claude string) int {
		files := archive(".cortexbuild/config.json", `{"format": 1, "hosts": ["claude", "cursor"]}`, "AGENTS.md", rule+"\n\nBe brief.", "CLAUDE.md", claude)
		return reportsOf(t, fixture.Dir(t, goApp+files)).Conformance.Score
	}
	if with, without := score(rule+"\n\nBe brief.\n\nBe kind."), score("Be brief.\n\nBe kind."); without >= with {
		t.Errorf("the score went from %d to %d", with, without)
	}
}
