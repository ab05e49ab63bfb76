package cli

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

const movedStore = "mkdir src && mv store src && printf '# Shop\\n\\nQueries live in `src/old/db.go`.\\n' > AGENTS.md"

// committed is where every page begins: a clone, beside an organisation's rules.
const committed = `git init -q -b main && git config user.name Test && git config user.email test@example.com &&
	git add -A && git commit -qm Begin && git update-ref refs/remotes/origin/main HEAD &&
	mkdir -p ../agent-rules/rules && echo 'Sign each commit.' > ../agent-rules/rules/signing.md && `

const renamedOnABranch = `mkdir -p .cursor/rules && printf -- '---\nalwaysApply: true\n---\nNever log a price.\n' > .cursor/rules/prices.mdc &&
	git checkout -qb topic && git mv store/db.go store/prices.go && git commit -qm Rename`

// setUps prepare the repository of testdata/manual.txtar for a page. The default is "cortexbuild init".
var setUps = map[string]string{
	"getting-started.md": "true",
	"check.md":           movedStore,
	"README.md":          renamedOnABranch,
	"cli.md":             "cortexbuild mcp install --host cursor",
}

// notRun gives the reason why a line that holds this text is only parsed.
var notRun = map[string]string{
	"--http ":           "it serves until it is stopped",
	"--watch":           "it watches until it is stopped",
	"validate https://": "it needs the network",
	"completion zsh)":   "it needs zsh, in which TestZshCompletion runs it",
}

// standIns replace what a reader would: a place on their machine, or an id that an earlier command printed.
var standIns = strings.NewReplacer(
	"go run . ", `cd "$CHECKOUT" && cortexbuild `,
	"/path/to/repo", `"$PWD"`,
	"/srv/keys.json", `"$HOME/keys.json"`,
	"eval record -  #", "eval record - < junit.xml #",
	"c-5d41402abc4b", firstID("code review list --tier 4"),
	"lesson-DIGEST", `$(cortexbuild remediate list | grep -o '^lesson-[^ ]*')`,
	"20260102-090000-5f3a9c1e", firstID("lessons surface --type miss"),
	"MISS-ID", firstID("lessons surface --type miss"),
	"3f9c2a71b0de", firstID("auth keys list"),
)

func firstID(command string) string {
	return "$(cortexbuild " + command + ` --json | grep '"id"' | head -n 1 | cut -d '"' -f 4)`
}

// exitCodes lists the lines that rightly end in another code than 0, after their page's name.
var exitCodes = map[string]int{
	"check.md: cortexbuild check":                 exitFailure, // its set-up has a stale path
	"README.md: cortexbuild check --since main":   exitFailure,
	"cli.md: cortexbuild assess --min-level 3":    exitFailure, // the repository is at level 1
	"assess.md: cortexbuild assess --min-level 3": exitFailure,
}

// TestManual runs each line of the manual's sh and console blocks that calls the program, page by page and in order.
func TestManual(t *testing.T) {
	fixture.Slow(t)
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	repo, err := os.ReadFile("testdata/manual.txtar")
	if err != nil {
		t.Fatal(err)
	}
	bash, checkout := newShell(t, "bash"), t.TempDir()
	cache, err := exec.Command("go", "env", "GOCACHE").Output() // so that a page's "go test" need not build the standard library
	if err := errors.Join(err, os.CopyFS(filepath.Join(checkout, "testdata/example"), os.DirFS("../../testdata/example"))); err != nil {
		t.Fatal(err)
	}
	bash.env = append(bash.env, "CHECKOUT="+checkout, "GOCACHE="+strings.TrimSpace(string(cache)), "GOPROXY=off")
	ran, compared := 0, 0
	for _, page := range manualPages() {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		page, lines := filepath.Base(page), shownLines(string(text))
		if len(lines) == 0 {
			continue
		}
		dir := fixture.Dir(t, string(repo))
		if out, code := bash.run(dir, committed+cmp.Or(setUps[page], "cortexbuild init")); code != 0 {
			t.Fatalf("setting up %s: %s", page, out)
		}
		for _, l := range lines {
			if _, err := parseShown(l.command); err != nil {
				t.Errorf("%s:%d: %s\n%v", page, l.number, l.command, err)
				continue
			}
			if why := whyNotRun(l.command); why != "" {
				t.Logf("%s:%d: only parsed, as %s", page, l.number, why)
				continue
			}
			ran++
			out, code := bash.run(dir, "set -o pipefail; "+standIns.Replace(l.command))
			bare, _, _ := strings.Cut(l.command, " #")
			if want := exitCodes[page+": "+strings.TrimSpace(bare)]; code != want {
				t.Errorf("%s:%d: %s\nexit %d, want %d:\n%s", page, l.number, l.command, code, want, out)
			}
			if l.output != "" {
				compared++
				if !showsOutput(l.output, out) {
					t.Errorf("%s:%d: %s\nthe page shows:\n%sbut it prints:\n%s", page, l.number, l.command, l.output, out)
				}
			}
		}
	}
	t.Logf("ran %d lines, and compared the output of %d", ran, compared)
	if ran == 0 || compared == 0 {
		t.Error("the manual has no commands, or shows no output")
	}
}

func whyNotRun(line string) string {
	for text, why := range notRun {
		if strings.Contains(line, text) {
			return why
		}
	}
	return ""
}

// showsOutput compares a page's output with the real one. On the page, … stands for any text.
func showsOutput(shown, real string) bool {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(shown)), "…", ".*")
	return regexp.MustCompile(`(?s)^` + pattern + `$`).MatchString(strings.TrimSpace(real))
}

// A shownLine calls the program. Only a console block gives it an output.
type shownLine struct {
	number          int
	command, output string
}

// programCall matches up to the arguments of a line's last call of the program, and takes those.
var programCall = regexp.MustCompile(`^(?:[^#]*[ (])?(?:cortexbuild|go run \.) ([-\w](?:'[^']*'|"[^"]*"|[^'"|&;<>)#])*)`)

func shownLines(page string) []shownLine {
	var all []shownLine
	language, continued := "", false
	for i, line := range strings.Split(page, "\n") {
		trimmed, last := strings.TrimSpace(line), len(all)-1
		command, prompted := strings.CutPrefix(trimmed, "$ ")
		switch opened, isFence := strings.CutPrefix(trimmed, "```"); {
		case isFence:
			language = opened
		case continued:
			all[last].command = strings.TrimSuffix(all[last].command, `\`) + trimmed
		case language == "sh" || language == "console" && prompted:
			all = append(all, shownLine{number: i + 1, command: command})
		case language == "console" && last >= 0:
			all[last].output += line + "\n"
			continue
		default:
			continue
		}
		continued = strings.HasSuffix(trimmed, `\`)
	}
	return slices.DeleteFunc(all, func(l shownLine) bool { return !programCall.MatchString(l.command) })
}

// parseShown puts a shell line's call of the program through the real parser, and returns the command that it names.
func parseShown(line string) (*command, error) {
	m := programCall.FindStringSubmatch(line)
	if m == nil {
		return nil, errors.New("it does not call cortexbuild")
	}
	words, err := splitWords(strings.TrimSuffix(m[1], " 2"), func(name string) string { return name }) // a 2 begins 2>
	if err != nil {
		return nil, err
	}
	var c call
	if err := c.parse(program(), words); err != nil || c.on("help") {
		return c.command, err
	}
	return c.command, c.checkArgs()
}

func TestManualIsReadAsAShellWould(t *testing.T) {
	got := shownLines("cortexbuild prose\n```sh\ncd cortexbuild && ls .cortexbuild x # cortexbuild y\nK=$(cortexbuild a \\\n  b)\n```\n" +
		"```json\ncortexbuild c\n```\n```console\n$ ls\nx\n$ go run . d\none\n\ntwo\n```\n")
	if want := []shownLine{{4, "K=$(cortexbuild a b)", ""}, {13, "go run . d", "one\n\ntwo\n"}}; !slices.Equal(got, want) {
		t.Errorf("got %#v", got)
	}
	for _, line := range []string{"cortexbuild rendr", "a | cortexbuild mcp serve --htp :0 &", "K=$(cortexbuild eval record)"} {
		if _, err := parseShown(line); err == nil {
			t.Errorf("%s parsed", line)
		}
	}
	if !showsOutput("a\n…\nd\n", "a\nb\nc\nd\n") || showsOutput("a\n", "a\nb\n") || showsOutput("a.\n", "ab\n") {
		t.Error("outputs are not compared exactly, but for …")
	}
}

func TestManualsLinksLeadSomewhere(t *testing.T) {
	link, code := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, page := range append(manualPages(), "../../CHANGELOG.md") {
		text, _ := os.ReadFile(page)
		for _, m := range link.FindAllStringSubmatch(code.ReplaceAllString(string(text), "code"), -1) {
			target, err := os.ReadFile(filepath.Join(filepath.Dir(page), cmp.Or(m[1], filepath.Base(page))))
			found := err == nil && m[2] == ""
			for line := range strings.Lines(string(target)) {
				title := strings.TrimSpace(punctuation.ReplaceAllString(strings.ToLower(line), ""))
				found = found || strings.HasPrefix(line, "#") && strings.ReplaceAll(title, " ", "-") == m[2]
			}
			if !found {
				t.Errorf("%s: %s leads nowhere", page, m[0][1:])
			}
		}
	}
}

func manualPages() []string {
	pages, _ := filepath.Glob("../../docs/*.md")
	references, _ := filepath.Glob("../../docs/reference/*.md")
	return slices.Concat(pages, references, []string{"../../README.md"})
}
